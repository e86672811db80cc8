/* Running regular lists: on command queues, with their fences, or as part of an immediate list. */
#include "driver/strict/api/entries.h"
#include "driver/strict/api/event.h"
#include "driver/strict/api/list.h"
#include "driver/strict/run/schedule.h"
#include "driver/strict/run/wait.h"
#include "driver/strict/state/profile.h"

typedef struct strict_queue {
    strict_object object;
    uint32_t ordinal;
    strict_stream stream;
} strict_queue;

static void dispose(void *object)
{
    strict_queue *queue = object;
    ofz_strict_close_stream(&queue->stream);
}

static ze_result_t create(ze_context_handle_t context_handle, ze_device_handle_t device_handle,
                          const ze_command_queue_desc_t *desc, ze_command_queue_handle_t *handle)
{
    STRICT_CALL(zeCommandQueueCreate);
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    STRICT_FIND_DEVICE(device, device_handle);
    STRICT_STRUCT(desc, COMMAND_QUEUE_DESC);
    STRICT_REQUIRE(handle);
    strict_queue *queue;
    STRICT_CREATE(queue, STRICT_QUEUE, sizeof *queue, context, dispose);
    queue->ordinal = desc->ordinal;
    OFZ_ZE_TRY(ofz_strict_keep_if(
        ofz_strict_open_stream(&queue->stream, &queue->object, device, desc), &queue->object));
    *handle = (ze_command_queue_handle_t)queue;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy(ze_command_queue_handle_t handle)
{
    STRICT_CALL(zeCommandQueueDestroy);
    return ofz_strict_destroy(handle, STRICT_QUEUE);
}

static ze_result_t check_list(const strict_stream *stream, uint32_t ordinal,
                              const strict_list *list)
{
    const char *name = list->object.name;
    STRICT_RULE(!list->is_immediate, INVALID_COMMAND_LIST_TYPE, "%s is immediate", name);
    STRICT_RULE(list->is_closed, INVALID_ARGUMENT, "%s is not closed", name);
    STRICT_RULE(list->ordinal == ordinal, INVALID_COMMAND_LIST_TYPE,
                "%s is for ordinal %u, and %s has %u", name, list->ordinal, stream->owner->name,
                ordinal);
    STRICT_RULE(strict_are_peers(list->device, stream->device), INVALID_ARGUMENT,
                "%s is for %s, and %s is on %s", name, list->device->name, stream->owner->name,
                stream->device->name);
    OFZ_ZE_TRY(ofz_strict_check_context(&list->object, stream->owner));
    OFZ_ZE_TRY(ofz_strict_check_idle(&list->object));
    OFZ_EACH (command, &list->commands)
        OFZ_EACH (object, &(*command)->objects)
            STRICT_RULE(!(*object)->is_destroyed, INVALID_ARGUMENT,
                        "%s uses %s, which no longer exists",
                        ofz_strict_name_command(*command).text, (*object)->name);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t submit_lists(strict_stream *stream, uint32_t ordinal, uint32_t count,
                                const ze_command_list_handle_t *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        STRICT_FIND(strict_list, list, handles[i], STRICT_LIST);
        OFZ_ZE_TRY(check_list(stream, ordinal, list));
        OFZ_EACH (command, &list->commands)
            OFZ_ZE_TRY(ofz_strict_submit(stream, *command));
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_fence(strict_queue *queue, strict_command *end, ze_fence_handle_t handle)
{
    STRICT_FIND(strict_event, fence, handle, STRICT_FENCE);
    STRICT_RULE(fence->object.parent == &queue->object, INVALID_SYNCHRONIZATION_OBJECT,
                "%s belongs to %s, not to %s", fence->object.name, fence->object.parent->name,
                queue->object.name);
    end->signal = fence;
    end->follows_all = true;
    return ofz_strict_add_object(end, &fence->object);
}

static ze_result_t execute(ze_command_queue_handle_t handle, uint32_t count,
                           ze_command_list_handle_t *lists, ze_fence_handle_t fence)
{
    STRICT_CALL(zeCommandQueueExecuteCommandLists);
    STRICT_FIND(strict_queue, queue, handle, STRICT_QUEUE);
    STRICT_REQUIRE(lists);
    STRICT_RULE(count > 0, INVALID_SIZE, "there is no list to execute");
    STRICT_COMMAND(STRICT_END, &queue->object, NULL, 0);
    if (fence)
        OFZ_ZE_TRY(set_fence(queue, command, fence));
    OFZ_ZE_TRY(submit_lists(&queue->stream, queue->ordinal, count, lists));
    if (fence)
        OFZ_ZE_TRY(ofz_strict_submit(&queue->stream, command));
    return ofz_strict_after_submission(&queue->stream);
}

static ze_result_t add_barrier(strict_list *list, strict_events events)
{
    STRICT_COMMAND(STRICT_BARRIER, &list->object, NULL, 0);
    command->follows_all = events.signal != NULL;
    return ofz_strict_append(list, command, events);
}

static ze_result_t append_lists(ze_command_list_handle_t handle, uint32_t count,
                                ze_command_list_handle_t *lists, ze_event_handle_t signal,
                                uint32_t wait_count, ze_event_handle_t *waits)
{
    STRICT_APPEND(zeCommandListImmediateAppendCommandListsExp, handle);
    STRICT_RULE(strict_has_api(9), UNSUPPORTED_FEATURE, "the driver is older than API 1.9");
    STRICT_RULE(list->is_immediate, INVALID_ARGUMENT, "%s is not immediate", list->object.name);
    STRICT_REQUIRE(lists);
    STRICT_RULE(count > 0, INVALID_SIZE, "there is no list to append");
    OFZ_ZE_TRY(add_barrier(list, (strict_events){NULL, wait_count, waits}));
    OFZ_ZE_TRY(submit_lists(&list->stream, list->ordinal, count, lists));
    return add_barrier(list, (strict_events){.signal = signal});
}

static ze_result_t synchronize(ze_command_queue_handle_t handle, uint64_t timeout)
{
    STRICT_CALL(zeCommandQueueSynchronize);
    STRICT_FIND(strict_queue, queue, handle, STRICT_QUEUE);
    return ofz_strict_wait_for_stream(&queue->stream, timeout);
}

static ze_result_t create_fence(ze_command_queue_handle_t queue_handle, const ze_fence_desc_t *desc,
                                ze_fence_handle_t *handle)
{
    STRICT_CALL(zeFenceCreate);
    STRICT_FIND(strict_queue, queue, queue_handle, STRICT_QUEUE);
    STRICT_STRUCT(desc, FENCE_DESC);
    STRICT_REQUIRE(handle);
    strict_event *fence;
    STRICT_CREATE(fence, STRICT_FENCE, sizeof *fence, &queue->object, ofz_strict_dispose_event);
    fence->signal_scope = ZE_EVENT_SCOPE_FLAG_HOST;
    fence->is_signalled = desc->flags & ZE_FENCE_FLAG_SIGNALED;
    *handle = (ze_fence_handle_t)fence;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_fence(ze_fence_handle_t handle)
{
    STRICT_CALL(zeFenceDestroy);
    return ofz_strict_destroy(handle, STRICT_FENCE);
}

static ze_result_t wait_for_fence(ze_fence_handle_t handle, uint64_t timeout)
{
    STRICT_CALL(zeFenceHostSynchronize);
    STRICT_FIND(strict_event, fence, handle, STRICT_FENCE);
    return ofz_strict_wait_for_event(fence, timeout);
}

static ze_result_t query_fence(ze_fence_handle_t handle)
{
    STRICT_CALL(zeFenceQueryStatus);
    STRICT_FIND(strict_event, fence, handle, STRICT_FENCE);
    return ofz_strict_wait_for_event(fence, 0);
}

static ze_result_t reset_fence(ze_fence_handle_t handle)
{
    STRICT_CALL(zeFenceReset);
    STRICT_FIND(strict_event, fence, handle, STRICT_FENCE);
    return ofz_strict_reset_event(fence);
}

void ofz_strict_wrap_queues(ofz_entry_points *entries)
{
    ze_dditable_t *table = &entries->ze;
    entries->zeCommandListImmediateAppendCommandListsExp = append_lists;
    table->CommandQueue.pfnCreate = create;
    table->CommandQueue.pfnDestroy = destroy;
    table->CommandQueue.pfnExecuteCommandLists = execute;
    table->CommandQueue.pfnSynchronize = synchronize;
    table->Fence.pfnCreate = create_fence;
    table->Fence.pfnDestroy = destroy_fence;
    table->Fence.pfnHostSynchronize = wait_for_fence;
    table->Fence.pfnQueryStatus = query_fence;
    table->Fence.pfnReset = reset_fence;
}
