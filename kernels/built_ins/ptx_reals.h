/* The math that differs on an NVIDIA GPU, for one type. */

#undef RELAXABLE
#if RELAXES_MATH && REAL_BITS == 32
#define RELAXABLE(name) UNARY(name, native_##name(x))
#else
#define RELAXABLE(name) UNARY(name, LIBM(name)(x))
#endif

RELAXABLE(sin)
RELAXABLE(cos)
RELAXABLE(tan)
RELAXABLE(exp)
RELAXABLE(exp2)
RELAXABLE(exp10)
RELAXABLE(log)
RELAXABLE(log2)
RELAXABLE(log10)

LIBM_UNARY(cbrt)
LIBM_UNARY(ceil)
LIBM_UNARY(cospi)
LIBM_UNARY(fabs)
LIBM_UNARY(floor)
LIBM_UNARY(lgamma)
LIBM_UNARY(rint)
LIBM_UNARY(round)
LIBM_UNARY(rsqrt)
LIBM_UNARY(sinpi)
LIBM_UNARY(sqrt)
LIBM_UNARY(trunc)
LIBM_BINARY(copysign)
LIBM_BINARY(fmax)
LIBM_BINARY(fmin)

INLINE REAL TYPED(fma)(REAL x, REAL y, REAL z)
{
    return LIBM(fma)(x, y, z);
}

INLINE REAL TYPED(mad)(REAL x, REAL y, REAL z)
{
    return LIBM(fma)(x, y, z);
}

INLINE REAL TYPED(sincos)(REAL x, REAL *cosine)
{
    REAL sine;
    LIBM(sincos)(x, &sine, cosine);
    return sine;
}
