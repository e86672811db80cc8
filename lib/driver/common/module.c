/* Modules and their build logs. Every module is made from a native image; SPIR-V is lowered first.
 */
#include "driver/common/module.h"

#include <stdio.h>
#include <string.h>

#include "base/guest.h"
#include "driver/common/entry_points.h"
#include "driver/common/memory.h"
#include "driver/common/result.h"
#include "driver/common/specialize.h"

/* A build log is its text. */
static char *text_of(ze_module_build_log_handle_t log)
{
    return (char *)log;
}

static offze_status check_features(const ofz_core_device *device, offze_features needed)
{
    offze_features missing = needed & ~device->is.features & ~OFFZE_FEATURE_FPGA_MEMORY;
    if (!missing)
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "the module needs %s, which %s lacks",
                    ofz_feature_name(missing & -missing), device->is.name);
}

/* A kernel that the device cannot run is named in the log, and cannot be created. */
static offze_status lower(ofz_core_module *module, ofz_blob code, const ze_module_desc_t *desc,
                          FILE *log)
{
    ofz_spirv spirv;
    ofz_omissions omissions = {0};
    OFZ_TRY(ofz_spirv_read(code.bytes, code.size, &spirv));
    spirv.options |= ofz_options_parse(desc->pBuildFlags ? desc->pBuildFlags : "");
    offze_status status = check_features(module->device, spirv.features);
    if (status == OFFZE_OK)
        status = ofz_specialize(&spirv, desc->pConstants);
    if (status == OFFZE_OK)
        status = ofz_driver_backend.lower(module->device->is.device, &spirv, &omissions,
                                          &module->binary, &module->binary_size);
    OFZ_EACH (omission, &omissions)
        fprintf(log, "the kernel %s is left out: %s\n", omission->kernel, omission->reason);
    ofz_vector_free(&omissions);
    ofz_spirv_free(&spirv);
    return status;
}

static ze_result_t upload_data(const ofz_core_module *module)
{
    const ofz_module_data *data = &module->image.data;
    unsigned char *block = calloc(data->size, 1);
    OFZ_ZE_CHECK(block, OUT_OF_HOST_MEMORY);
    ofz_module_data_load(data, module->data, block);
    ze_result_t result =
        ofz_driver_backend.upload(module->device->is.device, module->data, block, data->size);
    free(block);
    return result;
}

