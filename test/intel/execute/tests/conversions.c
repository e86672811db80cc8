/* usage: conversions BUNDLE
 * Runs the kernels of conversions.cl, and compares each result with what the OpenCL C specification
 * asks for. A long double holds every value of every type exactly. */
#include <math.h>

#include "conversions.h"
#include "support/fixture.h"
#include "support/host.h"

typedef struct number_type {
    const char *name;
    int bits;
    bool has_sign;
    int precision; /* 0 for an integer */
} number_type;

#define INTEGER(name, unsigned_name, bits, has_sign) {#name, bits, has_sign, 0},
#define REAL(name, unsigned_name, bits, precision) {#name, bits, true, precision},
static const number_type types[] = {INTEGER_TYPES(INTEGER) REAL_TYPES(REAL)};

enum { VALUES = 4096, MAX_REPORTS = 40 };

static const char *bundle;
static size_t compared, wrong;

static uint64_t ones(int bits)
{
    return UINT64_MAX >> (64 - bits);
}

static int most_exponent(const number_type *type)
{
    return (int)ones(type->bits - type->precision - 1);
}

static long double value_of(const number_type *type, uint64_t bits)
{
    const bool is_negative = type->has_sign && bits >> (type->bits - 1);
    if (!type->precision)
        return (long double)bits - (is_negative ? ldexpl(1, type->bits) : 0);
    const int bias = most_exponent(type), shift = type->precision - 1;
    const int field = (int)((bits & ones(type->bits - 1)) >> shift);
    const long double fraction = ldexpl((long double)(bits & ones(shift)), -shift);
    const long double size = field > 2 * bias ? (fraction ? NAN : INFINITY)
                             : field          ? ldexpl(1 + fraction, field - bias)
                                              : ldexpl(fraction, 1 - bias);
    return is_negative ? -size : size;
}

static long double whole(long double value, int mode)
{
    return (mode == TO_EVEN   ? rintl
            : mode == TO_ZERO ? truncl
            : mode == UPWARD  ? ceill
                              : floorl)(value);
}

static long double to_real(const number_type *to, long double value, int mode)
{
    if (value == 0 || !isfinite(value))
        return value;
    const int most = most_exponent(to), exponent = ilogbl(value);
    const long double unit =
        ldexpl(1, (exponent < 1 - most ? 1 - most : exponent) - to->precision + 1);
    const long double rounded = whole(value / unit, mode) * unit;
    const long double largest = ldexpl(2 - ldexpl(1, 1 - to->precision), most);
    if (fabsl(rounded) <= largest)
        return rounded;
    const bool goes_away = mode == TO_EVEN || mode == (value > 0 ? UPWARD : DOWNWARD);
    return copysignl(goes_away ? INFINITY : largest, value);
}

/* Gives false if the specification leaves the result open. */
static bool expect(const number_type *from, const number_type *to, bool saturates, int mode,
                   long double *value)
{
    if (to->precision) {
        *value = to_real(to, *value, mode == DEFAULT_MODE ? TO_EVEN : mode);
        return true;
    }
    const long double span = ldexpl(1, to->bits), least = to->has_sign ? -span / 2 : 0;
    const long double rounded = whole(*value, mode == DEFAULT_MODE ? TO_ZERO : mode) + 0;
    if (saturates)
        *value = isnan(rounded) ? 0 : fminl(fmaxl(rounded, least), least + (span - 1));
    else
        *value = rounded - span * floorl((rounded - least) / span);
    return saturates || !from->precision || *value == rounded;
}

static void compare(const number_type *from, const number_type *to, bool saturates, int mode,
                    uint64_t input, uint64_t output)
{
    static const char *const suffixes[MODES] = {"", "_rte", "_rtz", "_rtp", "_rtn"};
    long double want = value_of(from, input);
    if (!expect(from, to, saturates, mode, &want))
        return;
    const long double got = value_of(to, output);
    const bool is_same = isnan(want)
                             ? isnan(got)
                             : got == want && (!to->precision || !signbit(got) == !signbit(want));
    compared++;
    if ((!is_same || output > ones(to->bits)) && wrong++ < MAX_REPORTS)
        print_error("convert_%s%s%s((%s)%La) is %La, not %La\n", to->name, saturates ? "_sat" : "",
                    suffixes[mode], from->name, value_of(from, input), got, want);
}

static void compare_row(const number_type *from, const uint64_t *row)
{
    const uint64_t input = *row++;
    for (const number_type *to = types; to < types + COUNT_OF(types); to++)
        for (int saturates = 0; saturates <= !to->precision; saturates++)
            for (int mode = 0; mode < MODES; mode++)
                compare(from, to, saturates, mode, input, *row++);
}

/* Runs of equal bits make the ties, the limits and their neighbours. */
static uint64_t awkward_bits(const number_type *type, uint64_t *seed)
{
    uint64_t bits = random_below(seed, 4) ? 0 : random_bits(seed);
    for (size_t runs = random_below(seed, 5); runs > 0; runs--)
        bits ^= ones(1 + (int)random_below(seed, type->bits));
    if (type->precision && type->bits > 16 && random_below(seed, 4)) { /* from 2^-26 to 2^65 */
        const uint64_t field = most_exponent(type) - 26 + random_below(seed, 92);
        const int shift = type->precision - 1;
        bits = (bits & ~(ones(type->bits - 1) ^ ones(shift))) | field << shift;
    }
    return bits & ones(type->bits);
}

static void run(offze_queue *queue, offze_program *program, const number_type *from,
                bool is_constant)
{
    const size_t count = is_constant ? CONSTANTS : VALUES;
    uint64_t seed = number_from_environment("OFFZE_TEST_SEED", 1);
    uint64_t *rows = new_memory(NULL, OFFZE_MEMORY_PINNED, count * ROW * sizeof *rows);
    memset(rows, 0xff, count * ROW * sizeof *rows);
    for (size_t i = 0; i < count && !is_constant; i++)
        rows[i * ROW] = awkward_bits(from, &seed);
    offze_kernel *kernel;
    assert_ok(offze_program_find_kernel(
        program, text_of("%s_%s", is_constant ? "constant" : "variable", from->name), &kernel));
    assert_ok(offze_queue_launch(queue, kernel,
                                 OFFZE_ND_RANGE(.global = OFFZE_RANGE(is_constant ? 1 : count)),
                                 (offze_arg[]){OFFZE_POINTER(rows)}, 1));
    assert_ok(offze_queue_wait(queue));
    for (size_t i = 0; i < count; i++)
        compare_row(from, rows + i * ROW);
    assert_ok(offze_memory_free(rows));
}

static void every_conversion_is_as_specified(void **state)
{
    if (!device_has(OFFZE_FEATURE_FP64 | OFFZE_FEATURE_FP16))
        skip_because("the device lacks fp64 or fp16");
    offze_program *program;
    assert_ok(offze_program_load(bundle, &program));
    for (size_t i = 0; i < 2 * COUNT_OF(types); i++)
        run(*state, program, &types[i / 2], i % 2);
    assert_ok(offze_program_destroy(program));
    print_message("%zu wrong of %zu\n", wrong, compared);
    assert_true(compared > 0 && wrong == 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {queue_test(every_conversion_is_as_specified)};
    bundle = argv[argc - 1];
    return cmocka_run_group_tests(tests, NULL, NULL);
}
