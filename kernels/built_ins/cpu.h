/* What translated code calls on a CPU, from OpenCL C 1.2 and clang's own built-ins. */

#define GLOBAL global
#define LOCAL local
#define CONSTANT constant
#define PRIVATE private

#if __OPENCL_C_VERSION__ >= 200
/* Intel's compiler loses stores through a generic pointer that has been an integer. */
#define GENERIC generic
#define CAST(space, p) ((space u8 *)(p))
#define MOVED(p, bytes) ((p) + (bytes))
#else
/* PoCL has one memory, so a global pointer can stand for a generic one. */
#define GENERIC global
#define CAST(space, p) ((space u8 *)(u64)(p))
#define MOVED(p, bytes) ((global u8 *)((u64)(p) + (bytes)))
#endif

/* Not every platform can tell which space a pointer is in. Only a module that asks pays for the
 * answer, which is then kept in the top bits. */
#define FROM_GENERIC(space, p) CAST(space, PLAIN(p))
#if ASKS_FOR_SPACES
enum { TAG_GLOBAL, TAG_LOCAL, TAG_PRIVATE };
#define TO_GENERIC(space, p) MOVED(CAST(GENERIC, p), p ? (u64)TAG_##space << 61 : 0)
#define PLAIN(p) MOVED(p, -((u64)(p) >> 61 << 61))
#define IS_IN(space, p) ((u64)(p) >> 61 == TAG_##space)
#else
#define TO_GENERIC(space, p) CAST(GENERIC, p)
#define PLAIN(p) (p)
#endif

#define ENTRY kernel
#define HIDDEN __attribute__((nodebug))

/* An entry's last parameter is the module's data. */
#define LAUNCH_PARAMETER global u8 *launch
#define LAUNCH_MEMBER global u8 *launch
#define MODULE_DATA(space, offset) ((space u8 *)(u64)(c->launch + (offset)))
#define LOCAL_PARAMETER local u8 *
#define LOCAL_ARGUMENT(parameter) parameter

/* PoCL loses a struct argument with an alignment of its own. */
#define STRUCT_PARAMETER_ALIGNMENT(alignment) 1

#define GLOBAL_ID get_global_id
#define GLOBAL_SIZE get_global_size
#define GLOBAL_OFFSET get_global_offset
#define LOCAL_ID get_local_id
#define LOCAL_SIZE get_local_size
#define GROUP_ID get_group_id
#define GROUP_COUNT get_num_groups
#define WORK_DIM get_work_dim()

#define work_group_meet() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/* The work-items of a group share a thread. */
#define fence_in_group()
#define fence_in_device() __atomic_thread_fence(__ATOMIC_SEQ_CST)

/* OpenCL gives these divisions some value, where the processor would raise a signal. */
#define DIVISOR(b) ((b) ? (b) : 1)
#define SIGNED_DIVISOR(a, b, least) ((b) == 0 || ((b) == -1 && (a) == (least)) ? 1 : (b))

/* The platform's compiler decides which functions to inline. */
#define APART(function) function
#define LONG_UNARY(name)
#define LONG_BINARY(name)
#define LONG_WITH_INTEGER(name)

#define CONVERT(T, vector) __builtin_convertvector(vector, T)
#define EACH(name) __builtin_elementwise_##name

/* Where clang 15 has no such built-in, this is the platform's function, which types.h has hidden.
 * PoCL renames all of its functions with macros. */
#ifdef rsqrt
#define OF_VECTORS(name) _cl_##name
#else
#define OF_VECTORS(name) (name)
#endif

INLINE f32 from_half(f16 bits)
{
    return vload_half(0, (private half *)&bits);
}

INLINE f16 half_rte(f32 x)
{
    f16 bits;
    vstore_half_rte(x, 0, (private half *)&bits);
    return bits;
}

#define atomic_swap(p, x) __atomic_exchange_n(p, x, __ATOMIC_RELAXED)
#define atomic_swap_if(p, expected, x) __sync_val_compare_and_swap(p, expected, x)
#define ATOMIC(op, p, x) __atomic_fetch##op(p, x, __ATOMIC_RELAXED)
#define ATOMIC_FLOAT_ADD(space, T, Bits, p, x) ATOMIC_UPDATE(_add, space, T, Bits, p, x)

/* The driver defines NATIVE_SUB_GROUPS where the platform has all that is used here. Elsewhere each
 * work-item is a sub-group. */
enum { MAX_SUB_GROUPS = 8192 };

#ifdef NATIVE_SUB_GROUPS
#define REQUIRED_SUB_GROUP_SIZE(size) __attribute__((intel_reqd_sub_group_size(size)))
#define SUB_GROUP_SIZE get_sub_group_size()
#define SUB_GROUP_MAX_SIZE get_max_sub_group_size()
#define SUB_GROUP_COUNT get_num_sub_groups()
#define SUB_GROUP_ID get_sub_group_id()
#define SUB_GROUP_LOCAL_ID get_sub_group_local_id()
#define sub_group_meet() sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define BALLOT(x) AS(u64, sub_group_ballot(x).xy)
#define BROADCAST(x, lane) sub_group_shuffle(x, lane)
#define SHUFFLE(x, lane) sub_group_shuffle(x, lane)
#define SUB_GROUP(kind, op, identity, x) sub_group_##kind##op(x)
#define NON_UNIFORM(kind, op, identity, x) sub_group_non_uniform_##kind##op(x)
#define CLUSTERED(op, identity, x, size) sub_group_clustered_reduce##op(x, size)
#else
#define REQUIRED_SUB_GROUP_SIZE(size)
#define SUB_GROUP_SIZE 1u
#define SUB_GROUP_MAX_SIZE 1u
#define SUB_GROUP_COUNT ((u32)LOCAL_COUNT)
#define SUB_GROUP_ID ((u32)LOCAL_LINEAR_ID)
#define SUB_GROUP_LOCAL_ID 0u
#define sub_group_meet()
#define BALLOT(x) ((u64)((x) != 0))
#define BROADCAST(x, lane) (x)
#define SHUFFLE(x, lane) (x)
#define ALONE_reduce(identity, x) (x)
#define ALONE_scan_inclusive(identity, x) (x)
#define ALONE_scan_exclusive(identity, x) (identity)
#define SUB_GROUP(kind, op, identity, x) ALONE_##kind(identity, x)
#define NON_UNIFORM(kind, op, identity, x) ALONE_##kind(identity, x)
#define CLUSTERED(op, identity, x, size) (x)
#endif

/* It fetches one cache line, whatever the count. */
#define PREFETCH(p) __builtin_prefetch((private void *)(u64)(p))

#define PRINT(format, members, ...) printf(format __VA_ARGS__)

/* Before version 7, PoCL's printf rounds a double to a float, and its kernels can call the C
 * library's snprintf. The work-items of a group run in turn, so they can share the room for the
 * text. */
#ifdef PRINTS_DOUBLES_AS_FLOATS
#define PRINT_REAL(format, members, ...)                                                           \
    (__builtin_snprintf((private char *)(u64)c->scratch, MAX_SUB_GROUPS, format __VA_ARGS__),      \
     printf("%s", (constant char *)(u64)c->scratch))
#else
#define PRINT_REAL PRINT
#endif
