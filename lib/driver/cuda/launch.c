#include "driver/cuda/issue.h"

CUresult ofz_cuda_issue_grid(ofz_cuda_sink *sink, const CUDA_KERNEL_NODE_PARAMS *grid)
{
    if (sink->graph)
        return ofz_cuda.cuGraphAddKernelNode(OFZ_CUDA_NEXT_NODE(sink), grid);
    return ofz_cuda.cuLaunchKernel(grid->func, grid->gridDimX, grid->gridDimY, grid->gridDimZ,
                                   grid->blockDimX, grid->blockDimY, grid->blockDimZ,
                                   grid->sharedMemBytes, sink->stream, grid->kernelParams, NULL);
}

/* In a graph, most of a small kernel's time is its start, which can overlap the kernel before. */
static CUresult add_kernel_node(ofz_cuda_sink *sink, ofz_backend_kernel *kernel, int shape,
                                CUDA_KERNEL_NODE_PARAMS *grid)
{
    static const ofz_cuda_edge overlap = {.from_port = OFZ_CUDA_PROGRAMMATIC,
                                          .type = OFZ_CUDA_PROGRAMMATIC};
    uint64_t groups = (uint64_t)grid->gridDimX * grid->gridDimY * grid->gridDimZ;
    bool is_small = groups <= sink->device->early_start_groups;
    CUgraphNode before = sink->last;
    CUfunction early = is_small && before && before == sink->last_kernel
                           ? ofz_cuda_get_early_function(kernel, shape)
                           : NULL;
    if (early) {
        grid->func = early;
        sink->last = NULL; /* so that it gets no ordinary edge */
    }
    OFZ_CUDA_TRY(ofz_cuda_issue_grid(sink, grid));
    sink->last_kernel = sink->last;
    sink->starts_early = early != NULL;
    return early ? ofz_cuda.add_edges(sink->graph, &before, &sink->last, &overlap, 1)
                 : CUDA_SUCCESS;
}

static CUresult change_kernel_node(ofz_cuda_sink *sink, ofz_backend_kernel *kernel, int shape,
                                   CUDA_KERNEL_NODE_PARAMS *grid)
{
    CUgraphNode node = sink->last;
    sink->last = NULL; /* so that a second grid fails */
    if (sink->starts_early)
        grid->func = ofz_cuda_get_early_function(kernel, shape);
    return node && grid->func ? ofz_cuda.cuGraphExecKernelNodeSetParams(sink->changed, node, grid)
                              : CUDA_ERROR_NOT_SUPPORTED;
}

/* Moves on to the next grid of the range. False after the last. */
static bool advance(ofz_ptx_launch *position, const uint32_t extent[3])
{
    for (int axis = 0; axis < 3; axis++) {
        position->first_group[axis] += extent[axis];
        if (position->first_group[axis] < position->group_count[axis])
            return true;
        position->first_group[axis] = 0;
    }
    return false;
}

static int shape_of(const ofz_backend_device *device, const ofz_launch_command *launch)
{
    for (int axis = 0; axis < 3; axis++)
        if (launch->global_offset[axis] || launch->group_count[axis] > device->max_grid[axis] ||
            (uint64_t)launch->group_count[axis] * launch->group_size[axis] > INT32_MAX)
            return OFZ_PTX_ANY;
    return ofz_launch_dimensions(launch) == 1 ? OFZ_PTX_LINE : OFZ_PTX_BOX;
}

CUresult ofz_cuda_issue_launch(ofz_cuda_sink *sink, const ofz_launch_command *launch)
{
    ofz_ptx_launch position = {.dimensions = ofz_launch_dimensions(launch),
                               .data = launch->kernel->data};
    void *arguments[OFZ_CUDA_MAX_PARAMETERS + 1];
    void **next = arguments;
    /* An ofz_local_argument starts with the offset that the entry takes. */
    OFZ_EACH (parameter, &launch->signature->parameters)
        *next++ = (void *)(launch->arguments + parameter->offset);
    *next = &position;

    const int shape = shape_of(sink->device, launch);
    uint32_t extent[3];
    do {
        for (int axis = 0; axis < 3; axis++) {
            uint32_t first = position.first_group[axis];
            position.group_count[axis] = launch->group_count[axis];
            position.offset[axis] = launch->global_offset[axis];
            position.first_item[axis] =
                (uint64_t)first * launch->group_size[axis] + launch->global_offset[axis];
            extent[axis] = OFZ_MIN(launch->group_count[axis] - first, sink->device->max_grid[axis]);
            if ((uint64_t)extent[axis] * launch->group_size[axis] > UINT32_MAX)
                extent[axis] = UINT32_MAX / launch->group_size[axis];
        }
        CUDA_KERNEL_NODE_PARAMS grid = {
            .func = launch->kernel->functions[shape],
            .gridDimX = extent[0],
            .gridDimY = extent[1],
            .gridDimZ = extent[2],
            .blockDimX = launch->group_size[0],
            .blockDimY = launch->group_size[1],
            .blockDimZ = launch->group_size[2],
            .sharedMemBytes = launch->dynamic_local_bytes,
            .kernelParams = arguments,
        };
        OFZ_CUDA_TRY(sink->changed ? change_kernel_node(sink, launch->kernel, shape, &grid)
                     : sink->graph ? add_kernel_node(sink, launch->kernel, shape, &grid)
                                   : ofz_cuda_issue_grid(sink, &grid));
    } while (advance(&position, extent));
    return CUDA_SUCCESS;
}
