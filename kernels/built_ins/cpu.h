/* What translated code calls on a CPU, in C with the extensions that gcc and clang share. Here a
 * function runs for one work-item. cpu_gangs.h is for those that run for several. */

/* Without `inline`, a function that nothing calls would be compiled at -O0. */
#ifdef __OPTIMIZE__
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif
#define APART static inline __attribute__((noinline))
#define EXPORTED __attribute__((visibility("default")))
#define RESTRICT restrict
#define LIKELY(condition) __builtin_expect(condition, 1)

/* gcc takes a hint only from the condition of a loop, which a loop of gotos lacks. */
#ifdef __clang__
#define UNROLL(...) PRAGMA(unroll __VA_ARGS__)
#else
#define UNROLL(...)
#endif
#define PRAGMA(text) _Pragma(#text)
#define EACH_PART(count) UNROLL() for (u32 part = 0; part < (count); part++)

#define VECTOR(T, lanes) T __attribute__((vector_size(sizeof(T) * (lanes))))
#define ZERO(T) ((T){0})
#define AS(T, value)                                                                               \
    ({                                                                                             \
        __auto_type as_given = (value);                                                            \
        ((union {                                                                                  \
            __typeof__(as_given) from;                                                             \
            T to;                                                                                  \
        }){as_given})                                                                              \
            .to;                                                                                   \
    })

/* A struct, an array or a variable. */
#define BYTES(size, alignment)                                                                     \
    struct __attribute__((aligned(alignment))) {                                                   \
        u8 bytes[size];                                                                            \
    }
#define TABLE(alignment) static const __attribute__((aligned(alignment))) u32

/* Only a typedef can have less than its type's alignment. */
#define THROUGH(T, alignment, access)                                                              \
    ({                                                                                             \
        typedef T accessed __attribute__((aligned(alignment)));                                    \
        access;                                                                                    \
    })
#define LOAD(T, alignment, address) THROUGH(T, alignment, *(accessed *)(address))
#define LOAD_VOLATILE(T, alignment, address) THROUGH(T, alignment, *(volatile accessed *)(address))
#define STORE(T, alignment, address, value)                                                        \
    THROUGH(T, alignment, (void)(*(accessed *)(address) = (value)))
#define STORE_VOLATILE(T, alignment, address, value)                                               \
    THROUGH(T, alignment, (void)(*(volatile accessed *)(address) = (value)))
#define COPY(size, alignment, to, from)                                                            \
    THROUGH(BYTES(size, alignment), alignment, (void)(*(accessed *)(to) = *(accessed *)(from)))
