kernel void _ZTSN4phys6AdvectIfLi3EEE(global const float *in, global float *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] + 1;
}

kernel void f(global float *out)
{
    out[get_global_id(0)] = 1;
}
