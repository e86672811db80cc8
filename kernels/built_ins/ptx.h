/* What translated code calls on an NVIDIA GPU, in CUDA C++: memory, work-items and atomics. NVRTC
 * takes every function for one of the device. */

#define INLINE static __forceinline__
#define APART static __noinline__
#define ENTRY extern "C" __global__
#define UNROLL(...) PRAGMA(unroll __VA_ARGS__)
#define PRAGMA(text) _Pragma(#text)

/* A kernel that starts early is there while the one before still writes. `restrict` would let its
 * loads go through the cache that is only for what nothing writes, or rise above the wait. */
#if STARTS_EARLY
#define RESTRICT
#define START_KERNEL()                                                                             \
    asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" ::: "memory")
#else
#define RESTRICT __restrict__
#define START_KERNEL()
#endif

template <typename T, u32 lanes>
struct alignas(sizeof(T) * lanes < 16 ? sizeof(T) * lanes : 16) vector {
    T components[lanes];
    __forceinline__ T &operator[](u64 lane)
    {
        return components[lane];
    }
};

/* The widest word that an alignment allows, so that a copy does not go byte by byte. */
template <u32 alignment> struct word {
    typedef u32 type;
};
template <> struct word<2> {
    typedef u16 type;
};
template <> struct word<1> {
    typedef u8 type;
};

template <u64 size, u32 alignment> struct alignas(alignment) bytes {
    typedef typename word<alignment>::type type;
    type words[(size + sizeof(type) - 1) / sizeof(type)];
};

