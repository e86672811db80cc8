#include <stdio.h>
#include <stdlib.h>

#include "base/guest.h"
#include "driver/common/result.h"
#include "driver/cuda/disposal.h"
#include "driver/cuda/parts.h"

static offze_status lower(const ofz_backend_device *device, const ofz_spirv *spirv,
                          bool starts_early, ofz_omissions *omissions, void **bytes, size_t *size)
{
    /* A cubin loads even where the toolkit is newer than CUDA's driver, which PTX does not. */
    ofz_lowering lowering = {
        .uses_cache = true, .architecture = device->architecture, .starts_early = starts_early};
    const offze_status status = ofz_lower_for_cuda(spirv, lowering, omissions, bytes, size);
    if (status != OFFZE_ERROR_UNSUPPORTED || starts_early)
        return status;
    /* The GPU may be newer than NVRTC. */
    lowering.architecture = NULL;
    omissions->count = 0;
    return ofz_lower_for_cuda(spirv, lowering, omissions, bytes, size);
}

offze_status ofz_cuda_lower(ofz_backend_device *device, const ofz_spirv *spirv,
                            ofz_omissions *omissions, void **bytes, size_t *size)
{
    return lower(device, spirv, false, omissions, bytes, size);
}

static offze_status status_of(CUresult result)
{
    return result == CUDA_ERROR_OUT_OF_MEMORY ? OFFZE_ERROR_OUT_OF_MEMORY : OFFZE_ERROR_BUILD;
}

/* The options matter only if the code is PTX. */
static offze_status load(const ofz_backend_module *module, ofz_blob code, CUmodule *handle)
{
    enum { FULL_OPTIMIZATION = 4 };
    const ofz_options given = module->image->options;
    const uintptr_t has_lines = (given & OFZ_OPTION_DEBUG) != 0;
    const uintptr_t level = given & OFZ_OPTION_NO_OPTIMIZATION ? 0 : FULL_OPTIMIZATION;
    char log[OFZ_MESSAGE_CAPACITY] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                              CU_JIT_GENERATE_LINE_INFO, CU_JIT_OPTIMIZATION_LEVEL};
    CUmodule loaded = NULL;
    CUresult result;
    do {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA takes numbers in place of pointers */
        void *values[] = {log, (void *)(sizeof log - 1), (void *)has_lines, (void *)level};
        result = OFZ_CUDA_ON(
            module->device,
            ofz_cuda.cuModuleLoadDataEx(&loaded, code.bytes, OFZ_COUNT(options), options, values));
    } while (result == CUDA_ERROR_OUT_OF_MEMORY && ofz_cuda_collect(true));
    if (result != CUDA_SUCCESS)
        return ofz_fail(status_of(result), "CUDA cannot load the module: %s%s%s",
                        ofz_cuda_describe(result), *log ? "\n" : "", log);
    *handle = loaded;
    return OFFZE_OK;
}

static CUresult find_symbol(const ofz_backend_module *module, const char *prefix, uint32_t number,
                            void **pointer, size_t *size)
{
    char name[64];
    CUdeviceptr address = 0;
    snprintf(name, sizeof name, "%s%u", prefix, number);
    const CUresult result = OFZ_CUDA_ON(
        module->device, ofz_cuda.cuModuleGetGlobal(&address, size, module->handle, name));
    *pointer = ofz_cuda_pointer(address);
    return result;
}

ze_result_t ofz_cuda_find_table(ofz_backend_module *module, uint32_t number, void **pointer)
{
    return ofz_cuda_translate(find_symbol(module, OFZ_TABLE_PREFIX, number, pointer, NULL));
}

/* A constant that no kernel reads has no symbols. */
static ze_result_t set_symbol(const ofz_backend_module *module, const char *prefix, uint32_t id,
                              const void *value)
{
    void *pointer;
    size_t size = 0;
    const CUresult result = find_symbol(module, prefix, id, &pointer, &size);
    if (result == CUDA_ERROR_NOT_FOUND)
        return ZE_RESULT_SUCCESS;
    OFZ_ZE_TRY(ofz_cuda_translate(result));
    return ofz_cuda_upload(module->device, pointer, value, size);
}

