#include <stdlib.h>
#include <string.h>

#include "driver/common/result.h"
#include "driver/cuda/disposal.h"
#include "driver/cuda/parts.h"
#include "image/ptx.h"

struct ofz_backend_module {
    ofz_backend_device *device;
    ofz_options options;
    CUmodule handle;
    void *data;
    pthread_mutex_t lock; /* over the next two */
    char *ptx;            /* specialized; NULL once the early module has been tried */
    CUmodule early_handle;
};

static offze_status compile(const ofz_backend_module *module, const char *ptx, CUmodule *handle)
{
    enum { FULL_OPTIMIZATION = 4 };
    ofz_backend_device *device = module->device;
    const uintptr_t has_lines = (module->options & OFZ_OPTION_DEBUG) != 0;
    const uintptr_t level = module->options & OFZ_OPTION_NO_OPTIMIZATION ? 0 : FULL_OPTIMIZATION;
    char log[OFZ_MESSAGE_CAPACITY] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                              CU_JIT_GENERATE_LINE_INFO, CU_JIT_OPTIMIZATION_LEVEL};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA takes numbers in place of pointers */
    void *values[] = {log, (void *)(sizeof log - 1), (void *)has_lines, (void *)level};
    CUresult result = OFZ_CUDA_ON(
        device, ofz_cuda.cuModuleLoadDataEx(handle, ptx, OFZ_COUNT(options), options, values));
    if (result != CUDA_SUCCESS)
        return ofz_fail(OFFZE_ERROR_BUILD, "CUDA cannot load the module: %s%s%s",
                        ofz_cuda_describe(result), *log ? "\n" : "", log);
    return OFFZE_OK;
}

static offze_status compile_specialized(ofz_backend_module *module, const char *general,
                                        const ze_module_constants_t *constants)
{
    module->ptx = strdup(general);
    if (!module->ptx)
        return ofz_out_of_memory();
    for (uint32_t i = 0; constants && i < constants->numConstants; i++)
        ofz_ptx_specialize(module->ptx, constants->pConstantIds[i], constants->pConstantValues[i]);
    return compile(module, module->ptx, &module->handle);
}

static void free_module(ofz_backend_module *module)
{
    pthread_mutex_destroy(&module->lock);
    free(module->ptx);
    free(module);
}

offze_status ofz_cuda_module_create(ofz_backend_device *device, const ofz_native *image, void *data,
                                    const ze_module_constants_t *constants,
                                    ofz_backend_module **module)
{
    if (image->format != OFZ_NATIVE_CUDA_PTX)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "the native image is not for NVIDIA GPUs");
    ofz_backend_module *made = malloc(sizeof *made);
    if (!made)
        return ofz_out_of_memory();
    *made = (ofz_backend_module){.device = device, .data = data, .lock = PTHREAD_MUTEX_INITIALIZER};
    made->options = image->options;
    offze_status status = compile_specialized(made, image->payload, constants);
    if (status == OFFZE_OK)
        *module = made;
    else
        free_module(made);
    return status;
}

static CUresult unload(ofz_backend_device *device, void *handle)
{
    atomic_fetch_add(&device->modules_unloaded, 1);
    return ofz_cuda.cuModuleUnload(handle);
}

void ofz_cuda_module_destroy(ofz_backend_module *module)
{
    ofz_cuda_dispose((ofz_cuda_waste){unload, module->device, .object = module->handle});
    if (module->early_handle)
        ofz_cuda_dispose((ofz_cuda_waste){unload, module->device, .object = module->early_handle});
    free_module(module);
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

static CUresult prepare(const ofz_backend_module *module, CUmodule handle,
                        const ofz_native_kernel *signature, const char *entry, CUfunction *function,
                        ofz_kernel_limits *limits)
{
    OFZ_CUDA_TRY(ofz_cuda.cuModuleGetFunction(function, handle, entry));
    OFZ_CUDA_TRY(read_attribute(*function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                &limits->max_group_size));
    OFZ_CUDA_TRY(read_attribute(*function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                &limits->static_local_bytes));
    OFZ_CUDA_TRY(
        read_attribute(*function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, &limits->private_bytes));
    OFZ_CUDA_TRY(read_attribute(*function, CU_FUNC_ATTRIBUTE_NUM_REGS, &limits->registers));
    /* CUDA counts arrays and spills as one. */
    limits->spill_bytes =
        limits->private_bytes - OFZ_MIN(limits->private_bytes, signature->private_bytes);
    limits->private_bytes -= limits->spill_bytes;
    if (!takes_local_memory(signature))
        return CUDA_SUCCESS;
    /* A kernel that has not asked gets at most 48 KiB. */
    return ofz_cuda.cuFuncSetAttribute(
        *function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        (int)(module->device->max_local_bytes - limits->static_local_bytes));
}

static ze_result_t find_function(const ofz_backend_module *module, CUmodule handle,
                                 const ofz_native_kernel *signature, CUfunction *function,
                                 ofz_kernel_limits *limits)
{
    char *entry = ofz_ptx_entry_name(signature->name);
    if (!entry)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    CUresult result =
        OFZ_CUDA_ON(module->device, prepare(module, handle, signature, entry, function, limits));
    free(entry);
    return ofz_cuda_translate(result);
}

ze_result_t ofz_cuda_kernel_create(ofz_backend_module *module, const ofz_native_kernel *signature,
                                   ofz_backend_kernel **kernel, ofz_kernel_limits *limits)
{
    if (signature->parameters.count > OFZ_CUDA_MAX_PARAMETERS)
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    CUfunction function = NULL;
    OFZ_ZE_TRY(find_function(module, module->handle, signature, &function, limits));
    *kernel = malloc(sizeof **kernel);
    if (!*kernel)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    **kernel = (ofz_backend_kernel){
        .function = function, .module = module, .signature = signature, .data = module->data};
    return ZE_RESULT_SUCCESS;
}

static CUmodule get_early_module(ofz_backend_module *module)
{
    pthread_mutex_lock(&module->lock);
    char *early = module->ptx ? ofz_ptx_for_early_start(module->ptx) : NULL;
    CUmodule handle = module->early_handle;
    if (early && compile(module, early, &handle) == OFFZE_OK)
        module->early_handle = handle;
    free(early);
    free(module->ptx);
    module->ptx = NULL;
    handle = module->early_handle;
    pthread_mutex_unlock(&module->lock);
    return handle;
}

CUfunction ofz_cuda_get_early_function(ofz_backend_kernel *kernel)
{
    CUfunction function = atomic_load(&kernel->early_function);
    CUmodule handle = function ? NULL : get_early_module(kernel->module);
    if (handle && find_function(kernel->module, handle, kernel->signature, &function,
                                &(ofz_kernel_limits){0}) == ZE_RESULT_SUCCESS)
        atomic_store(&kernel->early_function, function);
    return atomic_load(&kernel->early_function);
}

void ofz_cuda_kernel_destroy(ofz_backend_kernel *kernel)
{
    free(kernel);
}
