/* What translated code calls that is the same on every device. */

/* Conversions. C's casts round to nearest, so a directed rounding corrects that by one step. */

OVERLOAD f32 step_toward(f32 x, bool is_up)
{
    return AS(f32, AS(u32, x) + (AS(s32, x) < 0 == is_up ? -1 : 1));
}

OVERLOAD f64 step_toward(f64 x, bool is_up)
{
    return AS(f64, AS(u64, x) + (AS(s64, x) < 0 == is_up ? -1 : 1));
}

#define DIRECTED(F, From, is_above, is_below)                                                      \
    OVERLOAD F F##_rtp(From x)                                                                     \
    {                                                                                              \
        F near = (F)x;                                                                             \
        return (is_below) ? step_toward(near, true) : near;                                        \
    }                                                                                              \
    OVERLOAD F F##_rtn(From x)                                                                     \
    {                                                                                              \
        F near = (F)x;                                                                             \
        return (is_above) ? step_toward(near, false) : near;                                       \
    }                                                                                              \
    OVERLOAD F F##_rtz(From x)                                                                     \
    {                                                                                              \
        return x < 0 ? F##_rtp(x) : F##_rtn(x);                                                    \
    }

#define FROM_INTEGER(F, I, end)                                                                    \
    DIRECTED(F, I, near >= (end) || (I)near > x, near < (end) && (I)near < x)

FROM_INTEGER(f32, s64, 0x1p63f)
FROM_INTEGER(f32, u64, 0x1p64f)
FROM_INTEGER(f64, s64, 0x1p63)
FROM_INTEGER(f64, u64, 0x1p64)
DIRECTED(f32, f64, near > x, near < x)

/* `x` is a whole number, or NaN. `end` is the power of two past the type's range. */
#define SATURATING(I, least, greatest, end)                                                        \
    OVERLOAD I I##_sat(f32 x)                                                                      \
    {                                                                                              \
        return x != x ? 0 : x <= (least) ? (least) : x >= (end) ? (greatest) : (I)x;               \
    }                                                                                              \
    OVERLOAD I I##_sat(f64 x)                                                                      \
    {                                                                                              \
        return x != x ? 0 : x <= (least) ? (least) : x >= (end) ? (greatest) : (I)x;               \
    }                                                                                              \
    OVERLOAD I I##_sat(s64 x)                                                                      \
    {                                                                                              \
        return x <= (least) ? (least) : x > 0 && (u64)x > (greatest) ? (greatest) : (I)x;          \
    }                                                                                              \
    OVERLOAD I I##_sat(u64 x)                                                                      \
    {                                                                                              \
        return x > (greatest) ? (greatest) : (I)x;                                                 \
    }

SATURATING(s8, CHAR_MIN, CHAR_MAX, 0x1p7f)
SATURATING(s16, SHRT_MIN, SHRT_MAX, 0x1p15f)
SATURATING(s32, INT_MIN, INT_MAX, 0x1p31f)
SATURATING(s64, LONG_MIN, LONG_MAX, 0x1p63f)
SATURATING(u8, 0, UCHAR_MAX, 0x1p8f)
SATURATING(u16, 0, USHRT_MAX, 0x1p16f)
SATURATING(u32, 0, UINT_MAX, 0x1p32f)
SATURATING(u64, 0, ULONG_MAX, 0x1p64f)

/* Rounding to odd on the way keeps a double from being rounded twice. */
OVERLOAD f32 before_half(f64 x)
{
    f32 cut = f32_rtz(x);
    return AS(f32, AS(u32, cut) | (cut != x));
}

OVERLOAD f32 before_half(f32 x)
{
    return x;
}

#define f16_rte(x) half_rte(before_half(x))

INLINE f16 step_half(f16 bits, bool is_up)
{
    return bits + ((s16)bits < 0 == is_up ? -1 : 1);
}

INLINE f16 half_directed(f32 x, bool is_up)
{
    f16 near = half_rte(x);
    return (is_up ? from_half(near) < x : from_half(near) > x) ? step_half(near, is_up) : near;
}

#define f16_rtp(x) half_directed(before_half(x), true)
#define f16_rtn(x) half_directed(before_half(x), false)
#define f16_rtz(x) half_directed(before_half(x), (x) < 0)

