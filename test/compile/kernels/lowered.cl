/* Kernels that reach the code which the lowering to PTX writes itself. They are valid anywhere. */
#include <offze/kernel.h>

OFFZE_SPEC_CONSTANT(int, radius, 7, -3);
OFFZE_SPEC_CONSTANT(float, weight, 8, 1.5f);

kernel void triad(global float *restrict a, global const float *restrict b, constant float *c,
                  float s)
{
    size_t i = get_global_id(0);
    a[i] = b[i] + s * c[i];
}

kernel void specialized(global float *out)
{
    out[radius() + 3] = weight();
}

__attribute__((reqd_work_group_size(8, 4, 2))) kernel void vprintf(global int *out)
{
    *out = get_work_dim();
}

kernel void print(char small, float4 vector, ulong2 pair, ulong large)
{
    printf("%hhd|%hhx|%hd|%4.1v4hlf|%#v2lx|%lu|%s|100%%\n", small, small, (short)small, vector,
           pair, large, "text");
    printf("%.15f %e\n", 1.0 / 3 * -small, 1e60 * small);
}

#define IN_EACH_MODE(function, x)                                                                  \
    function##_rte(x), function##_rtz(x), function##_rtp(x), function##_rtn(x)

kernel void round_to_integers(global const float *in, global long4 *out)
{
    float x = in[get_global_id(0)];
    out += 4 * get_global_id(0);
    out[0] = (long4)(IN_EACH_MODE(convert_char_sat, x));
    out[1] = (long4)(IN_EACH_MODE(convert_ushort_sat, x));
    out[2] = (long4)(IN_EACH_MODE(convert_int_sat, x));
    out[3] = (long4)(IN_EACH_MODE(convert_uint_sat, x));
}

kernel void round_to_float(global const int *in, global float4 *out)
{
    out[get_global_id(0)] = (float4)(IN_EACH_MODE(convert_float, in[get_global_id(0)]));
}

kernel void multiply_high(global const int4 *in, global int4 *out)
{
    int4 v = in[get_global_id(0)];
    out[get_global_id(0)] =
        (int4)(mad_hi((char)v.x, (char)v.y, (char)v.z), mad_hi((uchar)v.x, (uchar)v.y, (uchar)v.z),
               mad_hi((short)v.x, (short)v.y, (short)v.z), mad_hi(v, v.yxzw, v.zzzz).y);
}

kernel void exponential(global float *data)
{
    data[get_global_id(0)] = exp(data[get_global_id(0)]);
}

kernel void approximate(global float16 *out, float x)
{
    *out = (float16)(native_sqrt(x), native_rsqrt(x), native_recip(x), native_divide(3, x),
                     native_sin(x), native_cos(x), native_tan(x), native_exp(x), native_exp2(x),
                     native_exp10(x), native_log(x), native_log2(x), native_log10(x),
                     native_powr(x, 2.5f), half_rsqrt((float2)(x, 2 * x)));
}

kernel void widely(global int16 *data, int limit)
{
    int16 x = data[get_global_id(0)];
    int16 root = convert_int16(sqrt(convert_float16(abs(x))));
    int8 ends = clamp(x.lo, -limit, limit) / (x.hi | 1);
    data[get_global_id(0)] = select(root, (int16)(ends, x.hi >> 3), x < limit);
}

/* Reverses the data through all of a large local argument, beside static local memory. */
kernel void reverse_through_local(global int *data, local int *stage, uint count)
{
    local int last[3];
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        stage[i] = data[i];
    if (get_local_id(0) < 3)
        last[get_local_id(0)] = count - 1;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        data[i] = stage[last[i % 3] - i];
}

kernel void gather_even(global const int *in, global int *out)
{
    local int even[32];
    event_t copied = async_work_group_strided_copy(even, in, 32, 2, 0);
    wait_group_events(1, &copied);
    out[get_local_id(0)] = even[31 - get_local_id(0)];
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void half_sine(global half *data)
{
    *data = sin(*data);
}

/* NVIDIA's constant bank has room for only the first. */
OFFZE_SETTABLE constant int small_table[16] = {1};
OFFZE_SETTABLE constant int large_table[1 << 15] = {2};

kernel void look_up(global int *out, int index)
{
    *out = small_table[index] + large_table[index];
}
