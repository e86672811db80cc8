#include "assert.offze.h"
#include "assert_group.offze.h"
#include "cpp.offze.h"
#include "quiet.offze.h"
#include "support/fixture.h"
#include "support/host.h"

enum { COUNT = 8, NONE = -1 };

#define ALL OFFZE_ND_RANGE(.global = OFFZE_RANGE(COUNT))

static int *new_zeros(void)
{
    return memset(new_memory(NULL, OFFZE_MEMORY_PINNED, COUNT * sizeof(int)), 0,
                  COUNT * sizeof(int));
}

static void an_assertion_fails_its_queue_once(void **state)
{
    int *out = new_zeros();
    for (int round = 0; round < 3; round++) {
        assert_ok(guarded_launch(*state, ALL, out, COUNT, NONE));
        assert_ok(offze_queue_wait(*state));
        assert_int_equal(out[COUNT - 1], 1);

        out[COUNT - 1] = 5;
        assert_ok(guarded_launch(*state, ALL, out, COUNT - 1, NONE));
        assert_fails(offze_queue_wait(*state), OFFZE_ERROR_KERNEL_FAILED,
                     "assert_test.c:", "kernel guarded", "assert.cl:5", "`i < count`",
                     "work-item (7, 0, 0)");
        assert_int_equal(out[COUNT - 1], 5);
    }
    assert_ok(offze_memory_free(out));
}

static void a_trap_ends_its_work_item_and_fails_a_replay(void **state)
{
    int *out = new_zeros();
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(guarded_launch(*state, ALL, out, COUNT, 2));
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_ok(offze_graph_replay(graph));
    assert_fails(offze_queue_wait(*state), OFFZE_ERROR_KERNEL_FAILED, "assert.cl:13",
                 "__builtin_trap", "(2, 0, 0)");
    assert_memory_equal(out, ((int[COUNT]){1, 1, 0, 1, 1, 1, 1, 1}), COUNT * sizeof *out);

    assert_ok(offze_graph_set_value(graph, NULL, "trapped", OFFZE_VALUE(int, NONE)));
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_queue_wait(*state));
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_memory_free(out));
}

static void a_work_item_that_others_wait_for_takes_them_along(void **state)
{
    int *out = new_zeros();
    assert_ok(gather_launch(
        *state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1, COUNT), .local = OFFZE_RANGE(1, COUNT)),
        out, 3));
    assert_fails(offze_queue_wait(*state), OFFZE_ERROR_KERNEL_FAILED, "(0, 3, 0)");
    assert_memory_equal(out, ((int[COUNT]){0}), COUNT * sizeof *out);
    assert_ok(offze_memory_free(out));
}

static void a_work_item_leaves_from_any_depth(void **state)
{
    int *out = new_zeros();
    const offze_nd_range *one = OFFZE_ND_RANGE(.global = OFFZE_RANGE(1));
    assert_ok(reach_launch(*state, one, out, 1L << 50));
    assert_fails(offze_queue_wait(*state), OFFZE_ERROR_KERNEL_FAILED, "kernel reach",
                 "`i < count`");
    assert_memory_equal(out, ((int[COUNT]){0}), COUNT * sizeof *out);
    assert_ok(reach_launch(*state, one, out, 4));
    assert_ok(offze_queue_wait(*state));
    assert_memory_equal(out, ((int[COUNT]){2, 3, 0, 0, 1}), COUNT * sizeof *out);
    assert_ok(offze_memory_free(out));
}

enum { GROUP = 64, ITEMS = 2 * GROUP };

#define TWO_GROUPS OFFZE_ND_RANGE(.global = OFFZE_RANGE(ITEMS), .local = OFFZE_RANGE(GROUP))

static void a_group_leaves_a_loop_of_barriers_and_others_finish(void **state)
{
    enum { ROUNDS = 5 };
    int *out = new_memory(NULL, OFFZE_MEMORY_PINNED, ITEMS * sizeof *out);
    for (int failing_round = NONE; failing_round < ROUNDS; failing_round++) {
        memset(out, 0, ITEMS * sizeof *out);
        assert_ok(rotate_values_launch(*state, TWO_GROUPS, out, ROUNDS, failing_round, GROUP + 33));
        if (failing_round == NONE)
            assert_ok(offze_queue_wait(*state));
        else
            assert_fails(offze_queue_wait(*state), OFFZE_ERROR_KERNEL_FAILED, "(97, 0, 0)");
        for (int i = 0; i < (failing_round == NONE ? ITEMS : GROUP); i++)
            assert_int_equal(out[i], (i + ROUNDS) % GROUP);
        if (failing_round != NONE)
            assert_int_equal(out[GROUP + 1], failing_round);
    }
    assert_ok(offze_memory_free(out));
}

static void a_group_leaves_a_function_that_has_barriers(void **state)
{
    static const int unwanted[][2] = {{NONE, NONE}, {5, NONE}, {NONE, 63}};
    int *out = new_memory(NULL, OFFZE_MEMORY_PINNED, ITEMS * sizeof *out);
    for (size_t i = 0; i < COUNT_OF(unwanted); i++) {
        memset(out, 0, ITEMS * sizeof *out);
        assert_ok(sum_twice_launch(*state, TWO_GROUPS, out, unwanted[i][0], unwanted[i][1]));
        assert_int_equal(offze_queue_wait(*state), i ? OFFZE_ERROR_KERNEL_FAILED : OFFZE_OK);
        for (int item = 0; item < ITEMS; item++)
            assert_int_equal(out[item], i && item < GROUP ? 0 : GROUP + GROUP * GROUP);
    }
    assert_ok(offze_memory_free(out));
}

static void an_assertion_works_in_cplusplus(void **state)
{
    int *out = new_zeros();
    assert_ok(cpp_gather_launch(*state, ALL, out, 0));
    assert_fails(offze_queue_wait(*state), OFFZE_ERROR_KERNEL_FAILED, "assert_group.cl:6");
    assert_ok(offze_memory_free(out));
}

static void ndebug_removes_assertions(void **state)
{
    int *out = new_zeros();
    assert_ok(quiet_guarded_launch(*state, ALL, out, 0, NONE));
    assert_ok(offze_queue_wait(*state));
    assert_int_equal(out[0], 1);
    assert_ok(offze_memory_free(out));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(an_assertion_fails_its_queue_once),
        queue_test(a_trap_ends_its_work_item_and_fails_a_replay),
        queue_test(a_work_item_that_others_wait_for_takes_them_along),
        queue_test(a_work_item_leaves_from_any_depth),
        queue_test(a_group_leaves_a_loop_of_barriers_and_others_finish),
        queue_test(a_group_leaves_a_function_that_has_barriers),
        queue_test(an_assertion_works_in_cplusplus),
        queue_test(ndebug_removes_assertions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
