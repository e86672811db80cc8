/* The optimizer turns each of these into a signed conversion of a bool. */
kernel void negative_truth(global const float4 *in, global float *out)
{
    float4 x = in[0];
    int4 below = x < 1;
    out[0] = x.s0 < 1 ? -1 : 0;
    out[1] = -(x.s1 < 1);
    ((global float4 *)out)[1] = __builtin_convertvector(below, float4);
}
