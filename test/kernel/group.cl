#include <offze/kernel.h>

/* Ten results for each work-item, all through one scratch array. */
#define COLLECTIVES(T)                                                                             \
    kernel void collectives_##T(global const T *in, global T *out, local T *scratch, uint from)    \
    {                                                                                              \
        size_t at =                                                                                \
            offze_group_linear_id() * offze_local_linear_range() + offze_local_linear_id();        \
        T value = in[at];                                                                          \
        out += at * 10;                                                                            \
        out[0] = offze_group_reduce_sum(value, scratch);                                           \
        out[1] = offze_group_inclusive_scan_sum(value, scratch);                                   \
        out[2] = offze_group_exclusive_scan_sum(value, scratch);                                   \
        out[3] = offze_group_reduce_min(value, scratch);                                           \
        out[4] = offze_group_inclusive_scan_min(value, scratch);                                   \
        out[5] = offze_group_exclusive_scan_min(value, scratch);                                   \
        out[6] = offze_group_reduce_max(value, scratch);                                           \
        out[7] = offze_group_inclusive_scan_max(value, scratch);                                   \
        out[8] = offze_group_exclusive_scan_max(value, scratch);                                   \
        out[9] = offze_group_broadcast(value, from, scratch);                                      \
    }

COLLECTIVES(int)
COLLECTIVES(uint)
COLLECTIVES(long)
COLLECTIVES(ulong)
COLLECTIVES(float)
COLLECTIVES(double)
