/* One file with kernels that need fp64 and kernels that do not. */

static double third(double x)
{
    return x / 3;
}

kernel void halve_float(global float *value)
{
    *value /= 2;
}

kernel void scale_double(global double *value, double factor, double2 more)
{
    *value = *value * factor + more.x - more.y;
}

/* Nothing in its signature shows that it needs fp64. */
kernel void hidden_double(global long *value)
{
    *value = (long)third((double)*value);
}
