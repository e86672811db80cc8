/* Events and fences. In capture mode the driver's own say nothing of the work, so the engines
 * answer. A wait then still goes to the driver, which cleans up in it. */
#include "loader/engine.h"

REPLACE(zeEventPoolCreate, ze_context_handle_t context, const ze_event_pool_desc_t *desc,
        uint32_t device_count, ze_device_handle_t *devices, ze_event_pool_handle_t *pool)
{
    FORWARD(zeEventPoolCreate, context, desc, device_count, devices, pool);
    if (desc->pNext)
        stop("the harness does not know the extension of a pool of events");
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeEventCreate, ze_event_pool_handle_t pool, const ze_event_desc_t *desc,
        ze_event_handle_t *handle)
{
    FORWARD(zeEventCreate, pool, desc, handle);
    attach(*handle, new_event(false, false));
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeEventCounterBasedCreate, ze_context_handle_t context, ze_device_handle_t device,
        const ofz_ze_counter_event_desc *desc, ze_event_handle_t *handle)
{
    FORWARD(zeEventCounterBasedCreate, context, device, desc, handle);
    attach(*handle, new_event(true, false));
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeEventDestroy, ze_event_handle_t handle)
{
    destroy_event(detach(handle, "event"));
    return REAL(zeEventDestroy)(handle);
}

REPLACE(zeEventHostSignal, ze_event_handle_t handle)
{
    FORWARD(zeEventHostSignal, handle);
    set_event(record_of(handle, "event"), true);
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeEventHostReset, ze_event_handle_t handle)
{
    FORWARD(zeEventHostReset, handle);
    set_event(record_of(handle, "event"), false);
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeEventHostSynchronize, ze_event_handle_t handle, uint64_t timeout_ns)
{
    const ze_result_t result = wait_for_event(record_of(handle, "event"), timeout_ns);
    return result == ZE_RESULT_SUCCESS ? REAL(zeEventHostSynchronize)(handle, UINT64_MAX) : result;
}

REPLACE(zeEventQueryStatus, ze_event_handle_t handle)
{
    return wait_for_event(record_of(handle, "event"), 0);
}

/* The times are those that the CPU took, in the device's ticks. */
REPLACE(zeEventQueryKernelTimestamp, ze_event_handle_t handle, ze_kernel_timestamp_result_t *ticks)
{
    const event *timed = record_of(handle, "event");
    if (wait_for_event(timed, 0) != ZE_RESULT_SUCCESS || !timed->device)
        return ZE_RESULT_NOT_READY;
    ze_device_properties_t device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    if (zeDeviceGetProperties(timed->device, &device) != ZE_RESULT_SUCCESS)
        stop("the driver gives no properties of a device");
    const uint64_t ns_in_tick = OFZ_MAX(device.timerResolution, 1);
    const uint64_t valid = UINT64_MAX >> (64 - device.kernelTimestampValidBits);
    ticks->global = ticks->context = (ze_kernel_timestamp_data_t){
        timed->start_ns / ns_in_tick & valid, (timed->end_ns / ns_in_tick + 1) & valid};
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeFenceCreate, ze_command_queue_handle_t queue, const ze_fence_desc_t *desc,
        ze_fence_handle_t *handle)
{
    FORWARD(zeFenceCreate, queue, desc, handle);
    attach(*handle, new_event(false, desc->flags & ZE_FENCE_FLAG_SIGNALED));
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeFenceDestroy, ze_fence_handle_t handle)
{
    destroy_event(detach(handle, "fence"));
    return REAL(zeFenceDestroy)(handle);
}

REPLACE(zeFenceReset, ze_fence_handle_t handle)
{
    FORWARD(zeFenceReset, handle);
    set_event(record_of(handle, "fence"), false);
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeFenceHostSynchronize, ze_fence_handle_t handle, uint64_t timeout_ns)
{
    const ze_result_t result = wait_for_event(record_of(handle, "fence"), timeout_ns);
    return result == ZE_RESULT_SUCCESS ? REAL(zeFenceHostSynchronize)(handle, UINT64_MAX) : result;
}

REPLACE(zeFenceQueryStatus, ze_fence_handle_t handle)
{
    return wait_for_event(record_of(handle, "fence"), 0);
}
