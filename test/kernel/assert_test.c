#include "assert.offze.h"
#include "assert_group.offze.h"
#include "cpp.offze.h"
#include "quiet.offze.h"
#include "support/fixture.h"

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

        assert_ok(guarded_launch(*state, ALL, out, COUNT - 1, NONE));
        assert_fails(offze_queue_wait(*state), OFFZE_ERROR_KERNEL_FAILED,
                     "assert_test.c:", "kernel guarded", "assert.cl:5", "`i < count`",
                     "work-item (7, 0, 0)");
        assert_int_equal(out[COUNT - 1], 0); /* it returned from fetch */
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

static void a_work_item_that_others_wait_for_goes_on(void **state)
{
    int *out = new_zeros();
    assert_ok(gather_launch(
        *state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1, COUNT), .local = OFFZE_RANGE(1, COUNT)),
        out, 3));
    assert_fails(offze_queue_wait(*state), OFFZE_ERROR_KERNEL_FAILED, "(0, 3, 0)");
    assert_int_equal(out[3], COUNT);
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
    const struct CMUnitTest tests[] = {queue_test(an_assertion_fails_its_queue_once),
                                       queue_test(a_trap_ends_its_work_item_and_fails_a_replay),
                                       queue_test(a_work_item_that_others_wait_for_goes_on),
                                       queue_test(an_assertion_works_in_cplusplus),
                                       queue_test(ndebug_removes_assertions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
