/* Runs of a regular list as CUDA graphs. Whatever goes wrong here, the run is left without a graph,
 * and submitting its commands either works or reports the cause. */
#include <stdlib.h>
#include <string.h>

#include "driver/cuda/issue.h"

/* Launching a graph costs about as much as launching two kernels. */
enum { FEWEST_COMMANDS = 3 };

/* A launch as its node has it. The kernel itself may be gone. */
typedef struct node {
    CUgraphNode handle;
    bool starts_early;
    CUfunction function;
    ofz_launch_command launch;
    size_t first_byte, byte_count; /* of its arguments */
} node;

struct ofz_backend_graph {
    ofz_backend_device *device;
    CUgraphExec handle;
    size_t modules_unloaded; /* the device's count when the graph was made */
    /* If each command is a launch and one node, the graph as it was built, and each node. */
    CUgraph source;
    OFZ_VECTOR(node) nodes;
    OFZ_VECTOR(unsigned char) arguments;
};

static void remember(ofz_backend_graph *graph, node *kept, const ofz_launch_command *launch)
{
    kept->function = launch->kernel->functions[OFZ_PTX_ANY];
    kept->launch = *launch;
    if (kept->byte_count > 0)
        memcpy(graph->arguments.items + kept->first_byte, launch->arguments, kept->byte_count);
}

static bool is_same(const ofz_backend_graph *graph, const node *kept,
                    const ofz_launch_command *launch)
{
    const ofz_launch_command *old = &kept->launch;
    return memcmp(old->group_count, launch->group_count, sizeof old->group_count) == 0 &&
           memcmp(old->group_size, launch->group_size, sizeof old->group_size) == 0 &&
           memcmp(old->global_offset, launch->global_offset, sizeof old->global_offset) == 0 &&
           old->dynamic_local_bytes == launch->dynamic_local_bytes &&
           (kept->byte_count == 0 || memcmp(graph->arguments.items + kept->first_byte,
                                            launch->arguments, kept->byte_count) == 0);
}

/* Changes only the nodes that differ, if the kernels are the same. */
static bool change_nodes(ofz_backend_graph *graph, const ofz_backend_command *commands,
                         size_t count)
{
    if (!graph->source || graph->nodes.count != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        const ofz_launch_command *launch = &commands[i].launch;
        node *kept = &graph->nodes.items[i];
        if (commands[i].kind != OFZ_BACKEND_LAUNCH ||
            launch->kernel->functions[OFZ_PTX_ANY] != kept->function)
            return false;
        if (is_same(graph, kept, launch))
            continue;
        ofz_cuda_sink sink = {graph->device, .changed = graph->handle, .last = kept->handle,
                              .starts_early = kept->starts_early};
        if (ofz_cuda_issue_launch(&sink, launch) != CUDA_SUCCESS)
            return false;
        remember(graph, kept, launch);
    }
    return true;
}

/* A node that is not kept only makes the next change slower. */
static void keep_node(ofz_backend_graph *graph, const ofz_cuda_sink *sink,
                      const ofz_launch_command *launch)
{
    node kept = {sink->last, sink->starts_early, .first_byte = graph->arguments.count,
                 .byte_count = launch->signature->argument_bytes};
    if (ofz_vector_reserve(&graph->nodes, 1) != OFFZE_OK ||
        ofz_vector_reserve(&graph->arguments, kept.byte_count) != OFFZE_OK)
        return;
    remember(graph, &kept, launch);
    graph->arguments.count += kept.byte_count;
    graph->nodes.items[graph->nodes.count++] = kept;
}

static CUresult add_nodes(ofz_backend_graph *graph, const ofz_backend_command *commands,
                          size_t count)
{
    ofz_cuda_sink sink = {.device = graph->device, .graph = graph->source};
    graph->nodes.count = graph->arguments.count = 0;
    for (size_t i = 0; i < count; i++) {
        OFZ_CUDA_TRY(ofz_cuda_issue(&sink, &commands[i]));
        if (commands[i].kind == OFZ_BACKEND_LAUNCH)
            keep_node(graph, &sink, &commands[i].launch);
    }
    return CUDA_SUCCESS;
}

static void drop_source(ofz_backend_graph *graph)
{
    if (graph->source)
        ofz_cuda.cuGraphDestroy(graph->source);
    graph->source = NULL;
}

static CUresult build(ofz_backend_graph *graph, const ofz_backend_command *commands, size_t count)
{
    /* A change or an update looks at the old nodes' kernels, so they must all still be there. */
    const size_t unloaded = atomic_load(&graph->device->modules_unloaded);
    const bool may_reuse = graph->handle && graph->modules_unloaded == unloaded;
    if (may_reuse && change_nodes(graph, commands, count))
        return CUDA_SUCCESS;
    drop_source(graph);
    OFZ_CUDA_TRY(ofz_cuda.cuGraphCreate(&graph->source, 0));
    OFZ_CUDA_TRY(add_nodes(graph, commands, count));
    size_t node_count = 0;
    OFZ_CUDA_TRY(ofz_cuda.cuGraphGetNodes(graph->source, NULL, &node_count));
    /* Only the nodes from which a graph was instantiated can be changed, so that beats an update.
     */
    const bool can_change = graph->nodes.count == count && node_count == count;
    if (can_change || !may_reuse ||
        ofz_cuda.cuGraphExecUpdate(graph->handle, graph->source,
                                   &(CUgraphExecUpdateResultInfo){0}) != CUDA_SUCCESS) {
        CUgraphExec handle;
        OFZ_CUDA_TRY(ofz_cuda.cuGraphInstantiateWithFlags(&handle, graph->source, 0));
        if (graph->handle)
            ofz_cuda.cuGraphExecDestroy(graph->handle);
        graph->handle = handle;
    }
    graph->modules_unloaded = unloaded;
    if (!can_change)
        drop_source(graph);
    return CUDA_SUCCESS;
}

ze_result_t ofz_cuda_graph_update(ofz_backend_device *device, const ofz_backend_command *commands,
                                  size_t count, ofz_backend_graph **graph)
{
    if (!*graph)
        *graph = calloc(1, sizeof **graph);
    if (!*graph)
        return ZE_RESULT_SUCCESS;
    (*graph)->device = device;
    if (count < FEWEST_COMMANDS ||
        OFZ_CUDA_ON(device, build(*graph, commands, count)) != CUDA_SUCCESS) {
        ofz_cuda_graph_destroy(*graph);
        *graph = NULL;
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_cuda_graph_launch(ofz_backend_stream *stream, ofz_backend_graph *graph)
{
    stream->is_idle = false;
    return ofz_cuda_translate(
        OFZ_CUDA_ON(stream->device, ofz_cuda.cuGraphLaunch(graph->handle, stream->handle)));
}

static CUresult destroy_handles(ofz_backend_graph *graph)
{
    drop_source(graph);
    return graph->handle ? ofz_cuda.cuGraphExecDestroy(graph->handle) : CUDA_SUCCESS;
}

void ofz_cuda_graph_destroy(ofz_backend_graph *graph)
{
    if (graph->handle || graph->source)
        (void)OFZ_CUDA_ON(graph->device, destroy_handles(graph));
    ofz_vector_free(&graph->nodes);
    ofz_vector_free(&graph->arguments);
    free(graph);
}
