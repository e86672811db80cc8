/* The paths that the library takes on each of Intel's drivers. */
#include "intel.h"
#include "kernels.offze.h"

enum { N = 64 };

static void the_paths_follow_the_driver(void **state)
{
    (void)state;
    const offze_device_info *info = selected_info();
    assert_int_equal(info->has_in_order_lists, is_current_driver());
    assert_int_equal(info->has_list_append, is_current_driver());
    assert_int_equal(info->has_counter_events, is_current_driver());
    assert_true(info->sub_group_size_count > 0);
    const bool is_card_since_pvc =
        strcmp(captured_gpu->name, "pvc") == 0 || strcmp(captured_gpu->name, "bmg") == 0;
    assert_int_equal(info->has_copy_offload, is_current_driver() && is_card_since_pvc);
    if (is_card_since_pvc)
        assert_int_equal(info->has_mutable_lists, is_current_driver());
}

static void replay_with_changing_values(offze_queue *queue)
{
    offze_buffer *data = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(N)));
    const offze_nd_range *range = OFFZE_ND_RANGE(.global = OFFZE_RANGE(N));
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(queue));
    assert_ok(scale_launch(queue, range, data, data, 2));
    assert_ok(offze_queue_end_graph(queue, &graph));
    for (int step = 0; step < 12; step++) {
        assert_ok(offze_graph_set_value(graph, NULL, "by", OFFZE_VALUE(float, step)));
        assert_ok(offze_graph_replay(graph));
        assert_ok(scale_launch(queue, range, data, data, 3));
    }
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(data));
}

static void a_graph_takes_new_values(void **state)
{
    replay_with_changing_values(*state);
}

/* Values, buffers, ranges, offsets and the records of assertions all change. */
static void a_step_is_replayed_where_lists_can_change(void **state)
{
    enum { STEPS = 20, LAUNCHES = 4, MOST = 1 << 16 };
    offze_buffer *data[5];
    int *out = new_memory(NULL, OFFZE_MEMORY_DEVICE, sizeof *out);
    for (size_t i = 0; i < COUNT_OF(data); i++)
        data[i] = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(MOST)));
    unsigned launches = 0;
    for (size_t step = 0; step < (size_t)2 * STEPS; step++) {
        if (step == STEPS)
            launches = count_accepted("zeCommandListAppendLaunchKernel");
        assert_ok(offze_queue_begin_step(*state));
        for (size_t i = 1; i < LAUNCHES; i++)
            assert_ok(scale_launch(*state,
                                   OFFZE_ND_RANGE(.global = OFFZE_RANGE(MOST - 301 * step),
                                                  .offset = OFFZE_RANGE(step % 2)),
                                   data[step % 5], data[(step + 1) % 5], (float)step));
        assert_ok(weigh_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1)), out));
        assert_ok(offze_queue_end_step(*state));
    }
    assert_int_equal(count_accepted("zeCommandListAppendLaunchKernel") - launches,
                     selected_info()->has_mutable_lists ? 0 : STEPS * LAUNCHES);
    for (size_t i = 0; i < COUNT_OF(data); i++)
        assert_ok(offze_buffer_destroy(data[i]));
    assert_ok(offze_memory_free(out));
}

/* The driver searches a list of all the sizes that it was asked about. */
static void new_sizes_hardly_reach_the_driver(void **state)
{
    float *data = new_memory(NULL, OFFZE_MEMORY_DEVICE, 4096 * sizeof *data);
    const unsigned before = count_accepted("zeKernelSuggestGroupSize");
    for (size_t count = 2048; count < 4096; count += 7)
        assert_ok(
            scale_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(count)), data, data, 1));
    assert_in_range(count_accepted("zeKernelSuggestGroupSize") - before, 0, 1);
    assert_ok(offze_memory_free(data));
}

/* Each of its two passes has a kernel handle of its own. */
static void a_repeated_reduction_sets_no_argument(void **state)
{
    offze_buffer *data = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(1 << 20)));
    unsigned arguments = 0, launches = 0;
    float sum;
    for (int round = 0; round < 2; round++) {
        arguments = count_accepted("zeKernelSetArgumentValue");
        launches = count_accepted("zeCommandListAppendLaunchKernel");
        assert_ok(
            offze_queue_reduce(*state, OFFZE_REDUCTION(float, .operation = OFFZE_SUM,
                                                       .x = OFFZE_USE(data), .result = &sum)));
    }
    assert_int_equal(count_accepted("zeCommandListAppendLaunchKernel"), launches + 2);
    assert_int_equal(count_accepted("zeKernelSetArgumentValue"), arguments);
    assert_ok(offze_buffer_destroy(data));
}

static void priorities_and_prefetches_are_accepted(void **state)
{
    float *shared = new_memory(NULL, OFFZE_MEMORY_SHARED, N * sizeof *shared);
    (void)state;
    for (offze_priority priority = 0; priority <= OFFZE_PRIORITY_HIGH; priority++) {
        offze_queue *queue;
        assert_ok(offze_queue_create(OFFZE_QUEUE(.priority = priority), &queue));
        assert_ok(offze_queue_prefetch_memory(queue, shared, N * sizeof *shared));
        replay_with_changing_values(queue);
        assert_ok(offze_queue_destroy(queue));
    }
    assert_ok(offze_memory_free(shared));
}

