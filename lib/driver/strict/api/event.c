#include "driver/strict/api/event.h"

#include "base/thread_id.h"
#include "driver/strict/api/entries.h"
#include "driver/strict/run/engine.h"
#include "driver/strict/run/history.h"
#include "driver/strict/run/wait.h"
#include "driver/strict/state/clock.h"
#include "driver/strict/state/profile.h"

static void dispose_pool(void *object)
{
    const strict_pool *pool = object;
    if (pool->real)
        ofz_real.ze.EventPool.pfnDestroy(pool->real);
}

static ze_result_t create_pool(ze_context_handle_t context_handle, const ze_event_pool_desc_t *desc,
                               uint32_t device_count, ze_device_handle_t *devices,
                               ze_event_pool_handle_t *handle)
{
    STRICT_CALL(zeEventPoolCreate);
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    STRICT_STRUCT(desc, EVENT_POOL_DESC);
    STRICT_REQUIRE(handle);
    STRICT_RULE(desc->count > 0, INVALID_SIZE, "the pool has no events");
    uint32_t cards = device_count ? 0 : UINT32_MAX;
    for (uint32_t i = 0; i < device_count; i++) {
        STRICT_FIND_DEVICE(device, devices ? devices[i] : NULL);
        cards |= 1U << device->card;
    }
    strict_pool *pool;
    STRICT_CREATE(pool, STRICT_POOL, sizeof *pool + desc->count * sizeof(bool), context,
                  dispose_pool);
    pool->flags = desc->flags;
    pool->cards = cards;
    pool->count = desc->count;
    if ((desc->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP) && !ofz_strict_profile.has_fixed_clock)
        OFZ_ZE_TRY(ofz_strict_keep_if(
            ofz_real.ze.EventPool.pfnCreate(ofz_real.context, desc, 0, NULL, &pool->real),
            &pool->object));
    *handle = (ze_event_pool_handle_t)pool;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_pool(ze_event_pool_handle_t handle)
{
    STRICT_CALL(zeEventPoolDestroy);
    return ofz_strict_destroy(handle, STRICT_POOL);
}

void ofz_strict_set_signaller(strict_event *event, strict_object *list)
{
    if (list)
        list->references++;
    if (event->signaller)
        ofz_strict_release(event->signaller);
    event->signaller = list;
}

static ze_result_t leave_signaller(strict_event *event)
{
    STRICT_RULE(!event->signaller || !event->signaller->is_destroyed, INVALID_ARGUMENT,
                "%s still points at %s, which signalled it and was destroyed: wait for an event or "
                "reset it before its list goes",
                event->object.name, event->signaller->name);
    ofz_strict_set_signaller(event, NULL);
    return ZE_RESULT_SUCCESS;
}

void ofz_strict_dispose_event(void *object)
{
    strict_event *event = object;
    if (!event->is_counting || event->signallers.count == 0) /* else its last job frees them */
        ofz_vector_free(&event->signallers);
    if (event->latest)
        ofz_strict_discard(&event->latest->object);
    ofz_strict_set_printer(event, NULL);
    ofz_strict_set_signaller(event, NULL);
    if (event->pool)
        event->pool->is_taken[event->index] = false;
    if (event->real) {
        ofz_strict_finish_through(event->real_ticket);
        ofz_real.ze.Event.pfnDestroy(event->real);
    }
}

static ze_result_t create(ze_event_pool_handle_t pool_handle, const ze_event_desc_t *desc,
                          ze_event_handle_t *handle)
{
    STRICT_CALL(zeEventCreate);
    STRICT_FIND(strict_pool, pool, pool_handle, STRICT_POOL);
    STRICT_STRUCT(desc, EVENT_DESC);
    STRICT_REQUIRE(handle);
    STRICT_RULE(desc->index < pool->count, INVALID_ARGUMENT, "index %u is past the %u of %s",
                desc->index, pool->count, pool->object.name);
    STRICT_RULE(!pool->is_taken[desc->index], INVALID_ARGUMENT,
                "index %u of %s already has a live event", desc->index, pool->object.name);
    strict_event *event;
    STRICT_CREATE(event, STRICT_EVENT, sizeof *event, &pool->object, ofz_strict_dispose_event);
    event->pool = pool;
    event->flags = pool->flags;
    event->cards = pool->cards;
    event->index = desc->index;
    event->signal_scope = desc->signal;
    event->wait_scope = desc->wait;
    pool->is_taken[desc->index] = true;
    if (pool->real)
        OFZ_ZE_TRY(ofz_strict_keep_if(ofz_real.ze.Event.pfnCreate(pool->real, desc, &event->real),
                                      &event->object));
    *handle = (ze_event_handle_t)event;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_counting(ze_context_handle_t context_handle,
                                   ze_device_handle_t device_handle,
                                   const ofz_ze_counter_event_desc *desc, ze_event_handle_t *handle)
{
    STRICT_CALL(zeEventCounterBasedCreate);
    STRICT_RULE(strict_has_api(15), UNSUPPORTED_FEATURE, "the driver is older than API 1.15");
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    STRICT_FIND_DEVICE(device, device_handle);
    OFZ_ZE_TRY(
        ofz_strict_check_struct(desc, OFZ_ZE_STYPE_COUNTER_EVENT_DESC, "EVENT_COUNTER_BASED_DESC"));
    STRICT_REQUIRE(handle);
    OFZ_ZE_CHECK(!(desc->flags &
                   (OFZ_ZE_COUNTER_EVENT_NON_IMMEDIATE | OFZ_ZE_COUNTER_EVENT_DEVICE_TIMESTAMP)),
                 UNSUPPORTED_FEATURE);
    strict_event *event;
    STRICT_CREATE(event, STRICT_EVENT, sizeof *event, context, ofz_strict_dispose_event);
    if (desc->flags & OFZ_ZE_COUNTER_EVENT_HOST_VISIBLE)
        event->flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
    event->cards = 1U << device->card;
    event->signal_scope = desc->signal;
    event->wait_scope = desc->wait;
    event->is_counting = event->is_signalled = true;
    *handle = (ze_event_handle_t)event;
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_renew_event(strict_event *event)
{
    strict_event *next;
    STRICT_CREATE(next, STRICT_EVENT, sizeof *next, event->object.context,
                  ofz_strict_dispose_event);
    memcpy(next->object.name, event->object.name, sizeof next->object.name);
    next->signal_scope = event->signal_scope;
    next->wait_scope = event->wait_scope;
    next->is_counting = true;
    if (event->latest)
        ofz_strict_discard(&event->latest->object);
    event->latest = next;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t check_not_counting(const strict_event *event)
{
    STRICT_RULE(!event->is_counting, UNSUPPORTED_FEATURE,
                "%s is counter-based, so only an append changes it", event->object.name);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy(ze_event_handle_t handle)
{
    STRICT_CALL(zeEventDestroy);
    STRICT_FIND(strict_event, event, handle, STRICT_EVENT);
    OFZ_ZE_TRY(ofz_strict_check_idle(&strict_meaning_of(event)->object));
    return ofz_strict_destroy(handle, STRICT_EVENT);
}

static ze_result_t check_host_visible(const strict_event *event)
{
    STRICT_RULE(event->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE, INVALID_SYNCHRONIZATION_OBJECT,
                "%s is of a pool that is not HOST_VISIBLE", event->object.name);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t host_signal(ze_event_handle_t handle)
{
    STRICT_CALL(zeEventHostSignal);
    STRICT_FIND(strict_event, event, handle, STRICT_EVENT);
    OFZ_ZE_TRY(check_host_visible(event));
    OFZ_ZE_TRY(check_not_counting(event));
    bool was_held = event->held_thread && event->held_thread == ofz_thread_id();
    event->held_thread = 0;
    event->is_signalled = true;
    event->order = *ofz_strict_host_order();
    event->device = NULL;
    event->ticket = 0;
    ofz_strict_note_progress();
    STRICT_RULE(!was_held, INVALID_SYNCHRONIZATION_OBJECT,
                "this thread appended to an immediate list behind a wait for %s, and that append "
                "may block until the event is signalled",
                event->object.name);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t wait_on_host(ze_event_handle_t handle, uint64_t timeout)
{
    STRICT_FIND(strict_event, event, handle, STRICT_EVENT);
    OFZ_ZE_TRY(check_host_visible(event));
    OFZ_ZE_TRY(ofz_strict_wait_for_event(strict_meaning_of(event), timeout));
    STRICT_FIND(strict_event, waited, handle, STRICT_EVENT); /* the wait gave up the lock */
    return leave_signaller(strict_meaning_of(waited));
}

void ofz_strict_set_printer(strict_event *event, strict_kernel *kernel)
{
    if (kernel)
        kernel->object.references++;
    if (event->printer)
        ofz_strict_release(&event->printer->object);
    event->printer = kernel;
}

static ze_result_t host_synchronize(ze_event_handle_t handle, uint64_t timeout)
{
    STRICT_CALL(zeEventHostSynchronize);
    OFZ_ZE_TRY(wait_on_host(handle, timeout));
    STRICT_FIND(strict_event, event, handle, STRICT_EVENT);
    event = strict_meaning_of(event);
    if (event->printer && event->printer->unprinted)
        event->printer->unprinted--;
    ofz_strict_set_printer(event, NULL);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t query_status(ze_event_handle_t handle)
{
    STRICT_CALL(zeEventQueryStatus);
    return wait_on_host(handle, 0);
}

ze_result_t ofz_strict_reset_event(strict_event *event)
{
    OFZ_ZE_TRY(check_not_counting(event));
    /* Waiters for a signal that is still to come lose nothing. */
    if (event->is_signalled || event->signallers.count > 0)
        OFZ_ZE_TRY(ofz_strict_check_idle(&event->object));
    event->is_signalled = false;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t host_reset(ze_event_handle_t handle)
{
    STRICT_CALL(zeEventHostReset);
    STRICT_FIND(strict_event, event, handle, STRICT_EVENT);
    OFZ_ZE_TRY(ofz_strict_reset_event(event));
    return leave_signaller(event);
}

static ze_result_t query_timestamp(ze_event_handle_t handle, ze_kernel_timestamp_result_t *result)
{
    STRICT_CALL(zeEventQueryKernelTimestamp);
    STRICT_FIND(strict_event, event, handle, STRICT_EVENT);
    STRICT_REQUIRE(result);
    STRICT_RULE(event->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP, INVALID_SYNCHRONIZATION_OBJECT,
                "%s is of a pool without KERNEL_TIMESTAMP", event->object.name);
    OFZ_ZE_TRY(ofz_strict_wait_for_event(event, 0));
    OFZ_ZE_TRY(leave_signaller(event));
    if (event->real_ticket) {
        OFZ_ZE_TRY(ofz_real.ze.Event.pfnQueryKernelTimestamp(event->real, result));
        event->span = ofz_strict_convert_span(result->global);
    }
    result->global = result->context = event->span;
    return ZE_RESULT_SUCCESS;
}

void ofz_strict_wrap_events(ofz_entry_points *entries)
{
    ze_dditable_t *table = &entries->ze;
    entries->zeEventCounterBasedCreate = create_counting;
    table->EventPool.pfnCreate = create_pool;
    table->EventPool.pfnDestroy = destroy_pool;
    table->Event.pfnCreate = create;
    table->Event.pfnDestroy = destroy;
    table->Event.pfnHostSignal = host_signal;
    table->Event.pfnHostSynchronize = host_synchronize;
    table->Event.pfnQueryStatus = query_status;
    table->Event.pfnHostReset = host_reset;
    table->Event.pfnQueryKernelTimestamp = query_timestamp;
}