static ze_result_t load_data(ofz_core_module *module)
{
    const ofz_module_data *data = &module->image.data;
    void *block;
    if (data->size == 0)
        return ZE_RESULT_SUCCESS;
    OFZ_ZE_TRY(ofz_core_memory_allocate_data(module->device, data->size, &block));
    module->data = block;
    if (ofz_driver_backend.upload)
        return upload_data(module);
    ofz_module_data_load(data, block, memset(block, 0, data->size));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t find_variables(ofz_core_module *module)
{
    OFZ_ZE_CHECK(ofz_vector_reserve(&module->variables, module->image.data.variables.count) ==
                     OFFZE_OK,
                 OUT_OF_HOST_MEMORY);
    OFZ_EACH (variable, &module->image.data.variables) {
        void **pointer = &module->variables.items[module->variables.count];
        if (variable->is_in_bank) {
            OFZ_ZE_CHECK(ofz_driver_backend.find_table, INVALID_NATIVE_BINARY);
            OFZ_ZE_TRY(ofz_driver_backend.find_table(module->backend, variable->offset, pointer));
            OFZ_ZE_TRY(ofz_core_memory_borrow_data(module->device, *pointer, variable->size));
        } else {
            *pointer = module->data + variable->offset;
        }
        module->variables.count++;
    }
    return ZE_RESULT_SUCCESS;
}

static offze_status check_variables(const ofz_core_module *module, ze_result_t result)
{
    switch (result) {
    case ZE_RESULT_SUCCESS:
        return OFFZE_OK;
    case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
    case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
    case ZE_RESULT_ERROR_UNSUPPORTED_SIZE:
        return ofz_fail(OFFZE_ERROR_OUT_OF_MEMORY, "no room for the module's %u bytes of variables",
                        module->image.data.size);
    default:
        return ofz_fail(result == ZE_RESULT_ERROR_DEVICE_LOST ? OFFZE_ERROR_DEVICE_LOST
                                                              : OFFZE_ERROR_BUILD,
                        "the module's variables cannot be loaded");
    }
}

static offze_status copy_binary(ofz_core_module *module, const ze_module_desc_t *desc)
{
    module->binary = malloc(desc->inputSize);
    if (!module->binary)
        return ofz_out_of_memory();
    memcpy(module->binary, desc->pInputModule, desc->inputSize);
    module->binary_size = desc->inputSize;
    return OFFZE_OK;
}

/* A compiler makes better code of new constants, so the open payload is for where there is none. */
static offze_status specialize_image(ofz_core_module *module, const ze_module_desc_t *desc,
                                     FILE *log, const ze_module_constants_t **left_to_set)
{
    ofz_native general;
    OFZ_TRY(ofz_native_read(desc->pInputModule, desc->inputSize, &general));
    offze_status status = lower(module, general.code.spirv, desc, log);
    if (status == OFFZE_ERROR_NOT_FOUND && general.code.open_payload.size > 0) {
        *left_to_set = desc->pConstants;
        status = copy_binary(module, desc);
    }
    ofz_native_free(&general);
    return status;
}

static offze_status build(ofz_core_module *module, const ze_module_desc_t *desc, FILE *log)
{
    const ze_module_constants_t *left_to_set = NULL;
    ofz_backend_module *backend;
    if (desc->format != ZE_MODULE_FORMAT_NATIVE)
        OFZ_TRY(lower(module, (ofz_blob){desc->pInputModule, desc->inputSize}, desc, log));
    else if (ofz_driver_backend.specializes_native_images && desc->pConstants &&
             desc->pConstants->numConstants > 0)
        OFZ_TRY(specialize_image(module, desc, log, &left_to_set));
    else
        OFZ_TRY(copy_binary(module, desc));
    OFZ_TRY(ofz_native_read(module->binary, module->binary_size, &module->image));
    OFZ_TRY(check_features(module->device, module->image.features));
    OFZ_TRY(check_variables(module, load_data(module)));
    OFZ_TRY(ofz_driver_backend.module_create(module->device->is.device, &module->image,
                                             module->data, left_to_set, &backend));
    module->backend = backend;
    return check_variables(module, find_variables(module));
}

static offze_status build_with_log(ofz_core_module *module, const ze_module_desc_t *desc,
                                   char **text)
{
    size_t length;
    FILE *log = open_memstream(text, &length);
    if (!log)
        return OFFZE_ERROR_OUT_OF_MEMORY;
    ofz_host_state host;
    ofz_guest_enter(&host);
    offze_status status = build(module, desc, log);
    ofz_guest_leave(&host);
    if (status != OFFZE_OK)
        fputs(offze_last_error()->message, log);
    return fclose(log) == 0 && *text ? status : OFFZE_ERROR_OUT_OF_MEMORY;
}

static ze_result_t result_of_build(offze_status status, ze_module_format_t format)
{
    switch (status) {
    case OFFZE_OK:
        return ZE_RESULT_SUCCESS;
    case OFFZE_ERROR_OUT_OF_MEMORY:
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    case OFFZE_ERROR_DEVICE_LOST:
        return ZE_RESULT_ERROR_DEVICE_LOST;
    case OFFZE_ERROR_INVALID_ARGUMENT:
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    case OFFZE_ERROR_NOT_FOUND: /* a tool that lowering needs */
        return ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE;
    default:
        return format == ZE_MODULE_FORMAT_NATIVE ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY
                                                 : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    }
}

static void discard(ofz_core_module *module)
{
    for (size_t i = 0; i < module->variables.count; i++)
        if (module->image.data.variables.items[i].is_in_bank)
            ofz_core_memory_free_data(module->variables.items[i]);
    ofz_vector_free(&module->variables);
    if (module->backend)
        ofz_driver_backend.module_destroy(module->backend);
    ofz_core_memory_free_data(module->data);
    ofz_native_free(&module->image);
    free(module->binary);
    free(module);
}

void ofz_core_module_release(ofz_core_module *module)
{
    if (--module->references == 0)
        discard(module);
}

static ze_result_t create(ze_context_handle_t context, ofz_core_device *device,
                          const ze_module_desc_t *desc, ofz_core_module **module,
                          ze_module_build_log_handle_t *log)
{
    if (log)
        *log = NULL;
    OFZ_ZE_REQUIRE(context && device, desc && desc->pInputModule && module);
    OFZ_ZE_CHECK(desc->format <= ZE_MODULE_FORMAT_NATIVE, INVALID_ENUMERATION);
    OFZ_ZE_CHECK(desc->inputSize > 0, INVALID_SIZE);
    OFZ_ZE_CHECK(!ofz_find_extension(desc->pNext, ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC),
                 UNSUPPORTED_FEATURE);
    ofz_core_module *made = malloc(sizeof *made);
    OFZ_ZE_CHECK(made, OUT_OF_HOST_MEMORY);
    *made = (ofz_core_module){.references = 1, .device = device};
    char *text = NULL;
    offze_status status = build_with_log(made, desc, &text);
    if (log)
        *log = (void *)text;
    else
        free(text);
    if (status == OFFZE_OK)
        *module = made;
    else
        discard(made);
    return result_of_build(status, desc->format);
}

static ze_result_t destroy(ofz_core_module *module)
{
    OFZ_ZE_CHECK(module, INVALID_NULL_HANDLE);
    ofz_core_module_release(module);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_native_binary(ofz_core_module *module, size_t *size, uint8_t *binary)
{
    OFZ_ZE_REQUIRE(module, size);
    if (binary && *size > 0) {
        OFZ_ZE_CHECK(*size >= module->binary_size, INVALID_SIZE);
        memcpy(binary, module->binary, module->binary_size);
    }
    *size = module->binary_size;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_kernel_names(ofz_core_module *module, uint32_t *count, const char **names)
{
    OFZ_ZE_REQUIRE(module, count);
    for (uint32_t i = ofz_items_to_write(count, names, module->image.kernels.count); i-- > 0;)
        names[i] = module->image.kernels.items[i].name;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ofz_core_module *module, ze_module_properties_t *properties)
{
    OFZ_ZE_REQUIRE(module, properties);
    properties->flags = 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_global_pointer(ofz_core_module *module, const char *name, size_t *size,
                                      void **pointer)
{
    OFZ_ZE_REQUIRE(module, name);
    OFZ_EACH (variable, &module->image.data.variables) {
        if (strcmp(variable->name, name) != 0)
            continue;
        if (size)
            *size = variable->size;
        if (pointer)
            *pointer = module->variables.items[variable - module->image.data.variables.items];
        return ZE_RESULT_SUCCESS;
    }
    return ZE_RESULT_ERROR_INVALID_GLOBAL_NAME;
}

static ze_result_t get_log_text(ze_module_build_log_handle_t log, size_t *size, char *text)
{
    OFZ_ZE_REQUIRE(log, size);
    ofz_give_text(text_of(log), size, text);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_log(ze_module_build_log_handle_t log)
{
    OFZ_ZE_CHECK(log, INVALID_NULL_HANDLE);
    free(text_of(log));
    return ZE_RESULT_SUCCESS;
}

void ofz_add_module_entries(ofz_entry_points *table)
{
    ze_module_dditable_t *entries = &table->ze.Module;
    entries->pfnCreate = create;
    entries->pfnDestroy = destroy;
    entries->pfnGetNativeBinary = get_native_binary;
    entries->pfnGetKernelNames = get_kernel_names;
    entries->pfnGetProperties = get_properties;
    entries->pfnGetGlobalPointer = get_global_pointer;
    table->ze.ModuleBuildLog.pfnGetString = get_log_text;
    table->ze.ModuleBuildLog.pfnDestroy = destroy_log;
}
