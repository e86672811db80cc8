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

/* It is complete until an append signals it. Regular lists take none. */
static ze_result_t create_counting(ze_context_handle_t context, ofz_core_device *device,
                                   const ofz_ze_counter_event_desc *desc, ofz_core_event **event)
{
    OFZ_ZE_REQUIRE(context && device, desc && event);
    OFZ_ZE_CHECK(!(desc->flags & OFZ_ZE_COUNTER_EVENT_NON_IMMEDIATE), UNSUPPORTED_FEATURE);
    OFZ_ZE_TRY(ofz_core_event_create(desc->flags & OFZ_ZE_COUNTER_EVENT_DEVICE_TIMESTAMP, event));
    (*event)->is_counting = true;
    (*event)->signal.result = ZE_RESULT_SUCCESS;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t signal_from_host(ofz_core_event *event)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    OFZ_ZE_CHECK(!event->is_counting, UNSUPPORTED_FEATURE);
    ofz_core_event_set(event, (ofz_core_signal){.result = ZE_RESULT_SUCCESS});
    ofz_core_streams_resume();
    return ZE_RESULT_SUCCESS;
}

static ze_result_t query_timestamp(ofz_core_event *event, ze_kernel_timestamp_result_t *times)
{
    OFZ_ZE_REQUIRE(event, times);
    OFZ_ZE_CHECK(event->is_timed, INVALID_SYNCHRONIZATION_OBJECT);
    return ofz_core_event_read_times(event, 0, times);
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
    table->zeEventCounterBasedCreate = create_counting;
    ze_event_dditable_t *entries = &table->ze.Event;
    entries->pfnCreate = create;
    entries->pfnDestroy = ofz_core_event_destroy;
    entries->pfnHostSignal = signal_from_host;
    entries->pfnHostSynchronize = ofz_core_event_synchronize;
    entries->pfnQueryStatus = ofz_core_event_query;
    entries->pfnHostReset = ofz_core_event_reset;
    entries->pfnQueryKernelTimestamp = query_timestamp;
}
