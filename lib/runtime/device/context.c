#include "runtime/device/context.h"

#include <stdlib.h>
#include <string.h>

static offze_status read_extensions(ofz_context *context)
{
    uint32_t count = 0;
    OFZ_TRY(OFZ_ZE(context->ze, zeDriverGetExtensionProperties, context->driver, &count, NULL));
    ze_driver_extension_properties_t *extensions = calloc((size_t)count + 1, sizeof *extensions);
    if (!extensions)
        return ofz_out_of_memory();
    offze_status status =
        OFZ_ZE(context->ze, zeDriverGetExtensionProperties, context->driver, &count, extensions);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = extensions[i].name;
        context->appends_lists |= !strcmp(name, OFZ_ZE_APPEND_LISTS_EXTENSION);
        context->mutates_lists |= !strcmp(name, OFZ_ZE_MUTABLE_LIST_EXTENSION);
        context->relaxes_limits |= !strcmp(name, ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME);
        context->specializes_native_images |= !strcmp(name, OFZ_ZE_NATIVE_SPECIALIZATION_EXTENSION);
        context->has_wide_global_size |= !strcmp(name, OFZ_ZE_WIDE_GLOBAL_SIZE_EXTENSION);
    }
    free(extensions);
    context->appends_lists &= OFZ_ZE_HAS(context->ze, zeCommandListImmediateAppendCommandListsExp);
    context->mutates_lists &= OFZ_ZE_HAS(context->ze, zeCommandListUpdateMutableCommandsExp);
    return status;
}

static bool find_function(const ofz_context *context, const char *name, void *function)
{
    void *address = NULL;
    if (context->ze->zeDriverGetExtensionFunctionAddress(context->driver, name, &address) !=
        ZE_RESULT_SUCCESS)
        return false;
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

offze_status ofz_context_describe(ofz_context *context, const ofz_ze *ze, ze_driver_handle_t driver,
                                  ze_driver_handle_t unwrapped_driver)
{
    ze_driver_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    OFZ_TRY(OFZ_ZE(ze, zeDriverGetProperties, driver, &properties));
    *context = (ofz_context){.ze = ze,
                             .driver = driver,
                             .unwrapped_driver = unwrapped_driver,
                             .uuid = properties.uuid,
                             .driver_version = properties.driverVersion};
    OFZ_TRY(OFZ_ZE(ze, zeDriverGetApiVersion, driver, &context->api));
    struct ofz_host_import *host = &context->host_import;
    if (find_function(context, "zexDriverReleaseImportedPointer", &host->release) &&
        find_function(context, "zexDriverImportExternalPointer", &host->import))
        find_function(context, "zexDriverGetHostPointerBaseAddress", &host->find);
    if (driver == unwrapped_driver) /* a loader does not translate the list's handle */
        find_function(context, OFZ_ZE_NATIVE_STREAM_FUNCTION, &context->get_native_stream);
    find_function(context, OFZ_ZE_TITLE_FUNCTION, &context->title_next_launch);
    return read_extensions(context);
}

offze_status ofz_context_open(ofz_context *context)
{
    ze_context_handle_t created, none = NULL;
    if (context->handle)
        return OFFZE_OK;
    ze_context_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    OFZ_TRY(OFZ_ZE(context->ze, zeContextCreate, context->driver, &desc, &created));
    if (!atomic_compare_exchange_strong(&context->handle, &none, created))
        context->ze->zeContextDestroy(created);
    return OFFZE_OK;
}
