/* The right values are those that the host's compiler gives for the same code. */
#include <math.h>

#include "arithmetic.offze.h"
#include "arithmetic_cases.h"
#include "support/fixture.h"
#include "support/host.h"
#include "widening_cases.h"

static const int64_t edges[] = {0,        1,          -1,          2,         127,
                                -128,     46341,      INT32_MAX,   INT32_MIN, UINT32_MAX,
                                1L << 32, 3037000500, -3037000500, INT64_MAX, INT64_MIN};

enum { PAIRS = COUNT_OF(edges) * COUNT_OF(edges) };

static void *pinned_copy(const void *values, size_t bytes)
{
    void *copy = NULL;
    assert_ok(offze_memory_alloc(selected_device(), OFFZE_MEMORY_PINNED, bytes, &copy));
    return memcpy(copy, values, bytes);
}

#define DEFINE_TEST(name, Left, Right, Result)                                                     \
    static void overflow_##name(void **state)                                                      \
    {                                                                                              \
        int64_t *values = pinned_copy(edges, sizeof edges), expected[6];                           \
        int64_t *out = new_memory(NULL, OFFZE_MEMORY_PINNED, PAIRS * sizeof expected);             \
        assert_ok(name##_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(PAIRS)), values,      \
                                COUNT_OF(edges), out));                                            \
        assert_ok(offze_queue_wait(*state));                                                       \
        for (size_t i = 0; i < PAIRS; i++) {                                                       \
            OVERFLOWS(Left, Right, Result, edges[i / COUNT_OF(edges)], edges[i % COUNT_OF(edges)], \
                      expected);                                                                   \
            assert_memory_equal(out + 6 * i, expected, sizeof expected);                           \
        }                                                                                          \
        assert_ok(offze_memory_free(values));                                                      \
        assert_ok(offze_memory_free(out));                                                         \
    }

OVERFLOW_CASES(DEFINE_TEST)

#define DEFINE_WIDENING_TEST(name, Narrow, Wide)                                                   \
    static void widening_##name(void **state)                                                      \
    {                                                                                              \
        enum { COUNT = 1024 };                                                                     \
        typedef Narrow narrow;                                                                     \
        narrow inputs[2 * COUNT], expected[COUNT * WIDENING_RESULTS];                              \
        for (uint32_t i = 0; i < 2 * COUNT; i++)                                                   \
            inputs[i] = (narrow)(i * i * 2654435761U >> (32 - 8 * sizeof(narrow)));                \
        for (size_t i = 0; i < COUNT; i++)                                                         \
            WIDENING_RESULTS_OF(Narrow, Wide, inputs[i], inputs[COUNT + i], expected + i, COUNT);  \
        narrow *in = pinned_copy(inputs, sizeof inputs);                                           \
        void *out = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof expected);                        \
        assert_ok(name##_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(COUNT)), in,          \
                                in + COUNT, out));                                                 \
        assert_ok(offze_queue_wait(*state));                                                       \
        assert_memory_equal(out, expected, sizeof expected);                                       \
        assert_ok(offze_memory_free(in));                                                          \
        assert_ok(offze_memory_free(out));                                                         \
    }

WIDENING_CASES(DEFINE_WIDENING_TEST)

/* C counts a number as infinite if either part is, whatever the other. */
static bool are_close(const float *a, const float *b)
{
    if (isinf(b[0]) || isinf(b[1]))
        return isinf(a[0]) || isinf(a[1]);
    if (isnan(b[0]) || isnan(b[1]))
        return isnan(a[0]) || isnan(a[1]);
    return hypotf(a[0] - b[0], a[1] - b[1]) <= 1e-6f * hypotf(b[0], b[1]);
}

static void complex_products_and_quotients(void **state)
{
    static const float numbers[] = {0, 1, -3, 0.7f, 1e18f, INFINITY, NAN};
    enum { COUNT = COUNT_OF(numbers), CASES = COUNT * COUNT * COUNT * COUNT };
    float *parts = pinned_copy(numbers, sizeof numbers), expected[4];
    float *out = new_memory(NULL, OFFZE_MEMORY_PINNED, CASES * sizeof expected);
    assert_ok(complex_numbers_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(CASES)), parts,
                                     COUNT, out));
    assert_ok(offze_queue_wait(*state));
    for (size_t i = 0; i < CASES; i++) {
        const float *got = out + 4 * i;
        COMPLEX_RESULTS(numbers, COUNT, i, expected);
        if (!are_close(got, expected) || !are_close(got + 2, expected + 2))
            fail_now("case %zu gives %g%+gi and %g%+gi, not %g%+gi and %g%+gi", i, got[0], got[1],
                     got[2], got[3], expected[0], expected[1], expected[2], expected[3]);
    }
    assert_ok(offze_memory_free(parts));
    assert_ok(offze_memory_free(out));
}

#define LIST_TEST(name, ...) queue_test(overflow_##name),
#define LIST_WIDENING_TEST(name, ...) queue_test(widening_##name),

int main(void)
{
    const struct CMUnitTest tests[] = {OVERFLOW_CASES(LIST_TEST) WIDENING_CASES(LIST_WIDENING_TEST)
                                           queue_test(complex_products_and_quotients)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
