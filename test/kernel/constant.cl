#include <offze/kernel.h>

OFFZE_SPEC_CONSTANT(int, terms, 0, 3);
OFFZE_SPEC_CONSTANT(float, ratio, 7, 2);
OFFZE_SPEC_CONSTANT(ulong, start, 8, 1);

kernel void geometric_sum(global float *out)
{
    float sum = 0, term = start();
    for (int i = 0; i < terms(); i++, term *= ratio())
        sum += term;
    out[0] = sum;
    out[1] = terms();
}