/* See OPEN_CONSTANT in kernels/built_ins/ptx.h. */
static offze_status set_constants(const ofz_backend_module *module,
                                  const ze_module_constants_t *constants)
{
    for (uint32_t i = 0; i < constants->numConstants; i++) {
        const uint32_t id = constants->pConstantIds[i];
        if (set_symbol(module, "constant", id, constants->pConstantValues[i]) ||
            set_symbol(module, "has_constant", id, &(uint8_t){1}))
            return ofz_fail(OFFZE_ERROR_BUILD, "CUDA cannot set the constant %u", id);
    }
    return OFFZE_OK;
}

static bool uses_bank(const ofz_native *image)
{
    OFZ_EACH (variable, &image->data.variables)
        if (variable->is_in_bank)
            return true;
    return false;
}

offze_status ofz_cuda_module_create(ofz_backend_device *device, const ofz_native *image, void *data,
                                    const ze_module_constants_t *constants,
                                    ofz_backend_module **module)
{
    if (image->code.format != OFZ_NATIVE_CUDA)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "the native image is not for NVIDIA GPUs");
    ofz_backend_module *made = malloc(sizeof *made);
    if (!made)
        return ofz_out_of_memory();
    /* A second module would have a constant bank of its own. */
    *made = (ofz_backend_module){device, image, data, .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .may_make_early = !constants && !uses_bank(image)};
    offze_status status =
        load(made, constants ? image->code.open_payload : image->code.payload, &made->handle);
    if (status == OFFZE_OK && constants)
        status = set_constants(made, constants);
    if (status == OFFZE_OK)
        *module = made;
    else
        ofz_cuda_module_destroy(made);
    return status;
}

static CUresult unload(ofz_backend_device *device, void *handle)
{
    atomic_fetch_add(&device->modules_unloaded, 1);
    return ofz_cuda.cuModuleUnload(handle);
}

void ofz_cuda_module_destroy(ofz_backend_module *module)
{
    if (module->handle)
        ofz_cuda_dispose((ofz_cuda_waste){unload, module->device, .object = module->handle});
    if (module->early_handle)
        ofz_cuda_dispose((ofz_cuda_waste){unload, module->device, .object = module->early_handle});
    pthread_mutex_destroy(&module->lock);
    free(module);
}

static offze_status lower_to_start_early(const ofz_backend_module *module, void **bytes,
                                         size_t *size)
{
    const ofz_blob code = module->image->code.spirv;
    ofz_spirv spirv;
    ofz_omissions omissions = {0};
    OFZ_TRY(ofz_spirv_read(code.bytes, code.size, &spirv));
    spirv.options = module->image->options;
    const offze_status status = lower(module->device, &spirv, true, &omissions, bytes, size);
    ofz_vector_free(&omissions);
    ofz_spirv_free(&spirv);
    return status;
}

/* It only saves time, so its failure is not the caller's. */
static void make_early(ofz_backend_module *module)
{
    ofz_error before;
    ofz_host_state host;
    ofz_native early;
    void *bytes = NULL;
    size_t size;
    ofz_error_save(&before);
    ofz_guest_enter(&host);
    if (lower_to_start_early(module, &bytes, &size) == OFFZE_OK &&
        ofz_native_read(bytes, size, &early) == OFFZE_OK) {
        (void)load(module, early.code.payload, &module->early_handle);
        ofz_native_free(&early);
    }
    free(bytes);
    ofz_guest_leave(&host);
    ofz_error_raise(&before);
}

CUmodule ofz_cuda_get_early_module(ofz_backend_module *module)
{
    pthread_mutex_lock(&module->lock);
    if (module->may_make_early)
        make_early(module);
    module->may_make_early = false;
    CUmodule handle = module->early_handle;
    pthread_mutex_unlock(&module->lock);
    return handle;
}
