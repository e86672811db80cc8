/* Recording, printing and freeing graphs. */
#include "runtime/graph/parts.h"

#include "runtime/api_checks.h"
#include "runtime/stream/wait.h"
#include "trace/dot.h"
#include "trace/path.h"

offze_status offze_queue_begin_graph(offze_queue *queue)
{
    OFZ_ENTER(queue);
    OFZ_TRY(ofz_queue_check_live(queue, "second graph"));
    ofz_lock_take(&queue->stream->lock);
    bool was_recording = queue->is_recording;
    ofz_queue_set_recording(queue, true);
    ofz_lock_release(&queue->stream->lock);
    if (was_recording)
        return ofz_fail(OFFZE_ERROR_RECORDING, "%s is recording a graph already",
                        queue->stream->name);
    return OFFZE_OK;
}

/* A regular list may read ordinary host memory when it is built, rather than when it runs. A kernel
 * that prints needs an event of its own. */
static bool fits_in_list(const ofz_submission *node)
{
    return node->command->type->append && !node->command->prints && !node->host_read.end &&
           !node->host_written.end;
}

static offze_status add_uses(ofz_uses *uses, const ofz_use *added, size_t count)
{
    for (size_t i = 0; i < count; i++)
        OFZ_TRY(ofz_vector_push(uses, added[i]));
    return OFFZE_OK;
}

static void merge_uses(ofz_uses *uses)
{
    ofz_use *items = uses->items;
    size_t kept = 0;
    ofz_uses_sort(items, uses->count);
    OFZ_EACH (use, uses) {
        if (kept == 0 || items[kept - 1].buffer != use->buffer)
            items[kept++] = (ofz_use){use->buffer, .access = use->access};
        items[kept - 1].access = (items[kept - 1].access | use->access) & ~OFZ_OVERWRITE;
    }
    uses->count = kept;
}

static int compare_ids(const void *left, const void *right)
{
    uint64_t a = ((const ofz_use *)left)->buffer->info.id;
    uint64_t b = ((const ofz_use *)right)->buffer->info.id;
    return (a > b) - (a < b);
}

static offze_status plan_stages(offze_graph *graph, const ofz_recording *recording)
{
    ofz_stage *stage = NULL;
    OFZ_EACH (node, &recording->nodes) {
        bool is_list = fits_in_list(node) && !ofz_trace_is_profiling();
        if (!stage || !is_list || !stage->is_list)
            OFZ_TRY(ofz_vector_push(&graph->stages,
                                    (ofz_stage){.nodes = node, .is_list = is_list, .version = 1}));
        stage = &graph->stages.items[graph->stages.count - 1];
        stage->count++;
        OFZ_TRY(add_uses(&stage->uses, node->uses, node->use_count));
        OFZ_TRY(add_uses(&graph->uses, node->uses, node->use_count));
    }
    merge_uses(&graph->uses);
    OFZ_EACH (planned, &graph->stages) {
        merge_uses(&planned->uses);
        if (!(planned->serials = calloc(planned->uses.count + 1, sizeof *planned->serials)))
            return ofz_out_of_memory();
        if (planned->uses.count) /* so that transfers and traces have the same order on every run */
            qsort(planned->uses.items, planned->uses.count, sizeof(ofz_use), compare_ids);
    }
    return OFFZE_OK;
}

static void free_graph(offze_graph *graph)
{
    OFZ_EACH (stage, &graph->stages) {
        for (size_t i = 0; i < OFZ_REPLAYS_IN_FLIGHT; i++) {
            ofz_batch_destroy(&stage->instances[i].batch);
            free(stage->instances[i].command_ids);
        }
        free(stage->serials);
        free(stage->latest_variables);
        ofz_vector_free(&stage->uses);
        ofz_vector_free(&stage->variables);
    }
    ofz_graph_forget_settings(graph);
    ofz_vector_free(&graph->stages);
    ofz_vector_free(&graph->uses);
    ofz_recording_clear(&graph->recording);
    ofz_check_free(graph);
}

static offze_status take_recording(offze_queue *queue, offze_graph *graph)
{
    if (!queue->is_recording)
        return ofz_fail(OFFZE_ERROR_RECORDING, "%s is not recording a graph", queue->stream->name);
    OFZ_TRY(plan_stages(graph, &queue->recording));
    graph->recording = queue->recording;
    queue->recording = (ofz_recording){0};
    queue->holders++;
    ofz_queue_set_recording(queue, false);
    return OFFZE_OK;
}

bool offze_queue_is_recording(const offze_queue *queue)
{
    return queue && queue->is_recording;
}

offze_status offze_queue_end_graph(offze_queue *queue, offze_graph **graph)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(graph);
    offze_graph *created = malloc(sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    *created = (offze_graph){.queue = queue, .lock = OFZ_LOCK(GRAPH)};
    ofz_lock_take(&queue->stream->lock);
    offze_status status = take_recording(queue, created);
    ofz_lock_release(&queue->stream->lock);
    if (status == OFFZE_OK)
        ofz_check_note_made(*graph = created, "graph", (offze_site){0});
    else
        free_graph(created);
    return status;
}

offze_status offze_graph_write_dot(offze_graph *graph, const char *path)
{
    OFZ_ENTER(graph);
    OFZ_REQUIRE(path);
    ofz_dot *dot;
    char own_path[PATH_MAX];
    OFZ_TRY(ofz_trace_path(path, own_path));
    OFZ_TRY(ofz_dot_create(&dot));
    for (size_t i = 0; i < graph->recording.nodes.count; i++)
        if (graph->recording.nodes.items[i].command->type->traced_as)
            ofz_submission_describe(&graph->recording.nodes.items[i], graph->queue->stream, i + 1,
                                    0, ofz_dot_add, dot);
    offze_status status = ofz_dot_write(dot, own_path);
    ofz_dot_destroy(dot);
    return status;
}

offze_status offze_graph_destroy(offze_graph *graph)
{
    if (!graph)
        return OFFZE_OK;
    OFZ_ENTER(graph);
    offze_queue *queue = graph->queue;
    OFZ_TRY(ofz_point_outlast((ofz_point){queue->stream, graph->last_use}));
    ofz_check_note_destroyed(graph);
    free_graph(graph);
    ofz_queue_release(queue);
    return OFFZE_OK;
}
