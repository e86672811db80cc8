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
