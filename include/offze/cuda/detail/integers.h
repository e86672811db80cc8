/* The intrinsics for integers and bits, and the overloads of min and max. */
#pragma once
#pragma clang system_header

#include "math.h"

__device__ unsigned __spirv_ocl_clz(unsigned);
__device__ unsigned long __spirv_ocl_clz(unsigned long);
__device__ unsigned __spirv_ocl_popcount(unsigned);
__device__ unsigned long __spirv_ocl_popcount(unsigned long);
__device__ int __spirv_ocl_s_mul_hi(int, int);
__device__ long __spirv_ocl_s_mul_hi(long, long);
__device__ unsigned __spirv_ocl_u_mul_hi(unsigned, unsigned);
__device__ unsigned long __spirv_ocl_u_mul_hi(unsigned long, unsigned long);

namespace offze_detail
{
typedef unsigned u32;
typedef unsigned long u64;

template <class T> OFFZE_DETAIL_DEVICE T reversed(T x)
{
    T mask = ~(T)0;
#pragma unroll
    for (unsigned width = 4 * sizeof x; width > 0; width /= 2) {
        mask ^= mask << width;
        x = (x >> width & mask) | (x & mask) << width;
    }
    return x;
}

OFFZE_DETAIL_DEVICE u64 joined(u32 low, u32 high)
{
    return (u64)high << 32 | low;
}
} // namespace offze_detail

/* clang-format off */
#define OFFZE_DETAIL_INTEGER(Result, name, parameters, ...)                                        \
    OFFZE_DETAIL_DEVICE Result name parameters                                                     \
    { using namespace offze_detail; return (Result)(__VA_ARGS__); }

OFFZE_DETAIL_INTEGER(int, __clz, (int x), __spirv_ocl_clz((u32)x))
OFFZE_DETAIL_INTEGER(int, __clzll, (long long x), __spirv_ocl_clz((u64)x))
OFFZE_DETAIL_INTEGER(int, __ffs, (int x), 32 - __clz((int)(x & -(u32)x)))
OFFZE_DETAIL_INTEGER(int, __ffsll, (long long x), 64 - __clzll((long long)(x & -(u64)x)))
OFFZE_DETAIL_INTEGER(int, __popc, (unsigned x), __spirv_ocl_popcount(x))
OFFZE_DETAIL_INTEGER(int, __popcll, (unsigned long long x), __spirv_ocl_popcount((u64)x))
OFFZE_DETAIL_INTEGER(unsigned, __brev, (unsigned x), reversed(x))
OFFZE_DETAIL_INTEGER(unsigned long long, __brevll, (unsigned long long x), reversed(x))

OFFZE_DETAIL_INTEGER(int, __mulhi, (int x, int y), __spirv_ocl_s_mul_hi(x, y))
OFFZE_DETAIL_INTEGER(unsigned, __umulhi, (unsigned x, unsigned y), __spirv_ocl_u_mul_hi(x, y))
OFFZE_DETAIL_INTEGER(long long, __mul64hi, (long long x, long long y),
                     __spirv_ocl_s_mul_hi((long)x, (long)y))
OFFZE_DETAIL_INTEGER(unsigned long long, __umul64hi, (unsigned long long x, unsigned long long y),
                     __spirv_ocl_u_mul_hi((u64)x, (u64)y))
OFFZE_DETAIL_INTEGER(int, __mul24, (int x, int y),
                     (u32)((int)((u32)x << 8) >> 8) * (u32)((int)((u32)y << 8) >> 8))
OFFZE_DETAIL_INTEGER(unsigned, __umul24, (unsigned x, unsigned y), (x & 0xffffff) * (y & 0xffffff))

OFFZE_DETAIL_INTEGER(int, __hadd, (int x, int y), (x & y) + ((x ^ y) >> 1))
OFFZE_DETAIL_INTEGER(int, __rhadd, (int x, int y), (x | y) - ((x ^ y) >> 1))
OFFZE_DETAIL_INTEGER(unsigned, __uhadd, (unsigned x, unsigned y), (x & y) + ((x ^ y) >> 1))
OFFZE_DETAIL_INTEGER(unsigned, __urhadd, (unsigned x, unsigned y), (x | y) - ((x ^ y) >> 1))
OFFZE_DETAIL_INTEGER(unsigned, __sad, (int x, int y, unsigned z),
                     (x < y ? (u32)y - (u32)x : (u32)x - (u32)y) + z)
