/* The math that is the same on every device, for one type. The device's own file of reals is before
 * this one. */

LIBM_UNARY(acos)
LIBM_UNARY(acosh)
LIBM_UNARY(asin)
LIBM_UNARY(asinh)
LIBM_UNARY(atan)
LIBM_UNARY(atanh)
LIBM_UNARY(cosh)
LIBM_UNARY(erf)
LIBM_UNARY(erfc)
LIBM_UNARY(expm1)
LIBM_UNARY(log1p)
LIBM_UNARY(logb)
LIBM_UNARY(sinh)
LIBM_UNARY(tanh)
LIBM_UNARY(tgamma)
LIBM_BINARY(atan2)
LIBM_BINARY(fmod)
LIBM_BINARY(hypot)
LIBM_BINARY(nextafter)
LIBM_BINARY(pow)
LIBM_BINARY(remainder)

/* A quotient in float would use up the error that these are allowed. */
UNARY(acospi, (REAL)(acos((f64)x) / PI))
UNARY(asinpi, (REAL)(asin((f64)x) / PI))
UNARY(atanpi, (REAL)(atan((f64)x) / PI))
BINARY(atan2pi, (REAL)(atan2((f64)x, (f64)y) / PI))
UNARY(tanpi, TYPED(sinpi)(x) / TYPED(cospi)(x))

UNARY(degrees, (REAL)(180 / PI) * x)
UNARY(radians, (REAL)(PI / 180) * x)
UNARY(sign, x > 0 ? 1 : x < 0 ? -1 : x == x ? x : 0)
BINARY(fdim, x <= y ? 0 : x - y)
BINARY(maxmag, TYPED(fabs)(x) > TYPED(fabs)(y)   ? x
               : TYPED(fabs)(y) > TYPED(fabs)(x) ? y
                                                 : TYPED(fmax)(x, y))
BINARY(minmag, TYPED(fabs)(x) < TYPED(fabs)(y)   ? x
               : TYPED(fabs)(y) < TYPED(fabs)(x) ? y
                                                 : TYPED(fmin)(x, y))

INLINE int TYPED(is_finite)(REAL x)
{
    return TYPED(fabs)(x) < ENDLESS;
}

INLINE REAL TYPED(smoothstep)(REAL low, REAL high, REAL x)
{
    REAL t = TYPED(fmin)(TYPED(fmax)((x - low) / (high - low), 0), 1);
    return t * t * (3 - 2 * t);
}

INLINE REAL TYPED(ldexp)(REAL x, s32 n)
{
    return LIBM(ldexp)(x, n);
}

INLINE s32 TYPED(ilogb)(REAL x)
{
    return x != x ? 0x7fffffff : LIBM(ilogb)(x);
}

/* A float would lose the low bits of a large exponent, and so the result's sign. */
INLINE REAL TYPED(pown)(REAL x, s32 n)
{
    REAL power = TYPED(pow)(TYPED(fabs)(x), (REAL)n);
    return n & 1 ? TYPED(copysign)(power, x) : power;
}

INLINE REAL TYPED(powr)(REAL x, REAL y)
{
    int is_open = y == 0 ? x == 0 || !TYPED(is_finite)(x) : x == 1 && !TYPED(is_finite)(y);
    return x < 0 || is_open ? NOT_A_NUMBER : TYPED(pow)(TYPED(fabs)(x), y);
}

/* The last factor makes up for the rounding of 1 / n. */
INLINE REAL TYPED(rootn)(REAL x, s32 n)
{
    f64 size = TYPED(fabs)(x), inverse = 1.0 / n, root = pow(size, inverse);
    if (n == 0 || (x < 0 && !(n & 1)))
        return NOT_A_NUMBER;
    if (REAL_BITS == 64 && root > 0 && root < ENDLESS)
        root += root * (fma(-inverse, (f64)n, 1.0) * inverse * log(size));
    return n & 1 ? TYPED(copysign)((REAL)root, x) : (REAL)root;
}

/* These have a second result. */

INLINE REAL TYPED(fract)(REAL x, REAL below_one, REAL *whole)
{
    *whole = TYPED(floor)(x);
    if (x == 0 || !TYPED(is_finite)(x))
        return x == x ? TYPED(copysign)(0, x) : x;
    return TYPED(fmin)(x - *whole, below_one);
}

