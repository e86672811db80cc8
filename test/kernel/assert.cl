#include <offze/kernel.h>

static float2 fetch(global const int *in, size_t i, int count)
{
    offze_assert(i < count);
    return (float2)(in[i], 1);
}

kernel void guarded(global int *out, int count, int trapped)
{
    size_t i = get_global_id(0);
    if (i == trapped)
        __builtin_trap();
    out[i] = (int)fetch(out, i, count).y;
}

static global int *at(global int *values, long i, long count)
{
    offze_assert(i < count);
    return values + i;
}

static void store(global int *values, long i, long count)
{
    *at(values, i, count) = 1;
    values[0] = 2;
}

kernel void reach(global int *out, long i)
{
    store(out, i, 8);
    out[1] = 3;
}

/* Its barrier changes nothing for the other kernels of the file. */
kernel void rotate_values(global int *out, int rounds, int failing_round, int failing_item)
{
    local int shared[64];
    const size_t item = get_local_id(0);
    int value = item;
    for (int round = 0; round < rounds; round++) {
        const bool fails = round == failing_round && get_global_id(0) == failing_item;
        shared[item] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item % 2)
            *at(out, fails ? 1L << 50 : get_global_id(0), 128) = round;
        value = shared[(item + 1) % 64];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = value;
}

static int checked_sum(int value, local int *scratch, int unwanted)
{
    offze_assert(get_global_id(0) != unwanted);
    const int zero = sub_group_reduce_add(0);
    return offze_group_reduce_sum(value, scratch) + zero;
}

kernel void sum_twice(global int *out, int first_unwanted, int second_unwanted)
{
    local int scratch[64];
    const int first = checked_sum(1, scratch, first_unwanted);
    out[get_global_id(0)] = first + checked_sum(first, scratch, second_unwanted);
}
