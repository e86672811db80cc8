/* What translated code calls that is the same on every device. C has no overloading, so a function
 * has the type of its argument at the end of its name. */

#define VECTORS(T)                                                                                 \
    typedef VECTOR(T, 2) T##x2;                                                                    \
    typedef VECTOR(T, 4) T##x3;                                                                    \
    typedef VECTOR(T, 4) T##x4;                                                                    \
    typedef VECTOR(T, 8) T##x8;                                                                    \
    typedef VECTOR(T, 16) T##x16;

VECTORS(u8)
VECTORS(u16)
VECTORS(u32)
VECTORS(u64)
VECTORS(f16)
VECTORS(f32)
VECTORS(f64)

#define ENDLESS AS(f32, 0x7f800000u)
#define NOT_A_NUMBER AS(f32, 0x7fc00000u)

/* For the files of reals, which see REAL_BITS as 32 and then as 64. */
#define REAL JOIN(f, REAL_BITS)
#define TYPED(name) JOIN(name##_f, REAL_BITS)
#define LIBM(name) JOIN(LIBM_, REAL_BITS)(name)
#define LIBM_32(name) name##f
#define LIBM_64(name) name
#define UNARY(name, value)                                                                         \
    INLINE REAL TYPED(name)(REAL x)                                                                \
    {                                                                                              \
        return value;                                                                              \
    }
#define BINARY(name, value)                                                                        \
    INLINE REAL TYPED(name)(REAL x, REAL y)                                                        \
    {                                                                                              \
        return value;                                                                              \
    }
#define PI 3.14159265358979323846

/* Conversions that saturate, of anything but a NaN. `end` is the power of two past the type's
 * range. */
#define SATURATING_FROM(F, I, least, greatest, end)                                                \
    INLINE I I##_sat_##F(F x)                                                                      \
    {                                                                                              \
        return TRUNCATED(I, x, least, greatest, end);                                              \
    }

#define SATURATING(I, least, greatest, end)                                                        \
    SATURATING_FROM(f32, I, least, greatest, end)                                                  \
    SATURATING_FROM(f64, I, least, greatest, end)                                                  \
    INLINE I I##_sat_s64(s64 x)                                                                    \
    {                                                                                              \
        return x <= (least) ? (I)(least) : x > 0 && (u64)x > (greatest) ? (I)(greatest) : (I)x;    \
    }                                                                                              \
    INLINE I I##_sat_u64(u64 x)                                                                    \
    {                                                                                              \
        return x > (greatest) ? (I)(greatest) : (I)x;                                              \
    }

#define GREATEST_S64 0x7fffffffffffffffll
#define LEAST_S64 (-GREATEST_S64 - 1)

SATURATING(s8, -0x80, 0x7f, 0x1p7f)
SATURATING(s16, -0x8000, 0x7fff, 0x1p15f)
SATURATING(s32, -0x80000000ll, 0x7fffffff, 0x1p31f)
SATURATING(s64, LEAST_S64, GREATEST_S64, 0x1p63f)
SATURATING(u8, 0, 0xff, 0x1p8f)
SATURATING(u16, 0, 0xffff, 0x1p16f)
SATURATING(u32, 0, 0xffffffff, 0x1p32f)
SATURATING(u64, 0, ~0ull, 0x1p64f)

/* Halves. Rounding to odd on the way keeps a double from being rounded twice. */

INLINE f32 before_half_f64(f64 x)
{
    f32 cut = f32_rtz_f64(x);
    return x != x ? (f32)x : AS(f32, AS(u32, cut) | (cut != x));
}

#define before_half_f32(x) (x)

INLINE f16 step_half(f16 bits, int is_up)
{
    return bits + (((s16)bits < 0) == is_up ? -1 : 1);
}

INLINE f16 half_rtp(f32 x)
{
    f16 near = half_rte(x);
    return from_half(near) < x ? step_half(near, 1) : near;
}

INLINE f16 half_rtn(f32 x)
{
    f16 near = half_rte(x);
    return from_half(near) > x ? step_half(near, 0) : near;
}

INLINE f16 half_rtz(f32 x)
{
    return x < 0 ? half_rtp(x) : half_rtn(x);
}

INLINE f32 nextafter_f16(f32 x, f32 y)
{
    if (x != x || y != y || x == y)
        return x == y ? y : x + y;
    return x == 0 ? (y > 0 ? 0x1p-24f : -0x1p-24f) : from_half(step_half(half_rte(x), y > x));
}

/* A double holds the product exactly, and all of the sum that can affect a half. */
INLINE f32 fma_f16(f32 x, f32 y, f32 z)
{
    return before_half_f64((f64)x * y + z);
}

