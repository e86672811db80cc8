/* The CUDA driver API, from a libcuda that is opened at run time. */
#ifndef OFZ_DRIVER_CUDA_LIBRARY_H
#define OFZ_DRIVER_CUDA_LIBRARY_H

#include <cuda.h>
#include <level_zero/ze_api.h>

#include "base/error.h"

/* cuda.h turns each name into that of the version which it declares, such as cuMemAlloc_v2. */
#define OFZ_CUDA_FUNCTIONS(X)                                                                      \
    X(cuCtxEnablePeerAccess)                                                                       \
    X(cuCtxGetCurrent)                                                                             \
    X(cuCtxPopCurrent)                                                                             \
    X(cuCtxPushCurrent)                                                                            \
    X(cuCtxSetCurrent)                                                                             \
    X(cuDeviceCanAccessPeer)                                                                       \
    X(cuDeviceGet)                                                                                 \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDeviceGetCount)                                                                            \
    X(cuDeviceGetName)                                                                             \
    X(cuDeviceGetUuid)                                                                             \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuDeviceTotalMem)                                                                            \
    X(cuEventCreate)                                                                               \
    X(cuEventDestroy)                                                                              \
    X(cuEventQuery)                                                                                \
    X(cuEventRecord)                                                                               \
    X(cuEventSynchronize)                                                                          \
    X(cuFuncGetAttribute)                                                                          \
    X(cuFuncSetAttribute)                                                                          \
    X(cuGetErrorString)                                                                            \
    X(cuGraphAddKernelNode)                                                                        \
    X(cuGraphAddMemcpyNode)                                                                        \
    X(cuGraphAddMemsetNode)                                                                        \
    X(cuGraphCreate)                                                                               \
    X(cuGraphDestroy)                                                                              \
    X(cuGraphExecDestroy)                                                                          \
    X(cuGraphExecKernelNodeSetParams)                                                              \
    X(cuGraphExecUpdate)                                                                           \
    X(cuGraphGetNodes)                                                                             \
    X(cuGraphInstantiateWithFlags)                                                                 \
    X(cuGraphLaunch)                                                                               \
    X(cuInit)                                                                                      \
    X(cuLaunchKernel)                                                                              \
    X(cuMemAlloc)                                                                                  \
    X(cuMemAllocManaged)                                                                           \
    X(cuMemFree)                                                                                   \
    X(cuMemFreeHost)                                                                               \
    X(cuMemGetInfo)                                                                                \
    X(cuMemHostAlloc)                                                                              \
    X(cuMemcpy3DAsync)                                                                             \
    X(cuMemcpyAsync)                                                                               \
    X(cuMemsetD16Async)                                                                            \
    X(cuMemsetD32Async)                                                                            \
    X(cuMemsetD8Async)                                                                             \
    X(cuModuleGetFunction)                                                                         \
    X(cuModuleGetGlobal)                                                                           \
    X(cuModuleLoadDataEx)                                                                          \
    X(cuModuleUnload)                                                                              \
    X(cuMemHostRegister)                                                                           \
    X(cuMemHostUnregister)                                                                         \
    X(cuPointerGetAttribute)                                                                       \
    X(cuStreamCreate)                                                                              \
    X(cuStreamDestroy)                                                                             \
    X(cuStreamQuery)                                                                               \
    X(cuStreamSynchronize)                                                                         \
    X(cuStreamWaitEvent)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `name` */
#define OFZ_CUDA_MEMBER(name) __typeof__(name) *name;

/* CUgraphEdgeData, which the headers before CUDA 12.3 lack. */
typedef struct ofz_cuda_edge {
    unsigned char from_port, to_port, type, reserved[5];
} ofz_cuda_edge;

enum { OFZ_CUDA_PROGRAMMATIC = 1 /* both a port and a type */ };

typedef struct ofz_cuda_library {
    OFZ_CUDA_FUNCTIONS(OFZ_CUDA_MEMBER)
    /* The first versions of two functions, which CUDA 13's header hides and every driver has. */
    CUresult (*elapsed_time)(float *milliseconds, CUevent start, CUevent end);
    CUresult (*prefetch)(CUdeviceptr pointer, size_t size, CUdevice device, CUstream stream);
    /* cuGraphAddDependencies_v2; NULL before CUDA 12.3. */
    CUresult (*add_edges)(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                          const ofz_cuda_edge *edges, size_t count);
} ofz_cuda_library;

extern ofz_cuda_library ofz_cuda;

/* Fills ofz_cuda and initializes CUDA, or says why not. */
offze_status ofz_cuda_open(void);

const char *ofz_cuda_describe(CUresult result);

/* Also makes CUDA's description the thread's last error. */
__attribute__((cold)) ze_result_t ofz_cuda_failure(CUresult result);

static inline ze_result_t ofz_cuda_translate(CUresult result)
{
    return result == CUDA_SUCCESS ? ZE_RESULT_SUCCESS : ofz_cuda_failure(result);
}

/* Returns from the calling function unless `call` succeeds. */
#define OFZ_CUDA_TRY(call)                                                                         \
    do {                                                                                           \
        CUresult ofz_cuda_tried = (call);                                                          \
        if (__builtin_expect(ofz_cuda_tried != CUDA_SUCCESS, 0))                                   \
            return ofz_cuda_tried;                                                                 \
    } while (0)

#endif
