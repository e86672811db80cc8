/* Each of these is easy to get wrong for a compiler that runs a group's work-items in loops. */
#include <offze/kernel.h>

kernel void leave_outer_loop(global ulong *values)
{
    ulong x = values[get_global_id(0)];
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int round = 0; round < 50; round++) {
#pragma nounroll
        for (int i = 0; i < 1000; i++)
            x = x * 3 + (x >> 7) + i;
        if (x % 5 == 0)
            break;
    }
    values[get_global_id(0)] = x;
}

kernel void keep_loaded_value(global ulong *values)
{
    global ulong *own = values + get_global_id(0);
    const ulong old = *own;
    barrier(CLK_GLOBAL_MEM_FENCE);
    *own = 1000;
    barrier(CLK_GLOBAL_MEM_FENCE);
    *own += old;
}

kernel void reduce_by_mode(global ulong *values, int mode)
{
    local ulong scratch[32];
    ulong result;
    if (mode == 1)
        result = offze_group_reduce_sum(values[get_local_id(0)], scratch);
    else if (mode == 2)
        result = offze_group_reduce_max(values[get_local_id(0)], scratch);
    else
        return;
    if (get_local_id(0) == 0)
        values[0] = result;
}

kernel void leave_after_last_barrier(global ulong *values, int mode)
{
    local ulong shared[32];
    const size_t item = get_local_id(0);
    if (mode == 1) {
        shared[item] = values[item];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item & 1)
            return;
        values[item] = shared[item + 1];
        return;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    values[item] = 0;
}
