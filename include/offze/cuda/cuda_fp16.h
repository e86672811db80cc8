/* CUDA's half and half2, for C++. */
#ifndef OFFZE_CUDA_FP16_H
#define OFFZE_CUDA_FP16_H
#pragma GCC system_header

#include "detail/narrow_bits.h"

namespace offze_detail
{
struct half_format {
    enum { infinity = 0x7c00 };

    OFFZE_DETAIL_BOTH float widen(unsigned short bits)
    {
#ifdef __CUDA_ARCH__
        return (float)bits_as<_Float16>(bits);
#else
        const int exponent = bits >> 10 & 31, fraction = bits & 1023;
        const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                           : exponent == 0 ? ldexpf((float)fraction, -24)
                                           : ldexpf((float)(1024 + fraction), exponent - 25);
        return bits >> 15 ? -size : size;
#endif
    }

    OFFZE_DETAIL_BOTH unsigned short narrow(float x)
    {
#ifdef __CUDA_ARCH__
        return bits_as<unsigned short>((_Float16)x);
#else
        if (x != x)
            return 0x7fff;
        const float size = fminf(fabsf(x), 65536);
        const int exponent = ilogbf(fmaxf(size, 1.0f / 16384));
        const int bits = ((exponent + 14) << 10) + (int)rintf(ldexpf(size, 10 - exponent));
        return (unsigned short)(bits_as<unsigned>(x) >> 31 << 15 | (unsigned)bits);
#endif
    }
};
} // namespace offze_detail

#ifdef __CUDA_ARCH__
#define OFFZE_DETAIL_NATIVE(count) offze_detail_half##count
typedef _Float16 offze_detail_half, offze_detail_half2 __attribute__((ext_vector_type(2)));
__device__ offze_detail_half __spirv_ocl_fma(offze_detail_half, offze_detail_half,
                                             offze_detail_half);
__device__ offze_detail_half2 __spirv_ocl_fma(offze_detail_half2, offze_detail_half2,
                                              offze_detail_half2);
#endif

#define OFFZE_DETAIL_NAMED(before, after) before##half##after
#define OFFZE_DETAIL_TYPE(after) __half##after
#define OFFZE_DETAIL_DOUBLED __half2half2
#include "detail/narrow_float.h"

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

#endif
