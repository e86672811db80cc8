/* Each line would trap, or round differently, in the host's floating-point environment. */
kernel void divide(global float *values, float zero)
{
    values[0] = 1 / zero;
    values[1] = zero / zero + sqrt(-1.0f);
    values[2] = (1 + zero) + 0x1p-30f;
}
