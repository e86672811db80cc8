/* A program of two files, and its tables. */
#include "link.offze.h"
#include "support/fixture.h"

#define FOUR OFFZE_ND_RANGE(.global = OFFZE_RANGE(4))

static void linked_files_share_functions_and_tables(void **state)
{
    const int weights[] = {10, 20};
    int *out = new_memory(NULL, OFFZE_MEMORY_PINNED, 8 * sizeof *out), calls = 0;
    offze_program *program;
    offze_graph *graph;
    void *table;
    size_t bytes;
    assert_ok(link_get_program(&program));
    assert_ok(first_launch(*state, FOUR, out));
    assert_ok(second_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1)), out));

    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(offze_queue_set_table(*state, program, "weights", weights, sizeof weights));
    assert_ok(first_launch(*state, FOUR, out + 4));
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_ok(offze_graph_replay(graph));

    assert_ok(offze_program_get_table(program, selected_device(), "calls", &table, &bytes));
    assert_int_equal(bytes, sizeof calls);
    assert_ok(offze_queue_copy(*state, &calls, table, bytes));
    assert_ok(offze_queue_wait(*state));
    assert_memory_equal(out, ((int[]){14, 1005, 1007, 1009, 1030, 1050, 1016, 1018}),
                        8 * sizeof *out);
    assert_int_equal(calls, 8);
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_memory_free(out));
}

static void only_a_table_can_be_set(void **state)
{
    const int values[5] = {0};
    offze_program *program;
    assert_ok(link_get_program(&program));
    assert_fails(offze_queue_set_table(*state, program, "weights", values, sizeof values),
                 OFFZE_ERROR_OUT_OF_BOUNDS, "20 bytes", "has 16");
    assert_fails(offze_queue_set_table(*state, program, "fixed", values, 4), OFFZE_ERROR_NOT_FOUND,
                 "\"fixed\"", "OFFZE_SETTABLE");
    assert_status(offze_queue_set_table(*state, program, "", values, 4), OFFZE_ERROR_NOT_FOUND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {queue_test(linked_files_share_functions_and_tables),
                                       queue_test(only_a_table_can_be_set)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
