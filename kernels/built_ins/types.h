/* The types of translated code (see lib/compile/translate/translator.h).
 *
 * This folder is what that code calls. A translation starts with this file, then has the files of
 * its device, and then common.h. */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT ON

/* SPIR-V has no rule against reading memory as another type. */
#define TYPES(T, name)                                                                             \
    typedef T __attribute__((may_alias)) name;                                                     \
    typedef T##2 name##x2;                                                                         \
    typedef T##3 name##x3;                                                                         \
    typedef T##4 name##x4;                                                                         \
    typedef T##8 name##x8;                                                                         \
    typedef T##16 name##x16;

TYPES(uchar, u8)
TYPES(ushort, u16)
TYPES(uint, u32)
TYPES(ulong, u64)
TYPES(char, s8)
TYPES(short, s16)
TYPES(int, s32)
TYPES(long, s64)
TYPES(ushort, f16) /* the bits of a half, whose arithmetic is done in float */
TYPES(float, f32)
TYPES(double, f64)

/* A struct, an array or a variable. */
#define BYTES(size, alignment)                                                                     \
    struct __attribute__((aligned(alignment), may_alias)) {                                        \
        u8 bytes[size];                                                                            \
    }

/* What is at an address whose alignment is not that of its type. */
#define ALIGNED(space, T, alignment, address)                                                      \
    ((space struct __attribute__((packed, aligned(alignment), may_alias)) {                        \
        T value;                                                                                   \
    } *)(address))                                                                                 \
        ->value

#define AS(T, value) __builtin_astype(value, T)
#define TYPE_OF(x) __typeof__((void)0, (x)) /* without its address space */
#define INLINE static inline __attribute__((always_inline))
#define OVERLOAD static inline __attribute__((always_inline, overloadable))

/* The macros of collectives take one of these suffixes as their operation. A NaN loses to any
 * number, as in fmin and fmax. */
#define COMBINE_add(a, b) ((a) + (b))
#define COMBINE_mul(a, b) ((a) * (b))
#define COMBINE_min(a, b) ((b) < (a) || (a) != (a) ? (b) : (a))
#define COMBINE_max(a, b) ((b) > (a) || (a) != (a) ? (b) : (a))
#define COMBINE_and(a, b) ((a) & (b))
#define COMBINE_or(a, b) ((a) | (b))
#define COMBINE_xor(a, b) ((a) ^ (b))

/* These are an instruction or two of any processor. PoCL's own rint is wrong from 2^31 on. */
#define EXACT(name, x, ...)                                                                        \
    __builtin_choose_expr(sizeof(x) == sizeof(f32), __builtin_##name##f(x, ##__VA_ARGS__),         \
                          __builtin_##name(x, ##__VA_ARGS__))
#undef sqrt
#undef fabs
#undef floor
#undef ceil
#undef trunc
#undef rint
#undef fmin
#undef fmax
#undef copysign
#undef fma
#define sqrt(...) EXACT(sqrt, __VA_ARGS__)
#define fabs(...) EXACT(fabs, __VA_ARGS__)
#define floor(...) EXACT(floor, __VA_ARGS__)
#define ceil(...) EXACT(ceil, __VA_ARGS__)
#define trunc(...) EXACT(trunc, __VA_ARGS__)
#define rint(...) EXACT(rint, __VA_ARGS__)
#define fmin(...) EXACT(fmin, __VA_ARGS__)
#define fmax(...) EXACT(fmax, __VA_ARGS__)
#define copysign(...) EXACT(copysign, __VA_ARGS__)
#define fma(...) EXACT(fma, __VA_ARGS__)
