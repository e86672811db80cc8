/* Math on an NVIDIA GPU. A name that is defined here hides libclc's, which has all the others. */

#define UNARY(T, name, expression)                                                                 \
    OVERLOAD T name(T x)                                                                           \
    {                                                                                              \
        return expression;                                                                         \
    }

#define BINARY(T, name, expression)                                                                \
    OVERLOAD T name(T x, T y)                                                                      \
    {                                                                                              \
        return expression;                                                                         \
    }

UNARY(f32, rsqrt, __nvvm_rsqrt_approx_f(x))
UNARY(f64, rsqrt, __nvvm_rsqrt_approx_d(x))

OVERLOAD u64 mul_hi(u64 x, u64 y)
{
    __asm__("mul.hi.u64 %0, %0, %1;" : "+l"(x) : "l"(y));
    return x;
}

#define LOG2_OF_10 0x1.a934fp+1f
#define LOG10_OF_2 0x1.344136p-2f

UNARY(f32, native_sqrt, __nvvm_sqrt_approx_ftz_f(x))
UNARY(f32, native_rsqrt, __nvvm_rsqrt_approx_ftz_f(x))
UNARY(f32, native_recip, __nvvm_div_approx_ftz_f(1, x))
UNARY(f32, native_sin, __nvvm_sin_approx_f(x))
UNARY(f32, native_cos, __nvvm_cos_approx_f(x))
UNARY(f32, native_tan, __nvvm_div_approx_f(native_sin(x), native_cos(x)))
UNARY(f32, native_exp2, __nvvm_ex2_approx_ftz_f(x))
UNARY(f32, native_exp, native_exp2(M_LOG2E_F *x))
UNARY(f32, native_exp10, native_exp2(LOG2_OF_10 *x))
UNARY(f32, native_log2, __nvvm_lg2_approx_ftz_f(x))
UNARY(f32, native_log, M_LN2_F *native_log2(x))
UNARY(f32, native_log10, LOG10_OF_2 *native_log2(x))
BINARY(f32, native_divide, __nvvm_div_approx_ftz_f(x, y))
BINARY(f32, native_powr, native_exp2(y *native_log2(x)))

/* libclc's take a denormal float for 0, and its ldexp takes a NaN for a number. */
f64 libclc_ldexp(f64, s32) __asm__("_Z5ldexpdi");
f64 libclc_remquo(f64, f64, private s32 *) __asm__("_Z6remquoddPi");

#define THROUGH_DOUBLE(T)                                                                          \
    OVERLOAD T ldexp(T x, s32 n)                                                                   \
    {                                                                                              \
        return x != x ? x : (T)libclc_ldexp(x, n);                                                 \
    }                                                                                              \
    OVERLOAD T remquo(T x, T y, private s32 *quotient)                                             \
    {                                                                                              \
        return (T)libclc_remquo(x, y, quotient);                                                   \
    }

THROUGH_DOUBLE(f32)
THROUGH_DOUBLE(f64)

#ifdef LIBDEVICE /* NVIDIA's own functions, which are several times as fast as libclc's */

