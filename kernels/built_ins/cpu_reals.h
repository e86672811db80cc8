/* The math that differs on a CPU, for one type. */

REAL LIBM(cbrt)(REAL), LIBM(exp10)(REAL), LIBM(ldexp)(REAL, s32), LIBM(frexp)(REAL, s32 *);
s32 LIBM(ilogb)(REAL);
REAL JOIN(LIBM(lgamma), _r)(REAL, s32 *);

LIBM_UNARY(ceil)
LIBM_UNARY(cos)
LIBM_UNARY(exp)
LIBM_UNARY(exp2)
LIBM_UNARY(fabs)
LIBM_UNARY(floor)
LIBM_UNARY(log)
LIBM_UNARY(log10)
LIBM_UNARY(log2)
LIBM_UNARY(rint)
LIBM_UNARY(sin)
LIBM_UNARY(sqrt)
LIBM_UNARY(tan)
LIBM_UNARY(trunc)
LIBM_BINARY(copysign)
UNARY(exp10, LIBM(exp10)(x))

/* The C library's own forms of these are calls, which would keep a loop from being vectorized. */
BINARY(fmin, x != x ? y : y < x ? y : x)
BINARY(fmax, x != x ? y : y > x ? y : x)
UNARY(round, TYPED(trunc)(x + TYPED(copysign)(JOIN(BELOW_ONE_f, REAL_BITS) / 2, x)))
UNARY(rsqrt, 1 / TYPED(sqrt)(x))

INLINE REAL TYPED(fma)(REAL x, REAL y, REAL z)
{
    return BUILT_IN(fma)(x, y, z);
}

INLINE REAL TYPED(mad)(REAL x, REAL y, REAL z)
{
#ifdef __FMA__
    return TYPED(fma)(x, y, z);
#else
    return x * y + z;
#endif
}

/* Plain lgamma would write to a variable of the process. */
INLINE REAL TYPED(lgamma)(REAL x)
{
    s32 sign;
    return JOIN(LIBM(lgamma), _r)(x, &sign);
}

/* glibc's double misses OpenCL's 2 ulps, and a step of Newton's method mends that. */
INLINE REAL TYPED(cbrt)(REAL x)
{
    REAL root = LIBM(cbrt)(x);
    return REAL_BITS == 32 || x + x == x ? root : root - (root - x / (root * root)) / 3;
}

INLINE REAL TYPED(sincos)(REAL x, REAL *cosine)
{
    *cosine = TYPED(cos)(x);
    return TYPED(sin)(x);
}

/* For x from -1/2 to 1/2. Each function is accurate near 0. */
UNARY(near_sinpi, TYPED(fabs)(x) <= 0.25f
                      ? TYPED(sin)((REAL)PI * x)
                      : TYPED(copysign)(TYPED(cos)((REAL)PI * (0.5f - TYPED(fabs)(x))), x))

/* Taking whole turns out of x is exact, which it would not be for x * pi. */
INLINE REAL TYPED(sinpi)(REAL x)
{
    REAL whole = TYPED(rint)(x), sine = TYPED(near_sinpi)(x - whole);
    return sine == 0 ? x * 0 : TYPED(floor)(whole / 2) * 2 == whole ? sine : -sine;
}

INLINE REAL TYPED(cospi)(REAL x)
{
    REAL turn = TYPED(fabs)(x - 2 * TYPED(rint)(x / 2));
    return turn < 0.25f ? TYPED(cos)((REAL)PI * turn) : TYPED(near_sinpi)(0.5f - turn);
}
