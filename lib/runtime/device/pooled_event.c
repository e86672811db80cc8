#include "runtime/device/pooled_event.h"

#include <stdlib.h>

#include "base/clock.h"
#include "runtime/device/device.h"

enum { EVENTS_PER_POOL = 256 };

static offze_status make_room(ofz_signal_pool *pool)
{
    if (pool->handles.count && pool->used < EVENTS_PER_POOL)
        return OFFZE_OK;
    offze_device *device = pool->device;
    ze_event_pool_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
        .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE |
                 (pool->timed ? (uint32_t)ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP : 0),
        .count = EVENTS_PER_POOL,
    };
    OFZ_TRY(ofz_vector_reserve(&pool->handles, 1));
    OFZ_TRY(OFZ_ZE(device->ze, zeEventPoolCreate, device->context->handle, &desc, 1,
                   &device->handle, &pool->handles.items[pool->handles.count]));
    pool->handles.count++;
    pool->used = 0;
    return OFFZE_OK;
}

static offze_status add_spare(ofz_signal_pool *pool)
{
    OFZ_TRY(make_room(pool));
    ofz_signal *signal = malloc(sizeof *signal);
    if (!signal)
        return ofz_out_of_memory();
    *signal = (ofz_signal){.device = pool->device, .pool = pool};
    ze_event_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
        .index = pool->used,
        .signal = ZE_EVENT_SCOPE_FLAG_HOST,
        .wait = ZE_EVENT_SCOPE_FLAG_HOST,
    };
    ze_event_pool_handle_t newest = pool->handles.items[pool->handles.count - 1];
    offze_status status = OFZ_ZE(pool->device->ze, zeEventCreate, newest, &desc, &signal->handle);
    if (status != OFFZE_OK) {
        free(signal);
        return status;
    }
    pool->used++;
    pool->spares = signal;
    return OFFZE_OK;
}

offze_status ofz_signal_acquire(ofz_signal_pool *pool, ofz_signal **signal)
{
    pthread_mutex_lock(&pool->lock);
    offze_status status = pool->spares ? OFFZE_OK : add_spare(pool);
    if (status == OFFZE_OK) {
        *signal = pool->spares;
        pool->spares = (*signal)->next;
        atomic_store_explicit(&(*signal)->holders, 1, memory_order_relaxed);
    }
    pthread_mutex_unlock(&pool->lock);
    return status;
}

offze_status ofz_signal_adopt(offze_device *device, ze_event_handle_t handle, bool borrowed,
                              ofz_signal **signal)
{
    *signal = malloc(sizeof **signal);
    if (!*signal)
        return ofz_out_of_memory();
    **signal = (ofz_signal){.handle = handle, .device = device, .holders = 1, .borrowed = borrowed};
    return OFFZE_OK;
}

ofz_signal *ofz_signal_retain(ofz_signal *signal)
{
    if (signal)
        atomic_fetch_add_explicit(&signal->holders, 1, memory_order_relaxed);
    return signal;
}

void ofz_signal_release(ofz_signal *signal)
{
    if (!signal || atomic_fetch_sub(&signal->holders, 1) != 1)
        return;
    ofz_signal_pool *pool = signal->pool;
    const ofz_ze *ze = signal->device->ze;
    if (pool && ze->zeEventHostReset(signal->handle) == ZE_RESULT_SUCCESS) {
        pthread_mutex_lock(&pool->lock);
        signal->next = pool->spares;
        pool->spares = signal;
        pthread_mutex_unlock(&pool->lock);
        return;
    }
    if (!signal->borrowed)
        ze->zeEventDestroy(signal->handle);
    free(signal);
}

offze_status ofz_signal_wait(const ofz_signal *signal, uint64_t deadline, bool *signalled)
{
    uint64_t timeout = deadline;
    if (deadline != 0 && deadline != OFZ_FOREVER) {
        uint64_t now = ofz_now();
        timeout = deadline > now ? deadline - now : 0;
    }
    ze_result_t result = signal->device->ze->zeEventHostSynchronize(signal->handle, timeout);
    *signalled = result == ZE_RESULT_SUCCESS;
    if (result == ZE_RESULT_NOT_READY && deadline != OFZ_FOREVER)
        return OFFZE_OK;
    return ofz_ze_check(result, "zeEventHostSynchronize");
}

offze_status ofz_signal_read_ticks(const ofz_signal *signal, ze_kernel_timestamp_data_t *ticks)
{
    ze_kernel_timestamp_result_t result;
    OFZ_TRY(OFZ_ZE(signal->device->ze, zeEventQueryKernelTimestamp, signal->handle, &result));
    *ticks = result.global;
    return OFFZE_OK;
}

double ofz_seconds_between(const offze_device *device, uint64_t from, uint64_t to)
{
    return (double)((to - from) & device->timestamp_mask) * device->info.timer_resolution;
}