#define COPY_VOLATILE(size, alignment, to, from)                                                   \
    for (u64 at = 0; at < (size); at += (alignment))                                               \
    *(volatile WORD_##alignment *)((to) + at) = *(volatile WORD_##alignment *)((from) + at)
#define WORD_1 u8
#define WORD_2 u16
#define WORD_4 u32
#define WORD_8 u64

/* All spaces are one memory. Only a module that asks which a pointer is in pays for the answer,
 * which is then kept in the top bits. */
#if ASKS_FOR_SPACES
#define TO_GENERIC(space, p) ((pointer)((u64)(p) + (p ? (u64)(space) << 61 : 0)))
#define PLAIN(p) ((pointer)((u64)(p) << 3 >> 3))
#define IS_IN(space, p) ((u64)(p) >> 61 == (space))
#else
#define TO_GENERIC(space, p) (p)
#define PLAIN(p) (p)
#endif

/* With -O0 and -g, values are in one block, so that a debugger lists only the source's variables.
 */
#define DEBUGGED_VALUES(size) void *const values = __builtin_alloca_with_align(size, 8 * 4096)
#define DEBUGGED(T, offset) (*(T *)((pointer)values + (offset)))

#define CONTEXT_MEMBERS                                                                            \
    ofz_cpu_launch launch;                                                                         \
    ofz_cpu_room *room;                                                                            \
    u64 group[3], item[3];                                                                         \
    u64 first[3]; /* the place of a gang's lane 0; see EACH_GANG */                                \
    u32 turn;     /* how often the group has stopped */

#define MODULE_DATA(offset) (ctx->launch.data + (offset))
#define LOCAL_ID(axis) ctx->item[axis]
#define LOCAL_SIZE(axis) ctx->launch.group_size[axis]
#define GROUP_ID(axis) ctx->group[axis]
#define GROUP_COUNT(axis) ctx->launch.group_count[axis]
#define GLOBAL_OFFSET(axis) ctx->launch.offset[axis]
#define GLOBAL_ID(axis) (GROUP_ID(axis) * LOCAL_SIZE(axis) + GLOBAL_OFFSET(axis) + LOCAL_ID(axis))
#define WORK_DIM ctx->launch.dimensions
#define SUB_GROUP_MAX_SIZE ctx->launch.sub_group_size
#define SUB_GROUP_ID ((u32)LOCAL_LINEAR_ID / SUB_GROUP_MAX_SIZE)
#define SUB_GROUP_LOCAL_ID ((u32)LOCAL_LINEAR_ID % SUB_GROUP_MAX_SIZE)

/* A function with collectives runs in this form only for a group of one work-item. */
#define work_group_meet()
#define sub_group_meet()
#define ACTIVE_LANES 1u
#define BALLOT(x) ((u32)((x) != 0))
#define SHUFFLE(x, lane) (x)
#define SHUFFLE_XOR(x, bits) SHUFFLE(x, SUB_GROUP_LOCAL_ID ^ (bits))
#define SHUFFLE_UP(x, distance) SHUFFLE(x, SUB_GROUP_LOCAL_ID - (distance))
#define SHUFFLE_DOWN(x, distance) SHUFFLE(x, SUB_GROUP_LOCAL_ID + (distance))
#define BROADCAST SHUFFLE
#define EITHER(is_first, first, second) ((is_first) ? (first) : (second))
#define ALONE_reduce(identity, x) (x)
#define ALONE_scan_inclusive(identity, x) (x)
#define ALONE_scan_exclusive(identity, x) (identity)
#define SUB_GROUP(kind, op, T, identity, x, component) ALONE_##kind(identity, x)
#define NON_UNIFORM SUB_GROUP
#define CLUSTERED(op, T, identity, x, size) (x)
#define WORK_GROUP(kind, op, T, identity, x, component) ALONE_##kind(identity, x)
#define WORK_GROUP_BROADCAST(T, x, linear_id, component) (x)

/* The work-items of a group share a thread, so their local memory needs no lock and no fence. */
#define fence_in_group()
#define fence_in_device() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define IN_THREAD(T, p, new_value)                                                                 \
    ({                                                                                             \
        T *const place = (T *)(p), held = *place;                                                  \
        *place = (new_value);                                                                      \
        held;                                                                                      \
    })
#define SWAP(space, T, p, x) __atomic_exchange_n((T *)(p), x, __ATOMIC_RELAXED)
#define SWAP_IF(space, T, p, expected, x)                                                          \
    ((space) == LOCAL ? IN_THREAD(T, p, held == (expected) ? (x) : held)                           \
                      : __sync_val_compare_and_swap((T *)(p), expected, x))
#define ATOMIC(space, op, T, p, x)                                                                 \
    ((space) == LOCAL ? IN_THREAD(T, p, COMBINE##op(held, x))                                      \
                      : __atomic_fetch##op((T *)(p), x, __ATOMIC_RELAXED))
#define ATOMIC_EXTREME(space, op, T, p, x) update##op##_##T(space, p, x)
#define ATOMIC_FLOAT_ADD(space, T, p, x) update_add_##T(space, p, x)

#define NEGATED(x) (-(x))
#define TO_BE_NARROWED(x) (x)

/* Where gcc 12 vectorizes a product of narrow integers, it takes the sign that they had before
 * their last cast. It does not look through this barrier, which costs no instruction. */
#if __GNUC__ >= 12
#define TO_BE_WIDENED __builtin_assoc_barrier
#else
#define TO_BE_WIDENED(x) (x)
#endif

/* OpenCL gives these divisions some value, where the processor would raise a signal. */
#define DIVISOR(b) ((b) ? (b) : 1)
#define SIGNED_DIVISOR(a, b, least) ((b) == 0 || ((b) == -1 && (a) == (least)) ? 1 : (b))

#define count_ones_u32 __builtin_popcount
#define count_ones_u64 __builtin_popcountll
#define leading_zeros_u32 __builtin_clz
#define leading_zeros_u64 __builtin_clzll
#define trailing_zeros_u32 __builtin_ctz
#define trailing_zeros_u64 __builtin_ctzll

INLINE u64 reversed_bits(u64 x)
{
    x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
    x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
    return __builtin_bswap64((x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4);
}

INLINE u64 high_product_u64(u64 a, u64 b)
{
    return (u64)((unsigned __int128)a * b >> 64);
}

/* Conversions. C's casts round to nearest, so a directed rounding corrects that by one step. */

INLINE f32 step_toward_f32(f32 x, int is_up)
{
    return AS(f32, AS(u32, x) + ((AS(s32, x) < 0) == is_up ? -1 : 1));
}

INLINE f64 step_toward_f64(f64 x, int is_up)
{
    return AS(f64, AS(u64, x) + ((AS(s64, x) < 0) == is_up ? -1 : 1));
}

#define DIRECTED(F, From, is_above, is_below)                                                      \
    INLINE F F##_rtp_##From(From x)                                                                \
    {                                                                                              \
        F near = (F)x;                                                                             \
        return (is_below) ? step_toward_##F(near, 1) : near;                                       \
    }                                                                                              \
    INLINE F F##_rtn_##From(From x)                                                                \
    {                                                                                              \
        F near = (F)x;                                                                             \
        return (is_above) ? step_toward_##F(near, 0) : near;                                       \
    }                                                                                              \
    INLINE F F##_rtz_##From(From x)                                                                \
    {                                                                                              \
        return x < 0 ? F##_rtp_##From(x) : F##_rtn_##From(x);                                      \
    }

#define FROM_INTEGER(F, I, end)                                                                    \
    DIRECTED(F, I, near >= (end) || (I)near > x, near < (end) && (I)near < x)

FROM_INTEGER(f32, s64, 0x1p63f)
FROM_INTEGER(f32, u64, 0x1p64f)
FROM_INTEGER(f64, s64, 0x1p63)
FROM_INTEGER(f64, u64, 0x1p64)
DIRECTED(f32, f64, near > x, near < x)

#define TRUNCATED(I, x, least, greatest, end)                                                      \
    ((x) <= (least) ? (I)(least) : (x) >= (end) ? (I)(greatest) : (I)(x))

/* A normal half differs from a float only in where its fields are, and in the bias of its exponent.
 * A denormal one is the last bits of a float between 1/2 and 1. */
INLINE f32 from_half(f16 bits)
{
    const u32 size = bits & 0x7fffu;
    const f32 small = AS(f32, 0x3f000000 | size) - 0.5f;
    const u32 large = (size << 13) + (size >= 0x7c00 ? 224u << 23 : 112u << 23);
    return AS(f32, (size < 0x400 ? AS(u32, small) : large) | (bits & 0x8000u) << 16);
}

INLINE f16 half_rte(f32 x)
{
    const u32 size = AS(u32, x) & 0x7fffffff;
    const u32 small = AS(u32, AS(f32, size) + 0.5f) - 0x3f000000;
    const u32 normal = (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    const u32 special = size > 0x7f800000 ? 0x7e00 | (size >> 13 & 0x1ff) : 0x7c00;
    return (size >= 0x47800000  ? special
            : size < 0x38800000 ? small
                                : normal) |
           (AS(u32, x) >> 16 & 0x8000);
}

/* The C library's math, under names that need no header and that -fno-builtin leaves alone. */
#define BUILT_IN(name) LIBM(__builtin_##name)
#define LIBM_UNARY(name) UNARY(name, BUILT_IN(name)(x))
#define LIBM_BINARY(name) BINARY(name, BUILT_IN(name)(x, y))
f64 acos(f64), asin(f64), atan(f64), atan2(f64, f64), fma(f64, f64, f64), log(f64), pow(f64, f64);

#define CALL_APART(function) function
#define NATIVE(name) name##_f32
#define native_divide(x, y) ((x) / (y))

/* It fetches one cache line, whatever the count. */
#define PREFETCH(p) __builtin_prefetch(p)
#define PRINT __builtin_printf
