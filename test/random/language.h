/* What random programs are written in. Where OpenCL C and GNU C differ, host.h has the latter. */
#include "shape.h"

#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#define KERNEL(name) kernel void name(global const ulong *in, global ulong *out)
#define ITEM get_global_id(0)
#define VECTOR(T, lanes) T##lanes
#define SATURATED(T, x) convert_##T##_sat(x)
#define ROUNDED(T, mode, x) convert_##T##_sat_##mode(x)
#define TO_FLOAT(T, mode, x) convert_##T##_##mode(x)
#define FROM_BITS(T, x) as_##T(x)
#define AS(V, x) __builtin_astype(x, V)
#define ZEROS 0
#define EACH2(function, a, b) function(a, b)
#define CHOICE(a, b, c) select(a, b, c)
#else
#include "host.h"
#endif

#define RUN(program, place)                                                                        \
    program(in + ITEM * INPUTS, out + (ITEM * PROGRAMS_IN_KERNEL + (place)) * OUTPUTS)

/* A NaN's own bits are the device's choice. */
static inline ulong bits_of(double x)
{
    union {
        double number;
        ulong bits;
    } both = {x};
    return x == x ? both.bits : 1;
}

#define BITS(x) bits_of(x)

typedef struct record {
    char narrow;
    ulong wide;
    short parts[4];
} record;

static inline record mixed(record copy, const short *part, ulong by)
{
    copy.wide += (ulong)*part * by + (ulong)copy.narrow;
    copy.narrow = (char)by;
    copy.parts[by & 3] ^= *part;
    return copy;
}

#ifdef WITH_BARRIERS
#define MEET barrier(CLK_GLOBAL_MEM_FENCE)
#else
#define MEET
#endif

#define START                                                                                      \
    bool flag = in[0] & 1;                                                                         \
    float x = (long)in[1];                                                                         \
    double y = (int)in[2] / 4.0;                                                                   \
    record s = {1, in[3], {2, (short)in[4]}};                                                      \
    union {                                                                                        \
        ulong whole;                                                                               \
        uchar bytes[8];                                                                            \
    } u = {in[5]};                                                                                 \
    V w0 = ZEROS, w1 = ZEROS;                                                                      \
    for (int i = 0; i < LANES; i++)                                                                \
        w0[i] = in[i % INPUTS], w1[i] = in[(i + 3) % INPUTS] >> i / INPUTS;                        \
    MEET;

#define FINISH                                                                                     \
    out[0] = v0, out[1] = v1, out[2] = v2, out[3] = v3, out[4] = v4, out[5] = v5, out[6] = v6;     \
    out[7] = v7, out[8] = BITS(x), out[9] = BITS(y), out[10] = u.whole + flag;                     \
    out[11] = s.wide + s.narrow, out[12] = out[13] = out[14] = out[15] = 0;                        \
    for (int i = 0; i < LANES; i++)                                                                \
        out[12] = out[12] * 31 + w0[i], out[13] = out[13] * 31 + w1[i];                            \
    for (int i = 0; i < 4; i++)                                                                    \
        out[14 + i % 2] = out[14 + i % 2] * 65537 + s.parts[i];

/* Idioms that optimizers recognize. U is T without its sign, and W is U made too wide to promote.
 */
#define IDIOMS(T, U, W, bits)                                                                      \
    static inline bool divides_##T(T a, T b)                                                       \
    {                                                                                              \
        return b != 0 && !(b < 0 && b == (T)-1 && (U)a == (U)((W)1 << ((bits)-1)));                \
    }                                                                                              \
    static inline T quotient_##T(T a, T b)                                                         \
    {                                                                                              \
        return divides_##T(a, b) ? a / b : a;                                                      \
    }                                                                                              \
    static inline T remainder_##T(T a, T b)                                                        \
    {                                                                                              \
        return divides_##T(a, b) ? (W)(a % b) + (W)(a / b) : (W)b;                                 \
    }                                                                                              \
    static inline T negated_if_less_##T(T a)                                                       \
    {                                                                                              \
        return a < 0 ? 0 - (W)(U)a : (U)a;                                                         \
    }                                                                                              \
    static inline T negated_if_more_##T(T a)                                                       \
    {                                                                                              \
        return a > 0 ? 0 - (W)(U)a : (U)a;                                                         \
    }                                                                                              \
    static inline T turned_##T(T a, uint by)                                                       \
    {                                                                                              \
        return (W)(U)a << (by & ((bits)-1)) | (W)(U)a >> (-by & ((bits)-1));                       \
    }                                                                                              \
    static inline T reversed_##T(T a)                                                              \
    {                                                                                              \
        W result = 0;                                                                              \
        for (int i = 0; i < (bits); i += 8)                                                        \
            result = result << 8 | ((U)a >> i & 255);                                              \
        return result;                                                                             \
    }                                                                                              \
    static inline bool overflows_##T(U a, U b)                                                     \
    {                                                                                              \
        return a != 0 && (U)((W)a * b) / a != b;                                                   \
    }                                                                                              \
    static inline T ones_##T(U a)                                                                  \
    {                                                                                              \
        T count = 0;                                                                               \
        for (; a; a &= a - 1)                                                                      \
            count++;                                                                               \
        return count;                                                                              \
    }

IDIOMS(char, uchar, uint, 8)
IDIOMS(uchar, uchar, uint, 8)
IDIOMS(short, ushort, uint, 16)
IDIOMS(ushort, ushort, uint, 16)
IDIOMS(int, uint, uint, 32)
IDIOMS(uint, uint, uint, 32)
IDIOMS(long, ulong, ulong, 64)
IDIOMS(ulong, ulong, ulong, 64)
