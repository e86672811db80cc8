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
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].name, "ZE_OFFZE_native_specialization") == 0)
            context->specializes_native_images = true;
    free(extensions);
    return status;
}

offze_status ofz_context_describe(ofz_context *context, const ofz_ze *ze, ze_driver_handle_t driver)
{
    ze_driver_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    OFZ_TRY(OFZ_ZE(ze, zeDriverGetProperties, driver, &properties));
    *context = (ofz_context){.ze = ze, .driver = driver, .uuid = properties.uuid};
    OFZ_TRY(OFZ_ZE(ze, zeDriverGetApiVersion, driver, &context->api));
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
