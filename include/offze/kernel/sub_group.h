/* Sub-groups: the work-items of a group that a device runs in step. They are SIMD threads on Intel
 * GPUs and warps on NVIDIA's, and may have a size of 1 on a CPU.
 *
 * This makes OpenCL's own functions available in every version of the language: get_sub_group_size
 * and the other queries, sub_group_barrier, sub_group_broadcast, sub_group_reduce_add and the
 * scans, sub_group_shuffle_xor and the other shuffles, the votes, sub_group_ballot, and the
 * non-uniform and clustered forms. */
#ifndef OFFZE_KERNEL_SUB_GROUP_H
#define OFFZE_KERNEL_SUB_GROUP_H

/* clang declares a built-in function when it is used, if its extension's macro is defined. */
#define __opencl_subgroup_builtins 1
#define cl_khr_subgroup_extended_types 1
#define cl_khr_subgroup_non_uniform_vote 1
#define cl_khr_subgroup_ballot 1
#define cl_khr_subgroup_non_uniform_arithmetic 1
#define cl_khr_subgroup_shuffle 1
#define cl_khr_subgroup_shuffle_relative 1
#define cl_khr_subgroup_clustered_reduce 1

/* Before a kernel: it runs in sub-groups of this size, or its launch is refused. A device's sizes
 * are in its offze_device_info. */
#define OFFZE_SUB_GROUP_SIZE(size) __attribute__((intel_reqd_sub_group_size(size)))

/* The work-item's place in its sub-group, and the sub-group's in its group. */
static inline size_t offze_sub_group_local_linear_id(void)
{
    return get_sub_group_local_id();
}

static inline size_t offze_sub_group_linear_id(void)
{
    return get_sub_group_id();
}

/* The work-items of this sub-group, and the sub-groups of the group. */
static inline size_t offze_sub_group_local_linear_range(void)
{
    return get_sub_group_size();
}

static inline size_t offze_sub_group_linear_range(void)
{
    return get_num_sub_groups();
}

#endif
