/* Replaying graphs. A steady replay, of one list whose buffers the queue holds leases on, goes
 * straight to the driver under the graph's lock and its queue's. Any other takes the general way.
 */
#include "runtime/api_checks.h"
#include "runtime/buffer/coherence.h"
#include "runtime/graph/parts.h"
#include "runtime/memory/memory.h"
#include "runtime/stream/checkpoint.h"
#include "runtime/stream/issue.h"
#include "runtime/stream/wait.h"

typedef struct replay_command {
    ofz_command command;
    ofz_batch *batch;
    size_t count;
} replay_command;

static ofz_batch *batch_of(const ofz_command *command)
{
    return ((const replay_command *)command)->batch;
}

static offze_status add_report(ofz_list *list, const ofz_batch *batch)
{
    const ofz_reports *parts = &batch->list.reports;
    ofz_report *report;
    if (!parts->first)
        return OFFZE_OK;
    OFZ_TRY(ofz_report_take(parts->first->pool, &list->reports, &report));
    report->parts = parts;
    return OFFZE_OK;
}

static offze_status append_batch(const ofz_command *command, ofz_list *list,
                                 ze_event_handle_t signal)
{
    OFZ_TRY(add_report(list, batch_of(command)));
    return ofz_batch_append(batch_of(command), list, signal);
}

static offze_status run_batch(const ofz_command *command, ofz_stream *stream,
                              ze_event_handle_t signal)
{
    (void)signal;
    OFZ_TRY(add_report(&stream->list, batch_of(command)));
    return ofz_batch_run(batch_of(command));
}

static void describe(const ofz_command *command, offze_trace_record *record)
{
    record->count = ((const replay_command *)command)->count;
}

static const ofz_command_type appended_replay_type = {
    .name = "replay",
    .size = sizeof(replay_command),
    .flags = OFZ_COMMAND_RUNS_USER_CODE | OFZ_COMMAND_IS_UNTIMED | OFZ_COMMAND_CHECKPOINTS,
    .traced_as = OFFZE_TRACE_REPLAY,
    .append = append_batch,
    .describe = describe,
};

static const ofz_command_type runner_replay_type = {
    .name = "replay",
    .size = sizeof(replay_command),
    .flags = OFZ_COMMAND_RUNS_USER_CODE | OFZ_COMMAND_IS_UNTIMED | OFZ_COMMAND_NEEDS_RUNNER,
    .traced_as = OFFZE_TRACE_REPLAY,
    .issue = run_batch,
    .describe = describe,
};

/* The stream itself must see the end of an instance that has reports, since it reads those then. */
static bool goes_by_fence(const ofz_instance *instance)
{
    return instance->batch.fence && !instance->batch.list.reports.first;
}

/* A failure shows when the instance is waited for. */
static bool is_idle(ofz_stream *stream, const ofz_instance *instance)
{
    ofz_point last = {stream, instance->sequence};
    bool idle = false;
    if (!goes_by_fence(instance) && !ofz_point_reach(last, 0))
        return false;
    if (!instance->batch.fence)
        return true;
    return !instance->is_awaited && ofz_point_is_issued(last) &&
           ofz_batch_wait(&instance->batch, 0, &idle) == OFFZE_OK && idle;
}

/* It gives up the graph's lock while it waits. Only one thread waits for an instance itself, since
 * two that took turns would never find it free. */
static offze_status wait_for(offze_graph *graph, ofz_instance *instance)
{
    ofz_point last = {graph->queue->stream, instance->sequence};
    bool has_fence = instance->batch.fence, needs_point = !goes_by_fence(instance), idle;
    offze_status status = OFFZE_OK;
    if (!ofz_point_is_issued(
            last)) { /* each thread waits for this itself, so that a cycle is seen */
        ofz_lock_release(&graph->lock);
        status = ofz_point_wait_issued(last, OFZ_FOREVER);
        ofz_lock_take(&graph->lock);
        return status;
    }
    if (instance->is_awaited) {
        ofz_condition_wait(&graph->wait_ended, &graph->lock, OFZ_FOREVER);
        return OFFZE_OK;
    }
    instance->is_awaited = true;
    ofz_lock_release(&graph->lock);
    if (needs_point)
        ofz_point_reach(last, OFZ_FOREVER);
    if (has_fence)
        status = ofz_batch_wait(&instance->batch, OFZ_FOREVER, &idle);
    ofz_lock_take(&graph->lock);
    instance->is_awaited = false;
    ofz_condition_wake(&graph->wait_ended);
    return status;
}

