#include <offze/kernel.h>

kernel void report(global uint2 *ids)
{
    ids[offze_global_linear_id()] = (uint2)(offze_group_linear_id(), offze_local_linear_id());
}
