/* CUDA's floating-point types of 8 bits, for C++. They only store numbers, and have no arithmetic.
 */
#ifndef OFFZE_CUDA_FP8_H
#define OFFZE_CUDA_FP8_H
#pragma GCC system_header

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace offze_detail
{
/* After the greatest number comes infinity in E5M2, and the only NaN in E4M3. */
OFFZE_DETAIL_BOTH unsigned char to_byte(float x, __nv_saturation_t saturation,
                                        __nv_fp8_interpretation_t format)
{
    const unsigned digits = format == __NV_E4M3 ? 3 : 2, bias = format == __NV_E4M3 ? 7 : 15;
    const unsigned most = (format == __NV_E4M3 ? 0x7e : 0x7b) + (saturation == __NV_NOSAT);
    const unsigned size = bits_as<unsigned>(fabsf(x)), shift = 23 - digits;
    const unsigned least_normal = (128 - bias) << 23;
    /* The last place of this float is that of the denormal numbers, so adding it rounds to them. */
    const unsigned offset = least_normal + (shift << 23);
    const unsigned small = bits_as<unsigned>(fabsf(x) + bits_as<float>(offset)) - offset;
    const unsigned normal =
        (size - ((127 - bias) << 23) + (1 << (shift - 1)) - 1 + (size >> shift & 1)) >> shift;
    const unsigned bits = size < least_normal ? small : normal < most ? normal : most;
    return (unsigned char)(x != x ? 0x7f : bits | (bits_as<unsigned>(x) >> 24 & 0x80));
}

/* E5M2 is the upper byte of a half. E4M3 has one bit less of exponent, whose bias is 8 less. */
OFFZE_DETAIL_BOTH float from_byte(unsigned char byte, __nv_fp8_interpretation_t format)
{
    if (format == __NV_E5M2)
        return half_format::widen((unsigned short)(byte << 8));
    const unsigned size = byte & 0x7f;
    return size == 0x7f
               ? NAN
               : 256 * half_format::widen((unsigned short)((byte & 0x80) << 8 | size << 7));
}
} // namespace offze_detail

/* clang-format off */
#define OFFZE_DETAIL_TO_BYTES(one, One, two, Two, as_one, as_two)                                  \
    OFFZE_DETAIL_BOTH __nv_fp8_storage_t __nv_cvt_##one##_to_fp8(                                  \
        One x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format)                     \
    { return offze_detail::to_byte(offze_detail::as_float(as_one(x)), saturation, format); }       \
    OFFZE_DETAIL_BOTH __nv_fp8x2_storage_t __nv_cvt_##two##_to_fp8x2(                              \
        Two x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format)                     \
    {                                                                                              \
        return (__nv_fp8x2_storage_t)(__nv_cvt_##one##_to_fp8(as_two(x).x, saturation, format) |   \
                                      __nv_cvt_##one##_to_fp8(as_two(x).y, saturation, format) << 8); \
    }
OFFZE_DETAIL_TO_BYTES(float, float, float2, float2, , )
OFFZE_DETAIL_TO_BYTES(double, double, double2, double2, , )
OFFZE_DETAIL_TO_BYTES(halfraw, __half_raw, halfraw2, __half2_raw, __half2float, __half2)
OFFZE_DETAIL_TO_BYTES(bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw,
                      __bfloat162float, __nv_bfloat162)

OFFZE_DETAIL_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                     __nv_fp8_interpretation_t format)
{
    return __half(offze_detail::from_byte(x, format));
}

OFFZE_DETAIL_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                                         __nv_fp8_interpretation_t format)
{
    return {__nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)x, format).x,
            __nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)(x >> 8), format).x};
}

/* The constructors saturate, and so do the conversions to integers. */
#define OFFZE_DETAIL_EXPLICIT __forceinline__ __host__ __device__ explicit
#define OFFZE_DETAIL_BYTE_FROM(name, format, T, cast)                                              \
    OFFZE_DETAIL_EXPLICIT __nv_fp8_##name(T x)                                                     \
        : __x(offze_detail::to_byte(offze_detail::as_float(cast x), __NV_SATFINITE, format)) {}
#define OFFZE_DETAIL_BYTE_AND_REAL(name, format, T, cast)                                          \
    OFFZE_DETAIL_BYTE_FROM(name, format, T, cast)                                                  \
    OFFZE_DETAIL_EXPLICIT operator T() const { return offze_detail::from_byte(__x, format); }
#define OFFZE_DETAIL_BYTE_TO(T)                                                                    \
    OFFZE_DETAIL_EXPLICIT operator T() const { return offze_detail::saturated<T>((float)*this); }
