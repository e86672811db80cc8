/* Every convert_ function, for scalars or with -DLANES=n for vectors. All lanes hold one value, and
 * the work-items take turns at which lane they report. */
#include "conversions.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define JOINED(a, b, c, d) a##b##c##d
#define JOIN(a, b, c, d) JOINED(a, b, c, d)
#ifdef LANES
#define ANY_LANE(vector) (vector)[get_global_id(0) % LANES]
#else
#define LANES
#define ANY_LANE(scalar) (scalar)
#endif

#define ONE(T, U, suffix) *row++ = as_##U(ANY_LANE(JOIN(convert_, T, LANES, suffix)(x)))
#define EACH_MODE(T, U, sat)                                                                       \
    ONE(T, U, sat);                                                                                \
    ONE(T, U, sat##_rte);                                                                          \
    ONE(T, U, sat##_rtz);                                                                          \
    ONE(T, U, sat##_rtp);                                                                          \
    ONE(T, U, sat##_rtn);
#define TO_INTEGER(T, U, bits, has_sign) EACH_MODE(T, U, ) EACH_MODE(T, U, _sat)
#define TO_REAL(T, U, bits, precision) EACH_MODE(T, U, )

/* At and beyond the limits of the narrower types. */
static constant long integers[CONSTANTS] = {
    0, -1, 127, -129, 2049, 65520, -32769, INT_MAX, 0x80000001, -0x100000001, LONG_MAX, LONG_MIN};
static constant double reals[CONSTANTS] = {-0.5,   2.5,      255.5,     32767.5,
                                           0x1p31, 0x1p32,   0x1p63,    0x1p64,
                                           -1e10,  INFINITY, -INFINITY, __builtin_nan("")};

#define KERNELS(T, U, values)                                                                      \
    __attribute__((always_inline)) static void convert_from_##T(T value, global ulong *row)        \
    {                                                                                              \
        const JOIN(T, LANES, , ) x = value;                                                        \
        *row++ = as_##U(value);                                                                    \
        INTEGER_TYPES(TO_INTEGER)                                                                  \
        REAL_TYPES(TO_REAL)                                                                        \
    }                                                                                              \
    kernel void variable_##T(global ulong *rows)                                                   \
    {                                                                                              \
        global ulong *row = rows + get_global_id(0) * ROW;                                         \
        convert_from_##T(as_##T((U)*row), row);                                                    \
    }                                                                                              \
    kernel void constant_##T(global ulong *rows)                                                   \
    {                                                                                              \
        __attribute__((opencl_unroll_hint)) for (int i = 0; i < CONSTANTS; i++)                    \
            convert_from_##T((T)values[i], rows + i * ROW);                                        \
    }

KERNELS(char, uchar, integers)
KERNELS(uchar, uchar, integers)
KERNELS(short, ushort, integers)
KERNELS(ushort, ushort, integers)
KERNELS(int, uint, integers)
KERNELS(uint, uint, integers)
KERNELS(long, ulong, integers)
KERNELS(ulong, ulong, integers)
KERNELS(half, ushort, reals)
KERNELS(float, uint, reals)
KERNELS(double, ulong, reals)
