/* What translated code calls on an NVIDIA GPU: spaces, work-items, fences, atomics and printf. */

/* A `constant` pointer may point into any allocation, which CUDA's constant space cannot. */
#define GLOBAL global
#define LOCAL local
#define CONSTANT global
#define PRIVATE private
#define GENERIC generic

#define TO_GENERIC(space, p) ((generic u8 *)(p))
#define FROM_GENERIC(space, p) ((space u8 *)(p))
#define PLAIN(p) (p)

#define IS_IN(space, p)                                                                            \
    ({                                                                                             \
        u32 is_in;                                                                                 \
        __asm__("{.reg .pred p; isspacep." STATE_##space " p, %1; selp.u32 %0, 1, 0, p;}"          \
                : "=r"(is_in)                                                                      \
                : "l"((u64)(p)));                                                                  \
        is_in;                                                                                     \
    })
#define STATE_GLOBAL "global"
#define STATE_LOCAL "shared"
#define STATE_PRIVATE "local"

/* From version 21 on, clang puts a kernel's body in a twin, which it would not inline here. */
#define ENTRY kernel __attribute__((flatten))

/* The ofz_ptx_launch of lib/image/ptx.h, which is an entry's last parameter. */
typedef struct launch {
    u64 first_item[3];
    u32 first_group[3], group_count[3], offset[3], dimensions;
    u64 data;
} launch_info;

#define LAUNCH_PARAMETER launch_info launch
#define LAUNCH_MEMBER launch_info launch
#define MODULE_DATA(space, offset) ((space u8 *)c->launch.data + (offset))
#define STRUCT_PARAMETER_ALIGNMENT(alignment) alignment

/* Local arguments are offsets into dynamic shared memory, which OpenCL C cannot declare. */
__asm__(".extern .shared .align 128 .b8 dynamic$shared[];");

#define LOCAL_PARAMETER u32
#define LOCAL_ARGUMENT(offset)                                                                     \
    ({                                                                                             \
        local u8 *start;                                                                           \
        __asm__("mov.u64 %0, dynamic$shared;" : "=l"(start));                                      \
        start + (offset);                                                                          \
    })

/* A specialization constant: a literal that the driver can replace, and that only ptxas folds. */
#define SPECIALIZED(literal)                                                                       \
    ({                                                                                             \
        u64 bits;                                                                                  \
        __asm__("mov.b64 %0, " literal ";" : "=l"(bits));                                          \
        bits;                                                                                      \
    })

