/* Recording, printing and freeing graphs. */
#include "runtime/api/graph.h"

#include "runtime/api_checks.h"
#include "runtime/program/program.h"
#include "trace/dot.h"
#include "trace/path.h"

static offze_program *program_of(const ofz_node *node)
{
    const ofz_command *command = &node->work.command;
    return command->kind == OFZ_COMMAND_LAUNCH ? command->launch.binding->kernel->program : NULL;
}

static void free_own_parts(ofz_node *node)
{
    if (node->clone)
        ofz_command_free(node->clone);
    free((char *)node->work.label);
    free(node->work.uses);
}

offze_status ofz_graph_record(offze_graph *graph, const ofz_work *work)
{
    if (work->kind < OFFZE_TRACE_LAUNCH || work->kind == OFFZE_TRACE_REPLAY || work->command.signal)
        return ofz_fail(OFFZE_ERROR_RECORDING, "%s is recording a graph",
                        graph->queue->stream->name);
    OFZ_TRY(ofz_vector_reserve(&graph->nodes, 1));
    ofz_node node = {*work, ofz_command_clone(&work->command)};
    node.work.uses = malloc((work->use_count + 1) * sizeof *work->uses);
    if (ofz_copy_name(work->label, &node.work.label) != OFFZE_OK || !node.clone ||
        !node.work.uses) {
        free_own_parts(&node);
        return ofz_out_of_memory();
    }
    node.work.command = *node.clone;
    for (size_t i = 0; i < work->use_count; i++) {
        node.work.uses[i] = work->uses[i];
        work->uses[i].lease->buffer->holders++;
    }
    offze_program *program = program_of(&node);
    if (program) {
        program->holders++;
        program->graph_holders++;
    }
    graph->nodes.items[graph->nodes.count++] = node;
    return OFFZE_OK;
}

bool ofz_graph_keep_block(offze_queue *queue, ofz_block *block)
{
    pthread_mutex_lock(&queue->stream->lock);
    offze_graph *graph = queue->recording;
    if (graph) {
        block->next = graph->blocks;
        graph->blocks = block;
    }
    pthread_mutex_unlock(&queue->stream->lock);
    return graph != NULL;
}

static void free_node(ofz_node *node)
{
    offze_program *program = program_of(node);
    if (program)
        program->graph_holders--;
    ofz_program_release(program);
    for (size_t i = 0; i < node->work.use_count; i++)
        ofz_buffer_release(node->work.uses[i].lease->buffer);
    free_own_parts(node);
}

static void free_stages(offze_graph *graph)
{
    OFZ_EACH (stage, &graph->stages) {
        for (size_t i = 0; i < OFZ_REPLAYS_IN_FLIGHT; i++)
            ofz_batch_destroy(&stage->instances[i].batch);
        ofz_vector_free(&stage->uses);
    }
    ofz_vector_free(&graph->stages);
}

void ofz_graph_free(offze_graph *graph)
{
    free_stages(graph);
    OFZ_EACH (node, &graph->nodes)
        free_node(node);
    ofz_vector_free(&graph->nodes);
    ofz_pool_give_back(graph->blocks);
    ofz_queue_release(graph->queue);
    pthread_mutex_destroy(&graph->lock);
    free(graph);
}

offze_status offze_queue_begin_graph(offze_queue *queue)
{
    OFZ_ENTER(queue);
    OFZ_TRY(ofz_queue_check_live(queue, "second graph"));
    offze_graph *graph = malloc(sizeof *graph), *none = NULL;
    if (!graph)
        return ofz_out_of_memory();
    *graph = (offze_graph){.lock = PTHREAD_MUTEX_INITIALIZER, .queue = queue};
    queue->holders++;
    pthread_mutex_lock(&queue->stream->lock);
    bool begun = atomic_compare_exchange_strong(&queue->recording, &none, graph);
    pthread_mutex_unlock(&queue->stream->lock);
    if (begun)
        return OFFZE_OK;
    ofz_graph_free(graph);
    return ofz_fail(OFFZE_ERROR_RECORDING, "%s is recording a graph already", queue->stream->name);
}

/* A regular list may read ordinary host memory when it is built, rather than when it runs. */
static bool fits_in_list(const ofz_work *work)
{
    return !ofz_command_is_for_host(&work->command) && !work->host_read.end &&
           !work->host_written.end;
}

static int compare_buffers(const void *left, const void *right)
{
    uint64_t a = ((const ofz_use *)left)->lease->buffer->info.id;
    uint64_t b = ((const ofz_use *)right)->lease->buffer->info.id;
    return (a > b) - (a < b);
}

static void merge_uses(ofz_stage *stage)
{
    ofz_use *uses = stage->uses.items;
    size_t kept = 0;
    if (stage->uses.count)
        qsort(uses, stage->uses.count, sizeof *uses, compare_buffers);
    OFZ_EACH (use, &stage->uses) {
        if (kept == 0 || uses[kept - 1].lease != use->lease)
            uses[kept++] = *use;
        uses[kept - 1].access = (uses[kept - 1].access | use->access) & ~OFZ_OVERWRITE;
    }
    stage->uses.count = kept;
}

static offze_status plan_stages(offze_graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const ofz_work *work = &graph->nodes.items[i].work;
        bool is_list = fits_in_list(work);
        if (i == 0 || !is_list || !graph->stages.items[graph->stages.count - 1].is_list)
            OFZ_TRY(ofz_vector_push(&graph->stages,
                                    (ofz_stage){.first = i, .is_list = is_list, .version = 1}));
        ofz_stage *stage = &graph->stages.items[graph->stages.count - 1];
        stage->count++;
        for (size_t u = 0; u < work->use_count; u++)
            OFZ_TRY(ofz_vector_push(&stage->uses, work->uses[u]));
    }
    OFZ_EACH (stage, &graph->stages)
        merge_uses(stage);
    return OFFZE_OK;
}

offze_status offze_queue_end_graph(offze_queue *queue, offze_graph **graph)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(graph);
    pthread_mutex_lock(&queue->stream->lock);
    offze_graph *recorded = queue->recording;
    offze_status status = recorded ? plan_stages(recorded)
                                   : ofz_fail(OFFZE_ERROR_RECORDING, "%s is not recording a graph",
                                              queue->stream->name);
    if (status == OFFZE_OK) {
        queue->recording = NULL;
        *graph = recorded;
    } else if (recorded) {
        free_stages(recorded);
    }
    pthread_mutex_unlock(&queue->stream->lock);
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
    for (size_t i = 0; i < graph->nodes.count; i++)
        ofz_work_describe(&graph->nodes.items[i].work, graph->queue->stream, i + 1, 0, ofz_dot_add,
                          dot);
    offze_status status = ofz_dot_write(dot, own_path);
    ofz_dot_destroy(dot);
    return status;
}

offze_status offze_graph_destroy(offze_graph *graph)
{
    if (!graph)
        return OFFZE_OK;
    OFZ_TRY(ofz_check_process());
    OFZ_TRY(ofz_stream_quiesce(graph->queue->stream));
    ofz_graph_free(graph);
    return OFFZE_OK;
}
