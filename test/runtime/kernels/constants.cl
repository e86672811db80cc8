#include <offze/kernel.h>

OFFZE_SPEC_CONSTANT(int, repeats, 0, 3);
OFFZE_SPEC_CONSTANT(float, gain, 7, 1.5f);
OFFZE_SPEC_CONSTANT(long, base, 1000, -5);

kernel void specialized(global long *out)
{
    *out = base();
    for (int i = 0; i < repeats(); i++)
        *out += (long)(gain() * 2);
}

OFFZE_SETTABLE constant int weights[4] = {1, 1, 1, 1};

kernel void weighted(global long *out)
{
    *out = weights[repeats()];
}
