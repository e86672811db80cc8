#include "link.h"

static int own(void)
{
    return 1000;
}

kernel void first(global int *out)
{
    out[get_global_id(0)] = twice(weigh(get_global_id(0))) + weights[0] + own();
}
