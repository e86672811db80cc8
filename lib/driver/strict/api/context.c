/* A context is only a name for the objects that may be used together. */
#include "driver/strict/api/entries.h"
#include "driver/strict/state/object.h"
#include "driver/strict/state/topology.h"

static ze_result_t create_for_devices(ze_driver_handle_t driver, const ze_context_desc_t *desc,
                                      uint32_t device_count, ze_device_handle_t *devices,
                                      ze_context_handle_t *handle)
{
    STRICT_CALL(zeContextCreate);
    STRICT_RULE(driver == ofz_real.driver, INVALID_NULL_HANDLE, "the handle is no driver");
    STRICT_STRUCT(desc, CONTEXT_DESC);
    STRICT_REQUIRE(handle);
    for (uint32_t i = 0; i < device_count; i++)
        STRICT_CHECK_DEVICE(devices ? devices[i] : NULL);
    STRICT_CREATE(*handle, STRICT_CONTEXT, sizeof(strict_object), NULL, NULL);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create(ze_driver_handle_t driver, const ze_context_desc_t *desc,
                          ze_context_handle_t *handle)
{
    return create_for_devices(driver, desc, 0, NULL, handle);
}

static ze_result_t destroy(ze_context_handle_t handle)
{
    STRICT_CALL(zeContextDestroy);
    return ofz_strict_destroy(handle, STRICT_CONTEXT);
}

static ze_result_t get_status(ze_context_handle_t handle)
{
    STRICT_CALL(zeContextGetStatus);
    STRICT_FIND(strict_object, context, handle, STRICT_CONTEXT);
    return ofz_real.ze.Context.pfnGetStatus(ofz_real.context);
}

void ofz_strict_wrap_contexts(ze_dditable_t *table)
{
    table->Context.pfnCreate = create;
    table->Context.pfnCreateEx = create_for_devices;
    table->Context.pfnDestroy = destroy;
    table->Context.pfnGetStatus = get_status;
}
