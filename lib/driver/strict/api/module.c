#include <byteswap.h>
#include <stdio.h>
#include <string.h>

#include "driver/strict/api/entries.h"
#include "driver/strict/run/engine.h"
#include "driver/strict/state/allocation.h"
#include "driver/strict/state/kernel.h"
#include "driver/strict/state/profile.h"

enum { SPIRV_MAGIC = 0x07230203 };

/* The real driver's log, or the reason why the profile refuses a module. */
typedef struct build_log {
    ze_module_build_log_handle_t real;
    char refusal[96];
} build_log;

static void dispose(void *object)
{
    strict_module *module = object;
    if (module->data)
        ofz_strict_discard(&module->data->object);
    ofz_native_free(&module->image);
    ofz_spirv_free(&module->spirv);
    free(module->binary);
    if (module->real)
        ofz_real.ze.Module.pfnDestroy(module->real);
}

/* As ZE_MAKE_VERSION gives it; 0 for what is not SPIR-V. */
static uint32_t spirv_version(const ze_module_desc_t *desc)
{
    uint32_t header[2] = {0};
    if (desc->format == ZE_MODULE_FORMAT_IL_SPIRV && desc->inputSize >= sizeof header)
        memcpy(header, desc->pInputModule, sizeof header);
    uint32_t version = header[0] == SPIRV_MAGIC             ? header[1]
                       : header[0] == bswap_32(SPIRV_MAGIC) ? bswap_32(header[1])
                                                            : 0;
    return ZE_MAKE_VERSION(version >> 16, (version >> 8 & 0xff));
}

