/* The bounds are the errors that CUDA's guide allows, in units of the last place. */
#include <cfenv>
#include <limits>

#include <cuComplex.h>
#ifdef __OFFZE__
#include <offze/device.h>
#endif

#include "check.h"

typedef long double exact;

/* Bisects a function that rises. */
template <class Function> static exact inverse(Function function, exact y, exact low, exact high)
{
    for (int i = 0; i < 100; i++)
        (function((low + high) / 2) < y ? low : high) = (low + high) / 2;
    return low;
}

static exact normal(exact x)
{
    return erfcl(-x / sqrtl(2)) / 2;
}

static exact falling_erfc(exact x)
{
    return -erfcl(x);
}

/* The call, its value, the range of x and y, and the bounds for float and double. */
#define FUNCTIONS(X)                                                                               \
    X(x / y, x / y, -99, 99, 0, 0)                                                                 \
    X(sqrt(x), sqrtl(x), 0, 99, 0, 0)                                                              \
    X(std::acos(x), acosl(x), -1, 1, 2, 2)                                                         \
    X(acosh(x), acoshl(x), 1, 99, 4, 3)                                                            \
    X(asin(x), asinl(x), -1, 1, 2, 2)                                                              \
    X(asinh(x), asinhl(x), -9, 9, 3, 3)                                                            \
    X(atan(x), atanl(x), -9, 9, 2, 2)                                                              \
    X(atan2(x, y), atan2l(x, y), -9, 9, 3, 2)                                                      \
    X(atanh(x), atanhl(x), -1, 1, 3, 2)                                                            \
    X(cbrt(x), cbrtl(x), -99, 99, 1, 1)                                                            \
    X(cos(x), cosl(x), -99, 99, 2, 2)                                                              \
    X(cosh(x), coshl(x), -9, 9, 2, 1)                                                              \
    X(cospi(x), sinl(M_PIl *(0.5L - x)), 0, 1, 1, 2)                                               \
    X(erf(x), erfl(x), -3, 3, 2, 2)                                                                \
    X(erfc(x), erfcl(x), -3, 8, 4, 5)                                                              \
    X(erfcinv(x), inverse(falling_erfc, -x, -9, 9), 0, 0.9, 4, 6)                                  \
    X(erfcx(x), expl(x *x) * erfcl(x), -3, 20, 4, 4)                                               \
    X(erfinv(x), inverse(erfl, x, -9, 9), -1, 1, 2, 5)                                             \
    X(std::exp(x), expl(x), -80, 80, 2, 1)                                                         \
    X(exp2(x), exp2l(x), -99, 99, 2, 1)                                                            \
    X(exp10(x), exp10l(x), -30, 30, 2, 1)                                                          \
    X(expm1(x), expm1l(x), -3, 3, 1, 1)                                                            \
    X(hypot(x, y), hypotl(x, y), -99, 99, 3, 2)                                                    \
    X(lgamma(x), lgammal(x), 3, 99, 6, 4)                                                          \
    X(log(x), logl(x), 0, 9, 1, 1)                                                                 \
    X(log10(x), log10l(x), 0, 9, 2, 1)                                                             \
    X(log1p(x), log1pl(x), -1, 9, 1, 1)                                                            \
    X(log2(x), log2l(x), 0, 9, 1, 1)                                                               \
    X(normcdf(x), normal(x), -12, 5, 5, 5)                                                         \
    X(normcdfinv(x), inverse(normal, x, -9, 9), 0, 0.45, 5, 8)                                     \
    X(pow(x, y), powl(x, y), 0, 9, 4, 2)                                                           \
    X(rcbrt(x), 1 / cbrtl(x), 0, 99, 1, 1)                                                         \
    X(rsqrt(x), 1 / sqrtl(x), 0, 99, 2, 1)                                                         \
    X(sin(x), sinl(x), -99, 99, 2, 2)                                                              \
    X(sinh(x), sinhl(x), -9, 9, 3, 2)                                                              \
    X(sinpi(x), sinl(M_PIl *x), -0.5, 0.5, 1, 2)                                                   \
    X(tan(x), tanl(x), -9, 9, 4, 2)                                                                \
    X(tanh(x), tanhl(x), -9, 9, 2, 1)                                                              \
    X(tgamma(x), tgammal(x), 0, 20, 5, 10)                                                         \
    X(fmod(x, y), fmodl(x, y), -99, 99, 0, 0)                                                      \
    X(remainder(x, y), remainderl(x, y), -99, 99, 0, 0)                                            \
    X(fdim(x, y), fdiml(x, y), -99, 99, 0, 0)                                                      \
    X(round(x), roundl(x), -9, 9, 0, 0)                                                            \
    X(nearbyint(x), rintl(x), -9, 9, 0, 0)                                                         \
    X(scalbn(x, 3), 8 * x, -9, 9, 0, 0)                                                            \
    X(max(x, y) - min(x, y), fabsl(x - y), -9, 9, 0, 0)

