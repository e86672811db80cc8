/* The kernels that most tests share. No two steps commute, so a wrong order gives wrong data. */

kernel void advance(global uint *data, uint count, uint addend)
{
    size_t i = get_global_id(0);
    if (i < count)
        data[i] = data[i] * 3 + addend;
}

kernel void combine(global const uint *in, global uint *out, uint count)
{
    size_t i = get_global_id(0);
    if (i < count)
        out[i] = out[i] * 5 + in[i];
}

/* Takes time in proportion to `rounds`: no compiler can shorten the chain. */
kernel void churn(global uint *value, uint rounds)
{
    uint x = *value;
    for (uint round = 0; round < rounds; round++)
        x = (x ^ x >> 15) * 2654435761u + round;
    *value = x;
}

kernel void poke(global uchar *bytes, ulong index, uchar value)
{
    bytes[index] = value;
}
