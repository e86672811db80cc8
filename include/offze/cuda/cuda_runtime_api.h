/* The common part of CUDA's runtime API, for C and C++. Link with offze::cuda.
 * docs/cuda-runtime.md says where it differs from NVIDIA's. */
#ifndef OFFZE_CUDA_RUNTIME_API_H
#define OFFZE_CUDA_RUNTIME_API_H

#include "detail/unavailable.h"
#include "driver_types.h"
#include "vector_types.h"

#define CUDART_VERSION 12000

#ifdef __cplusplus
#define OFFZE_DETAIL_OR(value) = value
extern "C" {
#else
#define OFFZE_DETAIL_OR(value)
#endif
#pragma GCC visibility push(default)

/* The queue behind a stream. It serves for stream 0, cudaStreamLegacy and cudaStreamPerThread,
 * whose queues last until cudaDeviceReset; any other stream is its own queue. As for any other use
 * of the stream, what is enqueued next follows the streams that this one synchronizes with. */
cudaError_t offze_cuda_get_queue(cudaStream_t stream, struct offze_queue **queue);

/* What went wrong in the calling thread's latest call that failed, with its file and line where
 * those are known; never NULL. */
const char *offze_cuda_last_message(void);

/* Errors */
cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
const char *cudaGetErrorName(cudaError_t error);
const char *cudaGetErrorString(cudaError_t error);

/* Devices */
cudaError_t cudaRuntimeGetVersion(int *version);
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDevice(int *device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device);
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device);
cudaError_t cudaMemGetInfo(size_t *freeBytes, size_t *totalBytes);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);

/* A device's settings. They are hints, which are kept and have no effect. */
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaGetDeviceFlags(unsigned *flags);
cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit);
cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config);
cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config);
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config);
cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config);
cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value);
cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit);
cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config);
cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config);

/* Memory */
cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaMallocHost(void **memory, size_t bytes);
cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags);
cudaError_t cudaMallocManaged(void **memory, size_t bytes,
                              unsigned flags OFFZE_DETAIL_OR(cudaMemAttachGlobal));
cudaError_t cudaMallocPitch(void **memory, size_t *pitch, size_t width, size_t height);
cudaError_t cudaMalloc3D(struct cudaPitchedPtr *memory, struct cudaExtent extent);
cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream);
cudaError_t cudaFree(void *memory);
cudaError_t cudaFreeHost(void *memory);
cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream);
cudaError_t cudaHostRegister(void *memory, size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void *memory);
cudaError_t cudaHostGetDevicePointer(void **onDevice, void *onHost, unsigned flags);
cudaError_t cudaHostGetFlags(unsigned *flags, void *memory);
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *memory);
cudaError_t cudaMemPrefetchAsync(const void *memory, size_t bytes, int device,
                                 cudaStream_t stream OFFZE_DETAIL_OR(0));
cudaError_t cudaMemAdvise(const void *memory, size_t bytes, enum cudaMemoryAdvise advice,
                          int device);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                    void *value);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *memory,
                                     size_t bytes OFFZE_DETAIL_OR(0),
                                     unsigned flags OFFZE_DETAIL_OR(cudaMemAttachSingle));

/* Copies and sets */
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream OFFZE_DETAIL_OR(0));
cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes);
cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                                size_t bytes, cudaStream_t stream OFFZE_DETAIL_OR(0));
cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream OFFZE_DETAIL_OR(0));
cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy);
cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy,
                              cudaStream_t stream OFFZE_DETAIL_OR(0));
cudaError_t cudaMemset(void *to, int value, size_t bytes);
cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes,
                            cudaStream_t stream OFFZE_DETAIL_OR(0));
cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height);
cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream OFFZE_DETAIL_OR(0));
cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent);
cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                              cudaStream_t stream OFFZE_DETAIL_OR(0));

/* __device__ and __constant__ variables, by their addresses on the host */
cudaError_t cudaGetSymbolAddress(void **memory, const void *symbol);
cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol);
cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes,
                               size_t offset OFFZE_DETAIL_OR(0),
                               enum cudaMemcpyKind kind OFFZE_DETAIL_OR(cudaMemcpyHostToDevice));
cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes,
                                 size_t offset OFFZE_DETAIL_OR(0),
                                 enum cudaMemcpyKind kind OFFZE_DETAIL_OR(cudaMemcpyDeviceToHost));
cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind,
                                    cudaStream_t stream OFFZE_DETAIL_OR(0));
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind,
                                      cudaStream_t stream OFFZE_DETAIL_OR(0));

/* Streams */
cudaError_t cudaStreamCreate(cudaStream_t *stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority);
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags);

/* Events */
cudaError_t cudaEventCreate(cudaEvent_t *event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream OFFZE_DETAIL_OR(0));
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                unsigned flags OFFZE_DETAIL_OR(0));

/* Kernels, by their addresses on the host */
cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                             size_t sharedBytes, cudaStream_t stream);
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel);
cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value);
cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache config);
cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig config);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned flags);

/* For the macros at the end: the thread's calls between these two come from that place, where
 * stream 0 stands for that stream. */
void offze_detail_cuda_begin(const char *file, int line, cudaStream_t stream0);
cudaError_t offze_detail_cuda_end(cudaError_t error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

OFFZE_DETAIL_BOTH struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth)
{
    const struct cudaExtent extent = {width, height, depth};
    return extent;
}

OFFZE_DETAIL_BOTH struct cudaPos make_cudaPos(size_t x, size_t y, size_t z)
{
    const struct cudaPos position = {x, y, z};
    return position;
}

OFFZE_DETAIL_BOTH struct cudaPitchedPtr make_cudaPitchedPtr(void *memory, size_t pitch,
                                                            size_t xsize, size_t ysize)
{
    const struct cudaPitchedPtr pitched = {memory, pitch, xsize, ysize};
    return pitched;
}

/* Errors, OFFZE_CHECK and OFFZE_PROFILE name the caller's line through these. Default arguments
 * would change the functions' types, on which &cudaFree and its like depend. A program that
 * declares functions of its own by these names defines OFFZE_CUDA_NO_SITES. */
#ifndef OFFZE_CUDA_NO_SITES
#define OFFZE_DETAIL_AT(call)                                                                      \
    offze_detail_cuda_end(                                                                         \
        (offze_detail_cuda_begin(__FILE__, __LINE__, OFFZE_DETAIL_STREAM_0), call))