#define OFFZE_DETAIL_BYTE_AND_INTEGERS(name, format, T)                                            \
    OFFZE_DETAIL_BYTE_FROM(name, format, T, ) OFFZE_DETAIL_BYTE_FROM(name, format, unsigned T, )   \
    OFFZE_DETAIL_BYTE_TO(T) OFFZE_DETAIL_BYTE_TO(unsigned T)
#define OFFZE_DETAIL_PAIR_FROM(name, T)                                                            \
    OFFZE_DETAIL_EXPLICIT __nv_fp8x2_##name(T x)                                                   \
        : __x((__nv_fp8x2_storage_t)(__nv_fp8_##name(x.x).__x | __nv_fp8_##name(x.y).__x << 8)) {}
#define OFFZE_DETAIL_FOUR_FROM(name, parameters, low, high)                                        \
    OFFZE_DETAIL_EXPLICIT __nv_fp8x4_##name parameters                                             \
        : __x(__nv_fp8x2_##name(low).__x | (unsigned)__nv_fp8x2_##name(high).__x << 16) {}
#define OFFZE_DETAIL_BYTE_AT(place, format)                                                        \
    offze_detail::from_byte((unsigned char)(__x >> 8 * place), format)

#define OFFZE_DETAIL_BYTES(name, format)                                                           \
    struct __nv_fp8_##name {                                                                       \
        __nv_fp8_storage_t __x;                                                                    \
        __nv_fp8_##name() = default;                                                               \
        OFFZE_DETAIL_BYTE_AND_REAL(name, format, float, )                                          \
        OFFZE_DETAIL_BYTE_AND_REAL(name, format, double, )                                         \
        OFFZE_DETAIL_BYTE_AND_REAL(name, format, __half, (float))                                  \
        OFFZE_DETAIL_BYTE_AND_REAL(name, format, __nv_bfloat16, (float))                           \
        OFFZE_DETAIL_BYTE_AND_INTEGERS(name, format, short)                                        \
        OFFZE_DETAIL_BYTE_AND_INTEGERS(name, format, int)                                          \
        OFFZE_DETAIL_BYTE_AND_INTEGERS(name, format, long)                                         \
        OFFZE_DETAIL_BYTE_AND_INTEGERS(name, format, long long)                                    \
        OFFZE_DETAIL_BYTE_TO(char) OFFZE_DETAIL_BYTE_TO(signed char)                               \
        OFFZE_DETAIL_BYTE_TO(unsigned char)                                                        \
        OFFZE_DETAIL_EXPLICIT operator bool() const { return __x & 0x7f; }                         \
    };                                                                                             \
    struct __nv_fp8x2_##name {                                                                     \
        __nv_fp8x2_storage_t __x;                                                                  \
        __nv_fp8x2_##name() = default;                                                             \
        OFFZE_DETAIL_PAIR_FROM(name, float2) OFFZE_DETAIL_PAIR_FROM(name, double2)                 \
        OFFZE_DETAIL_PAIR_FROM(name, __half2) OFFZE_DETAIL_PAIR_FROM(name, __nv_bfloat162)         \
        OFFZE_DETAIL_EXPLICIT operator __half2() const                                             \
        { return __nv_cvt_fp8x2_to_halfraw2(__x, format); }                                        \
        OFFZE_DETAIL_EXPLICIT operator float2() const                                              \
        { return {OFFZE_DETAIL_BYTE_AT(0, format), OFFZE_DETAIL_BYTE_AT(1, format)}; }             \
    };                                                                                             \
    struct __nv_fp8x4_##name {                                                                     \
        __nv_fp8x4_storage_t __x;                                                                  \
        __nv_fp8x4_##name() = default;                                                             \
        OFFZE_DETAIL_FOUR_FROM(name, (float4 x), make_float2(x.x, x.y), make_float2(x.z, x.w))     \
        OFFZE_DETAIL_FOUR_FROM(name, (double4 x), make_double2(x.x, x.y), make_double2(x.z, x.w))  \
        OFFZE_DETAIL_FOUR_FROM(name, (__half2 low, __half2 high), low, high)                       \
        OFFZE_DETAIL_FOUR_FROM(name, (__nv_bfloat162 low, __nv_bfloat162 high), low, high)         \
        OFFZE_DETAIL_EXPLICIT operator float4() const                                              \
        {                                                                                          \
            return {OFFZE_DETAIL_BYTE_AT(0, format), OFFZE_DETAIL_BYTE_AT(1, format),              \
                    OFFZE_DETAIL_BYTE_AT(2, format), OFFZE_DETAIL_BYTE_AT(3, format)};             \
        }                                                                                          \
    };
OFFZE_DETAIL_BYTES(e4m3, __NV_E4M3)
OFFZE_DETAIL_BYTES(e5m2, __NV_E5M2)
/* clang-format on */

#endif