/* Where a half differs from the float that stands for it. */
#define LEAST_NORMAL_f16 0x1p-14f
#define LEAST_NORMAL_f32 0x1p-126f
#define LEAST_NORMAL_f64 0x1p-1022
#define BELOW_ONE_f16 0x1.ffcp-1f
#define BELOW_ONE_f32 0x1.fffffep-1f
#define BELOW_ONE_f64 0x1.fffffffffffffp-1
#define STORED_f16 half_rte
#define STORED_f32
#define STORED_f64
#define STORED_s32

/* Integers. */

#define NARROW_ARITHMETIC(I, Wide)                                                                 \
    INLINE I saturated_sum_##I(I a, I b)                                                           \
    {                                                                                              \
        return I##_sat_s64((s64)a + b);                                                            \
    }                                                                                              \
    INLINE I saturated_difference_##I(I a, I b)                                                    \
    {                                                                                              \
        return I##_sat_s64((s64)a - b);                                                            \
    }                                                                                              \
    INLINE I saturated_mad_##I(I a, I b, I c)                                                      \
    {                                                                                              \
        return I##_sat_##Wide((Wide)TO_BE_WIDENED(a) * TO_BE_WIDENED(b) + c);                      \
    }                                                                                              \
    INLINE I high_product_##I(I a, I b)                                                            \
    {                                                                                              \
        return (I)((Wide)TO_BE_WIDENED(a) * TO_BE_WIDENED(b) >> 8 * sizeof a);                     \
    }

NARROW_ARITHMETIC(s8, s64)
NARROW_ARITHMETIC(s16, s64)
NARROW_ARITHMETIC(s32, s64)
NARROW_ARITHMETIC(u8, u64)
NARROW_ARITHMETIC(u16, u64)
NARROW_ARITHMETIC(u32, u64)

INLINE u64 saturated_sum_u64(u64 a, u64 b)
{
    return a + b < a ? ~0ull : a + b;
}

INLINE u64 saturated_difference_u64(u64 a, u64 b)
{
    return a > b ? a - b : 0;
}

INLINE s64 saturated_sum_s64(s64 a, s64 b)
{
    s64 sum = (s64)((u64)a + (u64)b);
    return ((a ^ sum) & (b ^ sum)) < 0 ? (a >> 63) ^ GREATEST_S64 : sum;
}

INLINE s64 saturated_difference_s64(s64 a, s64 b)
{
    s64 difference = (s64)((u64)a - (u64)b);
    return ((a ^ b) & (a ^ difference)) < 0 ? (a >> 63) ^ GREATEST_S64 : difference;
}

INLINE s64 high_product_s64(s64 a, s64 b)
{
    return (s64)(high_product_u64(a, b) - (a < 0 ? (u64)b : 0) - (b < 0 ? (u64)a : 0));
}

INLINE u64 saturated_mad_u64(u64 a, u64 b, u64 c)
{
    return high_product_u64(a, b) ? ~0ull : saturated_sum_u64(a * b, c);
}

INLINE s64 saturated_mad_s64(s64 a, s64 b, s64 c)
{
    u64 low = (u64)a * (u64)b + (u64)c;
    s64 high = high_product_s64(a, b) + (c >> 63) + (low < (u64)c);
    return high == (s64)low >> 63 ? (s64)low : (high >> 63) ^ GREATEST_S64;
}

/* An atomic that a device may have no instruction for. It compares bits, not numbers, so that a NaN
 * cannot keep it looping. */
#define ATOMIC_LOOP(op, T, Bits)                                                                   \
    INLINE T update##op##_##T(int space, pointer address, T operand)                               \
    {                                                                                              \
        Bits seen = *(volatile Bits *)address, expected, wanted;                                   \
        do {                                                                                       \
            expected = seen;                                                                       \
            T old = AS(T, expected);                                                               \
            wanted = AS(Bits, (T)COMBINE##op(old, operand));                                       \
        } while (wanted != expected &&                                                             \
                 (seen = SWAP_IF(space, Bits, address, expected, wanted)) != expected);            \
        return AS(T, seen);                                                                        \
    }

#define ATOMIC_LOOPS(T, Bits)                                                                      \
    ATOMIC_LOOP(_add, T, Bits) ATOMIC_LOOP(_min, T, Bits) ATOMIC_LOOP(_max, T, Bits)

ATOMIC_LOOPS(f32, u32)
ATOMIC_LOOPS(f64, u64)
ATOMIC_LOOPS(s32, u32)
ATOMIC_LOOPS(s64, u64)
ATOMIC_LOOPS(u32, u32)
ATOMIC_LOOPS(u64, u64)
