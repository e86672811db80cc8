/* Struct parameters that hold pointers, in forms that each language of kernels has. */
#include <offze/kernel.h>

typedef struct {
    global const int *values;
    int stride;
} view;

struct target {
    char tag;
    struct {
        global long *rows[2];
    } nested;
};

#define GATHER(name) kernel void name(const view from, int scale, /* ; { */ struct target to)

GATHER(gather);

/* It changes its own copy of `to`, which no other work-item may see. */
GATHER(gather)
{
    local int shared[4];
    const size_t item = get_local_id(0);
    shared[item] = from.values[item * from.stride];
    barrier(CLK_LOCAL_MEM_FENCE);
    to.tag += (char)item;
    to.nested.rows[item % 2][item / 2] = shared[3 - item] * scale + to.tag;
}

kernel void add_views(view first, view second, global int *sums)
{
    const size_t i = offze_global_linear_id();
    sums[i] = first.values[i * first.stride] + second.values[i * second.stride];
}
