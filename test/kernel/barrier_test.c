#include "support/fixture.h"

#include "barrier.offze.h"

enum { ITEMS = 32 };

#define ONE_GROUP OFFZE_ND_RANGE(.global = OFFZE_RANGE(ITEMS), .local = OFFZE_RANGE(ITEMS))

static offze_buffer *new_counting_buffer(uint64_t *values)
{
    for (uint64_t i = 0; i < ITEMS; i++)
        values[i] = i;
    return new_buffer(OFFZE_BUFFER(uint64_t, .host = values, .range = OFFZE_RANGE(ITEMS)));
}

static void work_items_leave_a_nest_of_loops_at_different_times(void **state)
{
    uint64_t values[ITEMS];
    offze_buffer *buffer = new_counting_buffer(values);
    assert_ok(leave_outer_loop_launch(*state, ONE_GROUP, buffer));
    assert_ok(offze_buffer_destroy(buffer));
    for (uint64_t item = 0; item < ITEMS; item++) {
        uint64_t x = item;
        for (int round = 0; round < 50 && (round == 0 || x % 5 != 0); round++)
            for (uint64_t i = 0; i < 1000; i++)
                x = x * 3 + (x >> 7) + i;
        assert_int_equal(values[item], x);
    }
}

static void a_loaded_value_outlasts_barriers_and_a_store(void **state)
{
    uint64_t values[ITEMS];
    offze_buffer *buffer = new_counting_buffer(values);
    assert_ok(keep_loaded_value_launch(*state, ONE_GROUP, buffer));
    assert_ok(offze_buffer_destroy(buffer));
    for (uint64_t item = 0; item < ITEMS; item++)
        assert_int_equal(values[item], 1000 + item);
}

static void barriers_may_be_in_branches_that_the_group_takes_alike(void **state)
{
    const uint64_t results[] = {0, ITEMS * (ITEMS - 1) / 2, ITEMS - 1};
    for (int mode = 0; mode < 3; mode++) {
        uint64_t values[ITEMS];
        offze_buffer *buffer = new_counting_buffer(values);
        assert_ok(reduce_by_mode_launch(*state, ONE_GROUP, buffer, mode));
        assert_ok(offze_buffer_destroy(buffer));
        assert_int_equal(values[0], results[mode]);
    }
}

static void work_items_may_leave_after_the_last_barrier_of_a_branch(void **state)
{
    uint64_t values[ITEMS];
    offze_buffer *buffer = new_counting_buffer(values);
    assert_ok(leave_after_last_barrier_launch(*state, ONE_GROUP, buffer, 1));
    assert_ok(offze_buffer_destroy(buffer));
    for (uint64_t item = 0; item < ITEMS; item++)
        assert_int_equal(values[item], item | 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(work_items_leave_a_nest_of_loops_at_different_times),
        queue_test(a_loaded_value_outlasts_barriers_and_a_store),
        queue_test(barriers_may_be_in_branches_that_the_group_takes_alike),
        queue_test(work_items_may_leave_after_the_last_barrier_of_a_branch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