INLINE f32 next_half(f32 x, f32 y)
{
    if (x != x || y != y || x == y)
        return x == y ? y : x + y;
    return x == 0 ? (y > 0 ? 0x1p-24f : -0x1p-24f) : from_half(step_half(half_rte(x), y > x));
}

/* Where a half differs from the float that stands for it. */
#define NEXT_f16 next_half
#define NEXT_f32 nextafter
#define NEXT_f64 nextafter
#define LEAST_NORMAL_f16 0x1p-14f
#define LEAST_NORMAL_f32 FLT_MIN
#define LEAST_NORMAL_f64 DBL_MIN
#define STORED_f16 f16_rte
#define STORED_f32
#define STORED_f64
#define STORED_s32

/* Of a vector, or of a scalar. */
#define LANE(T, value, lane)                                                                       \
    ({                                                                                             \
        __typeof__(value) all = value;                                                             \
        ((PRIVATE T *)&all)[lane];                                                                 \
    })

#define LEADING_ZEROS(x, bits) ((bits) > 32 ? __builtin_clzl(x) : __builtin_clz(x) - 32 + (bits))

/* Libraries differ at the edges of these, so they are spelled out. */

#define SATURATING_SUMS(I, least, greatest)                                                        \
    OVERLOAD I saturated_sum(I a, I b)                                                             \
    {                                                                                              \
        I sum;                                                                                     \
        return !__builtin_add_overflow(a, b, &sum) ? sum : b > 0 ? (greatest) : (least);           \
    }                                                                                              \
    OVERLOAD I saturated_difference(I a, I b)                                                      \
    {                                                                                              \
        I difference;                                                                              \
        return !__builtin_sub_overflow(a, b, &difference) ? difference                             \
               : b > 0                                    ? (least)                                \
                                                          : (greatest);                                                               \
    }

SATURATING_SUMS(s8, CHAR_MIN, CHAR_MAX)
SATURATING_SUMS(s16, SHRT_MIN, SHRT_MAX)
SATURATING_SUMS(s32, INT_MIN, INT_MAX)
SATURATING_SUMS(s64, LONG_MIN, LONG_MAX)
SATURATING_SUMS(u8, 0, UCHAR_MAX)
SATURATING_SUMS(u16, 0, USHRT_MAX)
SATURATING_SUMS(u32, 0, UINT_MAX)
SATURATING_SUMS(u64, 0, ULONG_MAX)

#define SATURATING_ARITHMETIC(I, Wide)                                                             \
    OVERLOAD I saturated_mad(I a, I b, I c)                                                        \
    {                                                                                              \
        return I##_sat((Wide)a * b + c);                                                           \
    }                                                                                              \
    OVERLOAD I high_product(I a, I b)                                                              \
    {                                                                                              \
        return (I)((Wide)a * b >> 8 * sizeof a);                                                   \
    }

SATURATING_ARITHMETIC(s8, s64)
SATURATING_ARITHMETIC(s16, s64)
SATURATING_ARITHMETIC(s32, s64)
SATURATING_ARITHMETIC(u8, u64)
SATURATING_ARITHMETIC(u16, u64)
SATURATING_ARITHMETIC(u32, u64)

OVERLOAD u64 high_product(u64 a, u64 b)
{
    return mul_hi(a, b);
}

OVERLOAD s64 high_product(s64 a, s64 b)
{
    return mul_hi((u64)a, (u64)b) - (a < 0 ? b : 0) - (b < 0 ? a : 0);
}

OVERLOAD u64 saturated_mad(u64 a, u64 b, u64 c)
{
    return high_product(a, b) || a * b + c < c ? ULONG_MAX : a * b + c;
}

OVERLOAD s64 saturated_mad(s64 a, s64 b, s64 c)
{
    u64 low = (u64)a * (u64)b + (u64)c;
    s64 high = high_product(a, b) + (c >> 63) + (low < (u64)c);
    return high == (s64)low >> 63 ? (s64)low : high < 0 ? LONG_MIN : LONG_MAX;
}

