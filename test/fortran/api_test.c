/* Runs the tests that are written in Fortran. */
#include "support/fixture.h"

void use_queue(offze_queue *queue);

void fail_test(const char *message)
{
    fail_now("%s", message);
}

void skip_test(const char *reason)
{
    skip_because(reason);
}

#define FORTRAN_TESTS(X)                                                                           \
    X(arrays_give_their_type_and_shape)                                                            \
    X(arrays_may_come_from_anywhere)                                                               \
    X(a_contiguous_section_is_used_in_place)                                                       \
    X(other_sections_are_errors)                                                                   \
    X(a_map_has_the_buffers_shape)                                                                 \
    X(buffers_move_and_copy)                                                                       \
    X(stubs_pass_every_kind_of_argument)                                                           \
    X(kernels_launch_by_name)                                                                      \
    X(a_graph_replays_with_new_values)                                                             \
    X(devices_are_found_and_described)                                                             \
    X(raw_memory_is_ordered_by_events)                                                             \
    X(a_region_is_an_array_section)                                                                \
    X(host_tasks_take_fortran_procedures)                                                          \
    X(a_component_of_each_element_is_an_error)                                                     \
    X(a_type_that_owns_memory_is_refused)                                                          \
    X(deep_arrays_map_back_with_their_bounds)                                                      \
    X(logicals_and_complex_numbers_are_arguments)                                                  \
    X(errors_speak_fortran)                                                                        \
    X(tables_are_set_and_variants_chosen)                                                          \
    X(algorithms_take_their_buffers_types)                                                         \
    X(a_region_is_reduced_without_its_halo)                                                        \
    X(reductions_take_their_type)

#define DEFINE(name)                                                                               \
    void name(void);                                                                               \
    static void test_##name(void **state)                                                          \
    {                                                                                              \
        use_queue(*state);                                                                         \
        (name)();                                                                                  \
    }
FORTRAN_TESTS(DEFINE)

int main(void)
{
#define LIST(name) queue_test(test_##name),
    const struct CMUnitTest tests[] = {FORTRAN_TESTS(LIST)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
