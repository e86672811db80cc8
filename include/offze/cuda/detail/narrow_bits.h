/* Rounding to a format of 16 bits. A wider number is first made a float that is odd unless it is
 * exact, since rounding that again gives what rounding once would. */
#pragma once
#pragma GCC system_header

#include <math.h>

#include "../vector_types.h"
#include "saturated.h"

namespace offze_detail
{
template <class To, class From> OFFZE_DETAIL_BOTH To bits_as(From from)
{
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

/* `excess` has the sign of the exact number less `nearest`. */
template <class T> OFFZE_DETAIL_BOTH float made_odd(float nearest, T excess)
{
    const unsigned bits = bits_as<unsigned>(nearest);
    if (!(excess < 0 || excess > 0) || bits % 2)
        return nearest;
    return bits_as<float>((excess < 0) == (bits >> 31) ? bits + 1 : bits - 1);
}

OFFZE_DETAIL_BOTH float as_float(float x)
{
    return x;
}

OFFZE_DETAIL_BOTH float as_float(double x)
{
    return made_odd((float)x, x - (float)x);
}

template <class Integer> OFFZE_DETAIL_BOTH float as_float(Integer x)
{
    const unsigned long long size = x < 0 ? -(unsigned long long)x : (unsigned long long)x;
    if (size < 1 << 24)
        return (float)x;
    const int shift = 40 - __builtin_clzll(size);
    const float odd = (float)((size >> shift | (size << (64 - shift) != 0)) << shift);
    return x < 0 ? -odd : odd;
}

/* The product of two narrow numbers is exact. */
OFFZE_DETAIL_BOTH float fused(float x, float y, float z)
{
    const float product = x * y, sum = fmaf(x, y, z);
    const bool is_larger = fabsf(product) > fabsf(z);
    return made_odd(sum, is_larger ? z - (sum - product) : product - (sum - z));
}

/* `way` is 1 to round up, -1 to round down, and 0 to round toward zero. */
template <class Format> OFFZE_DETAIL_BOTH unsigned short narrowed(float x, int way)
{
    const unsigned short bits = Format::narrow(x);
    const float size = fabsf(Format::widen(bits));
    const bool goes_out = way == (bits >> 15 ? -1 : 1);
    return (unsigned short)(goes_out ? bits + (size < fabsf(x)) : bits - (size > fabsf(x)));
}
} // namespace offze_detail
