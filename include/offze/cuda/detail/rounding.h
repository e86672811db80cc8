/* The intrinsics that name their rounding. SPIR-V has that for conversions only. So arithmetic
 * rounds to nearest, finds on which side of that the exact result lies, and steps there if the
 * direction asks for it. */
#pragma once
#pragma clang system_header

#include "math.h"

namespace offze_detail
{
enum direction { rn, rz, ru, rd };

/* No product and sum are fused in a file that calls this: `offze compile` knows it by its name. */
template <class T> static __device__ T offze_detail_unfused(T x)
{
    return x;
}

/* The next number that is further from zero, or nearer to it. */
OFFZE_DETAIL_DEVICE float stepped(float x, int outward)
{
    return __builtin_bit_cast(float, __builtin_bit_cast(int, x) + outward);
}

OFFZE_DETAIL_DEVICE double stepped(double x, int outward)
{
    return __builtin_bit_cast(double, __builtin_bit_cast(long, x) + outward);
}

/* `excess` has the sign of the exact result less `nearest`, or is a NaN where that is exact. */
template <direction to, class T, class U> OFFZE_DETAIL_DEVICE T directed(T nearest, U excess)
{
    const bool is_negative = __builtin_signbit(nearest);
    if (excess > 0 && (to == ru || (to == rz && is_negative)))
        return stepped(nearest, is_negative ? -1 : 1);
    if (excess < 0 && (to == rd || (to == rz && !is_negative)))
        return stepped(nearest, is_negative ? 1 : -1);
    return nearest;
}

template <direction to, class T> OFFZE_DETAIL_DEVICE T add(T x, T y)
{
    if (to == rd) /* a sum that cancels is -0 */
        return -add<ru>(-x, -y);
    const T sum = offze_detail_unfused(x + y);
    const T large = fabs(x) < fabs(y) ? y : x, small = fabs(x) < fabs(y) ? x : y;
    return directed<to>(sum, small - (sum - large));
}

template <direction to, class T> OFFZE_DETAIL_DEVICE T sub(T x, T y)
{
    return add<to>(x, -y);
}

/* The next three work on fractions, so that no remainder underflows. */
template <direction to, class T> OFFZE_DETAIL_DEVICE T mul(T x, T y)
{
    const T product = offze_detail_unfused(x * y);
    if (to == rn)
        return product;
    int m = 0, n = 0;
    x = frexp(x, &m), y = frexp(y, &n);
    return directed<to>(product, fma(x, y, -ldexp(product, -m - n)));
}

template <direction to, class T> OFFZE_DETAIL_EXACT OFFZE_DETAIL_DEVICE T div(T x, T y)
{
    const T quotient = x / y;
    if (to == rn)
        return quotient;
    int m = 0, n = 0;
    x = frexp(x, &m), y = frexp(y, &n);
    return directed<to>(quotient, fma(-ldexp(quotient, n - m), y, x) * y);
}

template <direction to, class T> OFFZE_DETAIL_DEVICE T root(T x)
{
    const T nearest = __spirv_ocl_sqrt(x);
    if (to == rn)
        return nearest;
    int n = 0;
    const T fraction = frexp(nearest, &n);
    return directed<to>(nearest, fma(-fraction, fraction, ldexp(x, -2 * n)));
}
} // namespace offze_detail

/* clang-format off */
#define OFFZE_DETAIL_ROUNDED(Result, name, parameters, ...)                                        \
    OFFZE_DETAIL_DEVICE Result name parameters { using namespace offze_detail; return __VA_ARGS__; }

#define OFFZE_DETAIL_ARITHMETIC(to, letter, T)                                                     \
    OFFZE_DETAIL_ROUNDED(T, __##letter##add_##to, (T x, T y), add<to>(x, y))                       \
    OFFZE_DETAIL_ROUNDED(T, __##letter##sub_##to, (T x, T y), sub<to>(x, y))                       \
    OFFZE_DETAIL_ROUNDED(T, __##letter##mul_##to, (T x, T y), mul<to>(x, y))                       \
    OFFZE_DETAIL_ROUNDED(T, __##letter##div_##to, (T x, T y), offze_detail::div<to>(x, y))         \
    OFFZE_DETAIL_ROUNDED(T, __##letter##rcp_##to, (T x), offze_detail::div<to>((T)1, x))           \
    OFFZE_DETAIL_ROUNDED(T, __##letter##sqrt_##to, (T x), root<to>(x))

/* The name of an instruction has its result's type and its `mode`, which is SPIR-V's word for `to`. */
#define OFFZE_DETAIL_CONVERSION(To, name, From, instruction)                                       \
    __device__ To __spirv_##instruction(From);                                                     \
    OFFZE_DETAIL_DEVICE To name(From x) { return __spirv_##instruction(x); }
#define OFFZE_DETAIL_BOTH_WAYS(to, mode, T, name, I, sign, type)                                   \
    OFFZE_DETAIL_CONVERSION(I, __##T##2##name##_##to, T, ConvertFTo##sign##_R##type##_sat_##mode)  \
    OFFZE_DETAIL_CONVERSION(T, __##name##2##T##_##to, I, Convert##sign##ToF_R##T##_##mode)
#define OFFZE_DETAIL_CONVERSIONS(to, mode, T)                                                      \
    OFFZE_DETAIL_BOTH_WAYS(to, mode, T, int, int, S, int)                                          \
    OFFZE_DETAIL_BOTH_WAYS(to, mode, T, uint, unsigned, U, uint)                                   \
    OFFZE_DETAIL_BOTH_WAYS(to, mode, T, ll, long long, S, long)                                    \
    OFFZE_DETAIL_BOTH_WAYS(to, mode, T, ull, unsigned long long, U, ulong)

#define OFFZE_DETAIL_DIRECTION(to, mode)                                                           \
    OFFZE_DETAIL_ARITHMETIC(to, f, float)                                                          \
    OFFZE_DETAIL_ARITHMETIC(to, d, double)                                                         \
    OFFZE_DETAIL_CONVERSIONS(to, mode, float)                                                      \
    OFFZE_DETAIL_CONVERSIONS(to, mode, double)                                                     \
    OFFZE_DETAIL_CONVERSION(float, __double2float_##to, double, FConvert_Rfloat_##mode)

OFFZE_DETAIL_DIRECTION(rn, rte)
OFFZE_DETAIL_DIRECTION(rz, rtz)
OFFZE_DETAIL_DIRECTION(ru, rtp)
OFFZE_DETAIL_DIRECTION(rd, rtn)

OFFZE_DETAIL_ROUNDED(float, __fmaf_rn, (float x, float y, float z), fma(x, y, z))
OFFZE_DETAIL_ROUNDED(float, __fmaf_ieee_rn, (float x, float y, float z), fma(x, y, z))
OFFZE_DETAIL_ROUNDED(double, __fma_rn, (double x, double y, double z), fma(x, y, z))
OFFZE_DETAIL_ROUNDED(float, __frsqrt_rn, (float x), (float)(1 / sqrt((double)x)))

#define OFFZE_DETAIL_NO_FMA(to)                                                                    \
    OFFZE_DETAIL_ABSENT("offze rounds a fused product only to nearest")                            \
    float __fmaf_##to(float, float, float);                                                        \
    OFFZE_DETAIL_ABSENT("offze rounds a fused product only to nearest")                            \
    double __fma_##to(double, double, double);

OFFZE_DETAIL_NO_FMA(rz)
OFFZE_DETAIL_NO_FMA(ru)
OFFZE_DETAIL_NO_FMA(rd)
/* clang-format on */
