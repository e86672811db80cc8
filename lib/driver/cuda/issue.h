/* Turning commands into CUDA's operations, on a stream or as a chain of graph nodes. All of these
 * are called in the device's context. */
#ifndef OFZ_DRIVER_CUDA_ISSUE_H
#define OFZ_DRIVER_CUDA_ISSUE_H

#include "driver/cuda/parts.h"

/* Nodes are added one by one, as capturing a stream would break other threads' device-wide waits.
 */
typedef struct ofz_cuda_sink {
    ofz_backend_device *device;
    CUstream stream;
    bool is_drained; /* the command ended with a wait for the stream */
    CUgraph graph;   /* NULL to use the stream */
    CUgraphNode last, last_kernel;
    bool starts_early;   /* the last kernel's node */
    CUgraphExec changed; /* if there is one, a launch takes the place of its node `last` */
} ofz_cuda_sink;

/* The first arguments of cuGraphAdd*Node, for a node that follows the last and takes its place. */
#define OFZ_CUDA_NEXT_NODE(sink)                                                                   \
    &(sink)->last, (sink)->graph, (sink)->last ? &(CUgraphNode){(sink)->last} : NULL,              \
        (sink)->last != NULL

/* A graph cannot hold a copy to or from pageable memory: that fails with NOT_SUPPORTED. */
CUresult ofz_cuda_issue(ofz_cuda_sink *sink, const ofz_backend_command *command);
CUresult ofz_cuda_issue_launch(ofz_cuda_sink *sink, const ofz_launch_command *launch);
CUresult ofz_cuda_issue_copy(ofz_cuda_sink *sink, const ofz_copy_command *copy);
CUresult ofz_cuda_issue_fill(ofz_cuda_sink *sink, const ofz_fill_command *fill);
CUresult ofz_cuda_issue_grid(ofz_cuda_sink *sink, const CUDA_KERNEL_NODE_PARAMS *grid);

/* Copies between pageable and device memory, after the stream's work, and returns when that is
 * done. Fails with NOT_SUPPORTED, having copied nothing, where CUDA's own copy would do as well. */
CUresult ofz_cuda_copy_staged(ofz_cuda_sink *sink, void *target, const void *source, size_t size,
                              bool is_upload);

#endif
