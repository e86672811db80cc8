/* So that a cell gets the same bits however the plate is divided. */
#pragma OPENCL FP_CONTRACT OFF

/* One explicit step for the cells of the range. The arrays have one more cell on every side. */
kernel void diffuse(global const float *restrict in, global float *restrict out, float rate)
{
    size_t width = get_global_size(0) + 2;
    size_t i = (get_global_id(1) + 1) * width + get_global_id(0) + 1;
    out[i] = in[i] + rate * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4 * in[i]);
}
