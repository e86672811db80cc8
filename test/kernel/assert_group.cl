#include <offze/kernel.h>

kernel void gather(global int *out, int unwanted)
{
    local int scratch[8];
    offze_assert(get_global_id(1) != unwanted);
    out[offze_global_linear_id()] = offze_group_reduce_sum(1, scratch);
}
