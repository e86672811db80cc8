typedef struct {
    int a;
    float b;
} pair;

kernel void scale(global const float *in, global float *out, float by, local int *scratch)
{
}
kernel void integers(global uint *u, global long *l, constant char *text, global void *any)
{
}
kernel void records(pair first, global pair *all, pair second, global const pair *fixed)
{
}
kernel void vectors(float4 a, int2 b, global float4 *all, double4 wide, uchar last)
{
}
kernel void nothing(void)
{
}
