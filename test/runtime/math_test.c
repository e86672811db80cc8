/* OpenCL C's built-in functions against the host's libm. */
#include <float.h>
#include <math.h>

#include "builtins.offze.h"
#include "runtime/common.h"
#include "runtime/kernels/math_cases.h"

enum { SAMPLES = 2048 };

#define DESCRIBE(on_device, on_host, ...) {#on_device, __VA_ARGS__},
static const struct {
    const char *text;
    double float_ulps, double_ulps, least, most;
} cases[] = {MATH_CASES(DESCRIBE)};

enum { CASES = COUNT_OF(cases), Y = CASES, Z, ROWS };

/* The reduction is exact, which that of sin(x * pi) is not. */
static long double sinpi_of(long double x)
{
    long double turn = remainderl(x, 2);
    return sinl(M_PIl * (fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn));
}

/* A step of Newton's method makes up for 0.2 not being a fifth. */
static long double fifth_root(long double x)
{
    long double root = powl(x, 0.2L);
    return isnormal(root) ? root - (root - x / powl(root, 4)) / 5 : root;
}

static long double on_host(size_t index, long double x, long double y, long double z)
{
    size_t next = 0;
#define RETURN_IF_NEXT(on_device, on_host, ...)                                                    \
    if (next++ == index)                                                                           \
        return on_host;
    MATH_CASES(RETURN_IF_NEXT)
    abort();
}

/* Of any sign and size that the type has, or else special, or whole, or halfway between. */
static double wild_input(uint64_t *seed, int digits)
{
    static const double special[] = {0, 1, INFINITY, NAN, FLT_MAX, FLT_MIN, FLT_TRUE_MIN};
    const int most = digits == FLT_MANT_DIG ? FLT_MAX_EXP : DBL_MAX_EXP;
    const double sign = random_below(seed, 2) ? 1 : -1;
    const double fraction = ldexp((double)random_bits(seed), -64);
    switch (random_below(seed, 8)) {
    case 0:
        return sign * special[random_below(seed, COUNT_OF(special))];
    case 1:
        return sign * (double)random_below(seed, 400) / 2;
    case 2:
    case 3:
    case 4:
        return sign * ldexp(fraction, (int)random_below(seed, 90) - 20);
    default:
        return sign * ldexp(fraction, (int)random_below(seed, 2 * most + digits) - most - digits);
    }
}

/* Every other x is in the function's usual range. */
static void choose_inputs(double inputs[ROWS][SAMPLES], int digits)
{
    uint64_t seed = 1;
    for (size_t row = 0; row < ROWS; row++) {
        double least = row < CASES ? cases[row].least : 0.5,
               most = row < CASES ? cases[row].most : 4;
        for (size_t i = 0; i < SAMPLES; i++)
            inputs[row][i] = row < CASES && i % 2
                                 ? wild_input(&seed, digits)
                                 : least + (most - least) * ldexp((double)random_bits(&seed), -64);
    }
}

static bool is_within(size_t index, double x, double y, double z, double got, int digits)
{
    const long double want = on_host(index, x, y, z), reference_error = 0.01L;
    const bool is_float = digits == FLT_MANT_DIG;
    const double rounded = is_float ? (float)want : (double)want;
    if (got == rounded || (isnan(got) && isnan(want)))
        return true;
    const long double size = fmaxl(fabsl(want), is_float ? FLT_MIN : DBL_MIN);
    const long double ulps =
        fabsl(got - want) / ldexpl(1, ilogbl(isfinite(size) ? size : 1) + 1 - digits);
    const double limit = is_float ? cases[index].float_ulps : cases[index].double_ulps;
    if (ulps <= limit + reference_error)
        return true;
    print_error("%s with x = %a, y = %a, z = %a gave %a, not %La: %.2Lf ulps, over %g\n",
                cases[index].text, x, y, z, got, want, ulps, limit);
    return false;
}

static void assert_accurate(double in[ROWS][SAMPLES], double out[ROWS][SAMPLES], int digits)
{
    size_t inaccurate = 0;
    for (size_t row = 0; row < CASES; row++) {
        size_t i = 0;
        while (i < SAMPLES && is_within(row, in[row][i], in[Y][i], in[Z][i], out[row][i], digits))
            i++;
        inaccurate += i < SAMPLES;
    }
    assert_int_equal(inaccurate, 0);
}

static void float_functions_are_within_their_ulps(void **state)
{
    static double in[ROWS][SAMPLES], out[ROWS][SAMPLES];
    static float rounded[ROWS][SAMPLES];
    choose_inputs(in, FLT_MANT_DIG);
    for (size_t row = 0; row < ROWS; row++)
        for (size_t i = 0; i < SAMPLES; i++)
            in[row][i] = rounded[row][i] = (float)in[row][i];
    float *data = upload(*state, rounded, sizeof rounded);
    assert_ok(
        math_float_launch(*state, OVER(SAMPLES), data, data + Y * SAMPLES, data + Z * SAMPLES));
    download(*state, rounded, data, sizeof rounded);
    assert_ok(offze_memory_free(data));
    for (size_t row = 0; row < ROWS; row++)
        for (size_t i = 0; i < SAMPLES; i++)
            out[row][i] = rounded[row][i];
    assert_accurate(in, out, FLT_MANT_DIG);
}

static void double_functions_are_within_their_ulps(void **state)
{
    require_fp64();
    static double in[ROWS][SAMPLES], out[ROWS][SAMPLES];
    choose_inputs(in, DBL_MANT_DIG);
    double *data = upload(*state, in, sizeof in);
    assert_ok(
        math_double_launch(*state, OVER(SAMPLES), data, data + Y * SAMPLES, data + Z * SAMPLES));
    download(*state, out, data, sizeof out);
    assert_ok(offze_memory_free(data));
    assert_accurate(in, out, DBL_MANT_DIG);
}

static void integer_functions_are_exact(void **state)
{
#define NAME(on_device, on_host) #on_device,
    static const char *const names[] = {INTEGER_CASES(NAME)};
    static uint32_t rows[2 + COUNT_OF(names)][SAMPLES];
    randomize(rows, sizeof rows);
    uint32_t *data = upload(*state, rows, sizeof rows);
    assert_ok(math_integer_launch(*state, OVER(SAMPLES), data + 2 * SAMPLES, data, data + SAMPLES));
    download(*state, rows, data, sizeof rows);
    assert_ok(offze_memory_free(data));
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        const uint32_t x = rows[0][sample], y = rows[1][sample];
        const int32_t i = (int32_t)x, j = (int32_t)y;
#define VALUE(on_device, on_host) (uint32_t)(on_host),
        const uint32_t want[] = {INTEGER_CASES(VALUE)};
        for (size_t k = 0; k < COUNT_OF(names); k++)
            if (rows[2 + k][sample] != want[k])
                fail_now("%s with x = %#x, y = %#x gave %#x, not %#x", names[k], x, y,
                         rows[2 + k][sample], want[k]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(float_functions_are_within_their_ulps),
        queue_test(double_functions_are_within_their_ulps),
        queue_test(integer_functions_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
