/* The functions of <math.h> and <cmath> for the device. Those of the host overload them. */
#pragma once
#pragma clang system_header

#include "saturated.h"
#include "spirv.h"

/* clang-format off */
#define OFFZE_DETAIL_UNARY(X)                                                                      \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cosh) X(erf) X(erfc)      \
    X(exp2) X(expm1) X(fabs) X(floor) X(lgamma) X(log1p) X(logb) X(rint) X(round) X(sinh)          \
    X(tanh) X(tgamma) X(trunc)
#define OFFZE_DETAIL_RELAXABLE(X) X(cos) X(exp) X(log) X(log10) X(log2) X(sin) X(sqrt) X(tan)
#define OFFZE_DETAIL_BINARY(X)                                                                     \
    X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(nextafter) X(remainder)
#define OFFZE_DETAIL_OTHERS(X)                                                                     \
    X(abs) X(fma) X(frexp) X(ilogb) X(labs) X(ldexp) X(llabs) X(llrint) X(llround) X(lrint)        \
    X(lround) X(modf) X(nearbyint) X(pow) X(remquo) X(scalbln) X(scalbn)

/* NAMEf and NAME for float, and NAME for double. In the macro's other arguments, T is the type. */
#define OFFZE_DETAIL_FORM(kind, name, Real, Result, parameters, ...)                               \
    kind Result(Real) name parameters(Real) { typedef Real T; return __VA_ARGS__; }