/* The one that ran longest ago; but while that is still running, one that was never built. Gives
 * the instance to wait for if there is neither. */
static ofz_instance *choose_instance(ofz_stream *stream, ofz_stage *stage)
{
    ofz_instance *oldest = stage->instances, *unused = NULL;
    for (ofz_instance *other = oldest + 1; other < stage->instances + OFZ_REPLAYS_IN_FLIGHT;
         other++)
        if (!other->sequence)
            unused = unused ? unused : other;
        else if (other->sequence < oldest->sequence)
            oldest = other;
    stage->chosen = is_idle(stream, oldest) ? oldest : unused;
    return stage->chosen ? NULL : oldest;
}

/* Another thread may replay during a wait, so then the choice starts again. */
static offze_status choose_instances(offze_graph *graph)
{
    for (size_t i = 0; i < graph->stages.count;) {
        ofz_stage *stage = &graph->stages.items[i++];
        ofz_instance *busy = stage->is_list ? choose_instance(graph->queue->stream, stage) : NULL;
        if (busy) {
            OFZ_TRY(wait_for(graph, busy));
            i = 0;
        }
    }
    return OFFZE_OK;
}

/* Every launch gets an id, so that a new variable needs no new list. */
static offze_status take_command_id(ofz_stage *stage, size_t node)
{
    static const ofz_ze_mutable_desc desc = {OFZ_ZE_STYPE_MUTABLE_ID_DESC,
                                             .flags = OFZ_ZE_MUTABLE_ARGUMENTS};
    ofz_instance *instance = stage->chosen;
    const ofz_list *list = &instance->batch.list;
    if (!ofz_launch_of(stage->nodes[node].command))
        return OFFZE_OK;
    if (!instance->command_ids && !(instance->command_ids = calloc(stage->count, sizeof(uint64_t))))
        return ofz_out_of_memory();
    return OFZ_ZE(list->ze, zeCommandListGetNextCommandIdExp, list->handle, &desc,
                  &instance->command_ids[node]);
}

/* An id names the next kernel, and under OFFZE_CHECK that is not the user's. */
static bool suits_mutable_list(const ofz_stage *stage)
{
    return stage->variables.count != 0 && !stage->needs_plain_list && !ofz_checking();
}

/* With the stream's lock held, since the kernels' handles are the stream's. */
static offze_status encode(ofz_stream *stream, ofz_stage *stage)
{
    ofz_batch *batch = &stage->chosen->batch;
    ofz_runner *runner = ofz_stream_appends_lists(stream) ? NULL : &stream->runner;
    OFZ_TRY(ofz_batch_open(batch, stream->device, runner, suits_mutable_list(stage)));
    if (runner) /* after earlier lists of the command queue */
        OFZ_TRY(ofz_list_barrier(&batch->list, NULL));
    for (size_t node = 0; node < stage->count; node++) {
        const ofz_command *command = stage->nodes[node].command;
        if (batch->list.is_mutable)
            OFZ_TRY(take_command_id(stage, node));
        OFZ_TRY(command->type->append(command, &batch->list, NULL));
    }
    return ofz_batch_close(batch);
}

/* Intel's mutable lists refuse some kernels, and nothing says beforehand which. */
__attribute__((noinline)) static offze_status build(ofz_stream *stream, ofz_stage *stage)
{
    ofz_error before;
    ofz_error_save(&before);
    offze_status status = encode(stream, stage);
    if (!stage->chosen->batch.list.is_mutable ||
        (status != OFFZE_ERROR_DRIVER && status != OFFZE_ERROR_UNSUPPORTED))
        return status;
    ofz_error_raise(&before);
    stage->needs_plain_list = true;
    return encode(stream, stage);
}

