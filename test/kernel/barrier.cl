/* Each of these is easy to get wrong for a compiler that runs a group's work-items in loops. */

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
