#include "loader/list.h"

#include "loader/program.h"

typedef struct list {
    engine *engine;               /* of an immediate one */
    OFZ_VECTOR(command) commands; /* of a regular one */
    uint64_t next_id;
} list;

static void add(list *self, const command *added)
{
    if (self->engine)
        submit(self->engine, added);
    else
        PUSH(&self->commands, copy_of_command(added));
}

ze_result_t append(ze_command_list_handle_t handle, command added, EVENT_PARAMETERS)
{
    list *self = record_of(handle, "list");
    for (uint32_t i = 0; i < wait_count; i++)
        add(self, &(command){WAIT, .event = record_of(waits[i], "event")});
    added.signal = signal ? record_of(signal, "event") : NULL;
    if (added.kind == LAUNCH) {
        added.id = self->next_id;
        self->next_id = 0;
    }
    add(self, &added);
    return ZE_RESULT_SUCCESS;
}

static void empty(list *self)
{
    OFZ_EACH (each, &self->commands)
        free_command(each);
    ofz_vector_free(&self->commands);
}

REPLACE(zeCommandListCreate, ze_context_handle_t context, ze_device_handle_t device,
        const ze_command_list_desc_t *desc, ze_command_list_handle_t *handle)
{
    FORWARD(zeCommandListCreate, context, device, desc, handle);
    attach(*handle, allocate(sizeof(list)));
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeCommandListCreateImmediate, ze_context_handle_t context, ze_device_handle_t device,
        const ze_command_queue_desc_t *desc, ze_command_list_handle_t *handle)
{
    FORWARD(zeCommandListCreateImmediate, context, device, desc, handle);
    attach(*handle, duplicate(&(list){.engine = start_engine(device, desc->mode)}, sizeof(list)));
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeCommandListReset, ze_command_list_handle_t handle)
{
    FORWARD(zeCommandListReset, handle);
    empty(record_of(handle, "list"));
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeCommandListDestroy, ze_command_list_handle_t handle)
{
    list *self = detach(handle, "list");
    if (self->engine)
        retire_engine(self->engine);
    empty(self);
    free(self);
    return REAL(zeCommandListDestroy)(handle);
}

REPLACE(zeCommandListHostSynchronize, ze_command_list_handle_t handle, uint64_t timeout_ns)
{
    const list *self = record_of(handle, "list");
    if (self->engine && wait_for_engine(self->engine, timeout_ns) != ZE_RESULT_SUCCESS)
        return ZE_RESULT_NOT_READY;
    return REAL(zeCommandListHostSynchronize)(handle, UINT64_MAX);
}

REPLACE(zeCommandListGetNextCommandIdExp, ze_command_list_handle_t handle,
        const ofz_ze_mutable_desc *desc, uint64_t *id)
{
    FORWARD(zeCommandListGetNextCommandIdExp, handle, desc, id);
    ((list *)record_of(handle, "list"))->next_id = *id;
    return ZE_RESULT_SUCCESS;
}

static void change_launch(launch *changed, const ofz_ze_mutation *change)
{
    const ofz_ze_mutable_argument_desc *argument = &change->argument;
    if (change->stype == OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC)
        set_argument(changed, argument->argIndex, argument->argSize, argument->pArgValue);
    else if (change->stype == OFZ_ZE_STYPE_MUTABLE_GROUP_COUNT_DESC)
        memcpy(changed->group_count, change->groups.pGroupCount, sizeof changed->group_count);
    else if (change->stype == OFZ_ZE_STYPE_MUTABLE_OFFSET_DESC)
        memcpy(changed->global_offset,
               (uint32_t[]){change->offset.offsetX, change->offset.offsetY, change->offset.offsetZ},
               sizeof changed->global_offset);
    else
        stop("the harness can change only arguments, group counts and offsets in a mutable list");
}

REPLACE(zeCommandListUpdateMutableCommandsExp, ze_command_list_handle_t handle,
        const ofz_ze_mutable_desc *desc)
{
    FORWARD(zeCommandListUpdateMutableCommandsExp, handle, desc);
    list *self = record_of(handle, "list");
    for (const ofz_ze_mutation *change = desc->pNext; change; change = change->pNext)
        OFZ_EACH (each, &self->commands)
            if (each->kind == LAUNCH && each->id == change->commandId)
                change_launch(&each->launch, change);
    return ZE_RESULT_SUCCESS;
}

static void submit_lists(engine *engine, uint32_t count, const ze_command_list_handle_t *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        const list *regular = record_of(handles[i], "list");
        OFZ_EACH (each, &regular->commands)
            submit(engine, each);
    }
}

REPLACE(zeCommandListImmediateAppendCommandListsExp, ze_command_list_handle_t handle,
        uint32_t count, ze_command_list_handle_t *lists, EVENT_PARAMETERS)
{
    FORWARD(zeCommandListImmediateAppendCommandListsExp, handle, count, lists, EVENTS);
    append(handle, (command){.kind = NOTHING}, NULL, wait_count, waits);
    submit_lists(((list *)record_of(handle, "list"))->engine, count, lists);
    return append(handle, (command){.kind = NOTHING}, signal, 0, NULL);
}

REPLACE(zeCommandQueueCreate, ze_context_handle_t context, ze_device_handle_t device,
        const ze_command_queue_desc_t *desc, ze_command_queue_handle_t *queue)
{
    FORWARD(zeCommandQueueCreate, context, device, desc, queue);
    attach(*queue, start_engine(device, desc->mode));
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeCommandQueueDestroy, ze_command_queue_handle_t queue)
{
    retire_engine(detach(queue, "command queue"));
    return REAL(zeCommandQueueDestroy)(queue);
}

REPLACE(zeCommandQueueExecuteCommandLists, ze_command_queue_handle_t queue, uint32_t count,
        ze_command_list_handle_t *lists, ze_fence_handle_t fence)
{
    FORWARD(zeCommandQueueExecuteCommandLists, queue, count, lists, fence);
    engine *engine = record_of(queue, "command queue");
    submit_lists(engine, count, lists);
    submit(engine, &(command){NOTHING, .signal = fence ? record_of(fence, "fence") : NULL});
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeCommandQueueSynchronize, ze_command_queue_handle_t queue, uint64_t timeout_ns)
{
    const ze_result_t result = wait_for_engine(record_of(queue, "command queue"), timeout_ns);
    return result == ZE_RESULT_SUCCESS ? REAL(zeCommandQueueSynchronize)(queue, UINT64_MAX)
                                       : result;
}
