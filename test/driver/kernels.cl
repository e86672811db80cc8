/* Plain OpenCL C, as a program that knows nothing of offze would bring. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

/* Does not commute with itself, so a result tells the order of the launches. */
kernel void advance(global uint *values, uint term)
{
    values[get_global_id(0)] = values[get_global_id(0)] * 3 + term;
}

kernel void churn(global uint *value, uint rounds)
{
    uint state = *value;
    for (uint i = 0; i < rounds; i++)
        state = (state ^ (state >> 7)) * 31 + i;
    *value = state;
}

/* Adds one, slowly. */
kernel void tally(volatile global int *counter)
{
    uint state = *counter;
    for (uint i = 0; i < 10000; i++)
        state = (state ^ (state >> 7)) * 31 + i;
    counter[1] = state;
    counter[0] += 1;
}

kernel void ids(global ulong *out)
{
    size_t item = 0;
    for (int axis = 2; axis >= 0; axis--)
        item = item * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
    for (int axis = 0; axis < 3; axis++) {
        global ulong *mine = out + (item * 3 + axis) * 5;
        mine[0] = get_global_id(axis);
        mine[1] = get_local_id(axis);
        mine[2] = get_group_id(axis);
        mine[3] = get_local_size(axis);
        mine[4] = get_num_groups(axis);
    }
}

typedef struct {
    char tag;
    double weight;
    short parts[3];
} record;

kernel void mixed(global double *out, char small, record whole, float4 four, ushort medium,
                  int3 three, long large, constant int *table, global int *absent)
{
    out[0] = small;
    out[1] = whole.tag + whole.weight + whole.parts[2];
    out[2] = four.x + 10 * four.w;
    out[3] = medium;
    out[4] = three.x + 10 * three.z;
    out[5] = large;
    out[6] = table[1];
    out[7] = absent == 0;
}

__attribute__((reqd_work_group_size(8, 1, 1))) kernel void
mirror(global long *out, local char *bytes, local long *words)
{
    local int fixed[8];
    size_t me = get_local_id(0), other = 7 - me;
    bytes[me] = me + 1;
    words[me] = (me + 1) * 100;
    fixed[me] = (me + 1) * 10000;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = bytes[other] + words[other] + fixed[other];
}

kernel void atomics(global int *narrow, global long *wide)
{
    int me = get_global_id(0);
    atomic_add(&narrow[0], me);
    atomic_max(&narrow[1], me);
    atomic_min(&narrow[2], -me);
    atomic_inc(&narrow[3]);
    for (int seen = 0, old = -1; seen != old; seen = atomic_cmpxchg(&narrow[4], old, old + 2))
        old = seen;
    atom_add(&wide[0], (long)me << 32);
    atom_max(&wide[1], (long)me << 32);
    for (long seen = 0, old = -1; seen != old; seen = atom_cmpxchg(&wide[2], old, old + (1L << 33)))
        old = seen;
}

kernel void math(global double *out, float x, double y)
{
    float cosine;
    out[0] = sincos(x, &cosine);
    out[1] = cosine;
    out[2] = exp(x);
    out[3] = pow(x, 2.5f);
    out[4] = length((float2)(x, 2));
    out[5] = dot((float4)(x), (float4)(1, 2, 3, 4));
    out[6] = log(y);
    out[7] = atan2(y, 2.0);
    out[8] = fma(y, y, 1.0);
    out[9] = isnan(sqrt(-y));
    out[10] = convert_uchar_sat_rte(x * 1000);
    out[11] = popcount((uint)(y * 4));
}

/* Vectors that no processor passes in a register. `values` has 16 inputs, and room for results. */
kernel void wide_math(global double *values, global half *halves)
{
    double16 x = vload16(0, values), cosine;
    vstore16(sincos(x, &cosine), 1, values);
    vstore16(cosine, 2, values);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    vstore16(pow(x, 3 * x), 3, values);
    vstore16(convert_double16(half_exp(convert_float16(x))), 4, values);
    vstore16(clamp(fma(x, x, x), 2.5, 5.0), 5, values);
    vstore16(select(x, -x, convert_long16(16 * x) - 24), 6, values);
    vstore_half16(x, 1, halves);
    vstorea_half3_rtz(x.s123, 1, halves);
}

typedef struct {
    int words[40];
} block;

/* The compiler makes memset, memcpy and lifetime intrinsics of this. */
kernel void blocks(global block *all, int index)
{
    block zeroed = {{0}};
    int table[6] = {2, 3, 5, 7, 11, 13};
    table[index] += 100;
    zeroed.words[index] = table[all[0].words[0]];
    all[2] = all[1];
    all[1] = zeroed;
}

/* `out` starts as zeros. */
kernel void hoard(global uint *out)
{
    uint table[4096];
    size_t me = get_global_id(0);
    for (uint i = 0; i < 4096; i++)
        table[i] = i * me;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[me] = table[out[me] + 3];
}

kernel void greet(int number)
{
    printf("%s %d %.1f\n", "hello", number, number / 2.0f);
}

int __attribute__((overloadable)) __spirv_SpecConstant(int id, int fallback);
double __attribute__((overloadable)) __spirv_SpecConstant(int id, double fallback);

kernel void constants(global double *out)
{
    out[0] = __spirv_SpecConstant(1, 10);
    out[1] = __spirv_SpecConstant(7, 0.5);
    out[2] = __spirv_SpecConstant(9, 30);
}
