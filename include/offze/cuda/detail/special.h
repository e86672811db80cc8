/* The mathematical functions that CUDA has beyond C's. The host has them too. */
#pragma once
#pragma clang system_header

#include "math.h"

/* clang-format off */
#define OFFZE_DETAIL_ON_HOST(name, ...)                                                            \
    static inline float name##f(float x) { return (float)(__VA_ARGS__); }                          \
    static inline double name(double x) { return __VA_ARGS__; }

#if !__GLIBC_PREREQ(2, 41)
OFFZE_DETAIL_ON_HOST(sinpi, (double)sinl(M_PIl * (fabs(remainder(x, 2.0)) > 0.5
    ? copysign(1.0, remainder(x, 2.0)) - remainder(x, 2.0) : remainder(x, 2.0))))
OFFZE_DETAIL_ON_HOST(cospi, (double)sinl(M_PIl * (0.5L - fabs(remainder(x, 2.0)))))
#endif
#if !__GLIBC_PREREQ(2, 42)
OFFZE_DETAIL_ON_HOST(rsqrt, 1 / sqrt((double)x))
#endif
/* clang-format on */

namespace offze_detail
{
/* exp(scale * x * x), without the error of rounding the square. */
template <class T> OFFZE_DETAIL_BOTH T exp_of_square(T x, T scale)
{
    const T square = x * x, rough = exp(scale * square);
    return fma(rough, scale * fma(x, x, -square), rough);
}

template <class T> OFFZE_DETAIL_EXACT OFFZE_DETAIL_BOTH T scaled_erfc(T x)
{
    if (x < -27)
        return (T)INFINITY;
    if (x < 8)
        return exp(x * x) < (T)INFINITY ? exp_of_square(x, (T)1) * erfc(x) : (T)INFINITY;
    T fraction = x; /* Laplace's continued fraction */
    for (int k = 16; k > 0; k--)
        fraction = x + (T)k / 2 / fraction;
    return (T)(M_2_SQRTPI / 2) / fraction;
}

/* The x from 0 up for which erf(x) is `near` and erfc(x) is `far`. Only the smaller of the two need
 * be exact. It starts from Winitzki's estimate, and takes steps of Newton's method: in the tail on
 * the logarithm, which neither underflows nor bends much. */
template <class T> OFFZE_DETAIL_EXACT OFFZE_DETAIL_BOTH T inverse_erf(T near, T far)
{
    if (!(far > 0))
        return far == 0 ? (T)INFINITY : (T)NAN;
    const T slope = (T)M_2_SQRTPI, a = (T)0.147, logarithm = log(far * (2 - far));
    const T middle = (T)(M_2_PI / 0.147) + logarithm / 2;
    T x = near < (T)0.1 ? near / slope : sqrt(sqrt(middle * middle - logarithm / a) - middle);
    for (unsigned step = 0; step < sizeof(T) / 2; step++) {
        if (near < (T)0.5)
            x -= (erf(x) - near) / slope * exp(x * x);
        else if (x < 8)
            x += log1p((erfc(x) - far) / far) * scaled_erfc(x) / slope;
        else
            x += (fma(-x, x, -log(far)) + log(scaled_erfc(x))) * scaled_erfc(x) / slope;
    }
    return x;
}

template <class T> OFFZE_DETAIL_BOTH T inverse_erfc(T y)
{
    return y > 1 ? -inverse_erf(y - 1, 2 - y) : inverse_erf(1 - y, y);
}

/* In the lower tail, rounding x over the root of 2 would be felt many times over. */
template <class T> OFFZE_DETAIL_EXACT OFFZE_DETAIL_BOTH T normal_distribution(T x)
{
    const T scaled = -x * (T)M_SQRT1_2;
    if (x < -40)
        return 0;
    return x < -1 ? exp_of_square(x, (T)-0.5) * scaled_erfc(scaled) / 2 : erfc(scaled) / 2;
}

/* One step of Newton's method takes back the error of dividing. */
template <class T> OFFZE_DETAIL_EXACT OFFZE_DETAIL_BOTH T inverse_cube_root(T x)
{
    const T rough = 1 / cbrt(x), error = fma(-(x * rough), rough * rough, (T)1);
    return error == error ? fma(rough, error / 3, rough) : rough;
}

template <class T> OFFZE_DETAIL_BOTH T length(int count, const T *parts)
{
    T total = 0;
    for (int i = 0; i < count; i++)
        total = hypot(total, parts[i]);
    return total;
}
} // namespace offze_detail

/* clang-format off */
#define OFFZE_DETAIL_SPECIAL(name, ...)                                                            \
    OFFZE_DETAIL_FORMS(OFFZE_DETAIL_BOTH, name, OFFZE_DETAIL_REAL, __VA_ARGS__)
#define OFFZE_DETAIL_COUNTED(T) (int count, const T *parts)

OFFZE_DETAIL_SPECIAL(erfcx, OFFZE_DETAIL_X, offze_detail::scaled_erfc(x))
OFFZE_DETAIL_SPECIAL(erfinv, OFFZE_DETAIL_X,
                     copysign(offze_detail::inverse_erf(fabs(x), 1 - fabs(x)), x))
OFFZE_DETAIL_SPECIAL(erfcinv, OFFZE_DETAIL_X, offze_detail::inverse_erfc(x))
OFFZE_DETAIL_SPECIAL(normcdf, OFFZE_DETAIL_X, offze_detail::normal_distribution(x))
OFFZE_DETAIL_SPECIAL(normcdfinv, OFFZE_DETAIL_X, (T)-M_SQRT2 * erfcinv(2 * x))
OFFZE_DETAIL_SPECIAL(rcbrt, OFFZE_DETAIL_X, offze_detail::inverse_cube_root(x))
OFFZE_DETAIL_SPECIAL(rhypot, OFFZE_DETAIL_XY, 1 / hypot(x, y))
OFFZE_DETAIL_SPECIAL(norm3d, OFFZE_DETAIL_XYZ, hypot(hypot(x, y), z))
OFFZE_DETAIL_SPECIAL(rnorm3d, OFFZE_DETAIL_XYZ, 1 / norm3d(x, y, z))
OFFZE_DETAIL_SPECIAL(norm4d, OFFZE_DETAIL_XYZW, hypot(hypot(x, y), hypot(z, w)))
OFFZE_DETAIL_SPECIAL(rnorm4d, OFFZE_DETAIL_XYZW, 1 / norm4d(x, y, z, w))
OFFZE_DETAIL_SPECIAL(norm, OFFZE_DETAIL_COUNTED, offze_detail::length(count, parts))
OFFZE_DETAIL_SPECIAL(rnorm, OFFZE_DETAIL_COUNTED, 1 / norm(count, parts))
OFFZE_DETAIL_FORMS(OFFZE_DETAIL_BOTH, sincospi, OFFZE_DETAIL_VOID, OFFZE_DETAIL_X_TO_REALS,
                   (void)(*sine = (T)sinpi(x), *cosine = (T)cospi(x)))

#define OFFZE_DETAIL_BESSEL(name, ...)                                                             \
    OFFZE_DETAIL_ABSENT("offze has no Bessel functions for the device")                            \
    float name##f(__VA_ARGS__ float);                                                              \
    OFFZE_DETAIL_ABSENT("offze has no Bessel functions for the device")                            \
    double name(__VA_ARGS__ double);

OFFZE_DETAIL_BESSEL(cyl_bessel_i0, )
OFFZE_DETAIL_BESSEL(cyl_bessel_i1, )
/* clang-format on */
