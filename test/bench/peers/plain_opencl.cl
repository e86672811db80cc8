/* What comes before plain.cl on an OpenCL platform. */
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define PLAIN_KERNEL(name, T)                                                                      \
    kernel void name(global T *restrict out, global const T *restrict in, uint n)
#define SHARED local
#define SETTABLE constant
#define FUNCTION
#define GLOBAL global
#define LOCAL local
#define offze_global_linear_id() get_global_id(0)

#ifdef cl_intel_required_subgroup_size
#define SUB_GROUPS_OF_32 __attribute__((intel_reqd_sub_group_size(32)))
#endif

#ifdef __opencl_c_work_group_collective_functions
#define BLOCK_SUM(value, scratch) work_group_reduce_add(value)
#else
float BLOCK_SUM(float value, local float *scratch)
{
    const uint own = get_local_id(0);
    scratch[own] = value;
    for (uint gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < gap)
            scratch[own] += scratch[own + gap];
    }
    return scratch[own];
}
#endif

void offze_atomic_add(global double *sum, double value)
{
    volatile global ulong *bits = (volatile global ulong *)sum;
    ulong seen = *bits, expected;
    do {
        expected = seen;
        seen = atom_cmpxchg(bits, expected, as_ulong(as_double(expected) + value));
    } while (seen != expected);
}
