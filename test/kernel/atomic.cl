#include <offze/kernel.h>

/* Adds `step` once for each work-item: to sums[0] directly, and to sums[1] by way of local memory.
 */
#define ADD_UP(T)                                                                                  \
    kernel void add_up_##T(global T *sums, global T *before, T step)                               \
    {                                                                                              \
        local T group_sum;                                                                         \
        if (offze_local_linear_id() == 0)                                                          \
            group_sum = 0;                                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        before[offze_global_linear_id()] = offze_atomic_add(&sums[0], step);                       \
        offze_atomic_add(&group_sum, step);                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (offze_local_linear_id() == 0)                                                          \
            offze_atomic_add(&sums[1], group_sum);                                                 \
    }

ADD_UP(float)
ADD_UP(double)
