/* The forms of the runtime API that take typed pointers, variables and kernels in C++. Names are in
 * parentheses so that the macros for call sites pass over them. */
#ifndef OFFZE_CUDA_DETAIL_OVERLOADS_H
#define OFFZE_CUDA_DETAIL_OVERLOADS_H

#include "../cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

template <class T> inline void **offze_detail_cuda_untyped(T **pointer)
{
    return (void **)(void *)pointer;
}

/* The variable's type may be volatile, or have an operator & of its own. */
template <class T> inline const void *offze_detail_cuda_symbol(const T &symbol)
{
    return (const void *)__builtin_addressof(symbol);
}

inline int offze_detail_cuda_ordinal(cudaMemLocation place)
{
    return place.type == cudaMemLocationTypeDevice ? place.id : cudaCpuDeviceId;
}

/* The forms that CUDA 13 has of these two. */
inline cudaError_t(cudaMemPrefetchAsync)(const void *memory, size_t bytes, cudaMemLocation place,
                                         unsigned, cudaStream_t stream = 0)
{
    return (cudaMemPrefetchAsync)(memory, bytes, offze_detail_cuda_ordinal(place), stream);
}

inline cudaError_t cudaMemAdvise(const void *memory, size_t bytes, cudaMemoryAdvise advice,
                                 cudaMemLocation place)
{
    return cudaMemAdvise(memory, bytes, advice, offze_detail_cuda_ordinal(place));
}

template <class T> inline cudaError_t(cudaMalloc)(T **memory, size_t bytes)
{
    return (cudaMalloc)(offze_detail_cuda_untyped(memory), bytes);
}

template <class T> inline cudaError_t(cudaHostAlloc)(T **memory, size_t bytes, unsigned flags)
{
    return (cudaHostAlloc)(offze_detail_cuda_untyped(memory), bytes, flags);
}

template <class T> inline cudaError_t(cudaMallocHost)(T **memory, size_t bytes, unsigned flags = 0)
{
    return (cudaHostAlloc)(offze_detail_cuda_untyped(memory), bytes, flags);
}

template <class T>
inline cudaError_t(cudaMallocManaged)(T **memory, size_t bytes,
                                      unsigned flags = cudaMemAttachGlobal)
{
    return (cudaMallocManaged)(offze_detail_cuda_untyped(memory), bytes, flags);
}

template <class T>
inline cudaError_t(cudaMallocPitch)(T **memory, size_t *pitch, size_t width, size_t height)
{
    return (cudaMallocPitch)(offze_detail_cuda_untyped(memory), pitch, width, height);
}

template <class T>
inline cudaError_t(cudaMallocAsync)(T **memory, size_t bytes, cudaStream_t stream)
{
    return (cudaMallocAsync)(offze_detail_cuda_untyped(memory), bytes, stream);
}

template <class T>
inline cudaError_t cudaHostGetDevicePointer(T **onDevice, void *onHost, unsigned flags)
{
    return cudaHostGetDevicePointer(offze_detail_cuda_untyped(onDevice), onHost, flags);
}

template <class T> inline cudaError_t cudaGetSymbolAddress(void **memory, const T &symbol)
{
    return cudaGetSymbolAddress(memory, offze_detail_cuda_symbol(symbol));
}

template <class T> inline cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol)
{
    return cudaGetSymbolSize(bytes, offze_detail_cuda_symbol(symbol));
}

template <class T>
inline cudaError_t(cudaMemcpyToSymbol)(const T &symbol, const void *from, size_t bytes,
                                       size_t offset = 0,
                                       cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return (cudaMemcpyToSymbol)(offze_detail_cuda_symbol(symbol), from, bytes, offset, kind);
}

template <class T>
inline cudaError_t(cudaMemcpyFromSymbol)(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                         cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return (cudaMemcpyFromSymbol)(to, offze_detail_cuda_symbol(symbol), bytes, offset, kind);
}

template <class T>
inline cudaError_t(cudaMemcpyToSymbolAsync)(const T &symbol, const void *from, size_t bytes,
                                            size_t offset = 0,
                                            cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                            cudaStream_t stream = 0)
{
    return (cudaMemcpyToSymbolAsync)(offze_detail_cuda_symbol(symbol), from, bytes, offset, kind,
                                     stream);
}

template <class T>
inline cudaError_t(cudaMemcpyFromSymbolAsync)(void *to, const T &symbol, size_t bytes,
                                              size_t offset = 0,
                                              cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                              cudaStream_t stream = 0)
{
    return (cudaMemcpyFromSymbolAsync)(to, offze_detail_cuda_symbol(symbol), bytes, offset, kind,
                                       stream);
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return cudaEventCreateWithFlags(event, flags);
}

template <class T>
inline cudaError_t(cudaLaunchKernel)(T *kernel, dim3 grid, dim3 block, void **args,
                                     size_t sharedBytes = 0, cudaStream_t stream = 0)
{
    return (cudaLaunchKernel)((const void *)kernel, grid, block, args, sharedBytes, stream);
}

template <class T> inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *result, T *kernel)
{
    return cudaFuncGetAttributes(result, (const void *)kernel);
}

template <class T>
inline cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value)
{
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T> inline cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config)
{
    return cudaFuncSetCacheConfig((const void *)kernel, config);
}

template <class T>
inline cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig config)
{
    return cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

template <class T>
inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel,
                                                                 int blockSize, size_t sharedBytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                         sharedBytes);
}

template <class T>
inline cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int blockSize,
                                                       size_t sharedBytes, unsigned flags)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                  blockSize, sharedBytes, flags);
}

/* The largest of the block sizes with which a multiprocessor holds the most threads. */
template <class F, class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *minGridSize, int *blockSize,
                                                                  T kernel, F sharedBytesOf,
                                                                  int blockSizeLimit = 0)
{
    cudaFuncAttributes attributes;
    int device = 0, multiprocessors = 0, bestBlocks = 0, bestSize = 0;
    cudaError_t error = cudaFuncGetAttributes(&attributes, (const void *)kernel);
    if (error == cudaSuccess)
        error = cudaGetDevice(&device);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    if (error != cudaSuccess)
        return error;
    if (!minGridSize || !blockSize)
        return cudaErrorInvalidValue;
    int size = attributes.maxThreadsPerBlock;
    if (blockSizeLimit > 0 && blockSizeLimit < size)
        size = blockSizeLimit;
    for (; size > 0; size = (size - 1) / 32 * 32) {
        int blocks = 0;
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void *)kernel, size,
                                                              (size_t)sharedBytesOf(size));
        if (error != cudaSuccess)
            return error;
        if (blocks * size > bestBlocks * bestSize) {
            bestBlocks = blocks;
            bestSize = size;
        }
    }
    *minGridSize = bestBlocks * multiprocessors;
    *blockSize = bestSize;
    return cudaSuccess;
}

template <class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, T kernel,
                                                      size_t sharedBytes = 0,
                                                      int blockSizeLimit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        minGridSize, blockSize, kernel, [=](int) { return sharedBytes; }, blockSizeLimit);
}

/* The flags concern NVIDIA's caches, and change nothing here. */
template <class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize,
                                                               T kernel, size_t sharedBytes = 0,
                                                               int blockSizeLimit = 0, unsigned = 0)
{
    return cudaOccupancyMaxPotentialBlockSize(minGridSize, blockSize, kernel, sharedBytes,
                                              blockSizeLimit);
}
}
#endif
#endif
