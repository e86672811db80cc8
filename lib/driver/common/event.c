#include "driver/common/event.h"

#include "driver/common/entry_points.h"
#include "driver/common/monitor.h"
#include "driver/common/result.h"
#include "driver/common/stream.h"

typedef struct _ze_event_pool_handle_t {
    uint32_t count;
    bool is_timed;
} ofz_event_pool;

void ofz_signal_release(ofz_signal signal)
{
    ofz_marker_release(signal.start);
    ofz_marker_release(signal.end);
}

void ofz_event_set(ofz_event *event, ofz_signal signal)
{
    ofz_monitor_enter();
    ofz_signal old = event->signal;
    event->signal = signal;
    ofz_monitor_wake_and_leave();
    ofz_signal_release(old);
}

ofz_signal ofz_event_get(ofz_event *event, uint64_t deadline)
{
    ofz_monitor_enter();
    while (event->signal.result == ZE_RESULT_NOT_READY && ofz_monitor_sleep(deadline))
        continue;
    ofz_signal signal = event->signal;
    ofz_marker_retain(signal.start);
    ofz_marker_retain(signal.end);
    ofz_monitor_leave();
    return signal;
}

static ze_result_t await(ofz_signal signal, uint64_t deadline)
{
    return signal.end ? ofz_marker_wait(signal.end, deadline) : signal.result;
}

ze_result_t ofz_event_synchronize(ofz_event *event, uint64_t timeout)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    uint64_t deadline = ofz_deadline(timeout);
    ofz_signal signal = ofz_event_get(event, deadline);
    ze_result_t result = await(signal, deadline);
    ofz_signal_release(signal);
    return result;
}

ze_result_t ofz_event_query(ofz_event *event)
{
    return ofz_event_synchronize(event, 0);
}

ze_result_t ofz_event_reset(ofz_event *event)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    ofz_event_set(event, OFZ_NO_SIGNAL);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_event_create(bool is_timed, ofz_event **event)
{
    *event = malloc(sizeof **event);
    OFZ_ZE_CHECK(*event, OUT_OF_HOST_MEMORY);
    **event = (ofz_event){OFZ_NO_SIGNAL, is_timed};
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_event_destroy(ofz_event *event)
{
    OFZ_ZE_TRY(ofz_event_reset(event));
    free(event);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create(ofz_event_pool *pool, const ze_event_desc_t *desc, ofz_event **event)
{
    OFZ_ZE_REQUIRE(pool, desc && event);
    OFZ_ZE_CHECK(desc->index < pool->count, INVALID_ARGUMENT);
    return ofz_event_create(pool->is_timed, event);
}

static ze_result_t signal_from_host(ofz_event *event)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    ofz_event_set(event, (ofz_signal){.result = ZE_RESULT_SUCCESS});
    ofz_streams_resume();
    return ZE_RESULT_SUCCESS;
}

/* A signal with no command takes no time, and one from the host has no time at all. */
static ze_result_t read_times(ofz_signal signal, ze_kernel_timestamp_result_t *times)
{
    ze_kernel_timestamp_data_t span = {0};
    OFZ_ZE_TRY(await(signal, 0));
    if (signal.end) {
        const ofz_marker *start = signal.start ? signal.start : signal.end;
        OFZ_ZE_TRY(ofz_driver_backend.marker_time(start->backend, &span.kernelStart));
        OFZ_ZE_TRY(ofz_driver_backend.marker_time(signal.end->backend, &span.kernelEnd));
    }
    times->global = times->context = span;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t query_timestamp(ofz_event *event, ze_kernel_timestamp_result_t *times)
{
    OFZ_ZE_REQUIRE(event, times);
    OFZ_ZE_CHECK(event->is_timed, INVALID_SYNCHRONIZATION_OBJECT);
    ofz_signal signal = ofz_event_get(event, 0);
    ze_result_t result = read_times(signal, times);
    ofz_signal_release(signal);
    return result;
}

static ze_result_t create_pool(ze_context_handle_t context, const ze_event_pool_desc_t *desc,
                               uint32_t device_count, ofz_device **devices, ofz_event_pool **pool)
{
    OFZ_ZE_REQUIRE(context, desc && pool);
    OFZ_ZE_CHECK(desc->count > 0 && (devices || device_count == 0), INVALID_SIZE);
    OFZ_ZE_CHECK(!(desc->flags & ZE_EVENT_POOL_FLAG_IPC), UNSUPPORTED_FEATURE);
    *pool = malloc(sizeof **pool);
    OFZ_ZE_CHECK(*pool, OUT_OF_HOST_MEMORY);
    **pool =
        (ofz_event_pool){desc->count, (desc->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP) != 0};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_pool(ofz_event_pool *pool)
{
    OFZ_ZE_CHECK(pool, INVALID_NULL_HANDLE);
    free(pool);
    return ZE_RESULT_SUCCESS;
}

void ofz_add_event_entries(ofz_entry_points *table)
{
    table->ze.EventPool.pfnCreate = create_pool;
    table->ze.EventPool.pfnDestroy = destroy_pool;
    ze_event_dditable_t *entries = &table->ze.Event;
    entries->pfnCreate = create;
    entries->pfnDestroy = ofz_event_destroy;
    entries->pfnHostSignal = signal_from_host;
    entries->pfnHostSynchronize = ofz_event_synchronize;
    entries->pfnQueryStatus = ofz_event_query;
    entries->pfnHostReset = ofz_event_reset;
    entries->pfnQueryKernelTimestamp = query_timestamp;
}
