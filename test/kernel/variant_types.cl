/* Built as C++ for OpenCL, for T=float,long. */
template <typename Number> Number halve(Number x)
{
    return x / 2;
}

kernel void halve_into(global T *out, T value)
{
    *out = halve(value);
}
