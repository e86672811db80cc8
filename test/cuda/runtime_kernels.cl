/* No two of these steps commute, so a wrong order gives wrong data. */
#include <offze/kernel.h>

global uint addends[4] = {10, 20, 30, 40};
global uint unused[2] = {5, 6};

kernel void advance(global uint *data, uint addend)
{
    data[get_global_id(0)] = data[get_global_id(0)] * 3 + addend;
}

kernel void add_table(global uint *data)
{
    data[get_global_id(0)] = data[get_global_id(0)] * 3 + addends[get_global_id(0) % 4];
}

kernel void demand(uint truth)
{
    offze_assert(truth);
}

typedef struct pair {
    uint low, high;
} pair;

/* Each group writes its items' numbers backwards, with a digit from each of the other arguments. */
kernel void mirror(uchar first, global ulong *out, pair middle, ulong last, local ulong *shared)
{
    const size_t size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    const size_t own = offze_local_linear_id(), start = offze_group_linear_id() * size;
    shared[own] = start + own;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[start + own] =
        shared[size - 1 - own] * 10000 + first * 1000 + middle.low * 100 + middle.high * 10 + last;
}
