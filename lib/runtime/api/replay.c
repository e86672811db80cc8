/* Replaying graphs, and changing their values between replays. */
#include "runtime/api/graph.h"
#include "runtime/api_checks.h"
#include "runtime/buffer/coherence.h"
#include "runtime/program/argument.h"
#include "runtime/stream/backlog.h"

/* Leaves the instance idle if it is, or once it is when `block` is set. */
static offze_status settle(ofz_stream *stream, struct ofz_instance *instance, bool block,
                           bool *idle)
{
    *idle = false;
    if (block)
        OFZ_TRY(ofz_point_wait_issued((ofz_point){stream, instance->sequence}, OFZ_FOREVER));
    if (instance->sequence > stream->issued)
        return OFFZE_OK;
    OFZ_TRY(ofz_batch_settle(&instance->batch, block));
    *idle = !instance->batch.running;
    return OFFZE_OK;
}

/* The one that ran longest ago; but while that is still running, one that was never built. */
static offze_status take_instance(ofz_stream *stream, ofz_stage *stage, struct ofz_instance **taken)
{
    struct ofz_instance *oldest = stage->instances, *unused = NULL;
    for (struct ofz_instance *other = oldest + 1; other < stage->instances + OFZ_REPLAYS_IN_FLIGHT;
         other++) {
        if (!other->sequence)
            unused = unused ? unused : other;
        else if (other->sequence < oldest->sequence)
            oldest = other;
    }
    bool idle;
    OFZ_TRY(settle(stream, oldest, !unused, &idle));
    *taken = idle || !unused ? oldest : unused;
    return OFFZE_OK;
}

/* With the stream's lock held, since the kernels' handles are the stream's. */
static offze_status build(const offze_graph *graph, const ofz_stage *stage, ofz_batch *batch)
{
    OFZ_TRY(ofz_batch_open(batch, &graph->queue->stream->runner));
    OFZ_TRY(ofz_list_barrier(&batch->list, NULL)); /* after earlier lists of the command queue */
    for (size_t i = stage->first; i < stage->first + stage->count; i++)
        OFZ_TRY(ofz_command_append(&graph->nodes.items[i].work.command, &batch->list, NULL));
    return ofz_batch_close(batch);
}

static offze_status replay_list(offze_graph *graph, ofz_stage *stage)
{
    ofz_stream *stream = graph->queue->stream;
    struct ofz_instance *instance;
    OFZ_TRY(take_instance(stream, stage, &instance));
    if (instance->version != stage->version) {
        instance->version = 0;
        pthread_mutex_lock(&stream->lock);
        offze_status status = build(graph, stage, &instance->batch);
        pthread_mutex_unlock(&stream->lock);
        OFZ_TRY(status);
        instance->version = stage->version;
    }
    ofz_work work = {
        .command = {OFZ_COMMAND_REPLAY, .name = "replay", .batch = &instance->batch},
        .uses = stage->uses.items,
        .use_count = stage->uses.count,
        .kind = OFFZE_TRACE_REPLAY,
        .amount = stage->count,
    };
    return ofz_queue_submit(graph->queue, &work, &instance->sequence);
}

/* A stage must not be built over freed memory, and none may run if a later one cannot. */
static offze_status check_buffers(const offze_graph *graph)
{
    OFZ_EACH (stage, &graph->stages)
        OFZ_EACH (use, &stage->uses) {
            const offze_buffer *buffer = use->lease->buffer;
            pthread_mutex_lock(&buffer->storage->lock);
            offze_status status = ofz_coherence_check(buffer, use->access);
            pthread_mutex_unlock(&buffer->storage->lock);
            OFZ_TRY(status);
        }
    return OFFZE_OK;
}

static offze_status replay(offze_graph *graph)
{
    OFZ_TRY(check_buffers(graph));
    OFZ_EACH (stage, &graph->stages) {
        ofz_work work = graph->nodes.items[stage->first].work;
        OFZ_TRY(stage->is_list ? replay_list(graph, stage)
                               : ofz_queue_submit(graph->queue, &work, NULL));
    }
    return OFFZE_OK;
}

offze_status offze_graph_replay(offze_graph *graph)
{
    OFZ_ENTER(graph);
    if (graph->queue->destroyed)
        return ofz_fail(OFFZE_ERROR_DESTROYED, "the graph's queue (%s) was destroyed",
                        graph->queue->stream->name);
    OFZ_TRY(ofz_queue_check_live(graph->queue, "replay"));
    pthread_mutex_lock(&graph->lock);
    offze_status status = replay(graph);
    pthread_mutex_unlock(&graph->lock);
    return status;
}

typedef struct change {
    const char *launch, *parameter;
    offze_arg value;
} change;

/* The index of the parameter that the change is for, or SIZE_MAX if it is not for this node. */
static size_t find_parameter(const ofz_node *node, const change *wanted)
{
    if (node->work.command.kind != OFZ_COMMAND_LAUNCH)
        return SIZE_MAX;
    const offze_kernel *kernel = node->work.command.launch.binding->kernel;
    const char *launch = wanted->launch, *label = node->work.label;
    if (launch && strcmp(launch, kernel->info.name) != 0 &&
        strcmp(launch, kernel->info.display_name) != 0 && (!label || strcmp(launch, label) != 0))
        return SIZE_MAX;
    for (size_t i = 0; kernel->parameters && i < kernel->info.parameter_count; i++)
        if (strcmp(kernel->parameters[i].info.name, wanted->parameter) == 0)
            return i;
    return SIZE_MAX;
}

static offze_status check_change(const offze_graph *graph, const change *wanted)
{
    bool found = false;
    if (wanted->value.kind != OFFZE_ARG_VALUE)
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE, "only an OFFZE_VALUE can replace \"%s\"",
                        wanted->parameter);
    OFZ_EACH (node, &graph->nodes) {
        size_t index = find_parameter(node, wanted);
        if (index == SIZE_MAX)
            continue;
        const offze_kernel *kernel = node->work.command.launch.binding->kernel;
        OFZ_TRY(ofz_kernel_blame(kernel, ofz_value_check(kernel, index, &wanted->value)));
        found = true;
    }
    if (!found)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND, "no launch%s%s in the graph has a parameter \"%s\"",
                        wanted->launch ? " of " : "", wanted->launch ? wanted->launch : "",
                        wanted->parameter);
    return OFFZE_OK;
}

/* Whether that changed anything. */
static bool replace(ofz_value *value, const offze_arg *arg)
{
    void *bytes = value->form == OFZ_VALUE_LARGE ? (void *)value->pointer : &value->bits;
    bool differs = memcmp(bytes, arg->data, arg->size) != 0;
    memcpy(bytes, arg->data, arg->size);
    return differs;
}

offze_status offze_graph_set_value(offze_graph *graph, const char *launch, const char *parameter,
                                   offze_arg value)
{
    OFZ_ENTER(graph);
    OFZ_REQUIRE(parameter);
    change wanted = {launch, parameter, value};
    OFZ_TRY(check_change(graph, &wanted));
    OFZ_TRY(ofz_backlog_check_caller(graph->queue->stream));
    pthread_mutex_lock(&graph->lock);
    OFZ_EACH (stage, &graph->stages)
        for (size_t i = stage->first; i < stage->first + stage->count; i++) {
            ofz_node *node = &graph->nodes.items[i];
            size_t index = find_parameter(node, &wanted);
            if (index != SIZE_MAX)
                stage->version += replace(&node->work.command.launch.values[index], &value);
        }
    pthread_mutex_unlock(&graph->lock);
    return OFFZE_OK;
}