/* It compares bits, not numbers, so that a NaN cannot keep it looping. */
#define ATOMIC_UPDATE(op, space, T, Bits, address, operand)                                        \
    ({                                                                                             \
        Bits seen = *(volatile space Bits *)(address), expected, wanted;                           \
        do {                                                                                       \
            expected = seen;                                                                       \
            wanted = AS(Bits, (T)COMBINE##op(AS(T, expected), operand));                           \
        } while (wanted != expected &&                                                             \
                 (seen = atomic_swap_if((space Bits *)(address), expected, wanted)) != expected);  \
        AS(T, seen);                                                                               \
    })

/* Work-groups. `c->scratch` has 8 bytes for each sub-group. */

#define LOCAL_LINEAR_ID ((LOCAL_ID(2) * LOCAL_SIZE(1) + LOCAL_ID(1)) * LOCAL_SIZE(0) + LOCAL_ID(0))
#define LOCAL_COUNT (LOCAL_SIZE(0) * LOCAL_SIZE(1) * LOCAL_SIZE(2))
#define FROM_OFFSET(axis) (GLOBAL_ID(axis) - GLOBAL_OFFSET(axis))
#define GLOBAL_LINEAR_ID                                                                           \
    ((FROM_OFFSET(2) * GLOBAL_SIZE(1) + FROM_OFFSET(1)) * GLOBAL_SIZE(0) + FROM_OFFSET(0))

#define LINEAR_ID_OF(id)                                                                           \
    (LANE(u64, id, 0) +                                                                            \
     (vec_step(id) > 1                                                                             \
          ? LANE(u64, id, 1) + (vec_step(id) > 2 ? LANE(u64, id, 2) * LOCAL_SIZE(1) : 0)           \
          : 0) *                                                                                   \
         LOCAL_SIZE(0))

#define SCRATCH(x, place) ((LOCAL TYPE_OF(x) *)c->scratch)[place]

#define WORK_GROUP_reduce(op, identity, x) SCRATCH(x, SUB_GROUP_COUNT - 1)
#define WORK_GROUP_SCAN(op, x, own)                                                                \
    (SUB_GROUP_ID ? COMBINE##op(SCRATCH(x, SUB_GROUP_ID - 1), own) : own)
#define WORK_GROUP_scan_inclusive(op, identity, x) WORK_GROUP_SCAN(op, x, inclusive)
#define WORK_GROUP_scan_exclusive(op, identity, x) WORK_GROUP_SCAN(op, x, exclusive)

#define WORK_GROUP(kind, op, identity, x)                                                          \
    ({                                                                                             \
        TYPE_OF(x) inclusive = SUB_GROUP(scan_inclusive, op, identity, x);                         \
        TYPE_OF(x) exclusive = SUB_GROUP(scan_exclusive, op, identity, x);                         \
        if (SUB_GROUP_LOCAL_ID == SUB_GROUP_SIZE - 1)                                              \
            SCRATCH(x, SUB_GROUP_ID) = inclusive;                                                  \
        work_group_meet();                                                                         \
        if (LOCAL_LINEAR_ID == 0)                                                                  \
            for (u32 i = 1; i < SUB_GROUP_COUNT; i++)                                              \
                SCRATCH(x, i) = COMBINE##op(SCRATCH(x, i - 1), SCRATCH(x, i));                     \
        work_group_meet();                                                                         \
        TYPE_OF(x) combined = WORK_GROUP_##kind(op, identity, x);                                  \
        work_group_meet();                                                                         \
        combined;                                                                                  \
    })

#define WORK_GROUP_BROADCAST(x, linear_id)                                                         \
    ({                                                                                             \
        if (LOCAL_LINEAR_ID == (linear_id))                                                        \
            SCRATCH(x, 0) = x;                                                                     \
        work_group_meet();                                                                         \
        TYPE_OF(x) given = SCRATCH(x, 0);                                                          \
        work_group_meet();                                                                         \
        given;                                                                                     \
    })

/* A ballot has a bit for each work-item of a sub-group, and none has more than 64. */

#define BITS_OF(ballot) AS(u64, (ballot).xy)
#define BALLOT_OF(bits) ((u32x4)(AS(u32x2, (u64)(bits)), 0, 0))
#define LANES_BELOW(count) ((count) < 64 ? (1ul << (count)) - 1 : ~0ul)
#define LANES_reduce LANES_BELOW(SUB_GROUP_SIZE)
#define LANES_scan_inclusive LANES_BELOW(SUB_GROUP_LOCAL_ID + 1)
#define LANES_scan_exclusive LANES_BELOW(SUB_GROUP_LOCAL_ID)
#define LOWEST_LANE(bits) __builtin_ctzl(bits)
#define HIGHEST_LANE(bits) (63 - __builtin_clzl(bits))