#define SPECIAL(name, axis)                                                                        \
    ((u64)(u32)((axis) == 0   ? __nvvm_read_ptx_sreg_##name##_x()                                  \
                : (axis) == 1 ? __nvvm_read_ptx_sreg_##name##_y()                                  \
                              : __nvvm_read_ptx_sreg_##name##_z()))

#define LOCAL_ID(axis) SPECIAL(tid, axis)
#define LOCAL_SIZE(axis) (c->required[axis] ? c->required[axis] : SPECIAL(ntid, axis))
#define GROUP_ID(axis) ((u64)(c->launch.first_group[axis] + (u32)SPECIAL(ctaid, axis)))
#define GROUP_COUNT(axis) ((u64)c->launch.group_count[axis])
#define GLOBAL_OFFSET(axis) ((u64)c->launch.offset[axis])
#define GLOBAL_SIZE(axis) (GROUP_COUNT(axis) * LOCAL_SIZE(axis))
#define GLOBAL_ID(axis)                                                                            \
    (SPECIAL(ctaid, axis) * LOCAL_SIZE(axis) + LOCAL_ID(axis) + c->launch.first_item[axis])
#define WORK_DIM c->launch.dimensions

#define work_group_meet() __syncthreads()
#define fence_in_group() __nvvm_membar_cta()
#define fence_in_device() __nvvm_membar_gl()

#define DIVISOR(b) (b)
#define SIGNED_DIVISOR(a, b, least) (b)

INLINE f32 from_half(f16 bits)
{
    f32 x;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
}

INLINE f16 half_rte(f32 x)
{
    f16 bits;
    __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}

/* Atomics are written out, since each LLVM gives its own another scope and other fences. */

#define ATOMIC_IN(space, state, name, instruction, T, reg)                                         \
    OVERLOAD T name(space T *p, T x)                                                               \
    {                                                                                              \
        T old;                                                                                     \
        __asm__ volatile("atom" state instruction " %0, [%1], %2;"                                 \
                         : "=" reg(old)                                                            \
                         : "l"(p), reg(x)                                                          \
                         : "memory");                                                              \
        return old;                                                                                \
    }

#define SWAP_IF_IN(space, state, name, instruction, T, reg)                                        \
    OVERLOAD T name(space T *p, T expected, T x)                                                   \
    {                                                                                              \
        T old;                                                                                     \
        __asm__ volatile("atom" state instruction " %0, [%1], %2, %3;"                             \
                         : "=" reg(old)                                                            \
                         : "l"(p), reg(expected), reg(x)                                           \
                         : "memory");                                                              \
        return old;                                                                                \
    }

#define IN_EACH_SPACE(define, ...)                                                                 \
    define(global, ".global", __VA_ARGS__) define(local, ".shared", __VA_ARGS__)                   \
        define(generic, "", __VA_ARGS__)

#define INTEGER_ATOMICS(bits, reg)                                                                 \
    IN_EACH_SPACE(ATOMIC_IN, fetch_add, ".add.u" #bits, u##bits, reg)                              \
    IN_EACH_SPACE(ATOMIC_IN, fetch_min, ".min.u" #bits, u##bits, reg)                              \
    IN_EACH_SPACE(ATOMIC_IN, fetch_max, ".max.u" #bits, u##bits, reg)                              \
    IN_EACH_SPACE(ATOMIC_IN, fetch_min, ".min.s" #bits, s##bits, reg)                              \
    IN_EACH_SPACE(ATOMIC_IN, fetch_max, ".max.s" #bits, s##bits, reg)                              \
    IN_EACH_SPACE(ATOMIC_IN, fetch_and, ".and.b" #bits, u##bits, reg)                              \
    IN_EACH_SPACE(ATOMIC_IN, fetch_or, ".or.b" #bits, u##bits, reg)                                \
    IN_EACH_SPACE(ATOMIC_IN, fetch_xor, ".xor.b" #bits, u##bits, reg)                              \
    IN_EACH_SPACE(ATOMIC_IN, atomic_swap, ".exch.b" #bits, u##bits, reg)                           \
    IN_EACH_SPACE(SWAP_IF_IN, atomic_swap_if, ".cas.b" #bits, u##bits, reg)

INTEGER_ATOMICS(32, "r")
INTEGER_ATOMICS(64, "l")
IN_EACH_SPACE(ATOMIC_IN, fetch_add, ".add.f32", f32, "f")
IN_EACH_SPACE(ATOMIC_IN, fetch_add, ".add.f64", f64, "d")

#define ATOMIC(op, p, x) fetch##op(p, x)
#define ATOMIC_FLOAT_ADD(space, T, Bits, p, x) fetch_add((space T *)(p), x)

#define PREFETCH(p)

/* CUDA takes the values as a struct, and gives their count where OpenCL gives 0. */
s32 vprintf(generic const char *format, generic void *values);

#define PRINT(format, members, ...)                                                                \
    ({                                                                                             \
        static global const char text[] = format;                                                  \
        struct {                                                                                   \
            members u64 end;                                                                       \
        } values = {WITHOUT_COMMA(0 __VA_ARGS__, 0)};                                              \
        vprintf(text, &values) >> 31;                                                              \
    })
#define WITHOUT_COMMA(...) AFTER_FIRST(__VA_ARGS__)
#define AFTER_FIRST(first, ...) __VA_ARGS__
