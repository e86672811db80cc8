/* Command queues and their fences. A fence is an event under another name. */
#include <pthread.h>

#include "driver/common/entry_points.h"
#include "driver/common/result.h"
#include "driver/common/work/list.h"

typedef struct _ze_command_queue_handle_t {
    ofz_core_device *device;
    uint32_t ordinal;
    ofz_core_stream *stream;
    pthread_mutex_t executing; /* keeps the steps of one execution together */
} ofz_core_queue;

static ofz_core_event *event_of(ze_fence_handle_t fence)
{
    return (ofz_core_event *)fence;
}

static ze_result_t create(ze_context_handle_t context, ofz_core_device *device,
                          const ze_command_queue_desc_t *desc, ofz_core_queue **queue)
{
    OFZ_ZE_REQUIRE(context && device, desc && queue);
    ofz_core_queue *made = malloc(sizeof *made);
    OFZ_ZE_CHECK(made, OUT_OF_HOST_MEMORY);
    *made = (ofz_core_queue){device, desc->ordinal, NULL, PTHREAD_MUTEX_INITIALIZER};
    ze_result_t result = ofz_core_stream_create(device, desc, &made->stream);
    if (result == ZE_RESULT_SUCCESS)
        *queue = made;
    else
        free(made);
    return result;
}

static ze_result_t destroy(ofz_core_queue *queue)
{
    OFZ_ZE_CHECK(queue, INVALID_NULL_HANDLE);
    ofz_core_stream_destroy(queue->stream);
    pthread_mutex_destroy(&queue->executing);
    free(queue);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t submit(ofz_core_stream *stream, uint32_t count, ofz_core_list **lists,
                          ofz_core_event *fence)
{
    OFZ_ZE_TRY(ofz_core_lists_submit(count, lists, stream));
    if (!fence)
        return ZE_RESULT_SUCCESS;
    return ofz_core_stream_submit(stream,
                                  &(ofz_core_step){.kind = OFZ_CORE_SIGNAL, .event = fence});
}

static ze_result_t execute(ofz_core_queue *queue, uint32_t count, ofz_core_list **lists,
                           ze_fence_handle_t fence)
{
    OFZ_ZE_CHECK(queue, INVALID_NULL_HANDLE);
    OFZ_ZE_TRY(ofz_core_lists_check(count, lists, queue->device, queue->ordinal));
    ofz_core_stream_begin(queue->stream);
    pthread_mutex_lock(&queue->executing);
    ze_result_t result = submit(queue->stream, count, lists, event_of(fence));
    pthread_mutex_unlock(&queue->executing);
    OFZ_ZE_TRY(result);
    return ofz_core_stream_end(queue->stream);
}

static ze_result_t synchronize(ofz_core_queue *queue, uint64_t timeout)
{
    OFZ_ZE_CHECK(queue, INVALID_NULL_HANDLE);
    return ofz_core_stream_synchronize(queue->stream, timeout);
}

static ze_result_t create_fence(ofz_core_queue *queue, const ze_fence_desc_t *desc,
                                ze_fence_handle_t *fence)
{
    ofz_core_event *event;
    OFZ_ZE_REQUIRE(queue, desc && fence);
    OFZ_ZE_TRY(ofz_core_event_create(false, &event));
    if (desc->flags & ZE_FENCE_FLAG_SIGNALED)
        ofz_core_event_set(event, (ofz_core_signal){.result = ZE_RESULT_SUCCESS});
    *fence = (ze_fence_handle_t)event;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_fence(ze_fence_handle_t fence)
{
    return ofz_core_event_destroy(event_of(fence));
}

static ze_result_t synchronize_fence(ze_fence_handle_t fence, uint64_t timeout)
{
    return ofz_core_event_synchronize(event_of(fence), timeout);
}

static ze_result_t query_fence(ze_fence_handle_t fence)
{
    return ofz_core_event_query(event_of(fence));
}

static ze_result_t reset_fence(ze_fence_handle_t fence)
{
    return ofz_core_event_reset(event_of(fence));
}

void ofz_add_queue_entries(ofz_entry_points *table)
{
    table->ze.CommandQueue.pfnCreate = create;
    table->ze.CommandQueue.pfnDestroy = destroy;
    table->ze.CommandQueue.pfnExecuteCommandLists = execute;
    table->ze.CommandQueue.pfnSynchronize = synchronize;
    table->ze.Fence.pfnCreate = create_fence;
    table->ze.Fence.pfnDestroy = destroy_fence;
    table->ze.Fence.pfnHostSynchronize = synchronize_fence;
    table->ze.Fence.pfnQueryStatus = query_fence;
    table->ze.Fence.pfnReset = reset_fence;
}
