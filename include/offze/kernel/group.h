/* Work-group functions for groups of any size and shape, where T is int, uint, long, ulong, float
 * or double, and OP is sum, min or max:
 *
 *     T offze_group_reduce_OP(T value, local T *scratch);
 *     T offze_group_inclusive_scan_OP(T value, local T *scratch);
 *     T offze_group_exclusive_scan_OP(T value, local T *scratch);
 *     T offze_group_broadcast(T value, size_t local_linear_id, local T *scratch);
 *
 * They hold barriers, so every work-item of the group must make the same call. `scratch` has an
 * element for each work-item (a broadcast needs one in all), and is free again on return. Scans go
 * by local linear id. Values are combined in an order that depends on the group's size alone. */
#ifndef OFFZE_KERNEL_GROUP_H
#define OFFZE_KERNEL_GROUP_H

#include <offze/kernel/ids.h>

#define OFFZE_DETAIL_GROUP_FUNCTION static inline __attribute__((overloadable, always_inline))
#define OFFZE_DETAIL_SUM(a, b) ((a) + (b))

/* The loops run at least once. PoCL copies all the code after a barrier that may be skipped, so its
 * compile time would double with each call. */
#define OFFZE_DETAIL_REDUCE(T, op, combine)                                                        \
    OFFZE_DETAIL_GROUP_FUNCTION T offze_group_reduce_##op(T value, local T *scratch)               \
    {                                                                                              \
        const uint item = (uint)offze_local_linear_id();                                           \
        scratch[item] = value;                                                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        uint left = (uint)offze_local_linear_range();                                              \
        do {                                                                                       \
            if (item < left / 2)                                                                   \
                scratch[item] = combine(scratch[item], scratch[item + (left + 1) / 2]);            \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            left = (left + 1) / 2;                                                                 \
        } while (left > 1);                                                                        \
        value = scratch[0];                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return value;                                                                              \
    }

/* Sklansky's scan: in a step, the upper half of each block takes in the last element of the lower
 * half. No element is both read and written, so one barrier a step is enough. */
#define OFFZE_DETAIL_SCANS(T, op, combine, identity)                                               \
    OFFZE_DETAIL_GROUP_FUNCTION T offze_detail_scan_##op(T value, local T *scratch, uint behind)   \
    {                                                                                              \
        const uint item = (uint)offze_local_linear_id();                                           \
        scratch[item] = value;                                                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        uint step = 1;                                                                             \
        do {                                                                                       \
            if (item & step)                                                                       \
                scratch[item] = combine(scratch[(item & -step) - 1], scratch[item]);               \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            step *= 2;                                                                             \
        } while (step < (uint)offze_local_linear_range());                                         \
        value = item < behind ? identity : scratch[item - behind];                                 \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return value;                                                                              \
    }                                                                                              \
    OFFZE_DETAIL_GROUP_FUNCTION T offze_group_inclusive_scan_##op(T value, local T *scratch)       \
    {                                                                                              \
        return offze_detail_scan_##op(value, scratch, 0);                                          \
    }                                                                                              \
    OFFZE_DETAIL_GROUP_FUNCTION T offze_group_exclusive_scan_##op(T value, local T *scratch)       \
    {                                                                                              \
        return offze_detail_scan_##op(value, scratch, 1);                                          \
    }

#define OFFZE_DETAIL_BROADCAST(T)                                                                  \
    OFFZE_DETAIL_GROUP_FUNCTION T offze_group_broadcast(T value, size_t from, local T *scratch)    \
    {                                                                                              \
        if (offze_local_linear_id() == from)                                                       \
            scratch[0] = value;                                                                    \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        value = scratch[0];                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return value;                                                                              \
    }

#define OFFZE_DETAIL_GROUP_FUNCTIONS(T, lesser, greater, lowest, highest)                          \
    OFFZE_DETAIL_REDUCE(T, sum, OFFZE_DETAIL_SUM)                                                  \
    OFFZE_DETAIL_REDUCE(T, min, lesser)                                                            \
    OFFZE_DETAIL_REDUCE(T, max, greater)                                                           \
    OFFZE_DETAIL_SCANS(T, sum, OFFZE_DETAIL_SUM, 0)                                                \
    OFFZE_DETAIL_SCANS(T, min, lesser, highest)                                                    \
    OFFZE_DETAIL_SCANS(T, max, greater, lowest)                                                    \
    OFFZE_DETAIL_BROADCAST(T)

OFFZE_DETAIL_GROUP_FUNCTIONS(int, min, max, INT_MIN, INT_MAX)
OFFZE_DETAIL_GROUP_FUNCTIONS(uint, min, max, 0, UINT_MAX)
OFFZE_DETAIL_GROUP_FUNCTIONS(long, min, max, LONG_MIN, LONG_MAX)
OFFZE_DETAIL_GROUP_FUNCTIONS(ulong, min, max, 0, ULONG_MAX)
OFFZE_DETAIL_GROUP_FUNCTIONS(float, fmin, fmax, -INFINITY, INFINITY)
OFFZE_DETAIL_GROUP_FUNCTIONS(double, fmin, fmax, -INFINITY, INFINITY)

#endif
