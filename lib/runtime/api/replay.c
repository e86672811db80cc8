/* Replaying graphs. A steady replay, of one list whose buffers the queue holds leases on, goes
 * straight to the driver under the graph's lock and its queue's. Any other takes the general way.
 */
#include "runtime/api/graph.h"
#include "runtime/api_checks.h"
#include "runtime/buffer/lease.h"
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

static offze_status append_list(ofz_list *list, ofz_batch *batch, ze_event_handle_t signal)
{
    return OFZ_ZE(list->ze, zeCommandListImmediateAppendCommandListsExp, list->handle, 1,
                  &batch->list.handle, signal, 0, NULL);
}

static offze_status append_batch(const ofz_command *command, ofz_list *list,
                                 ze_event_handle_t signal)
{
    return append_list(list, batch_of(command), signal);
}

static offze_status run_batch(const ofz_command *command, ofz_stream *stream,
                              ze_event_handle_t signal)
{
    (void)stream, (void)signal;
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

/* A failure shows when the instance is waited for. */
static bool is_idle(ofz_stream *stream, const ofz_instance *instance)
{
    ofz_point last = {stream, instance->sequence};
    bool idle = false;
    if (!instance->batch.fence)
        return ofz_point_is_reached(last) || ofz_point_reach(last, 0);
    return !instance->is_awaited && ofz_point_is_issued(last) &&
           ofz_batch_wait(&instance->batch, 0, &idle) == OFFZE_OK && idle;
}

/* It gives up the graph's lock while it waits. Only one thread waits for an instance itself, since
 * two that took turns would never find it free. */
static offze_status wait_for(offze_graph *graph, ofz_instance *instance)
{
    ofz_point last = {graph->queue->stream, instance->sequence};
    bool has_fence = instance->batch.fence, idle;
    if (instance->is_awaited) {
        ofz_condition_wait(&graph->wait_ended, &graph->lock, OFZ_FOREVER);
        return OFFZE_OK;
    }
    instance->is_awaited = true;
    ofz_lock_release(&graph->lock);
    offze_status status =
        has_fence ? ofz_point_wait_issued(last, OFZ_FOREVER) : ofz_point_outlast(last);
    if (status == OFFZE_OK && has_fence)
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

/* Names the launch that is appended next, if it has variables. */
static offze_status take_command_id(ofz_stage *stage, const ofz_command *command)
{
    static const ofz_ze_mutable_desc desc = {OFZ_ZE_STYPE_MUTABLE_ID_DESC,
                                             .flags = OFZ_ZE_MUTABLE_ARGUMENTS};
    const ofz_list *list = &stage->chosen->batch.list;
    bool is_named = false;
    uint64_t id = 0;
    OFZ_EACH (variable, &stage->variables) {
        if (&variable->launch->command != command)
            continue;
        if (!is_named)
            OFZ_TRY(OFZ_ZE(list->ze, zeCommandListGetNextCommandIdExp, list->handle, &desc, &id));
        is_named = true;
        variable->command_ids[stage->chosen - stage->instances] = id;
    }
    return OFFZE_OK;
}

/* A variable has one id, and so cannot be in a launch of two parts. */
static bool suits_mutable_list(const ofz_stage *stage)
{
    OFZ_EACH (variable, &stage->variables)
        if (variable->launch->geometry.rest)
            return false;
    return stage->variables.count != 0 && !stage->needs_plain_list;
}

/* With the stream's lock held, since the kernels' handles are the stream's. */
static offze_status encode(ofz_stream *stream, ofz_stage *stage)
{
    ofz_batch *batch = &stage->chosen->batch;
    ofz_runner *runner = ofz_stream_appends_lists(stream) ? NULL : &stream->runner;
    OFZ_TRY(ofz_batch_open(batch, stream->device, runner, suits_mutable_list(stage)));
    if (runner) /* after earlier lists of the command queue */
        OFZ_TRY(ofz_list_barrier(&batch->list, NULL));
    for (const ofz_submission *node = stage->nodes; node < stage->nodes + stage->count; node++) {
        if (batch->list.is_mutable)
            OFZ_TRY(take_command_id(stage, node->command));
        OFZ_TRY(node->command->type->append(node->command, &batch->list, NULL));
    }
    stage->chosen->variable_count = stage->variables.count;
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
        const ofz_value *value = &variable->launch->values[variable->index];
        variable->update = (ofz_ze_mutable_argument_desc){
            .stype = OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC,
            .pNext = changes.pNext,
            .commandId = variable->command_ids[stage->chosen - stage->instances],
            .argIndex = variable->index,
            .argSize = value->size,
            .pArgValue = value->form == OFZ_VALUE_LARGE ? value->pointer : &value->bits,
        };
        changes.pNext = &variable->update;
    }
    OFZ_TRY(OFZ_ZE(batch->list.ze, zeCommandListUpdateMutableCommandsExp, batch->list.handle,
                   &changes));
    return ofz_batch_close(batch);
}

static bool can_be_updated(const ofz_stage *stage)
{
    const ofz_instance *instance = stage->chosen;
    return instance->version && instance->batch.list.is_mutable &&
           instance->variable_count == stage->variables.count;
}

static offze_status bring_up_to_date(ofz_stream *stream, ofz_stage *stage)
{
    ofz_instance *instance = stage->chosen;
    uint64_t version = instance->version;
    bool can_update = can_be_updated(stage);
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

/* With every storage locked, so that no buffer goes or is mapped once the first stage has run. */
static offze_status run_stages(offze_graph *graph)
{
    OFZ_EACH (use, &graph->uses)
        OFZ_TRY(ofz_view_check_usable(use->buffer, use->access));
    OFZ_EACH (stage, &graph->stages)
        if (stage->is_list && stage->chosen->version != stage->version)
            OFZ_TRY(bring_up_to_date(graph->queue->stream, stage));
    OFZ_EACH (stage, &graph->stages)
        OFZ_TRY(submit_stage(graph, stage));
    return OFFZE_OK;
}

__attribute__((noinline)) static offze_status replay_in_general(offze_graph *graph)
{
    OFZ_TRY(ofz_queue_check_live(graph->queue, "replay"));
    OFZ_TRY(ofz_stream_wait_for_room(graph->queue->stream));
    ofz_lock_take(&graph->lock);
    offze_status status = choose_instances(graph);
    if (status == OFFZE_OK) {
        ofz_uses_lock(graph->uses.items, graph->uses.count);
        status = run_stages(graph);
        ofz_uses_unlock(graph->uses.items, graph->uses.count);
    }
    ofz_lock_release(&graph->lock);
    return status;
}

/* The instance that ran last is the likeliest to hold the right values, and after a wait it is
 * idle. Without one, the oldest is asked. */
static bool choose_steady_instance(ofz_stream *stream, ofz_stage *stage)
{
    if (!stage->chosen || stage->chosen->batch.runner)
        return false;
    if (stage->chosen->sequence > stream->completed) {
        ofz_instance *next =
            stage->instances + (stage->chosen - stage->instances + 1) % OFZ_REPLAYS_IN_FLIGHT;
        if (next->sequence > stream->completed)
            ofz_checkpoint_poll(stream);
        if (next->sequence > stream->completed || stream->detours)
            return false;
        stage->chosen = next;
    }
    return stage->chosen->version == stage->version || can_be_updated(stage);
}

/* A lease with a grant shows that its buffer is alive, not mapped, and where the list expects it.
 */
static bool is_steady(ofz_stream *stream, ofz_stage *stage)
{
    if (stream->detours || !ofz_checkpoint_has_room(stream))
        return false;
    OFZ_EACH (use, &stage->uses)
        if (!ofz_lease_grants(use->lease, use->access))
            return false;
    return choose_steady_instance(stream, stage);
}

static offze_status replay_steadily(offze_graph *graph, ofz_stream *stream, ofz_stage *stage)
{
    ofz_instance *instance = stage->chosen;
    ofz_pooled_event *end;
    if (instance->version != stage->version)
        OFZ_TRY(bring_up_to_date(stream, stage));
    OFZ_TRY(ofz_checkpoint_take_event(stream, &end));
    uint64_t sequence = ofz_stream_count_issued(stream);
    OFZ_EACH (use, &stage->uses)
        ofz_lease_note(use->lease, use->access, sequence);
    atomic_store_explicit(&instance->sequence, sequence, memory_order_relaxed);
    atomic_store_explicit(&graph->last_use, sequence, memory_order_relaxed);
    offze_status status = append_list(&stream->list, &instance->batch, end->handle);
    if (status == OFFZE_OK)
        ofz_checkpoint_keep(stream, (ofz_pending_event){sequence, end, .is_checkpoint = true});
    ofz_pooled_event_release(end);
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
