#include "machine/numbers.h"

#include <fenv.h>

/* IEEE 754's binary16, which not every compiler of the project has as a type. */
enum {
    FRACTION_BITS = 10,
    LEAST_EXPONENT = -14,
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
};

double from_half(word half)
{
    const int magnitude = (int)(half % HALF_SIGN), one = 1 << FRACTION_BITS;
    const int field = magnitude / one, fraction = magnitude % one;
    double value = ldexp(field ? one + fraction : fraction,
                         LEAST_EXPONENT + (field ? field - 1 : 0) - FRACTION_BITS);
    if (magnitude >= HALF_INFINITY)
        value = magnitude == HALF_INFINITY ? INFINITY : NAN;
    return half & HALF_SIGN ? -value : value;
}

word to_half(long double value)
{
    const word sign = signbit(value) ? HALF_SIGN : 0;
    if (!isfinite(value))
        return sign | (isnan(value) ? HALF_NAN : HALF_INFINITY);
    const int exponent = fabsl(value) < ldexp(1, LEAST_EXPONENT) ? LEAST_EXPONENT : ilogbl(value);
    /* A significand that rounds up to the next power of two carries into the exponent. */
    const word significand = (word)fabsl(nearbyintl(ldexpl(value, FRACTION_BITS - exponent)));
    const word magnitude = ((word)(exponent - LEAST_EXPONENT) << FRACTION_BITS) + significand;
    if (magnitude < HALF_INFINITY)
        return sign | magnitude;
    const int mode = fegetround();
    const bool rounds_away = mode == FE_TONEAREST || mode == (sign ? FE_DOWNWARD : FE_UPWARD);
    return sign | (rounds_away ? HALF_INFINITY : HALF_INFINITY - 1);
}
