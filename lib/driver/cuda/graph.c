/* Runs of a regular list as CUDA graphs. Whatever goes wrong here, the run is left without a graph,
 * and submitting its commands either works or reports the cause. */
#include <stdlib.h>

#include "driver/cuda/issue.h"

/* Launching a graph costs about as much as launching two kernels. */
enum { FEWEST_COMMANDS = 3 };

struct ofz_backend_graph {
    ofz_backend_device *device;
    CUgraphExec handle;
    size_t modules_unloaded; /* the device's count when the graph was made */
};

static CUresult add_nodes(ofz_cuda_sink *sink, const ofz_backend_command *commands, size_t count)
{
    for (size_t i = 0; i < count; i++)
        OFZ_CUDA_TRY(ofz_cuda_issue(sink, &commands[i]));
    return CUDA_SUCCESS;
}

static CUresult update_or_instantiate(ofz_backend_graph *graph, CUgraph nodes)
{
    /* An update looks at the old nodes' kernels, so they must all still be there. */
    size_t unloaded = atomic_load(&graph->device->modules_unloaded);
    if (graph->handle && graph->modules_unloaded == unloaded &&
        ofz_cuda.cuGraphExecUpdate(graph->handle, nodes, &(CUgraphExecUpdateResultInfo){0}) ==
            CUDA_SUCCESS)
        return CUDA_SUCCESS;
    CUgraphExec handle;
    OFZ_CUDA_TRY(ofz_cuda.cuGraphInstantiateWithFlags(&handle, nodes, 0));
    if (graph->handle)
        ofz_cuda.cuGraphExecDestroy(graph->handle);
    graph->handle = handle;
    graph->modules_unloaded = unloaded;
    return CUDA_SUCCESS;
}

static CUresult build(ofz_backend_graph *graph, const ofz_backend_command *commands, size_t count)
{
    ofz_cuda_sink sink = {.device = graph->device};
    OFZ_CUDA_TRY(ofz_cuda.cuGraphCreate(&sink.graph, 0));
    CUresult result = add_nodes(&sink, commands, count);
    if (result == CUDA_SUCCESS)
        result = update_or_instantiate(graph, sink.graph);
    ofz_cuda.cuGraphDestroy(sink.graph);
    return result;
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

void ofz_cuda_graph_destroy(ofz_backend_graph *graph)
{
    if (graph->handle)
        (void)OFZ_CUDA_ON(graph->device, ofz_cuda.cuGraphExecDestroy(graph->handle));
    free(graph);
}
