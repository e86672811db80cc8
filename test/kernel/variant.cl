/* Built for COUNT=1,2,8. */
#include <offze/kernel.h>

constant int table[COUNT] = {COUNT};

int helper(int x)
{
    return x * COUNT;
}

typedef struct block {
    int values[COUNT];
} block;

kernel void repeat(global int *out, int value)
{
    local int shared[COUNT];
    shared[COUNT - 1] = helper(value) + table[out[0]];
    out[0] = shared[COUNT - 1];
}

#if COUNT > 1
kernel void last(global int *out, global const block *from)
{
    out[0] = from[1].values[COUNT - 1];
}
#endif

OFFZE_SETTABLE constant int shared_weight[1] = {1};
OFFZE_SETTABLE constant int own_weights[COUNT] = {1};

kernel void weigh(global int *out)
{
    out[0] = COUNT * shared_weight[0] + 100 * own_weights[COUNT - 1];
}