static ze_result_t read_signatures(strict_module *module)
{
    size_t size = 0;
    OFZ_ZE_TRY(ofz_real.ze.Module.pfnGetNativeBinary(module->real, &size, NULL));
    module->binary = malloc(size);
    if (!module->binary)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    OFZ_ZE_TRY(ofz_real.ze.Module.pfnGetNativeBinary(module->real, &size, module->binary));
    STRICT_TRY_GROW(ofz_native_read(module->binary, size, &module->image));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t build(strict_module *module, const ze_module_desc_t *desc, build_log *log)
{
    /* Intel's old driver reports 1.2, and builds the sub-group functions of 1.3. */
    uint32_t limit = OFZ_MAX(ofz_strict_profile.spirv_version, ZE_MAKE_VERSION(1u, 3u));
    uint32_t version = spirv_version(desc);
    if (version > limit) {
        snprintf(log->refusal, sizeof log->refusal,
                 "the module is SPIR-V %u.%u, and the device takes up to %u.%u", version >> 16,
                 version & 0xffff, limit >> 16, limit & 0xffff);
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    }
    OFZ_ZE_TRY(ofz_real.ze.Module.pfnCreate(ofz_real.context, ofz_real.device, desc, &module->real,
                                            &log->real));
    OFZ_ZE_TRY(read_signatures(module));
    if ((module->image.features & OFFZE_FEATURE_FP64) && !ofz_strict_profile.has_fp64) {
        strcpy(log->refusal, "the module uses double, and the device has no fp64");
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    }
    const char *options = desc->pBuildFlags ? desc->pBuildFlags : "";
    module->has_32_bit_offsets = desc->format == ZE_MODULE_FORMAT_IL_SPIRV &&
                                 !strstr(options, "-ze-opt-greater-than-4GB-buffer-required");
    if (desc->format != ZE_MODULE_FORMAT_IL_SPIRV)
        return ZE_RESULT_SUCCESS;
    STRICT_TRY_GROW(ofz_spirv_read(desc->pInputModule, desc->inputSize, &module->spirv));
    ofz_options missing =
        module->spirv.options & OFZ_OPTIONS_OF_COMPILERS & ~ofz_options_parse(options);
    STRICT_RULE(!missing, INVALID_ARGUMENT,
                "the module was compiled with%s, which reaches the device only in pBuildFlags",
                ofz_options_to_flags(missing).text);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_log(ze_module_build_log_handle_t handle)
{
    build_log *log = (build_log *)handle;
    if (!log)
        return ZE_RESULT_ERROR_INVALID_NULL_HANDLE;
    if (log->real)
        ofz_real.ze.ModuleBuildLog.pfnDestroy(log->real);
    free(log);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_log_text(ze_module_build_log_handle_t handle, size_t *size, char *text)
{
    const build_log *log = (build_log *)handle;
    if (!log)
        return ZE_RESULT_ERROR_INVALID_NULL_HANDLE;
    if (!size)
        return ZE_RESULT_ERROR_INVALID_NULL_POINTER;
    if (log->real && !*log->refusal)
        return ofz_real.ze.ModuleBuildLog.pfnGetString(log->real, size, text);
    ofz_give_text(log->refusal, size, text);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t make_module(strict_object *context, const strict_device *device,
                               const ze_module_desc_t *desc, build_log *log,
                               ze_module_handle_t *handle)
{
    strict_module *module;
    STRICT_CREATE(module, STRICT_MODULE, sizeof *module, context, dispose);
    module->device = device;
    ofz_strict_unlock(); /* a build takes seconds */
    ze_result_t result = build(module, desc, log);
    ofz_strict_lock();
    OFZ_ZE_TRY(ofz_strict_keep_if(result, &module->object));
    *handle = (ze_module_handle_t)module;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create(ze_context_handle_t context_handle, ze_device_handle_t device_handle,
                          const ze_module_desc_t *desc, ze_module_handle_t *handle,
                          ze_module_build_log_handle_t *log_handle)
{
    STRICT_CALL(zeModuleCreate);
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    STRICT_FIND_DEVICE(device, device_handle);
    STRICT_STRUCT(desc, MODULE_DESC);
    STRICT_REQUIRE(desc->pInputModule);
    STRICT_REQUIRE(handle);
    build_log *log = calloc(1, sizeof *log);
    if (!log)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    ze_result_t result = make_module(context, device, desc, log, handle);
    if (log_handle)
        *log_handle = (ze_module_build_log_handle_t)log;
    else
        destroy_log((ze_module_build_log_handle_t)log);
    return result;
}

static ze_result_t destroy(ze_module_handle_t handle)
{
    STRICT_CALL(zeModuleDestroy);
    return ofz_strict_destroy(handle, STRICT_MODULE);
}

static ze_result_t get_native_binary(ze_module_handle_t handle, size_t *size, uint8_t *bytes)
{
    STRICT_CALL(zeModuleGetNativeBinary);
    STRICT_FIND(strict_module, module, handle, STRICT_MODULE);
    return ofz_real.ze.Module.pfnGetNativeBinary(module->real, size, bytes);
}

static ze_result_t get_kernel_names(ze_module_handle_t handle, uint32_t *count, const char **names)
{
    STRICT_CALL(zeModuleGetKernelNames);
    STRICT_FIND(strict_module, module, handle, STRICT_MODULE);
    return ofz_real.ze.Module.pfnGetKernelNames(module->real, count, names);
}

static ze_result_t get_properties(ze_module_handle_t handle, ze_module_properties_t *properties)
{
    STRICT_CALL(zeModuleGetProperties);
    STRICT_FIND(strict_module, module, handle, STRICT_MODULE);
    STRICT_STRUCT(properties, MODULE_PROPERTIES);
    return ofz_real.ze.Module.pfnGetProperties(module->real, properties);
}

static void dispose_data(void *object)
{
    ofz_strict_finish();
    ofz_strict_unregister_allocation(object);
}

/* Intel's drivers keep the variables in device memory. Here the host is not kept out of them. */
static ze_result_t adopt_data(strict_module *module, const void *variable)
{
    strict_allocation *data;
    void *start;
    size_t size;
    OFZ_ZE_TRY(ofz_real.ze.Mem.pfnGetAddressRange(ofz_real.context, variable, &start, &size));
    STRICT_CREATE(data, STRICT_ALLOCATION, sizeof *data, module->object.context, dispose_data);
    data->type = ZE_MEMORY_TYPE_DEVICE;
    data->device = module->device;
    data->start = start;
    data->size = data->padded_size = size;
    OFZ_ZE_TRY(ofz_strict_keep_if(ofz_strict_register_allocation(data), &data->object));
    module->data = data;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_global_pointer(ze_module_handle_t handle, const char *name, size_t *size,
                                      void **pointer)
{
    STRICT_CALL(zeModuleGetGlobalPointer);
    STRICT_FIND(strict_module, module, handle, STRICT_MODULE);
    OFZ_ZE_TRY(ofz_real.ze.Module.pfnGetGlobalPointer(module->real, name, size, pointer));
    return pointer && !module->data ? adopt_data(module, *pointer) : ZE_RESULT_SUCCESS;
}

void ofz_strict_wrap_modules(ze_dditable_t *table)
{
    table->Module.pfnGetGlobalPointer = get_global_pointer;
    table->Module.pfnCreate = create;
    table->Module.pfnDestroy = destroy;
    table->Module.pfnGetNativeBinary = get_native_binary;
    table->Module.pfnGetKernelNames = get_kernel_names;
    table->Module.pfnGetProperties = get_properties;
    table->ModuleBuildLog.pfnDestroy = destroy_log;
    table->ModuleBuildLog.pfnGetString = get_log_text;
}
