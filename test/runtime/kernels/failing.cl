#include <offze/kernel.h>

/* As `advance`, but it fails for an element that is not below `limit`. */
kernel void advance_below(global uint *data, uint count, uint addend, uint limit)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    offze_assert(i < limit);
    data[i] = data[i] * 3 + addend;
}

kernel void write_before(global uint *data)
{
    data[-1] = 0;
}
