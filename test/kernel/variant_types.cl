/* Built as C++ for OpenCL, for T=float,long. */
#include <offze/kernel.h>

template <typename Number> Number halve(Number x)
{
    return x / 2;
}

kernel void halve_into(global T *out, T value)
{
    *out = halve(value);
}

namespace model
{
OFFZE_SETTABLE constant int rate = 1;

kernel void read_rate(global int *out)
{
    *out = rate;
}
} // namespace model
