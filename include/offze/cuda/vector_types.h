/* CUDA's vectors, such as float4 with make_float4, and dim3. */
#ifndef OFFZE_CUDA_VECTOR_TYPES_H
#define OFFZE_CUDA_VECTOR_TYPES_H

#include "host_defines.h"

/* clang-format off */
#define OFFZE_DETAIL_CUDA_VECTOR(name, alignment, T, ...)                                          \
    typedef struct __align__(alignment) name { T __VA_ARGS__; } name;
#define OFFZE_DETAIL_CUDA_MAKER(name, parameters, ...)                                             \
    OFFZE_DETAIL_BOTH name make_##name parameters { const name all = {__VA_ARGS__}; return all; }

#define OFFZE_DETAIL_CUDA_VECTORS(name, T)                                                         \
    OFFZE_DETAIL_CUDA_VECTOR(name##1, sizeof(T), T, x)                                             \
    OFFZE_DETAIL_CUDA_VECTOR(name##2, 2 * sizeof(T), T, x, y)                                      \
    OFFZE_DETAIL_CUDA_VECTOR(name##3, sizeof(T), T, x, y, z)                                       \
    OFFZE_DETAIL_CUDA_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T, x, y, z, w)           \
    OFFZE_DETAIL_CUDA_MAKER(name##1, (T x), x)                                                     \
    OFFZE_DETAIL_CUDA_MAKER(name##2, (T x, T y), x, y)                                             \
    OFFZE_DETAIL_CUDA_MAKER(name##3, (T x, T y, T z), x, y, z)                                     \
    OFFZE_DETAIL_CUDA_MAKER(name##4, (T x, T y, T z, T w), x, y, z, w)
/* clang-format on */

OFFZE_DETAIL_CUDA_VECTORS(char, signed char)
OFFZE_DETAIL_CUDA_VECTORS(uchar, unsigned char)
OFFZE_DETAIL_CUDA_VECTORS(short, short)
OFFZE_DETAIL_CUDA_VECTORS(ushort, unsigned short)
OFFZE_DETAIL_CUDA_VECTORS(int, int)
OFFZE_DETAIL_CUDA_VECTORS(uint, unsigned)
OFFZE_DETAIL_CUDA_VECTORS(long, long)
OFFZE_DETAIL_CUDA_VECTORS(ulong, unsigned long)
OFFZE_DETAIL_CUDA_VECTORS(longlong, long long)
OFFZE_DETAIL_CUDA_VECTORS(ulonglong, unsigned long long)
OFFZE_DETAIL_CUDA_VECTORS(float, float)
OFFZE_DETAIL_CUDA_VECTORS(double, double)

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    __host__ __device__ constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth)
    {
    }
    __host__ __device__ constexpr dim3(uint3 all) : x(all.x), y(all.y), z(all.z)
    {
    }
    __host__ __device__ constexpr operator uint3() const
    {
        return uint3{x, y, z};
    }
#endif
} dim3;

#endif
