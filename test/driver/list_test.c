/* Regular lists, queues and fences, and how much may be in flight. */
#include "fixture.h"

static void execute_and_wait(ze_command_queue_handle_t queue, ze_command_list_handle_t list)
{
    assert_ze(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
    assert_ze(zeCommandQueueSynchronize(queue, FOREVER));
}

static void a_list_replays_what_it_captured(void **state)
{
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_DEVICE, 4), pattern = 7, result = 0;
    ze_kernel_handle_t step = new_kernel(the.module, "advance");
    ze_command_queue_handle_t queue = new_queue();
    ze_fence_handle_t fence = new_fence(queue, 0);
    ze_command_list_handle_t list = new_regular_list();
    (void)state;
    assert_ze(zeCommandListAppendMemoryFill(list, value, &pattern, 4, 4, NO_EVENTS));
    append_step(list, step, value, 1, NULL, NULL);
    assert_ze(zeCommandListAppendBarrier(list, NO_EVENTS));
    append_step(list, step, value, 2, NULL, NULL);
    assert_ze(zeCommandListAppendMemoryCopy(list, &result, value, 4, NO_EVENTS));
    assert_ze(zeCommandListClose(list));
    pattern = 0;
    set_argument(step, 1, pattern);
    for (int i = 0; i < 3; i++) {
        result = 0;
        assert_not_ready(zeFenceQueryStatus(fence));
        assert_ze(zeCommandQueueExecuteCommandLists(queue, 1, &list, fence));
        assert_ze(zeFenceHostSynchronize(fence, FOREVER));
        assert_ze(zeFenceReset(fence));
        assert_int_equal(result, (7 * 3 + 1) * 3 + 2);
    }
    assert_ze(zeFenceQueryStatus(new_fence(queue, ZE_FENCE_FLAG_SIGNALED)));
}

/* A back end may update a graph where the shape stays, and must not where it changes. */
static void a_list_is_refilled_in_the_same_or_another_shape(void **state)
{
    static const uint32_t lengths[] = {20, 20, 3, 0, 40, 40};
    uint32_t *values = new_memory(ZE_MEMORY_TYPE_HOST, 8), expected[2] = {0};
    ze_kernel_handle_t step = new_kernel(the.module, "advance");
    ze_command_queue_handle_t queue = new_queue();
    ze_command_list_handle_t list = new_regular_list();
    (void)state;
    for (uint32_t round = 0; round < 6; round++) {
        assert_ze(zeCommandListReset(list));
        for (uint32_t i = 0; i < lengths[round]; i++) {
            append_step(list, step, &values[round % 2], round + i, NULL, NULL);
            expected[round % 2] = expected[round % 2] * 3 + round + i;
        }
        assert_ze(zeCommandListClose(list));
        execute_and_wait(queue, list);
        assert_memory_equal(values, expected, sizeof expected);
    }
}

static void lists_of_only_events_order_a_queue(void **state)
{
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_HOST, 4), expected = 0;
    ze_kernel_handle_t step = new_kernel(the.module, "advance");
    ze_event_handle_t before = new_event(0), after = new_event(0);
    ze_command_queue_handle_t queue = new_queue();
    ze_command_list_handle_t immediate = new_immediate_list();
    ze_command_list_handle_t lists[] = {new_regular_list(), new_regular_list(), new_regular_list()};
    (void)state;
    assert_ze(zeCommandListAppendWaitOnEvents(lists[0], 1, &before));
    assert_ze(zeCommandListAppendEventReset(lists[0], before));
    append_step(lists[1], step, value, 2, NULL, NULL);
    append_step(lists[1], step, value, 3, NULL, NULL);
    assert_ze(zeCommandListAppendSignalEvent(lists[2], after));
    for (int i = 0; i < 3; i++)
        assert_ze(zeCommandListClose(lists[i]));
    for (int round = 0; round < 4; round++) {
        bool signals_first = round % 2;
        if (signals_first)
            append_step(immediate, step, value, 1, before, NULL);
        assert_ze(zeCommandQueueExecuteCommandLists(queue, 3, lists, NULL));
        if (!signals_first) {
            assert_not_ready(zeCommandQueueSynchronize(queue, MILLISECOND));
            append_step(immediate, step, value, 1, before, NULL);
        }
        append_step(immediate, step, value, 4, NULL, after);
        finish(immediate);
        assert_ze(zeCommandQueueSynchronize(queue, FOREVER));
        assert_ze(zeEventHostReset(after));
        for (uint32_t term = 1; term <= 4; term++)
            expected = expected * 3 + term;
        assert_int_equal(*value, expected);
    }
}

static void a_synchronous_list_has_finished_when_it_returns(void **state)
{
    const size_t size = 16 << 20;
    const ze_command_queue_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                          .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS};
    char *memory = new_memory(ZE_MEMORY_TYPE_HOST, size);
    ze_command_list_handle_t list;
    (void)state;
    assert_ze(zeCommandListCreateImmediate(the.context, the.device, &desc, &list));
    assert_ze(zeCommandListAppendMemoryFill(list, memory, "x", 1, size, NO_EVENTS));
    assert_int_equal(memory[size - 1], 'x');
    assert_ze(zeCommandListDestroy(list));
}

static void lists_in_the_wrong_state_are_refused(void **state)
{
    const ze_command_list_desc_t no_such_group = {ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, NULL, 9, 0};
    ze_command_queue_handle_t queue = new_queue();
    ze_command_list_handle_t list = new_regular_list(), immediate = new_immediate_list();
    (void)state;
    assert_refused(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL), INVALID_ARGUMENT);
    assert_refused(zeCommandQueueExecuteCommandLists(queue, 1, &immediate, NULL),
                   INVALID_COMMAND_LIST_TYPE);
    assert_ze(zeCommandListClose(list));
    assert_refused(zeCommandListAppendBarrier(list, NO_EVENTS), INVALID_ARGUMENT);
    execute_and_wait(queue, list);
    assert_refused(zeCommandListCreate(the.context, the.device, &no_such_group, &list),
                   INVALID_ARGUMENT);
}

/* The launches are quicker to submit than to run, and each adds one to the counter. */
static void submitting_without_waiting_keeps_the_backlog_bounded(void **state)
{
    enum { LAUNCHES = 20000, BOUND = 8192 };
    const ze_group_count_t one = {1, 1, 1};
    int32_t *counter = new_memory(ZE_MEMORY_TYPE_HOST, 8);
    ze_kernel_handle_t tally = new_kernel(the.module, "tally");
    ze_command_list_handle_t list = new_immediate_list();
    (void)state;
    set_argument(tally, 0, counter);
    for (int submitted = 1; submitted <= LAUNCHES; submitted++) {
        assert_ze(zeCommandListAppendLaunchKernel(list, tally, &one, NO_EVENTS));
        assert_in_range(submitted - __atomic_load_n(counter, __ATOMIC_RELAXED), 0, BOUND);
    }
    finish(list);
    assert_int_equal(*counter, LAUNCHES);
}

int run_list_tests(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(a_list_replays_what_it_captured),
        driver_test(a_list_is_refilled_in_the_same_or_another_shape),
        driver_test(lists_of_only_events_order_a_queue),
        driver_test(a_synchronous_list_has_finished_when_it_returns),
        driver_test(lists_in_the_wrong_state_are_refused),
        driver_test(submitting_without_waiting_keeps_the_backlog_bounded),
    };
    return cmocka_run_group_tests_name("lists", tests, NULL, NULL);
}
