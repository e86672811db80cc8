/* The name that a SYCL compiler gives the kernel phys::Advect<float, 3>. It moves a periodic field
 * on by one cell. */
kernel void _ZTSN4phys6AdvectIfLi3EEE(global const float *in, global float *out)
{
    size_t i = get_global_id(0);
    out[(i + 1) % get_global_size(0)] = in[i];
}

kernel void accumulate(global const float *field, global float *total)
{
    total[get_global_id(0)] += field[get_global_id(0)];
}
