/* CUDA's specifiers. A compiler for the host alone passes over them. */
#ifndef OFFZE_CUDA_HOST_DEFINES_H
#define OFFZE_CUDA_HOST_DEFINES_H

#ifdef __CUDACC__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant, annotate("offze-constant")))
#define __managed__                                                                                \
    _Pragma("GCC error \"offze has no __managed__ variables: use cudaMallocManaged\"")
#define __launch_bounds__(...) __attribute__((annotate("offze-launch-bounds", __VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __launch_bounds__(...)
#endif

#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDARTAPI
#define CUDART_CB

/* Small functions that both sides have. */
#define OFFZE_DETAIL_BOTH static __forceinline__ __host__ __device__

#endif