#define COUNT_ONE(...) +1
enum { function_count = 0 FUNCTIONS(COUNT_ONE), samples = 512 };

template <class T> __global__ void evaluate(const T *xs, const T *ys, T *results)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    T x, y;
#define EVALUATE(call, ...) x = xs[i], y = ys[i], results[i] = call, i += samples;
    FUNCTIONS(EVALUATE)
}

template <class T> static T random_in(double low, double high)
{
    return (T)(low + (high - low) * ldexp((double)(random_bits() >> 11 | 1), -53));
}

/* Intel's library promises what OpenCL asks, which is 4 units for its most accurate functions. From
 * driver 26.27 on, it has better forms of all but a few. */
static int least_bound(const char *name)
{
#ifdef __OFFZE__
    offze_device *device;
    assert_int_equal(offze_device_select(NULL, &device), OFFZE_OK);
    const offze_device_info *info = offze_device_get_info(device);
    if (info->backend == OFFZE_BACKEND_INTEL &&
        ((info->driver_version & 0xffff) < 39122 || strstr(name, "pi(")))
        return 4;
#endif
    return 0;
}

template <class T> static bool is_within(const char *name, T result, exact value, int bound)
{
    const T nearest = (T)value;
    const int exponent = max(ilogb(nearest), std::numeric_limits<T>::min_exponent - 1);
    const exact error =
        ldexpl(fabsl((exact)result - nearest), std::numeric_limits<T>::digits - 1 - exponent);
    if (result == nearest || (bound > 0 && error <= max(bound, least_bound(name))))
        return true;
    print_error("%s of %zu bytes is %La, not %La: %Lg units\n", name, sizeof(T), (exact)result,
                (exact)nearest, error);
    return false;
}

template <class T> static void functions_are_as_accurate_as_documented(void **)
{
    array<T> xs(function_count * samples), ys(function_count * samples),
        results(function_count * samples);
    size_t i = 0, wrong = 0;
#define FILL(call, value, low, high, ...)                                                          \
    for (int n = 0; n < samples; n++, i++)                                                         \
        xs[i] = random_in<T>(low, high), ys[i] = random_in<T>(low, high);
    FUNCTIONS(FILL)
    evaluate<T><<<samples / 64, 64>>>(xs, ys, results);
    finish();
    i = 0;
#define COMPARE(call, value, low, high, of_float, of_double)                                       \
    for (int n = 0; n < samples; n++, i++) {                                                       \
        __attribute__((unused)) const exact x = xs[i], y = ys[i];                                  \
        wrong += !is_within(#call, results[i], value, sizeof(T) == 4 ? of_float : of_double);      \
    }
    FUNCTIONS(COMPARE)
    assert_int_equal(wrong, 0);
}

/* Each intrinsic without its direction, and what the host computes in that rounding mode. */
#define DIRECTED(X)                                                                                \
    X(__fadd, (a, b), a + b)                                                                       \
    X(__fsub, (a, b), a - b)                                                                       \
    X(__fmul, (a, b), a *b)                                                                        \
    X(__fdiv, (a, b), a / b)                                                                       \
    X(__frcp, (a), 1 / a)                                                                          \
    X(__fsqrt, (a), sqrtf(a))                                                                      \
    X(__dadd, (c, d), c + d)                                                                       \
    X(__dmul, (c, d), c *d)                                                                        \
    X(__ddiv, (c, d), c / d)                                                                       \
    X(__dsqrt, (c), sqrt(c))                                                                       \
    X(__double2float, (c), (float)c)                                                               \
    X(__int2float, ((int)n), (float)(int)n)                                                        \
    X(__uint2float, ((unsigned)n), (float)(unsigned)n)                                             \
    X(__ll2float, (n), (float)n)                                                                   \
    X(__ll2double, (n), (double)n)                                                                 \
    X(__ull2float, ((unsigned long long)n), (float)(unsigned long long)n)                          \
    X(__ull2double, ((unsigned long long)n), (double)(unsigned long long)n)                        \
    X(__float2int, (a), WHOLE(a, INT_MIN, INT_MAX))                                                \
    X(__float2uint, (a), WHOLE(a, 0, UINT_MAX))                                                    \
    X(__float2ll, (NUMBER(a)), WHOLE(a, -0x1p63, 0x1p63))                                          \
    X(__float2ull, (NUMBER(a)), WHOLE(a, 0, 0x1p64))                                               \
    X(__double2int, (NUMBER(c)), WHOLE(c, INT_MIN, INT_MAX))                                       \
    X(__double2uint, (NUMBER(c)), WHOLE(c, 0, UINT_MAX))                                           \
    X(__double2ll, (NUMBER(c)), WHOLE(c, -0x1p63, 0x1p63))                                         \
    X(__double2ull, (NUMBER(c)), WHOLE(c, 0, 0x1p64))

#define WHOLE(x, least, most) fmin(fmax(rint((double)NUMBER(x)), least), most)

/* With a type of 64 bits, nvcc makes no 0 of a NaN. */
#define NUMBER(x) (x == x ? x : 0)

struct operands {
    float a, b;
    double c, d;
    long long n;
};

enum { directed_count = 0 DIRECTED(COUNT_ONE) };

__global__ void round_each_way(const operands *all, double (*results)[directed_count][4])
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const auto [a, b, c, d, n] = all[i];
    double(*out)[4] = results[i];
#define ROUND(name, arguments, ...)                                                                \
    (*out)[0] = name##_rn arguments, (*out)[1] = name##_rz arguments,                              \
    (*out)[2] = name##_ru arguments, (*out++)[3] = name##_rd arguments;
    DIRECTED(ROUND)
}

