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
 * by local linear id. For one kernel, device and size of group, values are always combined in the
 * same order. */
#ifndef OFFZE_KERNEL_GROUP_H
#define OFFZE_KERNEL_GROUP_H

#include <offze/kernel/ids.h>
#include <offze/kernel/sub_group.h>

#include <offze/kernel/hide_macros.h>

#define OFFZE_DETAIL_GROUP_FUNCTION static inline __attribute__((overloadable, always_inline))
#define OFFZE_DETAIL_SUM(a, b) ((a) + (b))

/* Each sub-group folds its own values. If there are few, every work-item folds their results, and
 * otherwise the first sub-group does. */
#define OFFZE_DETAIL_REDUCE(T, op, combine, in_sub_group, identity)                                \
    OFFZE_DETAIL_GROUP_FUNCTION T offze_group_reduce_##op(T value, local T *scratch)               \
    {                                                                                              \
        const uint lane = get_sub_group_local_id(), count = get_num_sub_groups();                  \
        value = in_sub_group(value);                                                               \
        if (lane == 0)                                                                             \
            scratch[get_sub_group_id()] = value;                                                   \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (count <= 8) {                                                                          \
            value = scratch[0];                                                                    \
            for (uint i = 1; i < 8; i++)                                                           \
                value = i < count ? combine(value, scratch[i]) : value;                            \
        } else {                                                                                   \
            if (get_sub_group_id() == 0) {                                                         \
                value = lane < count ? scratch[lane] : identity;                                   \
                for (uint i = lane + get_sub_group_size(); i < count; i += get_sub_group_size())   \
                    value = combine(value, scratch[i]);                                            \
                value = in_sub_group(value);                                                       \
                if (lane == 0)                                                                     \
                    scratch[0] = value;                                                            \
            }                                                                                      \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            value = scratch[0];                                                                    \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return value;                                                                              \
    }

/* Sklansky's scan: in a step, the upper half of each block takes in the last element of the lower
 * half. No element is both read and written, so one barrier a step is enough. Sub-groups are of no
 * use here, since nothing promises that they follow the order of linear ids. */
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

/* A member function has only a generic pointer to its scratch. */
#if defined(__opencl_c_generic_address_space) || defined(__OPENCL_CPP_VERSION__)
#define OFFZE_DETAIL_GENERIC(T, name)                                                              \
    OFFZE_DETAIL_GROUP_FUNCTION T name(T value, __generic T *scratch)                              \
    {                                                                                              \
        return name(value, (local T *)scratch);                                                    \
    }
#define OFFZE_DETAIL_GENERIC_FORMS(T, start)                                                       \
    OFFZE_DETAIL_GENERIC(T, start##_sum)                                                           \
    OFFZE_DETAIL_GENERIC(T, start##_min)                                                           \
    OFFZE_DETAIL_GENERIC(T, start##_max)
#define OFFZE_DETAIL_GENERICS(T)                                                                   \
    OFFZE_DETAIL_GENERIC_FORMS(T, offze_group_reduce)                                              \
    OFFZE_DETAIL_GENERIC_FORMS(T, offze_group_inclusive_scan)                                      \
    OFFZE_DETAIL_GENERIC_FORMS(T, offze_group_exclusive_scan)                                      \
    OFFZE_DETAIL_GROUP_FUNCTION T offze_group_broadcast(T value, size_t from,                      \
                                                        __generic T *scratch)                      \
    {                                                                                              \
        return offze_group_broadcast(value, from, (local T *)scratch);                             \
    }
#else
#define OFFZE_DETAIL_GENERICS(T)
#endif

#define OFFZE_DETAIL_GROUP_FUNCTIONS(T, lesser, greater, lowest, highest)                          \
    OFFZE_DETAIL_REDUCE(T, sum, OFFZE_DETAIL_SUM, sub_group_reduce_add, 0)                         \
    OFFZE_DETAIL_REDUCE(T, min, lesser, sub_group_reduce_min, highest)                             \
    OFFZE_DETAIL_REDUCE(T, max, greater, sub_group_reduce_max, lowest)                             \
    OFFZE_DETAIL_SCANS(T, sum, OFFZE_DETAIL_SUM, 0)                                                \
    OFFZE_DETAIL_SCANS(T, min, lesser, highest)                                                    \
    OFFZE_DETAIL_SCANS(T, max, greater, lowest)                                                    \
    OFFZE_DETAIL_BROADCAST(T)                                                                      \
    OFFZE_DETAIL_GENERICS(T)

OFFZE_DETAIL_GROUP_FUNCTIONS(int, min, max, INT_MIN, INT_MAX)
OFFZE_DETAIL_GROUP_FUNCTIONS(uint, min, max, 0, UINT_MAX)
OFFZE_DETAIL_GROUP_FUNCTIONS(long, min, max, LONG_MIN, LONG_MAX)
OFFZE_DETAIL_GROUP_FUNCTIONS(ulong, min, max, 0, ULONG_MAX)
OFFZE_DETAIL_GROUP_FUNCTIONS(float, fmin, fmax, -INFINITY, INFINITY)
OFFZE_DETAIL_GROUP_FUNCTIONS(double, fmin, fmax, -INFINITY, INFINITY)

#include <offze/kernel/restore_macros.h>
#endif
