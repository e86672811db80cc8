#include "support/fixture.h"
#include "support/host.h"

#include "edges.offze.h"

#define OVER(count) OFFZE_ND_RANGE(.global = OFFZE_RANGE(count))

enum { TURNS = 2 };

static uint64_t call_tree_on_host(int level, uint64_t x)
{
    if (level > 0)
        return call_tree_on_host(level - 1, x) ^ call_tree_on_host(level - 1, x + 1) * 3;
    for (int i = 0; i < TURNS; i++)
        x = x * UINT64_C(6364136223846793005) + (x >> 29);
    return x;
}

static void a_tree_of_256_calls_is_right(void **state)
{
    uint64_t *value = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *value);
    *value = 12345;
    assert_ok(call_tree_launch(*state, OVER(1), value, TURNS));
    assert_ok(offze_queue_wait(*state));
    assert_int_equal(*value, call_tree_on_host(8, 12345));
    assert_ok(offze_memory_free(value));
}

static void divisions_are_exact_for_operands_of_any_size(void **state)
{
    enum { ITEMS = 1003 };
    int32_t(*in)[2] = new_memory(NULL, OFFZE_MEMORY_PINNED, ITEMS * sizeof *in);
    int32_t(*out)[4] = new_memory(NULL, OFFZE_MEMORY_PINNED, ITEMS * sizeof *out);
    uint64_t seed = 1;
    for (size_t i = 0; i < ITEMS; i++) {
        const int32_t b = (int32_t)random_bits(&seed) >> i % 32;
        in[i][0] = i % 3 ? (int32_t)random_bits(&seed) : i % 2 ? INT32_MAX : INT32_MIN + 1;
        in[i][1] = b ? b : 1;
    }
    assert_ok(divide_launch(*state, OVER(ITEMS), *in, *out));
    assert_ok(offze_queue_wait(*state));
    for (size_t i = 0; i < ITEMS; i++) {
        const int32_t a = in[i][0], b = in[i][1];
        const int32_t want[] = {a / b, a % b, (int32_t)((uint32_t)a / (uint32_t)b),
                                (int32_t)((uint32_t)a % (uint32_t)b)};
        assert_memory_equal(out[i], want, sizeof want);
    }
    assert_ok(offze_memory_free(in));
    assert_ok(offze_memory_free(out));
}

static void the_bits_of_a_float_made_from_a_bool_are_kept(void **state)
{
    uint64_t *values = new_memory(NULL, OFFZE_MEMORY_PINNED, 2 * sizeof *values);
    values[0] = 7;
    assert_ok(widen_bits_of_truth_launch(*state, OVER(1), values));
    assert_ok(offze_queue_wait(*state));
    assert_int_equal(values[1], 0x3f800000);
    assert_ok(offze_memory_free(values));
}

static void the_fraction_of_a_tiny_negative_half_is_below_1(void **state)
{
    if (!device_has(OFFZE_FEATURE_FP16))
        skip_because("the device has no fp16");
    uint16_t *bits = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *bits);
    assert_ok(half_fraction_launch(*state, OVER(1), bits, -0.0001F));
    assert_ok(offze_queue_wait(*state));
    assert_int_equal(*bits, 0x3bff);
    assert_ok(offze_memory_free(bits));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(a_tree_of_256_calls_is_right),
        queue_test(divisions_are_exact_for_operands_of_any_size),
        queue_test(the_bits_of_a_float_made_from_a_bool_are_kept),
        queue_test(the_fraction_of_a_tiny_negative_half_is_below_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