template <class T> static T random_real()
{
    typedef std::numeric_limits<T> limits;
    const T special[] = {0, 1, 3, limits::max(), limits::min(), limits::denorm_min(), INFINITY};
    const uint64_t choice = random_bits();
    if (choice % 4 == 0)
        return special[choice / 8 % 7] * (choice & 4 ? -1 : 1);
    return choice % 4 == 1 ? bits_of<T>(random_bits()) : random_in<T>(-9, 9);
}

static __attribute__((optnone, noinline)) double on_host(int which, volatile operands &all)
{
    volatile float a = all.a, b = all.b;
    volatile double c = all.c, d = all.d;
    volatile long long n = all.n;
#define ON_HOST(name, arguments, ...)                                                              \
    if (which-- == 0)                                                                              \
        return __VA_ARGS__;
    DIRECTED(ON_HOST)
    return 0;
}

static void intrinsics_round_as_they_say(void **)
{
    const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    array<operands> all(samples);
    array<double[directed_count][4]> results(samples);
    for (int i = 0; i < samples; i++)
        all[i] = {random_real<float>(), random_real<float>(), random_real<double>(),
                  random_real<double>(), i ? (long long)random_bits() >> i % 64 : LLONG_MAX};
    round_each_way<<<samples / 64, 64>>>(all, results);
    finish();
    for (int i = 0; i < samples; i++)
        for (int which = 0; which < directed_count; which++)
            for (int mode = 0; mode < 4; mode++) {
                fesetround(modes[mode]);
                const double value = on_host(which, all[i]), result = results[i][which][mode];
                fesetround(FE_TONEAREST);
                const bool is_integer = which >= directed_count - 14;
                if (!(isnan(value) && isnan(result)) &&
                    (value != result || (!is_integer && signbit(value) != signbit(result))))
                    fail_msg("intrinsic %d in mode %d gives %a, not %a, for %a %a %a %a", which,
                             mode, result, value, all[i].a, all[i].b, all[i].c, all[i].d);
            }
}

__global__ void use_the_rest(float x, double *out)
{
    int exponent;
    float whole, sine, cosine;
    *out++ = __fadd_rn(__fmul_rn(x, x), -1);
    *out++ = frexpf(x * 8, &exponent) + exponent;
    *out++ = modff(x * 2.5f, &whole) + 10 * whole;
    sincosf(x, &sine, &cosine);
    *out++ = sine + 2 * cosine;
    *out++ = __expf(x) + __logf(x + 1) + __fdividef(x, 4) + __powf(x + 1, 2) + __saturatef(x);
    *out++ = pow(x + 1, 2) + sqrt(16) + std::abs(-x) + lround(x * 2.5) + isnan(x) + isfinite(x);
    *out++ = cuCabsf(cuCdivf(cuCmulf(make_cuComplex(3, 4), make_cuComplex(x, 2)),
                             cuConjf(make_cuComplex(x, 2))));
}

static void other_forms_work(void **)
{
    const double x = 1 + 0x1p-12;
    const double values[] = {0x1p-11, /* fused, it would be larger by 2^-24 */
                             x / 2 + 4,
                             x * 2.5 + 18,
                             sin(x) + 2 * cos(x),
                             exp(x) + log(x + 1) + x / 4 + (x + 1) * (x + 1) + 1,
                             (x + 1) * (x + 1) + 4 + x + 3 + 1,
                             5};
    array<double> out(7);
    use_the_rest<<<1, 1>>>((float)x, out);
    finish();
    for (int i = 0; i < 7; i++)
        assert_true(fabs(out[i] / values[i] - 1) < 1e-5);
}

RUN_TESTS(TEST(functions_are_as_accurate_as_documented<float>),
          TEST(functions_are_as_accurate_as_documented<double>), TEST(intrinsics_round_as_they_say),
          TEST(other_forms_work))
