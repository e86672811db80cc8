#include <offze/kernel.h>

kernel void multiply(global int *table)
{
    table[offze_global_linear_id()] = (int)(get_global_id(0) * get_global_id(1));
}
