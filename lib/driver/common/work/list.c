#include "driver/common/work/list.h"

#include <string.h>

#include "driver/common/entry_points.h"
#include "driver/common/result.h"

/* Cannot fail: the append has made room. Commands with no event between them share a step. */
static void record(ofz_core_list *list, const ofz_core_step *step)
{
    size_t count = list->steps.count;
    if (step->kind == OFZ_CORE_WORK && count > 0 &&
        list->steps.items[count - 1].kind == OFZ_CORE_WORK)
        list->steps.items[count - 1].command_count++;
    else
        list->steps.items[list->steps.count++] = *step;
    if (step->kind != OFZ_CORE_WORK)
        return;
    list->commands.items[list->commands.count++] = *step->commands;
    ofz_core_step_data data = ofz_core_step_get_data(step->commands);
    if (data.size > 0)
        memcpy(list->data.items + list->data.count, data.bytes, data.size);
    list->data.count += data.size;
}

static ze_result_t make_room(ofz_core_list *list, const ofz_core_step *action, size_t wait_count)
{
    enum { OTHER_STEPS = 3 }; /* timer, action, signal */
    size_t data_size =
        action && action->commands ? ofz_core_step_get_data(action->commands).size : 0;
    OFZ_ZE_CHECK(!list->is_closed, INVALID_ARGUMENT);
    list->linked_count = 0;
    OFZ_ZE_CHECK(ofz_vector_reserve(&list->steps, wait_count + OTHER_STEPS) == OFFZE_OK &&
                     ofz_vector_reserve(&list->commands, 1) == OFFZE_OK &&
                     ofz_vector_reserve(&list->data, data_size + 1) == OFFZE_OK,
                 OUT_OF_HOST_MEMORY);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t add(ofz_core_list *list, const ofz_core_step *step)
{
    if (list->stream)
        return ofz_core_stream_submit(list->stream, step);
    record(list, step);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_core_lists_check(uint32_t count, ofz_core_list **lists,
                                 const ofz_core_device *device, uint32_t ordinal)
{
    OFZ_ZE_CHECK(lists, INVALID_NULL_POINTER);
    OFZ_ZE_CHECK(count > 0, INVALID_SIZE);
    for (uint32_t i = 0; i < count; i++) {
        OFZ_ZE_CHECK(lists[i], INVALID_NULL_HANDLE);
        OFZ_ZE_CHECK(!lists[i]->stream && lists[i]->ordinal == ordinal, INVALID_COMMAND_LIST_TYPE);
        OFZ_ZE_CHECK(lists[i]->is_closed && lists[i]->device == device, INVALID_ARGUMENT);
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_core_lists_submit(uint32_t count, ofz_core_list **lists, ofz_core_stream *stream)
{
    for (uint32_t i = 0; i < count; i++)
        OFZ_EACH (step, &lists[i]->steps)
            OFZ_ZE_TRY(ofz_core_stream_submit(stream, step));
    return ZE_RESULT_SUCCESS;
}

/* What an append does between its waits and its signal: one step, regular lists, or nothing. */
typedef struct appended {
    const ofz_core_step *step;
    uint32_t list_count;
    ofz_core_list **lists;
} appended;

static ze_result_t add_wait(ofz_core_list *list, ofz_core_event *event)
{
    ofz_core_step wait = {OFZ_CORE_WAIT, .event = ofz_core_event_resolve(event)};
    ze_result_t result = add(list, &wait);
    ofz_core_event_release(wait.event);
    return result;
}

static ze_result_t add_steps(ofz_core_list *list, appended work, ofz_core_append_events events)
{
    for (uint32_t i = 0; i < events.wait_count; i++)
        OFZ_ZE_TRY(add_wait(list, events.waits[i]));
    if ((work.step || work.list_count) && events.signal && events.signal->is_timed)
        OFZ_ZE_TRY(add(list, &(ofz_core_step){.kind = OFZ_CORE_START_TIMER}));
    if (work.step)
        OFZ_ZE_TRY(add(list, work.step));
    OFZ_ZE_TRY(ofz_core_lists_submit(work.list_count, work.lists, list->stream));
    if (events.signal)
        OFZ_ZE_TRY(add(list, &(ofz_core_step){.kind = OFZ_CORE_SIGNAL, .event = events.signal}));
    return ZE_RESULT_SUCCESS;
}

static bool takes(const ofz_core_list *list, const ofz_core_event *event)
{
    return list->stream || !event || !event->is_counting;
}

static ze_result_t append(ofz_core_list *list, appended work, ofz_core_append_events events)
{
    ofz_core_event *given = events.signal;
    OFZ_ZE_CHECK(events.waits || events.wait_count == 0, INVALID_SIZE);
    OFZ_ZE_CHECK(takes(list, given), INVALID_ARGUMENT);
    for (uint32_t i = 0; i < events.wait_count; i++) {
        OFZ_ZE_CHECK(events.waits[i], INVALID_NULL_HANDLE);
        OFZ_ZE_CHECK(takes(list, events.waits[i]), INVALID_ARGUMENT);
    }
    if (list->stream)
        ofz_core_stream_begin(list->stream);
    else
        OFZ_ZE_TRY(make_room(list, work.step, events.wait_count));
    OFZ_ZE_TRY(ofz_core_event_renew(given, &events.signal));
    ze_result_t result = add_steps(list, work, events);
    if (result == ZE_RESULT_SUCCESS)
        ofz_core_event_commit(given, events.signal);
    ofz_core_event_release(events.signal);
    OFZ_ZE_TRY(result);
    return list->stream ? ofz_core_stream_end(list->stream) : ZE_RESULT_SUCCESS;
}

ze_result_t ofz_core_list_append(ofz_core_list *list, const ofz_core_step *action,
                                 ofz_core_append_events events)
{
    OFZ_ZE_CHECK(list, INVALID_NULL_HANDLE);
    return append(list, (appended){.step = action}, events);
}

static ze_result_t append_lists(ofz_core_list *list, uint32_t count, ofz_core_list **lists,
                                ofz_core_event *signal, uint32_t wait_count, ofz_core_event **waits)
{
    OFZ_ZE_CHECK(list, INVALID_NULL_HANDLE);
    OFZ_ZE_CHECK(list->stream, INVALID_COMMAND_LIST_TYPE);
    OFZ_ZE_TRY(ofz_core_lists_check(count, lists, list->device, list->ordinal));
    return append(list, (appended){NULL, count, lists},
                  (ofz_core_append_events){signal, wait_count, waits});
}

static void keep_graphs(ofz_core_list *list, size_t count)
{
    while (list->graphs.count > count) {
        ofz_backend_graph *graph = list->graphs.items[--list->graphs.count];
        if (graph)
            ofz_driver_backend.graph_destroy(graph);
    }
}

static ze_result_t update_graphs(ofz_core_list *list)
{
    size_t count = 0;
    OFZ_EACH (step, &list->steps) {
        if (step->kind != OFZ_CORE_WORK)
            continue;
        if (count == list->graphs.count)
            OFZ_ZE_CHECK(ofz_vector_push(&list->graphs, NULL) == OFFZE_OK, OUT_OF_HOST_MEMORY);
        ofz_backend_graph **graph = &list->graphs.items[count++];
        OFZ_ZE_TRY(ofz_driver_backend.graph_update(list->device->is.device, step->commands,
                                                   step->command_count, graph));
        step->graph = *graph;
    }
    keep_graphs(list, count);
    return ZE_RESULT_SUCCESS;
}

/* The vectors have stopped moving, so their items can now point at each other. */
static void link_recording(ofz_core_list *list)
{
    const unsigned char *data = list->data.items;
    OFZ_EACH (command, &list->commands) {
        ofz_core_step_set_data(command, data);
        data += ofz_core_step_get_data(command).size;
    }
    const ofz_backend_command *commands = list->commands.items;
    OFZ_EACH (step, &list->steps) {
        step->commands = commands;
        commands += step->command_count;
    }
    list->linked_count = list->commands.count;
}

static ze_result_t close_list(ofz_core_list *list)
{
    OFZ_ZE_CHECK(list, INVALID_NULL_HANDLE);
    if (list->stream || list->is_closed)
        return ZE_RESULT_SUCCESS;
    if (list->linked_count == 0) /* else only arguments have changed */
        link_recording(list);
    if (ofz_driver_backend.graph_update)
        OFZ_ZE_TRY(update_graphs(list));
    list->is_closed = true;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t reset(ofz_core_list *list)
{
    OFZ_ZE_CHECK(list, INVALID_NULL_HANDLE);
    list->steps.count = list->commands.count = list->data.count = list->linked_count = 0;
    list->is_closed = false;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t new_list(ofz_core_device *device, uint32_t ordinal, ofz_core_list **list)
{
    OFZ_ZE_CHECK(ordinal < ofz_core_queue_group_count(device), INVALID_ARGUMENT);
    *list = malloc(sizeof **list);
    OFZ_ZE_CHECK(*list, OUT_OF_HOST_MEMORY);
    **list = (ofz_core_list){.device = device, .ordinal = ordinal};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create(ze_context_handle_t context, ofz_core_device *device,
                          const ze_command_list_desc_t *desc, ofz_core_list **list)
{
    OFZ_ZE_REQUIRE(context && device, desc && list);
    OFZ_ZE_TRY(new_list(device, desc->commandQueueGroupOrdinal, list));
    (*list)->is_mutable = ofz_find_extension(desc->pNext, OFZ_ZE_STYPE_MUTABLE_LIST_DESC);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_immediate(ze_context_handle_t context, ofz_core_device *device,
                                    const ze_command_queue_desc_t *desc, ofz_core_list **list)
{
    ofz_core_list *made;
    OFZ_ZE_REQUIRE(context && device, desc && list);
    OFZ_ZE_TRY(new_list(device, desc->ordinal, &made));
    ze_result_t result = ofz_core_stream_create(device, desc, &made->stream);
    if (result == ZE_RESULT_SUCCESS)
        *list = made;
    else
        free(made);
    return result;
}

static ze_result_t destroy(ofz_core_list *list)
{
    OFZ_ZE_CHECK(list, INVALID_NULL_HANDLE);
    if (list->stream)
        ofz_core_stream_destroy(list->stream);
    keep_graphs(list, 0);
    ofz_vector_free(&list->graphs);
    ofz_vector_free(&list->data);
    ofz_vector_free(&list->commands);
    ofz_vector_free(&list->steps);
    free(list);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t synchronize(ofz_core_list *list, uint64_t timeout)
{
    OFZ_ZE_CHECK(list, INVALID_NULL_HANDLE);
    OFZ_ZE_CHECK(list->stream, INVALID_ARGUMENT);
    return ofz_core_stream_synchronize(list->stream, timeout);
}

ze_result_t ofz_core_list_lend_stream(ofz_core_list *list, void **stream)
{
    OFZ_ZE_REQUIRE(list, stream);
    OFZ_ZE_CHECK(list->stream, INVALID_COMMAND_LIST_TYPE);
    *stream = ofz_core_stream_lend(list->stream);
    return ZE_RESULT_SUCCESS;
}

void ofz_add_list_entries(ofz_entry_points *table)
{
    ze_command_list_dditable_t *entries = &table->ze.CommandList;
    entries->pfnCreate = create;
    entries->pfnCreateImmediate = create_immediate;
    entries->pfnDestroy = destroy;
    entries->pfnClose = close_list;
    entries->pfnReset = reset;
    table->zeCommandListHostSynchronize = synchronize;
    table->zeCommandListImmediateAppendCommandListsExp = append_lists;
}
