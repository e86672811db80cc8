#include <offze/kernel.h>

typedef struct link_to {
    ulong address;
    int count;
} link_to;

OFFZE_SPEC_CONSTANT(int, factor, 0, 3);

kernel void scale(global const float *in, global float *out, float by)
{
    size_t i = offze_global_linear_id();
    out[i] = by * in[i];
}

kernel void scale_doubles(global double *values, double by)
{
    values[get_global_id(0)] *= by;
}

kernel void every_argument(global int *out, constant int *table, local int *scratch, char small,
                           float4 vector, global int *optional)
{
    scratch[get_local_id(0)] = table[0] + small + (int)vector.w;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = optional ? *optional : factor() * scratch[0];
}

kernel void follow(link_to to)
{
    ((global int *)to.address)[get_global_id(0)] = to.count;
}

__attribute__((reqd_work_group_size(8, 4, 1))) kernel void fixed_group(global int *out)
{
    out[offze_global_linear_id()] = 1;
}

kernel void tell_size(global ulong *size)
{
    *size = get_global_size(0);
}

OFFZE_SETTABLE constant int weights[4] = {1, 2, 3, 4};
constant int biases[4] = {5, 7, 6, 9};

kernel void weigh(global int *out)
{
    offze_assert(out);
    *out = weights[get_global_id(0) % 4] + biases[get_global_id(0) % 4];
}
