/* The entry points of events and their pools. */
#include "driver/common/entry_points.h"
#include "driver/common/result.h"
#include "driver/common/work/stream.h"

typedef struct _ze_event_pool_handle_t {
    uint32_t count;
    bool is_timed;
} ofz_core_event_pool;

static ze_result_t create(ofz_core_event_pool *pool, const ze_event_desc_t *desc,
                          ofz_core_event **event)
{
    OFZ_ZE_REQUIRE(pool, desc && event);
    OFZ_ZE_CHECK(desc->index < pool->count, INVALID_ARGUMENT);
    return ofz_core_event_create(pool->is_timed, event);
}

static ze_result_t signal_from_host(ofz_core_event *event)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    ofz_core_event_set(event, (ofz_core_signal){.result = ZE_RESULT_SUCCESS});
    ofz_core_streams_resume();
    return ZE_RESULT_SUCCESS;
}

/* A signal with no command takes no time, and one from the host has no time at all. */
static ze_result_t read_times(ofz_core_signal signal, ze_kernel_timestamp_result_t *times)
{
    ze_kernel_timestamp_data_t span = {0};
    OFZ_ZE_TRY(ofz_core_signal_wait(signal, 0));
    if (signal.end) {
        const ofz_core_marker *start = signal.start ? signal.start : signal.end;
        OFZ_ZE_TRY(ofz_driver_backend.marker_time(start->backend, &span.kernelStart));
        OFZ_ZE_TRY(ofz_driver_backend.marker_time(signal.end->backend, &span.kernelEnd));
    }
    times->global = times->context = span;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t query_timestamp(ofz_core_event *event, ze_kernel_timestamp_result_t *times)
{
    OFZ_ZE_REQUIRE(event, times);
    OFZ_ZE_CHECK(event->is_timed, INVALID_SYNCHRONIZATION_OBJECT);
    ofz_core_signal signal = ofz_core_event_get(event, 0);
    ze_result_t result = read_times(signal, times);
    ofz_core_signal_release(signal);
    return result;
}

static ze_result_t create_pool(ze_context_handle_t context, const ze_event_pool_desc_t *desc,
                               uint32_t device_count, ofz_core_device **devices,
                               ofz_core_event_pool **pool)
{
    OFZ_ZE_REQUIRE(context, desc && pool);
    OFZ_ZE_CHECK(desc->count > 0 && (devices || device_count == 0), INVALID_SIZE);
    OFZ_ZE_CHECK(!(desc->flags & ZE_EVENT_POOL_FLAG_IPC), UNSUPPORTED_FEATURE);
    *pool = malloc(sizeof **pool);
    OFZ_ZE_CHECK(*pool, OUT_OF_HOST_MEMORY);
    **pool = (ofz_core_event_pool){desc->count,
                                   (desc->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP) != 0};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_pool(ofz_core_event_pool *pool)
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
    entries->pfnDestroy = ofz_core_event_destroy;
    entries->pfnHostSignal = signal_from_host;
    entries->pfnHostSynchronize = ofz_core_event_synchronize;
    entries->pfnQueryStatus = ofz_core_event_query;
    entries->pfnHostReset = ofz_core_event_reset;
    entries->pfnQueryKernelTimestamp = query_timestamp;
}
