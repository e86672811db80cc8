/* OpenCL C's built-ins for the host, from their definitions in the specification. The arithmetic is
 * done in 128 bits or in long double, where it is exact. */
#ifndef TEST_RANDOM_HOST_H
#define TEST_RANDOM_HOST_H

#include <fenv.h>
#include <stdbool.h>
#include <stdio.h>
#include <tgmath.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef __int128 wide;

typedef void host_kernel(const ulong *in, ulong *out, ulong item);

#define global
#define KERNEL(name) static void name(const ulong *in, ulong *out, ulong item)
#define ITEM item
#define VECTOR(T, lanes) T __attribute__((vector_size(sizeof(T) * (lanes))))

/* The width and the sign of a type, which some functions take after their operands. */
#define TYPE_OF(x) 8 * (int)sizeof(x), (__typeof__(x))-1 < 0

static inline wide host_saturate(wide x, int bits, bool is_signed)
{
    wide end = (wide)1 << (bits - is_signed), least = is_signed ? -end : 0;
    return x < least ? least : x >= end ? end - 1 : x;
}

static inline wide host_bits(wide x, int bits)
{
    return x & (((wide)1 << bits) - 1);
}

static inline wide host_mul_hi(wide a, wide b, int bits, bool is_signed)
{
    return is_signed ? a * b >> bits : (wide)((unsigned __int128)a * (unsigned __int128)b >> bits);
}

static inline wide host_mad_sat(wide a, wide b, wide c, int bits, bool is_signed)
{
    bool is_far_over = !is_signed && host_mul_hi(a, b, bits, false);
    return host_saturate(is_far_over ? (wide)1 << bits : a * b + c, bits, is_signed);
}

static inline wide host_rotate(wide a, wide by, int bits, bool is_signed)
{
    (void)is_signed;
    for (by &= bits - 1; by > 0; by--)
        a = host_bits(a << 1, bits) | host_bits(a, bits) >> (bits - 1);
    return a;
}

static inline wide host_clz(wide a, int bits, bool is_signed)
{
    int zeros = 0;
    (void)is_signed;
    while (zeros < bits && !(a >> (bits - 1 - zeros) & 1))
        zeros++;
    return zeros;
}

static inline wide host_distance(wide a, wide b)
{
    return a > b ? a - b : b - a;
}

static inline wide host_min(wide a, wide b)
{
    return a < b ? a : b;
}

static inline wide host_max(wide a, wide b)
{
    return a > b ? a : b;
}

static inline wide host_bitselect(wide a, wide b, wide c)
{
    return (a & ~c) | (b & c);
}

static inline wide host_popcount(wide a, int bits, bool is_signed)
{
    (void)is_signed;
    return __builtin_popcountl((ulong)host_bits(a, bits));
}

#define abs(a) host_distance(a, 0)
#define abs_diff(a, b) host_distance(a, b)
#define add_sat(a, b) host_saturate((wide)(a) + (b), TYPE_OF(a))
#define sub_sat(a, b) host_saturate((wide)(a) - (b), TYPE_OF(a))
#define hadd(a, b) (((wide)(a) + (b)) >> 1)
#define rhadd(a, b) (((wide)(a) + (b) + 1) >> 1)
#define min(a, b) host_min(a, b)
#define max(a, b) host_max(a, b)
#define clamp(x, low, high) host_min(host_max(x, low), high)
#define clz(a) host_clz(a, TYPE_OF(a))
#define popcount(a) host_popcount(a, TYPE_OF(a))
#define mul_hi(a, b) host_mul_hi(a, b, TYPE_OF(a))
#define mad_hi(a, b, c) (mul_hi(a, b) + (c))
#define mad_sat(a, b, c) host_mad_sat(a, b, c, TYPE_OF(a))
#define mad24(a, b, c) ((a) * (b) + (c))
#define rotate(a, by) host_rotate(a, by, TYPE_OF(a))
#define select(a, b, c) ((c) ? (b) : (a))
#define bitselect(a, b, c) host_bitselect(a, b, c)
#define upsample(high, low) ((wide)(high) * ((wide)1 << 8 * sizeof(low)) | (low))

#define MODE_rte FE_TONEAREST
#define MODE_rtz FE_TOWARDZERO
#define MODE_rtp FE_UPWARD
#define MODE_rtn FE_DOWNWARD

/* `volatile` keeps each conversion between the changes of mode. */
#define ROUNDING(T, name, expression)                                                              \
    static __attribute__((noinline, unused)) T name(long double exact, int mode)                   \
    {                                                                                              \
        volatile long double x = exact;                                                            \
        fesetround(mode);                                                                          \
        volatile T rounded = expression;                                                           \
        fesetround(FE_TONEAREST);                                                                  \
        return rounded;                                                                            \
    }

ROUNDING(float, host_to_float, (float)x)
ROUNDING(double, host_to_double, (double)x)
ROUNDING(wide, host_to_integer, x != x ? 0 : (wide)rintl(fminl(fmaxl(x, -0x1p70L), 0x1p70L)))

#define ROUNDED(T, mode, x) host_saturate(host_to_integer(x, MODE_##mode), TYPE_OF((T)0))
#define SATURATED(T, x) ROUNDED(T, rtz, x)
#define TO_FLOAT(T, mode, x) host_to_##T(x, MODE_##mode)
#define FROM_BITS(T, x)                                                                            \
    ((union {                                                                                      \
         ulong bits;                                                                               \
         T number;                                                                                 \
     }){x}                                                                                         \
         .number)

#define EACH(lane)                                                                                 \
    ({                                                                                             \
        V all = {0};                                                                               \
        for (int i = 0; i < LANES; i++)                                                            \
            all[i] = lane;                                                                         \
        all;                                                                                       \
    })
#define AS(V, x) ((V)(x))
#define ZEROS ((V){0})
#define EACH2(function, a, b) EACH(function((a)[i], (b)[i]))
#define CHOICE(a, b, c) EACH((c)[i] >> (8 * sizeof(c)[i] - 1) & 1 ? (b)[i] : (a)[i])

#endif