#define cudaMalloc(...) OFFZE_DETAIL_AT(cudaMalloc(__VA_ARGS__))
#define cudaMallocHost(...) OFFZE_DETAIL_AT(cudaMallocHost(__VA_ARGS__))
#define cudaHostAlloc(...) OFFZE_DETAIL_AT(cudaHostAlloc(__VA_ARGS__))
#define cudaMallocManaged(...) OFFZE_DETAIL_AT(cudaMallocManaged(__VA_ARGS__))
#define cudaMallocPitch(...) OFFZE_DETAIL_AT(cudaMallocPitch(__VA_ARGS__))
#define cudaMalloc3D(...) OFFZE_DETAIL_AT(cudaMalloc3D(__VA_ARGS__))
#define cudaMallocAsync(...) OFFZE_DETAIL_AT(cudaMallocAsync(__VA_ARGS__))
#define cudaFree(...) OFFZE_DETAIL_AT(cudaFree(__VA_ARGS__))
#define cudaFreeHost(...) OFFZE_DETAIL_AT(cudaFreeHost(__VA_ARGS__))
#define cudaFreeAsync(...) OFFZE_DETAIL_AT(cudaFreeAsync(__VA_ARGS__))
#define cudaMemcpy(...) OFFZE_DETAIL_AT(cudaMemcpy(__VA_ARGS__))
#define cudaMemcpyAsync(...) OFFZE_DETAIL_AT(cudaMemcpyAsync(__VA_ARGS__))
#define cudaMemcpyPeer(...) OFFZE_DETAIL_AT(cudaMemcpyPeer(__VA_ARGS__))
#define cudaMemcpyPeerAsync(...) OFFZE_DETAIL_AT(cudaMemcpyPeerAsync(__VA_ARGS__))
#define cudaMemcpy2D(...) OFFZE_DETAIL_AT(cudaMemcpy2D(__VA_ARGS__))
#define cudaMemcpy2DAsync(...) OFFZE_DETAIL_AT(cudaMemcpy2DAsync(__VA_ARGS__))
#define cudaMemcpy3D(...) OFFZE_DETAIL_AT(cudaMemcpy3D(__VA_ARGS__))
#define cudaMemcpy3DAsync(...) OFFZE_DETAIL_AT(cudaMemcpy3DAsync(__VA_ARGS__))
#define cudaMemset(...) OFFZE_DETAIL_AT(cudaMemset(__VA_ARGS__))
#define cudaMemsetAsync(...) OFFZE_DETAIL_AT(cudaMemsetAsync(__VA_ARGS__))
#define cudaMemset2D(...) OFFZE_DETAIL_AT(cudaMemset2D(__VA_ARGS__))
#define cudaMemset2DAsync(...) OFFZE_DETAIL_AT(cudaMemset2DAsync(__VA_ARGS__))
#define cudaMemset3D(...) OFFZE_DETAIL_AT(cudaMemset3D(__VA_ARGS__))
#define cudaMemset3DAsync(...) OFFZE_DETAIL_AT(cudaMemset3DAsync(__VA_ARGS__))
#define cudaMemcpyToSymbol(...) OFFZE_DETAIL_AT(cudaMemcpyToSymbol(__VA_ARGS__))
#define cudaMemcpyFromSymbol(...) OFFZE_DETAIL_AT(cudaMemcpyFromSymbol(__VA_ARGS__))
#define cudaMemcpyToSymbolAsync(...) OFFZE_DETAIL_AT(cudaMemcpyToSymbolAsync(__VA_ARGS__))
#define cudaMemcpyFromSymbolAsync(...) OFFZE_DETAIL_AT(cudaMemcpyFromSymbolAsync(__VA_ARGS__))
#define cudaStreamCreate(...) OFFZE_DETAIL_AT(cudaStreamCreate(__VA_ARGS__))
#define cudaStreamCreateWithFlags(...) OFFZE_DETAIL_AT(cudaStreamCreateWithFlags(__VA_ARGS__))
#define cudaStreamCreateWithPriority(...) OFFZE_DETAIL_AT(cudaStreamCreateWithPriority(__VA_ARGS__))
#define cudaLaunchHostFunc(...) OFFZE_DETAIL_AT(cudaLaunchHostFunc(__VA_ARGS__))
#define cudaStreamAddCallback(...) OFFZE_DETAIL_AT(cudaStreamAddCallback(__VA_ARGS__))
#define cudaLaunchKernel(...) OFFZE_DETAIL_AT(cudaLaunchKernel(__VA_ARGS__))
#endif

/* Each file chooses what its stream 0 is, so every call that takes a stream must then tell. */
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define OFFZE_DETAIL_STREAM_0 cudaStreamLegacy
#elif defined OFFZE_CUDA_NO_SITES
#error "a default stream for each thread needs the macros that OFFZE_CUDA_NO_SITES turns off"
#else
#define OFFZE_DETAIL_STREAM_0 cudaStreamPerThread
#define offze_cuda_get_queue(...) OFFZE_DETAIL_AT(offze_cuda_get_queue(__VA_ARGS__))
#define cudaEventRecord(...) OFFZE_DETAIL_AT(cudaEventRecord(__VA_ARGS__))
#define cudaMemPrefetchAsync(...) OFFZE_DETAIL_AT(cudaMemPrefetchAsync(__VA_ARGS__))
#define cudaStreamAttachMemAsync(...) OFFZE_DETAIL_AT(cudaStreamAttachMemAsync(__VA_ARGS__))
#define cudaStreamQuery(...) OFFZE_DETAIL_AT(cudaStreamQuery(__VA_ARGS__))
#define cudaStreamSynchronize(...) OFFZE_DETAIL_AT(cudaStreamSynchronize(__VA_ARGS__))
#define cudaStreamWaitEvent(...) OFFZE_DETAIL_AT(cudaStreamWaitEvent(__VA_ARGS__))
#endif

#endif
