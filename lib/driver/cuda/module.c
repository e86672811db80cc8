#include <stdlib.h>
#include <string.h>

#include "driver/cuda/parts.h"
#include "image/ptx.h"

struct ofz_backend_module {
    ofz_backend_device *device;
    CUmodule handle;
};

static offze_status compile(ofz_backend_module *module, const char *ptx)
{
    char log[OFZ_MESSAGE_CAPACITY] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA takes the size in place of a pointer */
    void *values[] = {log, (void *)(sizeof log - 1)};
    CUresult result = OFZ_CUDA_ON(
        module->device,
        ofz_cuda.cuModuleLoadDataEx(&module->handle, ptx, OFZ_COUNT(options), options, values));
    if (result != CUDA_SUCCESS)
        return ofz_fail(OFFZE_ERROR_BUILD, "CUDA cannot load the module: %s%s%s",
                        ofz_cuda_describe(result), *log ? "\n" : "", log);
    return OFFZE_OK;
}

static offze_status compile_specialized(ofz_backend_module *module, const char *general,
                                        const ze_module_constants_t *constants)
{
    char *ptx = strdup(general);
    if (!ptx)
        return ofz_out_of_memory();
    for (uint32_t i = 0; i < constants->numConstants; i++)
        ofz_ptx_specialize(ptx, constants->pConstantIds[i], constants->pConstantValues[i]);
    offze_status status = compile(module, ptx);
    free(ptx);
    return status;
}

offze_status ofz_cuda_module_create(ofz_backend_device *device, const ofz_native *image,
                                    const ze_module_constants_t *constants,
                                    ofz_backend_module **module)
{
    if (image->format != OFZ_NATIVE_CUDA_PTX)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "the native image is not for NVIDIA GPUs");
    ofz_backend_module *made = malloc(sizeof *made);
    if (!made)
        return ofz_out_of_memory();
    made->device = device;
    offze_status status = constants ? compile_specialized(made, image->payload, constants)
                                    : compile(made, image->payload);
    if (status == OFFZE_OK)
        *module = made;
    else
        free(made);
    return status;
}

void ofz_cuda_module_destroy(ofz_backend_module *module)
{
    atomic_fetch_add(&module->device->modules_unloaded, 1);
    (void)OFZ_CUDA_ON(module->device, ofz_cuda.cuModuleUnload(module->handle));
    free(module);
}

static CUresult read_attribute(CUfunction function, CUfunction_attribute which, uint32_t *value)
{
    int read;
    OFZ_CUDA_TRY(ofz_cuda.cuFuncGetAttribute(&read, which, function));
    *value = (uint32_t)read;
    return CUDA_SUCCESS;
}

static bool takes_local_memory(const ofz_native_kernel *signature)
{
    OFZ_EACH (parameter, &signature->parameters)
        if (parameter->kind == OFFZE_PARAMETER_LOCAL)
            return true;
    return false;
}

static CUresult prepare(const ofz_backend_module *module, const ofz_native_kernel *signature,
                        const char *entry, CUfunction *function, ofz_kernel_limits *limits)
{
    OFZ_CUDA_TRY(ofz_cuda.cuModuleGetFunction(function, module->handle, entry));
    OFZ_CUDA_TRY(read_attribute(*function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                &limits->max_group_size));
    OFZ_CUDA_TRY(read_attribute(*function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                &limits->static_local_bytes));
    OFZ_CUDA_TRY(
        read_attribute(*function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, &limits->private_bytes));
    if (!takes_local_memory(signature))
        return CUDA_SUCCESS;
    /* A kernel that has not asked gets at most 48 KiB. */
    return ofz_cuda.cuFuncSetAttribute(
        *function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        (int)(module->device->max_local_bytes - limits->static_local_bytes));
}

ze_result_t ofz_cuda_kernel_create(ofz_backend_module *module, const ofz_native_kernel *signature,
                                   ofz_backend_kernel **kernel, ofz_kernel_limits *limits)
{
    if (signature->parameters.count > OFZ_CUDA_MAX_PARAMETERS)
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    char *entry = ofz_ptx_entry_name(signature->name);
    if (!entry)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    CUfunction function = NULL;
    CUresult result =
        OFZ_CUDA_ON(module->device, prepare(module, signature, entry, &function, limits));
    free(entry);
    if (result != CUDA_SUCCESS)
        return ofz_cuda_failure(result);
    *kernel = malloc(sizeof **kernel);
    if (!*kernel)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    (*kernel)->function = function;
    return ZE_RESULT_SUCCESS;
}

void ofz_cuda_kernel_destroy(ofz_backend_kernel *kernel)
{
    free(kernel);
}
