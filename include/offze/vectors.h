/* OpenCL C's vector types, with the same size and alignment on the host. In a kernel these names
 * are the built-in types, so both sides can include a header of structs that hold them. */
#ifndef OFFZE_VECTORS_H
#define OFFZE_VECTORS_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
/* clang-format off */
#if defined __OPENCL_C_VERSION__ || defined __OPENCL_CPP_VERSION__

typedef half offze_half;

#define OFFZE_DETAIL_VECTORS(name, T)                                                              \
    typedef name##2 offze_##name##2;                                                               \
    typedef name##3 offze_##name##3;                                                               \
    typedef name##4 offze_##name##4;                                                               \
    typedef name##8 offze_##name##8;                                                               \
    typedef name##16 offze_##name##16;

#else

#include <stdint.h>

/* The bits of an IEEE 754 binary16 number. */
typedef struct offze_half { uint16_t bits; } offze_half;

#define OFFZE_DETAIL_VECTOR(name, T, room, ...)                                                    \
    typedef struct __attribute__((aligned(room * sizeof(T)))) name { T __VA_ARGS__; } name;

#define OFFZE_DETAIL_VECTORS(name, T)                                                              \
    OFFZE_DETAIL_VECTOR(offze_##name##2, T, 2, x, y)                                               \
    OFFZE_DETAIL_VECTOR(offze_##name##3, T, 4, x, y, z)                                            \
    OFFZE_DETAIL_VECTOR(offze_##name##4, T, 4, x, y, z, w)                                         \
    OFFZE_DETAIL_VECTOR(offze_##name##8, T, 8, s[8])                                               \
    OFFZE_DETAIL_VECTOR(offze_##name##16, T, 16, s[16])

#endif

/* offze_char2, offze_char3, offze_char4, offze_char8, offze_char16, offze_uchar2, and so on. */
OFFZE_DETAIL_VECTORS(char, int8_t)
OFFZE_DETAIL_VECTORS(uchar, uint8_t)
OFFZE_DETAIL_VECTORS(short, int16_t)
OFFZE_DETAIL_VECTORS(ushort, uint16_t)
OFFZE_DETAIL_VECTORS(int, int32_t)
OFFZE_DETAIL_VECTORS(uint, uint32_t)
OFFZE_DETAIL_VECTORS(long, int64_t)
OFFZE_DETAIL_VECTORS(ulong, uint64_t)
OFFZE_DETAIL_VECTORS(float, float)
OFFZE_DETAIL_VECTORS(double, double)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
