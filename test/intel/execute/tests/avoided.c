/* The faults of Intel's compiler that offze avoids. */
#include "support/fixture.h"
#include "support/host.h"

#include "avoided.offze.h"

#define ONE_ITEM OFFZE_ND_RANGE(.global = OFFZE_RANGE(1))

static long *new_zeros(size_t count)
{
    return memset(new_memory(NULL, OFFZE_MEMORY_PINNED, count * sizeof(long)), 0,
                  count * sizeof(long));
}

static void assert_four(offze_queue *queue, long *got, const long want[4])
{
    assert_ok(offze_queue_wait(queue));
    for (int i = 0; i < 4; i++)
        assert_int_equal(got[i], want[i]);
    assert_ok(offze_memory_free(got));
}

static void large_reals_that_the_optimizer_knows_are_rounded_and_saturated(void **state)
{
    require_fp64();
    long *out = new_zeros(4);
    assert_ok(of_known_reals_launch(*state, ONE_ITEM, out));
    assert_four(*state, out, (long[]){INT32_MAX, UINT32_MAX, INT64_MAX, -1024});
}

static void mad_sat_of_longs_saturates_only_the_whole_sum(void **state)
{
    static const long edges[] = {0,           1,
                                 -1,          2,
                                 -2,          1L << 31,
                                 -(1L << 32), 1L << 32,
                                 INT64_MAX,   INT64_MAX - 1,
                                 INT64_MIN,   INT64_MIN + 1,
                                 3L << 31};
    enum { EDGES = COUNT_OF(edges), CASES = EDGES * EDGES * EDGES };
    long(*cases)[4] = (long(*)[4])new_zeros(4 * (size_t)CASES);
    for (int i = 0; i < CASES; i++)
        for (int k = 0, rest = i; k < 3; k++, rest /= EDGES)
            cases[i][k] = edges[rest % EDGES];
    assert_ok(
        mad_sat_of_longs_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(CASES)), *cases));
    assert_ok(offze_queue_wait(*state));
    for (int i = 0; i < CASES; i++) {
        const __int128 sum = (__int128)cases[i][0] * cases[i][1] + cases[i][2];
        assert_int_equal(cases[i][3], sum > INT64_MAX   ? INT64_MAX
                                      : sum < INT64_MIN ? INT64_MIN
                                                        : sum);
    }
    assert_ok(offze_memory_free(cases));
}

static void a_union_takes_a_signed_value_and_then_a_byte(void **state)
{
    long *out = new_zeros(4);
    assert_ok(change_a_byte_launch(*state, ONE_ITEM, out, -5, 3));
    assert_four(*state, out, (long[]){0x02fffffffffffffd, 0, 0, 0});
}

static void a_switch_on_a_long_sees_all_its_bits(void **state)
{
    long *out = new_zeros(4);
    assert_ok(switch_on_truth_launch(*state, ONE_ITEM, out, 0, 0x100000001));
    assert_four(*state, out, (long[]){0, 0, 17, 0});
    out = new_zeros(4);
    assert_ok(switch_on_shifted_launch(*state, ONE_ITEM, out, -1));
    assert_four(*state, out, (long[]){0, 0, 3, 0});
}

static void floor_and_ceil_keep_the_sign_of_zero(void **state)
{
    require_fp64();
    long *out = new_zeros(4);
    assert_ok(round_to_zeros_launch(*state, ONE_ITEM, out, 0.0, -0.5));
    assert_four(*state, out, (long[]){INT64_MIN, INT64_MIN, 0, -1});
}

static void the_high_half_of_unsigned_shorts_has_its_top_bit(void **state)
{
    long *out = new_zeros(4);
    assert_ok(high_halves_launch(*state, ONE_ITEM, out, 60000, 50000));
    assert_four(*state, out, (long[]){1, 1, 60000 * 3 >> 16, (60000L * 50000 >> 16) + 7});
}

static void a_loop_sees_its_own_changes_to_a_struct(void **state)
{
    long *out = new_zeros(4);
    assert_ok(append_to_struct_launch(*state, ONE_ITEM, out, 2, 5));
    assert_four(*state, out, (long[]){12, 70, 110, 0});
}

static void a_division_tells_whether_a_product_overflows(void **state)
{
    for (long a = -3; a <= 3; a += 6) { /* as an unsigned number, -3 is huge */
        long *numbers = memcpy(new_zeros(4), (long[]){10, 20, a, 2}, 4 * sizeof(long));
        assert_ok(test_products_launch(*state, ONE_ITEM, numbers));
        assert_four(*state, numbers, (long[]){a < 0 ? 10 : 20, a < 0, a, 2});
    }
}

static void a_sum_is_rounded_before_it_is_compared(void **state)
{
    long *out = new_zeros(4);
    assert_ok(compare_sums_launch(*state, ONE_ITEM, out, 8.0f));
    assert_four(*state, out, (long[]){0, 0, -1, 1});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(large_reals_that_the_optimizer_knows_are_rounded_and_saturated),
        queue_test(mad_sat_of_longs_saturates_only_the_whole_sum),
        queue_test(a_union_takes_a_signed_value_and_then_a_byte),
        queue_test(a_switch_on_a_long_sees_all_its_bits),
        queue_test(floor_and_ceil_keep_the_sign_of_zero),
        queue_test(the_high_half_of_unsigned_shorts_has_its_top_bit),
        queue_test(a_loop_sees_its_own_changes_to_a_struct),
        queue_test(a_division_tells_whether_a_product_overflows),
        queue_test(a_sum_is_rounded_before_it_is_compared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
