/* Contexts isolate nothing: objects and memory belong to the driver. */
#include "driver/common/device.h"
#include "driver/common/entry_points.h"
#include "driver/common/memory.h"
#include "driver/common/result.h"

typedef struct _ze_context_handle_t {
    const ofz_driver *driver;
} ofz_core_context;

static ze_result_t create(ofz_driver *driver, const ze_context_desc_t *desc,
                          ofz_core_context **context)
{
    OFZ_ZE_REQUIRE(driver, desc && context);
    *context = malloc(sizeof **context);
    OFZ_ZE_CHECK(*context, OUT_OF_HOST_MEMORY);
    (*context)->driver = driver;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_for_devices(ofz_driver *driver, const ze_context_desc_t *desc,
                                      uint32_t count, ofz_core_device **devices,
                                      ofz_core_context **context)
{
    OFZ_ZE_CHECK(devices || count == 0, INVALID_SIZE);
    return create(driver, desc, context);
}

static ze_result_t destroy(ofz_core_context *context)
{
    OFZ_ZE_CHECK(context, INVALID_NULL_HANDLE);
    free(context);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_status(ofz_core_context *context)
{
    OFZ_ZE_CHECK(context, INVALID_NULL_HANDLE);
    for (uint32_t i = 0; i < context->driver->device_count; i++)
        OFZ_ZE_CHECK(!context->driver->devices[i].is_lost, DEVICE_LOST);
    return ZE_RESULT_SUCCESS;
}

/* Every allocation is always resident. */
static ze_result_t change_residency(ofz_core_context *context, ofz_core_device *device,
                                    void *pointer, size_t size)
{
    ofz_place place;
    OFZ_ZE_REQUIRE(context && device, pointer);
    OFZ_ZE_TRY(ofz_core_memory_locate(pointer, size, &place));
    OFZ_ZE_CHECK(place.type != ZE_MEMORY_TYPE_UNKNOWN, INVALID_ARGUMENT);
    return ZE_RESULT_SUCCESS;
}

void ofz_add_context_entries(ofz_entry_points *table)
{
    ze_context_dditable_t *entries = &table->ze.Context;
    entries->pfnCreate = create;
    entries->pfnCreateEx = create_for_devices;
    entries->pfnDestroy = destroy;
    entries->pfnGetStatus = get_status;
    entries->pfnMakeMemoryResident = change_residency;
    entries->pfnEvictMemory = change_residency;
}
