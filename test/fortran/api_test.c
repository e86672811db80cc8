/* Runs the tests that are written in Fortran. */
#include "support/fixture.h"

void use_queue(offze_queue *queue);

void fail_test(const char *message)
{
    fail_now("%s", message);
}

/* Puts a new context in the handles, and makes an immediate list and device memory in it. */
void make_foreign_handles(offze_ze_device *handles, ze_command_list_handle_t *list, size_t bytes,
                          void **memory)
{
    offze_device *device = selected_device();
    const ze_context_desc_t context = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    const ze_device_mem_alloc_desc_t allocation = {.stype =
                                                       ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    assert_ze(OFFZE_ZE(device, zeContextCreate)(handles->driver, &context, &handles->context));
    assert_ze(OFFZE_ZE(device, zeMemAllocDevice)(handles->context, &allocation, bytes, 0,
                                                 handles->device, memory));
    *list = new_immediate_list_in(*handles);
}

#define FORTRAN_TESTS(X)                                                                           \
    X(arrays_give_their_type_and_shape)                                                            \
    X(derived_types_take_every_option)                                                             \
    X(a_map_takes_any_bounds_and_any_pointer)                                                      \
    X(whole_arrays_are_used_whatever_the_stack_held)                                               \
    X(pointers_are_judged_by_their_present_target)                                                 \
    X(sections_with_gaps_are_refused)                                                              \
    X(components_are_refused_and_left_intact)                                                      \
    X(polymorphic_arrays_are_used_once_their_type_is_known)                                        \
    X(an_array_may_be_empty_but_must_have_a_size)                                                  \
    X(values_outlive_their_temporaries)                                                            \
    X(vectors_take_any_array_of_their_length)                                                      \
    X(foreign_handles_are_adopted)                                                                 \
    X(a_contiguous_section_is_used_in_place)                                                       \
    X(a_map_has_the_buffers_shape)                                                                 \
    X(buffers_move_and_copy)                                                                       \
    X(stubs_pass_every_kind_of_argument)                                                           \
    X(kernels_launch_by_name)                                                                      \
    X(steps_change_no_result)                                                                      \
    X(a_graph_replays_with_new_values)                                                             \
    X(devices_are_found_and_described)                                                             \
    X(raw_memory_is_ordered_by_events)                                                             \
    X(a_region_is_an_array_section)                                                                \
    X(host_tasks_take_fortran_procedures)                                                          \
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
