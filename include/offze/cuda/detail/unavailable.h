/* The parts of CUDA's runtime API that offze lacks. A use of one names what to use instead. */
#ifndef OFFZE_CUDA_DETAIL_UNAVAILABLE_H
#define OFFZE_CUDA_DETAIL_UNAVAILABLE_H

#include "../driver_types.h"

/* An older compiler warns, and the link then fails. */
#if __has_attribute(unavailable)
#define OFFZE_DETAIL_LACKS(advice) __attribute__((unavailable(advice)))
#else
#define OFFZE_DETAIL_LACKS(advice) __attribute__((deprecated(advice)))
#endif

#define OFFZE_DETAIL_NO_TEXTURES                                                                   \
    OFFZE_DETAIL_LACKS("offze has no textures, surfaces or CUDA arrays: read memory from "         \
                       "cudaMalloc or cudaMallocPitch through a const pointer")
#define OFFZE_DETAIL_NO_GRAPHS                                                                     \
    OFFZE_DETAIL_LACKS("offze has no CUDA graphs: record the stream with "                         \
                       "offze_queue_begin_graph, and run it with offze_graph_replay")
#define OFFZE_DETAIL_NO_COOPERATION                                                                \
    OFFZE_DETAIL_LACKS("offze has no cooperative launches: split the kernel where the whole grid " \
                       "synchronizes, and launch the parts in turn")
#define OFFZE_DETAIL_NO_IPC                                                                        \
    OFFZE_DETAIL_LACKS("offze shares no memory or events between processes: send the data with "   \
                       "MPI")
#define OFFZE_DETAIL_NO_POOLS                                                                      \
    OFFZE_DETAIL_LACKS("offze has no explicit memory pools: cudaMallocAsync uses its stream's "    \
                       "own, and offze_queue_trim empties that")

#define OFFZE_DETAIL_LACKS_TYPE(name, why) typedef void *name why;
#ifdef __cplusplus
#define OFFZE_DETAIL_LACKS_CALL(name, why) template <class... T> why cudaError_t name(const T &...);
#else
#define OFFZE_DETAIL_LACKS_CALL(name, why) why cudaError_t name(const void *, ...);
#endif

#ifdef __cplusplus
extern "C++" {
#endif

/* clang-format off */
OFFZE_DETAIL_LACKS_TYPE(cudaTextureObject_t, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_TYPE(cudaSurfaceObject_t, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_TYPE(cudaArray, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_TYPE(cudaArray_t, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_TYPE(cudaMipmappedArray_t, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_TYPE(cudaChannelFormatDesc, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_TYPE(cudaResourceDesc, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_TYPE(cudaTextureDesc, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaCreateChannelDesc, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaCreateTextureObject, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaDestroyTextureObject, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaCreateSurfaceObject, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaDestroySurfaceObject, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaBindTexture, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaBindTexture2D, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaBindTextureToArray, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaUnbindTexture, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaMallocArray, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaMalloc3DArray, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaFreeArray, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaMemcpyToArray, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaMemcpy2DToArray, OFFZE_DETAIL_NO_TEXTURES)
OFFZE_DETAIL_LACKS_CALL(cudaMemcpy2DFromArray, OFFZE_DETAIL_NO_TEXTURES)

OFFZE_DETAIL_LACKS_TYPE(cudaGraph_t, OFFZE_DETAIL_NO_GRAPHS)
OFFZE_DETAIL_LACKS_TYPE(cudaGraphExec_t, OFFZE_DETAIL_NO_GRAPHS)
OFFZE_DETAIL_LACKS_TYPE(cudaGraphNode_t, OFFZE_DETAIL_NO_GRAPHS)
OFFZE_DETAIL_LACKS_CALL(cudaStreamBeginCapture, OFFZE_DETAIL_NO_GRAPHS)
OFFZE_DETAIL_LACKS_CALL(cudaStreamEndCapture, OFFZE_DETAIL_NO_GRAPHS)
OFFZE_DETAIL_LACKS_CALL(cudaStreamIsCapturing, OFFZE_DETAIL_NO_GRAPHS)
OFFZE_DETAIL_LACKS_CALL(cudaGraphCreate, OFFZE_DETAIL_NO_GRAPHS)
OFFZE_DETAIL_LACKS_CALL(cudaGraphInstantiate, OFFZE_DETAIL_NO_GRAPHS)
OFFZE_DETAIL_LACKS_CALL(cudaGraphLaunch, OFFZE_DETAIL_NO_GRAPHS)
OFFZE_DETAIL_LACKS_CALL(cudaGraphDestroy, OFFZE_DETAIL_NO_GRAPHS)
OFFZE_DETAIL_LACKS_CALL(cudaGraphExecDestroy, OFFZE_DETAIL_NO_GRAPHS)

OFFZE_DETAIL_LACKS_CALL(cudaLaunchCooperativeKernel, OFFZE_DETAIL_NO_COOPERATION)

OFFZE_DETAIL_LACKS_TYPE(cudaIpcMemHandle_t, OFFZE_DETAIL_NO_IPC)
OFFZE_DETAIL_LACKS_TYPE(cudaIpcEventHandle_t, OFFZE_DETAIL_NO_IPC)
OFFZE_DETAIL_LACKS_CALL(cudaIpcGetMemHandle, OFFZE_DETAIL_NO_IPC)
OFFZE_DETAIL_LACKS_CALL(cudaIpcOpenMemHandle, OFFZE_DETAIL_NO_IPC)
OFFZE_DETAIL_LACKS_CALL(cudaIpcCloseMemHandle, OFFZE_DETAIL_NO_IPC)
OFFZE_DETAIL_LACKS_CALL(cudaIpcGetEventHandle, OFFZE_DETAIL_NO_IPC)
OFFZE_DETAIL_LACKS_CALL(cudaIpcOpenEventHandle, OFFZE_DETAIL_NO_IPC)

OFFZE_DETAIL_LACKS_CALL(cudaMemPoolCreate, OFFZE_DETAIL_NO_POOLS)
OFFZE_DETAIL_LACKS_CALL(cudaMallocFromPoolAsync, OFFZE_DETAIL_NO_POOLS)
/* clang-format on */

#ifdef __cplusplus
}
#endif
#endif
