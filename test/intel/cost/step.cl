#include <offze/kernel.h>

kernel void step_once(global uint *out, global const uint *in, uint value)
{
    size_t i = get_global_id(0);
    out[i] += in[i] * value;
}

/* Raw Level Zero has only whole groups, so its kernels check their bounds. */
kernel void step_below(global uint *out, global const uint *in, uint value, uint count)
{
    size_t i = get_global_id(0);
    if (i < count)
        out[i] += in[i] * value;
}

kernel void step_grid(global uint *out, global const uint *in, uint value)
{
    size_t i = offze_global_linear_id();
    out[i] += in[i] * value;
}

kernel void step_within(global uint *out, global const uint *in, uint value, uint side)
{
    size_t x = get_global_id(0), y = get_global_id(1), i = (get_global_id(2) * side + y) * side + x;
    if (x < side && y < side)
        out[i] += in[i] * value;
}

kernel void step_asserting(global uint *out, global const uint *in, uint value)
{
    size_t i = get_global_id(0);
    offze_assert(in[i] < 1000);
    out[i] += in[i] * value;
}

kernel void step_flagging(global uint *out, global const uint *in, uint value, global uint *failed)
{
    size_t i = get_global_id(0);
    if (in[i] < 1000)
        out[i] += in[i] * value;
    else
        *failed = 1;
}

kernel void step_many(global uint *a0, global uint *a1, global uint *a2, global uint *a3,
                      global uint *a4, global uint *a5, global uint *a6, global uint *a7,
                      global uint *a8, global uint *a9, global uint *a10, global uint *a11,
                      global uint *a12, global uint *a13, uint v0, uint v1, uint v2, uint v3,
                      uint v4, uint v5, uint v6, uint v7, uint v8, uint v9, uint v10, uint v11,
                      uint v12, uint v13, uint v14, uint v15)
{
    size_t i = get_global_id(0);
    a0[i] = a0[i] * v0 + a1[i] * v1 + a2[i] * v2 + a3[i] * v3 + a4[i] * v4 + a5[i] * v5 +
            a6[i] * v6 + a7[i] * v7 + a8[i] * v8 + a9[i] * v9 + a10[i] * v10 + a11[i] * v11 +
            a12[i] * v12 + a13[i] * v13 + v14 * v15;
}