#define OFFZE_DETAIL_FORMS(kind, name, ...)                                                        \
    OFFZE_DETAIL_FORM(kind, name##f, float, __VA_ARGS__)                                           \
    OFFZE_DETAIL_FORM(kind, name, float, __VA_ARGS__)                                              \
    OFFZE_DETAIL_FORM(kind, name, double, __VA_ARGS__)
#define OFFZE_DETAIL_MATH(...) OFFZE_DETAIL_FORMS(OFFZE_DETAIL_DEVICE, __VA_ARGS__)

#define OFFZE_DETAIL_REAL(T) T
#define OFFZE_DETAIL_INT(T) int
#define OFFZE_DETAIL_LONG(T) long
#define OFFZE_DETAIL_LONG_LONG(T) long long
#define OFFZE_DETAIL_VOID(T) void
#define OFFZE_DETAIL_X(T) (T x)
#define OFFZE_DETAIL_XY(T) (T x, T y)
#define OFFZE_DETAIL_XYZ(T) (T x, T y, T z)
#define OFFZE_DETAIL_XYZW(T) (T x, T y, T z, T w)
#define OFFZE_DETAIL_XN(T) (T x, long n)
#define OFFZE_DETAIL_XI(T) (T x, int n)
#define OFFZE_DETAIL_X_TO_INT(T) (T x, int *out)
#define OFFZE_DETAIL_XY_TO_INT(T) (T x, T y, int *out)
#define OFFZE_DETAIL_X_TO_REAL(T) (T x, T *out)
#define OFFZE_DETAIL_X_TO_REALS(T) (T x, T *sine, T *cosine)

#define OFFZE_DETAIL_INSTRUCTION(name, Result, parameters)                                         \
    __device__ Result(float) __spirv_ocl_##name parameters(float);                                 \
    __device__ Result(double) __spirv_ocl_##name parameters(double);
#define OFFZE_DETAIL_DIRECT(name, Result, parameters, ...)                                         \
    OFFZE_DETAIL_INSTRUCTION(name, Result, parameters)                                             \
    OFFZE_DETAIL_MATH(name, Result, parameters, __spirv_ocl_##name(__VA_ARGS__))

/* As in C++, an integer counts as a double, and so does a float beside either. */
#define OFFZE_DETAIL_FOR_INTEGERS(name)                                                            \
    template <class T> OFFZE_DETAIL_DEVICE                                                         \
    typename offze_detail::only_if<offze_detail::is<T>::integer, double>::type name(T x)           \
    { return name((double)x); }
#define OFFZE_DETAIL_FOR_MIXTURES(name)                                                            \
    template <class T, class U> OFFZE_DETAIL_DEVICE                                                \
    typename offze_detail::only_if<offze_detail::is<T>::number && offze_detail::is<U>::number,     \
                                   double>::type                                                   \
    name(T x, U y) { return name((double)x, (double)y); }

#define OFFZE_DETAIL_OF_ONE(name)                                                                  \
    OFFZE_DETAIL_DIRECT(name, OFFZE_DETAIL_REAL, OFFZE_DETAIL_X, x) OFFZE_DETAIL_FOR_INTEGERS(name)
#define OFFZE_DETAIL_OF_TWO(name)                                                                  \
    OFFZE_DETAIL_DIRECT(name, OFFZE_DETAIL_REAL, OFFZE_DETAIL_XY, x, y)                            \
    OFFZE_DETAIL_FOR_MIXTURES(name)

/* Under --use_fast_math, these functions of a float are their intrinsics. */
#ifdef __USE_FAST_MATH__
#define OFFZE_DETAIL_IS_RELAXED(T) (sizeof(T) == sizeof(float))
#else
#define OFFZE_DETAIL_IS_RELAXED(T) false
#endif
#define OFFZE_DETAIL_WITH_INTRINSIC(name)                                                          \
    __device__ float __spirv_ocl_native_##name(float);                                             \
    OFFZE_DETAIL_DEVICE float __##name##f(float x) { return __spirv_ocl_native_##name(x); }        \
    OFFZE_DETAIL_INSTRUCTION(name, OFFZE_DETAIL_REAL, OFFZE_DETAIL_X)                              \
    OFFZE_DETAIL_MATH(name, OFFZE_DETAIL_REAL, OFFZE_DETAIL_X,                                     \
                      OFFZE_DETAIL_IS_RELAXED(T) ? (T)__##name##f(x) : __spirv_ocl_##name(x))      \
    OFFZE_DETAIL_FOR_INTEGERS(name)

OFFZE_DETAIL_UNARY(OFFZE_DETAIL_OF_ONE)
OFFZE_DETAIL_OF_ONE(cospi)
OFFZE_DETAIL_OF_ONE(sinpi)
OFFZE_DETAIL_OF_ONE(rsqrt)
OFFZE_DETAIL_RELAXABLE(OFFZE_DETAIL_WITH_INTRINSIC)
OFFZE_DETAIL_WITH_INTRINSIC(exp10)
OFFZE_DETAIL_BINARY(OFFZE_DETAIL_OF_TWO)

OFFZE_DETAIL_DIRECT(fma, OFFZE_DETAIL_REAL, OFFZE_DETAIL_XYZ, x, y, z)
OFFZE_DETAIL_DIRECT(frexp, OFFZE_DETAIL_REAL, OFFZE_DETAIL_X_TO_INT, x, out)
OFFZE_DETAIL_DIRECT(ilogb, OFFZE_DETAIL_INT, OFFZE_DETAIL_X, x)
OFFZE_DETAIL_DIRECT(ldexp, OFFZE_DETAIL_REAL, OFFZE_DETAIL_XI, x, n)
OFFZE_DETAIL_DIRECT(modf, OFFZE_DETAIL_REAL, OFFZE_DETAIL_X_TO_REAL, x, out)
OFFZE_DETAIL_DIRECT(remquo, OFFZE_DETAIL_REAL, OFFZE_DETAIL_XY_TO_INT, x, y, out)
OFFZE_DETAIL_INSTRUCTION(pow, OFFZE_DETAIL_REAL, OFFZE_DETAIL_XY)
OFFZE_DETAIL_INSTRUCTION(sincos, OFFZE_DETAIL_REAL, OFFZE_DETAIL_X_TO_REAL)
__device__ float __spirv_ocl_native_divide(float, float);
__device__ float __spirv_ocl_native_powr(float, float);

OFFZE_DETAIL_DEVICE float __fdividef(float x, float y) { return __spirv_ocl_native_divide(x, y); }
OFFZE_DETAIL_DEVICE float __powf(float x, float y) { return __spirv_ocl_native_powr(x, y); }
OFFZE_DETAIL_DEVICE float __tanhf(float x) { return tanhf(x); }
OFFZE_DETAIL_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }
OFFZE_DETAIL_DEVICE float fdividef(float x, float y) { return x / y; }
OFFZE_DETAIL_DEVICE void __sincosf(float x, float *sine, float *cosine)
{ *sine = __sinf(x), *cosine = __cosf(x); }

OFFZE_DETAIL_MATH(pow, OFFZE_DETAIL_REAL, OFFZE_DETAIL_XY,
                  OFFZE_DETAIL_IS_RELAXED(T) ? (T)__powf(x, y) : __spirv_ocl_pow(x, y))
OFFZE_DETAIL_FOR_MIXTURES(pow)
OFFZE_DETAIL_MATH(sincos, OFFZE_DETAIL_VOID, OFFZE_DETAIL_X_TO_REALS,
                  OFFZE_DETAIL_IS_RELAXED(T) ? (void)(*sine = sin(x), *cosine = cos(x))
                                             : (void)(*sine = __spirv_ocl_sincos(x, cosine)))
OFFZE_DETAIL_MATH(nearbyint, OFFZE_DETAIL_REAL, OFFZE_DETAIL_X, rint(x))
OFFZE_DETAIL_MATH(scalbn, OFFZE_DETAIL_REAL, OFFZE_DETAIL_XI, ldexp(x, n))
OFFZE_DETAIL_MATH(scalbln, OFFZE_DETAIL_REAL, OFFZE_DETAIL_XN,
                  ldexp(x, (int)(n < -9999 ? -9999 : n > 9999 ? 9999 : n)))
OFFZE_DETAIL_MATH(lrint, OFFZE_DETAIL_LONG, OFFZE_DETAIL_X, offze_detail::saturated<long>(rint(x)))
OFFZE_DETAIL_MATH(lround, OFFZE_DETAIL_LONG, OFFZE_DETAIL_X,
                  offze_detail::saturated<long>(round(x)))
OFFZE_DETAIL_MATH(llrint, OFFZE_DETAIL_LONG_LONG, OFFZE_DETAIL_X, lrint(x))
OFFZE_DETAIL_MATH(llround, OFFZE_DETAIL_LONG_LONG, OFFZE_DETAIL_X, lround(x))

OFFZE_DETAIL_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
OFFZE_DETAIL_DEVICE double nan(const char *) { return __builtin_nan(""); }
OFFZE_DETAIL_DEVICE float abs(float x) { return fabs(x); }
OFFZE_DETAIL_DEVICE double abs(double x) { return fabs(x); }
OFFZE_DETAIL_DEVICE int abs(int x) { return x < 0 ? (int)-(unsigned)x : x; }
OFFZE_DETAIL_DEVICE long abs(long x) { return x < 0 ? (long)-(unsigned long)x : x; }
OFFZE_DETAIL_DEVICE long long abs(long long x) { return abs((long)x); }
OFFZE_DETAIL_DEVICE long labs(long x) { return abs(x); }
OFFZE_DETAIL_DEVICE long long llabs(long long x) { return abs(x); }

namespace std
{
#define OFFZE_DETAIL_IN_STD(name) using ::name;
OFFZE_DETAIL_UNARY(OFFZE_DETAIL_IN_STD)
OFFZE_DETAIL_RELAXABLE(OFFZE_DETAIL_IN_STD)
OFFZE_DETAIL_BINARY(OFFZE_DETAIL_IN_STD)
OFFZE_DETAIL_OTHERS(OFFZE_DETAIL_IN_STD)
} // namespace std
/* clang-format on */