OFFZE_DETAIL_INTEGER(unsigned, __usad, (unsigned x, unsigned y, unsigned z),
                     (x < y ? y - x : x - y) + z)

#define OFFZE_DETAIL_FUNNEL(name, distance)                                                        \
    OFFZE_DETAIL_INTEGER(unsigned, __funnelshift_l##name, (unsigned low, unsigned high, unsigned n), \
                         joined(low, high) << (distance) >> 32)                                    \
    OFFZE_DETAIL_INTEGER(unsigned, __funnelshift_r##name, (unsigned low, unsigned high, unsigned n), \
                         joined(low, high) >> (distance))
OFFZE_DETAIL_FUNNEL(, n & 31)
OFFZE_DETAIL_FUNNEL(c, n < 32 ? n : 32)

OFFZE_DETAIL_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector)
{
    unsigned all = 0;
#pragma unroll
    for (unsigned i = 0; i < 4; i++)
        all |= ((selector >> 4 * i & 4 ? y : x) >> 8 * (selector >> 4 * i & 3) & 0xff) << 8 * i;
    return all;
}

#define OFFZE_DETAIL_BITS(To, name, From)                                                          \
    OFFZE_DETAIL_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
OFFZE_DETAIL_BITS(float, __int_as_float, int)
OFFZE_DETAIL_BITS(float, __uint_as_float, unsigned)
OFFZE_DETAIL_BITS(int, __float_as_int, float)
OFFZE_DETAIL_BITS(unsigned, __float_as_uint, float)
OFFZE_DETAIL_BITS(double, __longlong_as_double, long long)
OFFZE_DETAIL_BITS(long long, __double_as_longlong, double)
OFFZE_DETAIL_INTEGER(int, __double2loint, (double x), __double_as_longlong(x))
OFFZE_DETAIL_INTEGER(int, __double2hiint, (double x), __double_as_longlong(x) >> 32)
OFFZE_DETAIL_INTEGER(double, __hiloint2double, (int high, int low),
                     __longlong_as_double((long long)joined(low, high)))

#define OFFZE_DETAIL_EXTREMES(prefix, T, X, Y)                                                     \
    OFFZE_DETAIL_BOTH T prefix##min(X x, Y y) { return (T)y < (T)x ? (T)y : (T)x; }                \
    OFFZE_DETAIL_BOTH T prefix##max(X x, Y y) { return (T)x < (T)y ? (T)y : (T)x; }
#define OFFZE_DETAIL_EXTREMES_OF(T)                                                                \
    OFFZE_DETAIL_EXTREMES(, T, T, T)                                                               \
    OFFZE_DETAIL_EXTREMES(, unsigned T, unsigned T, unsigned T)                                    \
    OFFZE_DETAIL_EXTREMES(, unsigned T, unsigned T, T)                                             \
    OFFZE_DETAIL_EXTREMES(, unsigned T, T, unsigned T)
#define OFFZE_DETAIL_REAL_EXTREMES(T, X, Y)                                                        \
    OFFZE_DETAIL_BOTH T min(X x, Y y) { return fmin((T)x, (T)y); }                                 \
    OFFZE_DETAIL_BOTH T max(X x, Y y) { return fmax((T)x, (T)y); }
OFFZE_DETAIL_EXTREMES_OF(int)
OFFZE_DETAIL_EXTREMES_OF(long)
OFFZE_DETAIL_EXTREMES_OF(long long)
OFFZE_DETAIL_EXTREMES(u, unsigned, unsigned, unsigned)
OFFZE_DETAIL_EXTREMES(ll, long long, long long, long long)
OFFZE_DETAIL_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long)
OFFZE_DETAIL_REAL_EXTREMES(float, float, float)
OFFZE_DETAIL_REAL_EXTREMES(double, double, double)
OFFZE_DETAIL_REAL_EXTREMES(double, float, double)
OFFZE_DETAIL_REAL_EXTREMES(double, double, float)
/* clang-format on */