INLINE REAL TYPED(modf)(REAL x, REAL *whole)
{
    *whole = TYPED(trunc)(x);
    return TYPED(copysign)(x == *whole ? 0 : x - *whole, x);
}

INLINE REAL TYPED(frexp)(REAL x, s32 *exponent)
{
    *exponent = 0;
    return TYPED(is_finite)(x) ? LIBM(frexp)(x, exponent) : x;
}

INLINE REAL TYPED(lgamma_r)(REAL x, s32 *sign)
{
    REAL whole = TYPED(floor)(x);
    *sign = x > 0 ? 1 : !(x > whole) ? 0 : TYPED(floor)(whole / 2) * 2 == whole ? 1 : -1;
    return TYPED(lgamma)(x);
}

/* OpenCL wants seven bits of the quotient, and C gives three. */
INLINE REAL TYPED(remquo)(REAL x, REAL y, s32 *quotient)
{
    REAL rest = TYPED(remainder)(x, y), size = TYPED(fabs)(y);
    REAL reduced = TYPED(fmod)(TYPED(fabs)(x), 128 * size);
    REAL count = reduced / size - (x < 0 ? -rest : rest) / size;
    s32 bits = rest == rest ? (s32)TYPED(rint)(count) & 127 : 0;
    *quotient = (x < 0) == (y < 0) ? bits : -bits;
    return rest;
}

/* Geometry. A vector comes as four numbers, of which those that it lacks are 0. */

INLINE REAL TYPED(squares)(REAL x, REAL y, REAL z, REAL w)
{
    return x * x + y * y + z * z + w * w;
}

/* A factor that keeps the squares from overflowing or vanishing. */
INLINE REAL TYPED(safe_scale)(REAL squares)
{
    const REAL large = REAL_BITS == 32 ? 0x1p90 : 0x1p600;
    return squares > large ? 1 / large : squares < 1 / large ? large : 1;
}

INLINE REAL TYPED(length)(REAL x, REAL y, REAL z, REAL w)
{
    REAL scale = TYPED(safe_scale)(TYPED(squares)(x, y, z, w));
    REAL root = TYPED(sqrt)(TYPED(squares)(x * scale, y * scale, z * scale, w * scale));
    return root * (scale == 1 ? 1 : scale > 1 ? TYPED(safe_scale)(ENDLESS) : TYPED(safe_scale)(0));
}

INLINE REAL TYPED(fast_length)(REAL x, REAL y, REAL z, REAL w)
{
    return TYPED(sqrt)(TYPED(squares)(x, y, z, w));
}

INLINE REAL TYPED(distance)(REAL a, REAL b, REAL c, REAL d, REAL x, REAL y, REAL z, REAL w)
{
    return TYPED(length)(a - x, b - y, c - z, d - w);
}

INLINE REAL TYPED(fast_distance)(REAL a, REAL b, REAL c, REAL d, REAL x, REAL y, REAL z, REAL w)
{
    return TYPED(fast_length)(a - x, b - y, c - z, d - w);
}

UNARY(direction, TYPED(copysign)(TYPED(fabs)(x) == ENDLESS, x))

/* Each gives the result's component for `own`. */
INLINE REAL TYPED(normalize)(REAL own, REAL x, REAL y, REAL z, REAL w)
{
    REAL scale = TYPED(safe_scale)(TYPED(squares)(x, y, z, w));
    REAL squares = TYPED(squares)(x * scale, y * scale, z * scale, w * scale);
    own *= scale;
    if (squares == ENDLESS) {
        own = TYPED(direction)(own);
        squares = TYPED(squares)(TYPED(direction)(x), TYPED(direction)(y), TYPED(direction)(z),
                                 TYPED(direction)(w));
    }
    return squares == 0 ? own : own * TYPED(rsqrt)(squares);
}

INLINE REAL TYPED(fast_normalize)(REAL own, REAL x, REAL y, REAL z, REAL w)
{
    REAL squares = TYPED(squares)(x, y, z, w);
    return squares == 0 ? own : own * TYPED(rsqrt)(squares);
}

INLINE REAL TYPED(cross)(u32 lane, REAL a, REAL b, REAL c, REAL d, REAL x, REAL y, REAL z, REAL w)
{
    return lane == 0 ? b * z - c * y : lane == 1 ? c * x - a * z : lane == 2 ? a * y - b * x : 0;
}