#define NVIDIA_UNARY_WITH(name, of_float)                                                          \
    f32 __nv_##name##f(f32);                                                                       \
    f64 __nv_##name(f64);                                                                          \
    UNARY(f32, name, of_float) UNARY(f64, name, __nv_##name(x))
#define NVIDIA_UNARY(name) NVIDIA_UNARY_WITH(name, __nv_##name##f(x))
#define NVIDIA_BINARY(name)                                                                        \
    f32 __nv_##name##f(f32, f32);                                                                  \
    f64 __nv_##name(f64, f64);                                                                     \
    BINARY(f32, name, __nv_##name##f(x, y)) BINARY(f64, name, __nv_##name(x, y))

#ifdef __FAST_RELAXED_MATH__
#define RELAXABLE(name) NVIDIA_UNARY_WITH(name, native_##name(x))
#else
#define RELAXABLE(name) NVIDIA_UNARY(name)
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
NVIDIA_UNARY(acos)
NVIDIA_UNARY(acosh)
NVIDIA_UNARY(asin)
NVIDIA_UNARY(asinh)
NVIDIA_UNARY(atan)
NVIDIA_UNARY(atanh)
NVIDIA_UNARY(cbrt)
NVIDIA_UNARY(cosh)
NVIDIA_UNARY(cospi)
NVIDIA_UNARY(erf)
NVIDIA_UNARY(erfc)
NVIDIA_UNARY(expm1)
NVIDIA_UNARY(lgamma)
NVIDIA_UNARY(log1p)
NVIDIA_UNARY(round)
NVIDIA_UNARY(sinh)
NVIDIA_UNARY(sinpi)
NVIDIA_UNARY(tanh)
NVIDIA_UNARY(tgamma)
NVIDIA_BINARY(atan2)
NVIDIA_BINARY(fmod)
NVIDIA_BINARY(hypot)
NVIDIA_BINARY(pow)
NVIDIA_BINARY(remainder)

#define NVIDIA_SINCOS(T, function)                                                                 \
    void function(T, private T *, private T *);                                                    \
    OVERLOAD T sincos(T x, private T *cosine)                                                      \
    {                                                                                              \
        T sine;                                                                                    \
        function(x, &sine, cosine);                                                                \
        return sine;                                                                               \
    }

NVIDIA_SINCOS(f32, __nv_sincosf)
NVIDIA_SINCOS(f64, __nv_sincos)

#else /* libclc, but for the functions of it that miss OpenCL's accuracy */

f64 libclc_erfc(f64) __asm__("_Z4erfcd");
UNARY(f64, erfc, libclc_erfc(x))
UNARY(f32, erfc, (f32)libclc_erfc(x))

f64 libclc_fmod(f64, f64) __asm__("_Z4fmoddd");
BINARY(f64, fmod, libclc_fmod(x, y))
BINARY(f32, fmod, (f32)libclc_fmod(x, y))

f64 libclc_exp2(f64) __asm__("_Z4exp2d");
UNARY(f64, exp2, libclc_exp2(x))
UNARY(f32, exp2, __nvvm_ex2_approx_f(x))

f64 libclc_exp(f64) __asm__("_Z3expd");
UNARY(f64, exp, libclc_exp(x))

/* 2^n * 2^(x log2(e) - n) for a whole n, with log2(e) in two parts. */
OVERLOAD f32 exp(f32 x)
{
    const f32 n = fmin(fmax(rint(x * M_LOG2E_F), -126.0f), 127.0f);
    return native_exp2(fma(x, 0x1.4ae0cp-26f, fma(x, M_LOG2E_F, -n))) * native_exp2(n);
}

/* With x = n + t for the nearest whole n, this multiplies or divides gamma(1 + t) by the t + k
 * between them. Their product carries its rounding error along, and is scaled to stay finite. */
static __attribute__((overloadable)) f64 tgamma(f64 x)
{
    /* Taylor's series for 1 / gamma(1 + t), from its highest term. */
    const f64 series[] = {-3.696805618642206e-12, 7.782263439905071e-12, 1.0434267116911005e-10,
                          -1.18127457048702e-09,  5.002007644469223e-09, 6.116095104481416e-09,
                          -2.056338416977607e-07, 1.133027231981696e-06, -1.2504934821426706e-06,
                          -2.013485478078824e-05, 0.0001280502823881162, -0.00021524167411495098,
                          -0.0011651675918590652, 0.0072189432466631,    -0.009621971527876973,
                          -0.04219773455554433,   0.16653861138229148,   -0.04200263503409524,
                          -0.6558780715202539,    0.5772156649015329,    1};
    if (x == 0 || x != x || (x < 0 && rint(x) == x))
        return x == 0 ? 1 / x : NAN;
    const f64 bounded = fmax(fmin(x, 200.0), -200.5), n = rint(bounded), t = bounded - n;
    const f64 scale = fabs(n) > 100 ? 0x1p-400 : 1;
    f64 product = scale, error = 0, reciprocal = 0;
    for (f64 k = fmin(n, 1.0); k < fmax(n, 1.0); k++) {
        const f64 rounded = product * (t + k);
        error = fma(error, t + k, fma(product, t + k, -rounded));
        product = rounded;
    }
    product += error;
    for (u32 i = 0; i < sizeof series / sizeof *series; i++)
        reciprocal = fma(reciprocal, t, series[i]);
    return n < 1 ? scale / (product * reciprocal) : product / reciprocal / scale;
}

UNARY(f32, tgamma, (f32)tgamma((f64)x))

#endif

/* A function with very many calls of long built-ins uses one copy of each, to keep the time that it
 * takes to compile in proportion. */
#define APART(function) apart_##function
#define APART_FOR(T, name, parameters, arguments)                                                  \
    static __attribute__((overloadable, noinline)) T apart_##name parameters                       \
    {                                                                                              \
        return name arguments;                                                                     \
    }
#define LONG_UNARY(name) APART_FOR(f32, name, (f32 x), (x)) APART_FOR(f64, name, (f64 x), (x))
#define LONG_BINARY(name)                                                                          \
    APART_FOR(f32, name, (f32 x, f32 y), (x, y)) APART_FOR(f64, name, (f64 x, f64 y), (x, y))
#define LONG_WITH_INTEGER(name)                                                                    \
    APART_FOR(f32, name, (f32 x, s32 n), (x, n)) APART_FOR(f64, name, (f64 x, s32 n), (x, n))