/* Gives a mutable instance the values that have changed since `version`. */
static offze_status update(ofz_stage *stage, uint64_t version)
{
    ofz_batch *batch = &stage->chosen->batch;
    ofz_ze_mutable_desc changes = {.stype = OFZ_ZE_STYPE_MUTATIONS_DESC};
    OFZ_EACH (variable, &stage->variables) {
        if (variable->version <= version)
            continue;
        const ofz_value *value = &variable->launch->dispatch.values[variable->index];
        variable->update = (ofz_ze_mutable_argument_desc){
            .stype = OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC,
            .pNext = changes.pNext,
            .commandId = stage->chosen->command_ids[variable->node],
            .argIndex = variable->index,
            .argSize = value->size,
            .pArgValue = ofz_value_data(value),
        };
        changes.pNext = &variable->update;
    }
    OFZ_TRY(OFZ_ZE(batch->list.ze, zeCommandListUpdateMutableCommandsExp, batch->list.handle,
                   &changes));
    return ofz_batch_close(batch);
}

static bool can_be_updated(const ofz_stage *stage, const ofz_instance *instance)
{
    return instance->version && instance->batch.list.is_mutable && suits_mutable_list(stage);
}

static offze_status bring_up_to_date(ofz_stream *stream, ofz_stage *stage)
{
    ofz_instance *instance = stage->chosen;
    uint64_t version = instance->version;
    bool can_update = can_be_updated(stage, instance);
    offze_status status;
    instance->version = 0;
    if (can_update) {
        status = update(stage, version);
    } else {
        ofz_lock_take(&stream->lock);
        status = build(stream, stage);
        ofz_lock_release(&stream->lock);
    }
    if (status == OFFZE_OK)
        instance->version = stage->version;
    return status;
}

static offze_status submit_stage(offze_graph *graph, const ofz_stage *stage)
{
    if (!stage->is_list) {
        ofz_submission node = *stage->nodes;
        node.last_use = &graph->last_use;
        return ofz_submit_replayed(graph->queue, &node);
    }
    ofz_instance *instance = stage->chosen;
    replay_command replay = {
        {.type = instance->batch.runner ? &runner_replay_type : &appended_replay_type},
        &instance->batch,
        stage->count};
    offze_status status = ofz_submit_replayed(
        graph->queue, &(ofz_submission){&replay.command, stage->uses.items, stage->uses.count,
                                        .last_use = &instance->sequence});
    graph->last_use = OFZ_MAX(graph->last_use, instance->sequence);
    return status;
}

static bool has_moved(const ofz_stage *stage)
{
    for (size_t i = 0; i < stage->uses.count; i++)
        if (stage->uses.items[i].lease->serial != stage->serials[i])
            return true;
    return false;
}

/* Brings back the buffers that have left a full device. A list has their old addresses. */
static offze_status place(ofz_stream *stream, ofz_stage *stage)
{
    const bool on_host = ofz_command_is(stage->nodes->command, OFZ_COMMAND_WORKS_ON_HOST);
    OFZ_EACH (use, &stage->uses)
        OFZ_TRY(ofz_coherence_place(use, stream, on_host));
    if (!stage->is_list || !has_moved(stage))
        return OFFZE_OK;
    for (const ofz_submission *node = stage->nodes; node < stage->nodes + stage->count; node++)
        for (const ofz_use *use = node->uses; use < node->uses + node->use_count; use++)
            ofz_use_set_address(use, ofz_lease_find(use->buffer, stream)->memory);
    for (size_t i = 0; i < stage->uses.count; i++)
        stage->serials[i] = stage->uses.items[i].lease->serial;
    for (size_t i = 0; i < OFZ_REPLAYS_IN_FLIGHT; i++)
        stage->instances[i].version = 0;
    return OFFZE_OK;
}

/* With every storage locked, so that no buffer goes or is mapped once the first stage has run. */
static offze_status prepare_stages(offze_graph *graph)
{
    ofz_stream *stream = graph->queue->stream;
    OFZ_EACH (use, &graph->uses)
        OFZ_TRY(ofz_view_check_usable(use->buffer, use->access));
    OFZ_EACH (stage, &graph->stages) {
        OFZ_TRY(place(stream, stage));
        if (stage->is_list && stage->chosen->version != stage->version)
            OFZ_TRY(bring_up_to_date(stream, stage));
    }
    return OFFZE_OK;
}

