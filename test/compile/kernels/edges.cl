/* Each of these is easy to get wrong for a back end. */

#define CALLS_TWICE(name, called)                                                                  \
    ulong name(ulong x, int turns)                                                                 \
    {                                                                                              \
        return called(x, turns) ^ called(x + 1, turns) * 3;                                        \
    }
#define FOUR_LEVELS(name, called)                                                                  \
    CALLS_TWICE(name##_1, called)                                                                  \
    CALLS_TWICE(name##_2, name##_1) CALLS_TWICE(name##_3, name##_2) CALLS_TWICE(name, name##_3)

ulong leaf(ulong x, int turns)
{
    for (int i = 0; i < turns; i++)
        x = x * 6364136223846793005ul + (x >> 29);
    return x;
}

FOUR_LEVELS(level_4, leaf)
FOUR_LEVELS(level_8, level_4)

/* Some of its functions are too large to be inlined twice. */
kernel void call_tree(global ulong *value, int turns)
{
    *value = level_8(*value, turns);
}

kernel void divide(global const int *in, global int *out)
{
    const int item = get_global_id(0), a = in[2 * item], b = in[2 * item + 1];
    out[4 * item] = a / b;
    out[4 * item + 1] = a % b;
    out[4 * item + 2] = (uint)a / (uint)b;
    out[4 * item + 3] = (uint)a % (uint)b;
}

kernel void widen_bits_of_truth(global ulong *values)
{
    const bool is_odd = values[0] & 1;
    values[1] = as_uint((float)is_odd);
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void half_fraction(global ushort *bits, float x)
{
    half whole;
    *bits = as_ushort(fract((half)x, &whole));
}
