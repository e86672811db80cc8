/* What the kernels that write.c makes are written with. generate.c gives the constants. */
#include <offze/kernel.h>

#define never_inlined __attribute__((noinline))
#define exclusive_or(a, b) ((a) ^ (b))
#define size() (uint)(get_local_size(0) * get_local_size(1))
#define id() (uint)(get_local_id(1) * get_local_size(0) + get_local_id(0))
#define output(row) out[((row)*get_num_groups(0) + get_group_id(0)) * size() + id()]

#define shared_parameters                                                                          \
    global const uint *in, global uint *out, volatile global uint *total, local uint *scratch
#define shared_arguments in, out, total, scratch

#define declare_variables                                                                          \
    uint v0 = of_group, v1 = in[1], v2 = 2, v3 = of_group + 3, v4 = in[4], v5 = 5, v6 = of_item,   \
         v7 = of_item * 7, v8 = 8, array[array_length] = {0}
#define hash                                                                                       \
    (v0 + 3 * v1 + 5 * v2 + 7 * v3 + 9 * v4 + 11 * v5 + 13 * v6 + 15 * v7 + 17 * v8 +              \
     array[v6 % array_length])

#define exchange(result, value, from)                                                              \
    scratch[id()] = value;                                                                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    result = scratch[from % size()];                                                               \
    barrier(CLK_LOCAL_MEM_FENCE)

static inline void add_by_retrying(volatile global uint *total, uint addend)
{
    for (uint guess = 0, seen; (seen = atomic_cmpxchg(total, guess, guess + addend)) != guess;)
        guess = seen;
}

#define report_sub_group_0
#define report_sub_group_1                                                                         \
    output(sub_group_row) = get_sub_group_id(), output(lane_row) = get_sub_group_local_id()

#define define_kernel(seed, function, has_sub_groups)                                              \
    kernel void flow_##seed(global const uint *in, global uint *out, volatile global uint *total)  \
    {                                                                                              \
        local uint scratch[max_items];                                                             \
        report_sub_group_##has_sub_groups;                                                         \
        const uint result =                                                                        \
            function_##seed##_##function(shared_arguments, in[get_group_id(0)], in[id() + 9]);     \
        output(result_row) = result;                                                               \
    }