static offze_status try_to_replay(offze_graph *graph, bool *wants_room)
{
    OFZ_TRY(choose_instances(graph));
    ofz_uses_lock(graph->uses.items, graph->uses.count);
    offze_status status = prepare_stages(graph);
    *wants_room = ofz_memory_wants_room(status);
    OFZ_EACH (stage, &graph->stages)
        status = status == OFFZE_OK ? submit_stage(graph, stage) : status;
    ofz_uses_unlock(graph->uses.items, graph->uses.count);
    return status;
}

__attribute__((noinline)) static offze_status replay_in_general(offze_graph *graph)
{
    OFZ_TRY(ofz_queue_check_live(graph->queue, "replay"));
    OFZ_TRY(ofz_stream_wait_for_room(graph->queue->stream));
    offze_status status;
    bool wants_room;
    do {
        wants_room = false;
        ofz_lock_take(&graph->lock);
        status = try_to_replay(graph, &wants_room);
        ofz_lock_release(&graph->lock);
    } while (wants_room && ofz_queue_make_room(graph->queue, graph->uses.items, graph->uses.count));
    return status;
}

static bool needs_general_way(const ofz_instance *instance)
{
    return instance->batch.runner || instance->batch.list.reports.first;
}

/* Whether it is known to be idle, and has a list that only needs appending or changing. */
static bool is_ready(const ofz_stream *stream, const ofz_stage *stage, const ofz_instance *instance)
{
    return instance->sequence <= stream->completed && !needs_general_way(instance) &&
           (instance->version == stage->version || can_be_updated(stage, instance));
}

/* The instance that ran last is the likeliest to hold the right values, and after a wait it is
 * idle. Only otherwise is the driver asked what has ended. */
static bool choose_steady_instance(ofz_stream *stream, ofz_stage *stage)
{
    if (!stage->chosen || needs_general_way(stage->chosen))
        return false;
    if (is_ready(stream, stage, stage->chosen))
        return true;
    ofz_checkpoint_poll(stream);
    for (size_t i = 0; i < OFZ_REPLAYS_IN_FLIGHT && !stream->detours; i++)
        if (is_ready(stream, stage, &stage->instances[i])) {
            stage->chosen = &stage->instances[i];
            return true;
        }
    return false;
}

/* A lease with a grant shows that its buffer is alive, on the device and not mapped. */
static bool is_steady(ofz_stream *stream, ofz_stage *stage)
{
    if (stream->detours || stream->flush || !ofz_checkpoint_has_room(stream))
        return false;
    OFZ_EACH (use, &stage->uses)
        if (!ofz_lease_grants(use->lease, use->access))
            return false;
    return !has_moved(stage) && choose_steady_instance(stream, stage);
}

static offze_status replay_steadily(offze_graph *graph, ofz_stream *stream, ofz_stage *stage)
{
    ofz_instance *instance = stage->chosen;
    if (instance->version != stage->version)
        OFZ_TRY(bring_up_to_date(stream, stage));
    uint64_t sequence = ofz_stream_count_issued(stream);
    OFZ_EACH (use, &stage->uses)
        ofz_lease_note(use->lease, use->access, sequence);
    atomic_store_explicit(&instance->sequence, sequence, memory_order_relaxed);
    atomic_store_explicit(&graph->last_use, sequence, memory_order_relaxed);
    offze_status status = ofz_checkpoint_append_batch(stream, &instance->batch, sequence);
    return status == OFFZE_OK ? status : ofz_issue_check(stream, status);
}

offze_status offze_graph_replay(offze_graph *graph)
{
    OFZ_ENTER(graph);
    ofz_stream *stream = graph->queue->stream;
    if (graph->queue->destroyed)
        return ofz_fail(OFFZE_ERROR_DESTROYED, "the graph's queue (%s) was destroyed",
                        stream->name);
    if (graph->stages.count != 1 || ofz_tracing())
        return replay_in_general(graph);
    ofz_lock_take(&graph->lock);
    ofz_lock_take(&stream->lock);
    bool is_done = is_steady(stream, graph->stages.items);
    offze_status status = is_done ? replay_steadily(graph, stream, graph->stages.items) : OFFZE_OK;
    ofz_lock_release(&stream->lock);
    ofz_lock_release(&graph->lock);
    return is_done ? status : replay_in_general(graph);
}
