/* The kernels of `offze selftest`. */
#include <offze/kernel.h>

kernel void advance(global uint *data, uint addend)
{
    size_t i = offze_global_linear_id();
    data[i] = data[i] * 3 + addend;
}

/* Reverses each group's elements, through local memory. */
kernel void mirror(global uint *data, local uint *stage)
{
    size_t item = get_local_id(0);
    stage[item] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = stage[get_local_size(0) - 1 - item];
}

/* Each sub-group adds its elements to sums[0], and each work-item the last of its scan to sums[1]
 * if it is the last of its sub-group. */
kernel void add_up(global const uint *data, global uint *sums)
{
    uint value = data[get_global_id(0)];
    uint total = sub_group_reduce_add(value), so_far = sub_group_scan_inclusive_add(value);
    if (get_sub_group_local_id() == 0)
        atomic_add(&sums[0], total);
    if (get_sub_group_local_id() == get_sub_group_size() - 1)
        atomic_add(&sums[1], so_far);
}
