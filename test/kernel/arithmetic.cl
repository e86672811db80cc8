/* What clang leaves to a library or to instructions that SPIR-V lacks. */
#include "arithmetic_cases.h"
#include "widening_cases.h"

#define DEFINE(name, Left, Right, Result)                                                          \
    kernel void name(global const long *values, int count, global long *out)                       \
    {                                                                                              \
        const size_t i = get_global_id(0);                                                         \
        OVERFLOWS(Left, Right, Result, values[i / count], values[i % count], (out + 6 * i));       \
    }

OVERFLOW_CASES(DEFINE)

kernel void complex_numbers(global const float *parts, int count, global float *out)
{
    const size_t i = get_global_id(0);
    COMPLEX_RESULTS(parts, count, i, (out + 4 * i));
}

#define DEFINE_WIDENING(name, Narrow, Wide)                                                        \
    kernel void name(global const void *left, global const void *right, global void *out)          \
    {                                                                                              \
        const size_t i = get_global_id(0);                                                         \
        const Narrow a = ((global const Narrow *)left)[i], b = ((global const Narrow *)right)[i];  \
        WIDENING_RESULTS_OF(Narrow, Wide, a, b, (global Narrow *)out + i, get_global_size(0));     \
    }

WIDENING_CASES(DEFINE_WIDENING)