/* Each move is one copy, and one through the host would be two. */
static void a_buffer_passes_between_tiles_without_the_host(void **state)
{
    offze_buffer *data = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(N)));
    assert_ok(offze_queue_fill_buffer(*state, data, &(float){1}));
    const unsigned copies = count_accepted("zeCommandListAppendMemoryCopy");
    for (size_t turn = 0; turn < 2 * selected_info()->sub_device_count; turn++) {
        offze_device *tile;
        assert_ok(offze_device_get_sub_device(selected_device(), turn % 2, &tile));
        offze_queue *queue = new_queue(tile);
        assert_ok(scale_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(N)), data, data, 2));
        assert_ok(offze_queue_destroy(queue));
        assert_int_equal(count_accepted("zeCommandListAppendMemoryCopy"), copies + turn + 1);
    }
    assert_ok(offze_buffer_destroy(data));
}

static void a_plain_constant_is_no_table(void **state)
{
    offze_program *program;
    assert_ok(kernels_get_program(&program));
    assert_ok(offze_queue_set_table(*state, program, "weights", (int[4]){0}, sizeof(int[4])));
    assert_status(offze_queue_set_table(*state, program, "biases", (int[4]){0}, sizeof(int[4])),
                  OFFZE_ERROR_NOT_FOUND);
}

/* A list that is not in order leaves the library only its older paths, whatever the driver. */
static void an_adopted_list_takes_the_older_paths(void **state)
{
    (void)state;
    offze_ze_device handles;
    offze_queue *queue;
    ze_command_list_handle_t list;
    const ze_command_queue_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
    assert_ok(offze_device_get_ze(selected_device(), &handles));
    assert_ze(zeCommandListCreateImmediate(handles.context, handles.device, &desc, &list));
    assert_ok(offze_queue_adopt(selected_device(), list, OFFZE_TAKE, &queue));
    replay_with_changing_values(queue);
    assert_ok(offze_queue_destroy(queue));
}

static void a_list_sheds_its_fill_patterns(void **state)
{
    offze_queue *lent = new_queue(NULL), *queues[] = {*state, lent};
    void *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, N * sizeof(int));
    assert_ok(offze_queue_get_ze(lent, &(ze_command_list_handle_t){NULL}));
    for (size_t q = 0; q < COUNT_OF(queues); q++)
        for (int i = 0; i < 1100; i++) {
            assert_ok(offze_queue_fill(queues[q], memory, &(int){0x01020304}, sizeof(int), N));
            if (i >= 1024)
                assert_ok(offze_queue_wait(queues[q]));
        }
    assert_ok(offze_memory_free(memory));
    assert_ok(offze_queue_destroy(lent));
}

static void a_global_size_that_would_wrap_is_refused(void **state)
{
    const offze_nd_range *range =
        OFFZE_ND_RANGE(.global = OFFZE_RANGE((size_t)1 << 32), .local = OFFZE_RANGE(N));
    assert_fails(tell_size_launch(*state, range, NULL), OFFZE_ERROR_OVERFLOW, "tell_size",
                 "32 bits");
}

static void free_memory_falls_by_what_the_library_holds(void **state)
{
    (void)state;
    size_t left;
    void *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, 1 << 28);
    assert_ok(offze_device_get_free_memory(selected_device(), &left));
    assert_true(left <= selected_info()->memory_bytes - (1 << 28));
    assert_ok(offze_memory_free(memory));
}

/* The driver's own region copy would abort the process here. */
static void a_column_of_wide_rows_is_copied_again_and_again(void **state)
{
    const offze_range shape = OFFZE_RANGE(40000, 256);
    void *grid = new_memory(NULL, OFFZE_MEMORY_DEVICE, offze_range_count(shape) * sizeof(double));
    void *halo = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof(double[256]));
    for (int step = 0; step < 300; step++)
        assert_ok(offze_queue_copy_region(
            *state, OFFZE_REGION(double, .range = OFFZE_RANGE(1, 256), .to.pointer = halo,
                                 .from = {.pointer = grid, .shape = shape})));
    assert_ok(offze_memory_free(grid));
    assert_ok(offze_memory_free(halo));
}

int run_path_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_paths_follow_the_driver),
        cmocka_unit_test(free_memory_falls_by_what_the_library_holds),
        queue_test(a_column_of_wide_rows_is_copied_again_and_again),
        queue_test(a_graph_takes_new_values),
        queue_test(a_step_is_replayed_where_lists_can_change),
        queue_test(new_sizes_hardly_reach_the_driver),
        queue_test(a_repeated_reduction_sets_no_argument),
        queue_test(a_plain_constant_is_no_table),
        cmocka_unit_test(priorities_and_prefetches_are_accepted),
        queue_test(a_buffer_passes_between_tiles_without_the_host),
        cmocka_unit_test(an_adopted_list_takes_the_older_paths),
        queue_test(a_list_sheds_its_fill_patterns),
        queue_test(a_global_size_that_would_wrap_is_refused),
    };
    return cmocka_run_group_tests_name("paths", tests, NULL, NULL);
}
