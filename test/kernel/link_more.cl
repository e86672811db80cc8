#include "link.h"

OFFZE_SETTABLE constant int weights[4] = {1, 2, 3, 4};
constant int fixed[2] = {0, 7};
global int calls;

static int own(void)
{
    return 0;
}

int weigh(int i)
{
    atomic_inc(&calls);
    return weights[i] + own();
}

kernel void second(global int *out)
{
    out[0] = twice(fixed[out[0] != 0]);
}
