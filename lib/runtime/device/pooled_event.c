#include "runtime/device/pooled_event.h"

#include <stdlib.h>

#include "base/clock.h"

enum { EVENTS_PER_POOL = 256 };

static const ze_event_scope_flags_t scope = ZE_EVENT_SCOPE_FLAG_HOST;

offze_status ofz_signaller_create(const ofz_ze *ze, ze_command_list_handle_t handle,
                                  ofz_signaller **signaller)
{
    *signaller = malloc(sizeof **signaller);
    if (!*signaller)
        return ofz_out_of_memory();
    **signaller = (ofz_signaller){1, ze, handle};
    return OFFZE_OK;
}

void ofz_signaller_release(ofz_signaller *signaller)
{
    if (!signaller || --signaller->holders != 0)
        return;
    signaller->ze->zeCommandListDestroy(signaller->handle);
    free(signaller);
}

static offze_status make_room(ofz_event_pool *pool)
{
    if (pool->handles.count && pool->used < EVENTS_PER_POOL)
        return OFFZE_OK;
    ze_event_pool_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
        .flags =
            ZE_EVENT_POOL_FLAG_HOST_VISIBLE |
            (pool->sort == OFZ_EVENT_TIMED ? (uint32_t)ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP : 0),
        .count = EVENTS_PER_POOL,
    };
    OFZ_TRY(ofz_vector_reserve(&pool->handles, 1));
    OFZ_TRY(OFZ_ZE(pool->context->ze, zeEventPoolCreate, pool->context->handle, &desc, 1,
                   &pool->device, &pool->handles.items[pool->handles.count]));
    pool->handles.count++;
    pool->used = 0;
    return OFFZE_OK;
}

static offze_status create_handle(ofz_event_pool *pool, ze_event_handle_t *handle)
{
    const ofz_ze *ze = pool->context->ze;
    if (pool->sort == OFZ_EVENT_COUNTING) {
        ofz_ze_counter_event_desc desc = {
            .stype = OFZ_ZE_STYPE_COUNTER_EVENT_DESC,
            .flags = OFZ_ZE_COUNTER_EVENT_IMMEDIATE | OFZ_ZE_COUNTER_EVENT_HOST_VISIBLE,
            .signal = scope,
            .wait = scope,
        };
        return OFZ_ZE(ze, zeEventCounterBasedCreate, pool->context->handle, pool->device, &desc,
                      handle);
    }
    OFZ_TRY(make_room(pool));
    ze_event_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_EVENT_DESC, .index = pool->used, .signal = scope, .wait = scope};
    OFZ_TRY(OFZ_ZE(ze, zeEventCreate, pool->handles.items[pool->handles.count - 1], &desc, handle));
    pool->used++;
    return OFFZE_OK;
}

static offze_status add_spare(ofz_event_pool *pool)
{
    ofz_pooled_event *event = malloc(sizeof *event);
    if (!event)
        return ofz_out_of_memory();
    *event = (ofz_pooled_event){.ze = pool->context->ze, .pool = pool};
    offze_status status = create_handle(pool, &event->handle);
    if (status == OFFZE_OK)
        pool->spares = event;
    else
        free(event);
    return status;
}

offze_status ofz_pooled_event_acquire(ofz_event_pool *pool, ofz_pooled_event **event)
{
    ofz_lock_take(&pool->lock);
    offze_status status = pool->spares ? OFFZE_OK : add_spare(pool);
    if (status == OFFZE_OK) {
        *event = pool->spares;
        pool->spares = (*event)->next;
        atomic_store_explicit(&(*event)->holders, 1, memory_order_relaxed);
    }
    ofz_lock_release(&pool->lock);
    return status;
}

offze_status ofz_pooled_event_adopt(const ofz_ze *ze, ze_event_handle_t handle, bool borrowed,
                                    ofz_pooled_event **event)
{
    *event = malloc(sizeof **event);
    if (!*event)
        return ofz_out_of_memory();
    **event = (ofz_pooled_event){.handle = handle, .ze = ze, .holders = 1, .borrowed = borrowed};
    return OFFZE_OK;
}

void ofz_pooled_event_outlive_list(ofz_pooled_event *event, ofz_signaller *signaller)
{
    if (signaller)
        signaller->holders++;
    else
        event->ze->zeEventHostSynchronize(event->handle, 0);
    event->signaller = signaller;
}

void ofz_pooled_event_recycle(ofz_pooled_event *event)
{
    ofz_event_pool *pool = event->pool;
    bool is_reusable = pool && (pool->sort == OFZ_EVENT_COUNTING ||
                                event->ze->zeEventHostReset(event->handle) == ZE_RESULT_SUCCESS);
    ofz_signaller_release(event->signaller);
    event->signaller = NULL;
    if (is_reusable) {
        ofz_lock_take(&pool->lock);
        event->next = pool->spares;
        pool->spares = event;
        ofz_lock_release(&pool->lock);
        return;
    }
    if (!event->borrowed)
        event->ze->zeEventDestroy(event->handle);
    free(event);
}

offze_status ofz_pooled_event_wait(const ofz_pooled_event *event, uint64_t deadline,
                                   bool *signalled)
{
    if (deadline != 0)
        OFZ_ASSERT_MAY_BLOCK();
    ze_result_t result = event->ze->zeEventHostSynchronize(event->handle, ofz_time_until(deadline));
    *signalled = result == ZE_RESULT_SUCCESS;
    if (result == ZE_RESULT_NOT_READY && deadline != OFZ_FOREVER)
        return OFFZE_OK;
    return ofz_ze_check(result, "zeEventHostSynchronize");
}

offze_status ofz_pooled_event_read_ticks(const ofz_pooled_event *event,
                                         ze_kernel_timestamp_data_t *ticks)
{
    ze_kernel_timestamp_result_t result;
    OFZ_TRY(OFZ_ZE(event->ze, zeEventQueryKernelTimestamp, event->handle, &result));
    *ticks = result.global;
    return OFFZE_OK;
}