template <typename T, typename From> INLINE T reinterpret(From from)
{
    T to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <u64 size, u32 alignment> INLINE void copy(void *to, const void *from)
{
    *(bytes<size, alignment> *)to = *(const bytes<size, alignment> *)from;
}

template <typename T> INLINE T *as_words(void *address)
{
    return (T *)address;
}

template <typename T> INLINE volatile T *as_words(volatile void *address)
{
    return (volatile T *)address;
}

/* `To` and `From` are void, with or without volatile. */
template <u64 size, u32 alignment, typename To, typename From>
INLINE void copy_by_words(To *to, From *from)
{
    if constexpr (alignment >= 8) {
        for (u64 i = 0; i < size / 8; i++)
            as_words<u64>(to)[i] = as_words<u64>(from)[i];
    } else {
        typedef typename word<alignment>::type narrow;
        for (u64 i = 0; i < size / sizeof(narrow); i++)
            as_words<narrow>(to)[i] = as_words<narrow>(from)[i];
    }
}

/* The compiler joins neighbouring accesses if it knows that the first is aligned for them all. A
 * type says so, since __builtin_assume_aligned would keep a variable in memory. */
template <typename T, u32 alignment>
struct alignas(alignment > alignof(T) ? alignment : alignof(T)) aligned {
    T value;
};

template <typename T, u32 alignment, bool is_volatile> INLINE T load(pointer address)
{
    constexpr u32 least = alignment < alignof(T) ? alignment : alignof(T);
    T value;
    if constexpr (is_volatile)
        copy_by_words<sizeof(T), least>((void *)&value, (volatile void *)address);
    else if constexpr (least < alignof(T))
        copy<sizeof(T), least>(&value, address);
    else
        value = ((aligned<T, alignment> *)address)->value;
    return value;
}

template <typename T, u32 alignment, bool is_volatile> INLINE void store(pointer address, T value)
{
    constexpr u32 least = alignment < alignof(T) ? alignment : alignof(T);
    if constexpr (is_volatile)
        copy_by_words<sizeof(T), least>((volatile void *)address, (void *)&value);
    else if constexpr (least < alignof(T))
        copy<sizeof(T), least>(address, &value);
    else
        ((aligned<T, alignment> *)address)->value = value;
}

#define VECTOR(T, lanes) vector<T, lanes>
#define BYTES(size, alignment) bytes<size, alignment>
#define ZERO(T) T()
#define AS(T, value) reinterpret<T>(value)
#define LOAD(T, alignment, address) (load<T, alignment, false>(address))
#define LOAD_VOLATILE(T, alignment, address) (load<T, alignment, true>(address))
#define STORE(T, alignment, address, value) store<T, alignment, false>(address, value)
#define STORE_VOLATILE(T, alignment, address, value) store<T, alignment, true>(address, value)
#define COPY(size, alignment, to, from) copy<size, alignment>(to, from)
#define COPY_VOLATILE(size, alignment, to, from)                                                   \
    copy_by_words<size, alignment>((volatile void *)(to), (volatile void *)(from))

/* A `constant` pointer may point into any allocation, so only the host's tables are in CUDA's
 * constant bank. */
#define TABLE(alignment) static const __device__ __attribute__((aligned(alignment))) u32
#define BANK_TABLE(alignment) __constant__ __attribute__((aligned(alignment))) u32

/* A specialization constant that the driver can set with no compiler. */
#define OPEN_CONSTANT(id, T)                                                                       \
    __constant__ T constant##id;                                                                   \
    __constant__ u8 has_constant##id;
#define SPECIALIZED(id, otherwise) (has_constant##id ? constant##id : (otherwise))

/* Every pointer is generic, and the compiler finds the spaces. */
#define TO_GENERIC(space, p) (p)
#define PLAIN(p) (p)
#define IS_IN(space, p)                                                                            \
    ((space) == LOCAL     ? __isShared(p)                                                          \
     : (space) == PRIVATE ? __isLocal(p)                                                           \
                          : !__isShared(p) && !__isLocal(p))

extern __shared__ __attribute__((aligned(OFZ_PTX_LOCAL_ALIGNMENT))) u8 dynamic_shared[];

#define CONTEXT_MEMBERS                                                                            \
    ofz_ptx_launch launch;                                                                         \
    u32 shape;       /* that the entry is for */                                                   \
    u32 required[3]; /* the group's size, or zeros */

INLINE u64 usual_id(u32 id)
{
    __builtin_assume(id < 1u << 31);
    return id;
}

#define IS_USUAL (ctx->shape != OFZ_PTX_ANY)
#define ALONG(axis, triple, in_line)                                                               \
    ((axis) == 0                  ? triple.x                                                       \
     : ctx->shape == OFZ_PTX_LINE ? in_line                                                        \
     : (axis) == 1                ? triple.y                                                       \
                                  : triple.z)
#define MODULE_DATA(offset) (ctx->launch.data + (offset))
#define LOCAL_ID(axis) ((u64)ALONG(axis, threadIdx, 0))
#define LOCAL_SIZE(axis)                                                                           \
    ((u64)(ctx->required[axis] ? ctx->required[axis] : ALONG(axis, blockDim, 1)))
#define GROUP_ID(axis)                                                                             \
    ((u64)(ALONG(axis, blockIdx, 0) + (IS_USUAL ? 0 : ctx->launch.first_group[axis])))
#define GROUP_COUNT(axis)                                                                          \
    ((u64)(IS_USUAL ? ALONG(axis, gridDim, 1) : ctx->launch.group_count[axis]))
#define GLOBAL_OFFSET(axis) ((u64)(IS_USUAL ? 0 : ctx->launch.offset[axis]))
#define ID_IN_GRID(axis) (ALONG(axis, blockIdx, 0) * (u32)LOCAL_SIZE(axis) + (u32)LOCAL_ID(axis))
#define GLOBAL_ID(axis)                                                                            \
    (IS_USUAL ? usual_id(ID_IN_GRID(axis)) : ID_IN_GRID(axis) + ctx->launch.first_item[axis])
#define WORK_DIM ctx->launch.dimensions

#define work_group_meet() __syncthreads()
#define fence_in_group() __threadfence_block()
#define fence_in_device() __threadfence()

#define SWAP(space, T, p, x) atomicExch((T *)(p), (T)(x))
#define SWAP_IF(space, T, p, expected, x) atomicCAS((T *)(p), (T)(expected), (T)(x))
#define ATOMIC(space, op, T, p, x) ATOMIC##op((T *)(p), (T)(x))
#define ATOMIC_EXTREME ATOMIC
#define ATOMIC_FLOAT_ADD(space, T, p, x) atomicAdd((T *)(p), x)
#define ATOMIC_add atomicAdd
#define ATOMIC_min atomicMin
#define ATOMIC_max atomicMax
#define ATOMIC_and atomicAnd
#define ATOMIC_or atomicOr
#define ATOMIC_xor atomicXor

/* ptxas takes the result of `abs` not to be negative, and keeps a 17th bit of a 16-bit `neg` or
 * `abs`. Both are wrong for the most negative number, so NVRTC must see no chance to use them. */
INLINE u32 hidden(u32 x)
{
    asm("" : "+r"(x));
    return x;
}

INLINE u64 hidden(u64 x)
{
    asm("" : "+l"(x));
    return x;
}

#define NEGATED(x) (hidden(~(x)) + 1)
#define TO_BE_NARROWED(x) hidden((u32)(x))
#define TO_BE_WIDENED(x) (x)

#define DIVISOR(b) (b)
#define SIGNED_DIVISOR(a, b, least) (b)

#define count_ones_u32 __popc
#define count_ones_u64 __popcll
#define leading_zeros_u32 __clz
#define leading_zeros_u64 __clzll
#define trailing_zeros_u32(x) __clz(__brev(x))
#define trailing_zeros_u64(x) __clzll(__brevll(x))
#define reversed_bits __brevll
#define high_product_u64 __umul64hi

/* Conversions. Each is one instruction, into which ptxas also takes a `floor` or its kin. */

#define DIRECTED(F, From, intrinsic)                                                               \
    INLINE F F##_rtp_##From(From x)                                                                \
    {                                                                                              \
        return intrinsic##_ru(x);                                                                  \
    }                                                                                              \
    INLINE F F##_rtn_##From(From x)                                                                \
    {                                                                                              \
        return intrinsic##_rd(x);                                                                  \
    }                                                                                              \
    INLINE F F##_rtz_##From(From x)                                                                \
    {                                                                                              \
        return intrinsic##_rz(x);                                                                  \
    }

DIRECTED(f32, s64, __ll2float)
DIRECTED(f32, u64, __ull2float)
DIRECTED(f64, s64, __ll2double)
DIRECTED(f64, u64, __ull2double)
DIRECTED(f32, f64, __double2float)

/* These saturate. The first argument chooses the type, so a narrow one goes through s32. */
#define TRUNCATIONS(I, name)                                                                       \
    INLINE I truncated(I, f32 x)                                                                   \
    {                                                                                              \
        return __float2##name##_rz(x);                                                             \
    }                                                                                              \
    INLINE I truncated(I, f64 x)                                                                   \
    {                                                                                              \
        return __double2##name##_rz(x);                                                            \
    }

TRUNCATIONS(s32, int)
TRUNCATIONS(u32, uint)
TRUNCATIONS(s64, ll)
TRUNCATIONS(u64, ull)

#define TRUNCATED(I, x, least, greatest, end)                                                      \
    ((I)COMBINE_min(COMBINE_max(truncated(I(), x), least), greatest))

INLINE f32 from_half(f16 bits)
{
    f32 x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
}

INLINE f16 half_rte(f32 x)
{
    f16 bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}

/* ptxas may fuse a product and a sum that name no rounding. */
#if MAY_FUSE
#define HALF_ROUNDING ""
#else
#define HALF_ROUNDING ".rn"
#endif

/* A u32 holds a pair of halves. */
#define HALF_OPERATION(name, T, type, kind)                                                        \
    INLINE T name##_halves(T a, T b)                                                               \
    {                                                                                              \
        asm(#name HALF_ROUNDING type " %0, %0, %1;" : "+" kind(a) : kind(b));                      \
        return a;                                                                                  \
    }
#define HALF_OPERATIONS(T, type, kind)                                                             \
    HALF_OPERATION(add, T, type, kind)                                                             \
    HALF_OPERATION(sub, T, type, kind)                                                             \
    HALF_OPERATION(mul, T, type, kind)                                                             \
    INLINE T atomic_add_halves(pointer target, T x)                                                \
    {                                                                                              \
        asm volatile("atom.add.noftz" type " %0, [%1], %0;"                                        \
                     : "+" kind(x)                                                                 \
                     : "l"(target)                                                                 \
                     : "memory");                                                                  \
        return x;                                                                                  \
    }                                                                                              \
    INLINE T fma_halves(T a, T b, T c)                                                             \
    {                                                                                              \
        asm("fma.rn" type " %0, %0, %1, %2;" : "+" kind(a) : kind(b), kind(c));                    \
        return a;                                                                                  \
    }

HALF_OPERATIONS(f16, ".f16", "h")
HALF_OPERATIONS(u32, ".f16x2", "r")

#define BY_PAIRS(function)                                                                         \
    template <u32 lanes, typename... Others>                                                       \
    INLINE vector<f16, lanes> function(vector<f16, lanes> first, Others... others)                 \
    {                                                                                              \
        typedef vector<u32, lanes / 2> pairs;                                                      \
        pairs result;                                                                              \
        UNROLL()                                                                                   \
        for (u32 i = 0; i < lanes / 2; i++)                                                        \
            result[i] = function(AS(pairs, first)[i], AS(pairs, others)[i]...);                    \
        return reinterpret<vector<f16, lanes>>(result);                                            \
    }

BY_PAIRS(add_halves)
BY_PAIRS(sub_halves)
BY_PAIRS(mul_halves)
BY_PAIRS(fma_halves)

#define LIBM_UNARY(name) UNARY(name, LIBM(name)(x))
#define LIBM_BINARY(name) BINARY(name, LIBM(name)(x, y))

/* Threads may come back from a call apart, while ptxas goes on with registers that they share. So
 * those that made a call together wait for each other when this goes out of scope. */
struct callers {
    const u32 lanes = __activemask();
    __forceinline__ ~callers()
    {
        __syncwarp(lanes);
    }
};

/* A function with very many calls of long built-ins uses one copy of each, to keep the time that it
 * takes to compile in proportion. */
template <auto function, typename... Operands> APART auto call_apart(Operands... operands)
{
    return function(operands...);
}

template <auto function, typename... Operands> INLINE auto call_together(Operands... operands)
{
    callers together;
    return call_apart<function>(operands...);
}

#define CALL_APART(function) call_together<function>

#define APPROXIMATE(name, instruction)                                                             \
    INLINE f32 native_##name(f32 x)                                                                \
    {                                                                                              \
        asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x));                                      \
        return x;                                                                                  \
    }

APPROXIMATE(sqrt, "sqrt")
APPROXIMATE(rsqrt, "rsqrt")
APPROXIMATE(exp2, "ex2")
APPROXIMATE(log2, "lg2")

#define NATIVE(name) native_##name
#define native_divide __fdividef
#define native_sin __sinf
#define native_cos __cosf
#define native_tan __tanf
#define native_exp(x) native_exp2(0x1.715476p+0f * (x))
#define native_exp10(x) native_exp2(0x1.a934fp+1f * (x))
#define native_log(x) (0x1.62e43p-1f * native_log2(x))
#define native_log10(x) (0x1.344136p-2f * native_log2(x))
#define native_pow(x, y) native_exp2((y)*native_log2(x))

#define PREFETCH(p)
#define PRINT printf
