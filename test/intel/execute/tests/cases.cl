#include <offze/kernel.h>

/* Each number becomes the sum of its sub-group's up to it, once the group's have changed places. */
kernel void reverse_and_scan(global int *numbers, local int *shared)
{
    const uint own = get_local_id(0);
    shared[own] = numbers[own] ^ 5;
    barrier(CLK_LOCAL_MEM_FENCE);
    numbers[own] = sub_group_scan_inclusive_add(shared[get_local_size(0) - 1 - own]);
}

kernel void print(int number)
{
    printf("%s %d %#hhx %.2f %v3hd|%v2hlg 100%%\n", "printed", number, (char)number, number / 8.0f,
           (short3)(1, number, 3), (float2)(0.5f, number));
}

/* The first group waits for the last, as it may on a GPU that holds them all at once. */
kernel void wait_for_last_group(volatile global int *flag)
{
    if (get_group_id(0) == get_num_groups(0) - 1)
        atomic_xchg(flag, 1);
    while (get_group_id(0) == 0 && atomic_cmpxchg(flag, 1, 2) != 1)
        continue;
}

/* The harness must stop for each of the rest. */

kernel void write_through(ulong address)
{
    *(global int *)address = 1;
}

kernel void write_local(global int *out, local int *shared, int index)
{
    shared[index] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = shared[*out];
}

kernel void leave_before_barrier(global int *out)
{
    if (get_local_id(0) >= 32)
        return;
    barrier(CLK_GLOBAL_MEM_FENCE);
    *out = 1;
}
