#include "math_cases.h"

/* Each case has a row of `data`, which holds its x and receives its result. */
#define EVALUATE(on_device, ...)                                                                   \
    x = *data;                                                                                     \
    *data = on_device;                                                                             \
    data += get_global_size(0);

#define MATH_KERNEL(T)                                                                             \
    kernel void math_##T(global T *data, global const T *ys, global const T *zs)                   \
    {                                                                                              \
        T x, y = ys[get_global_id(0)], z = zs[get_global_id(0)], part;                             \
        int whole;                                                                                 \
        data += get_global_id(0);                                                                  \
        MATH_CASES(EVALUATE)                                                                       \
    }

MATH_KERNEL(float)
MATH_KERNEL(double)

#define STORE(on_device, ...) *out = (uint)(on_device), out += get_global_size(0);

kernel void math_integer(global uint *out, global const uint *xs, global const uint *ys)
{
    uint x = xs[get_global_id(0)], y = ys[get_global_id(0)];
    int i = (int)x, j = (int)y;
    out += get_global_id(0);
    INTEGER_CASES(STORE)
}
