kernel void multiply(global int *x)
{
    *x *= FACTOR;
}
