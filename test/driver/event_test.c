/* Events between the host and immediate lists. */
#include <pthread.h>

#include "fixture.h"

static void the_host_signals_and_resets(void **state)
{
    ze_event_handle_t event = new_event(0);
    (void)state;
    assert_not_ready(zeEventQueryStatus(event));
    assert_not_ready(zeEventHostSynchronize(event, MILLISECOND));
    assert_ze(zeEventHostSignal(event));
    assert_ze(zeEventHostSynchronize(event, 0));
    assert_ze(zeEventQueryStatus(event));
    assert_ze(zeEventHostReset(event));
    assert_not_ready(zeEventQueryStatus(event));
}

static void work_waits_for_the_host(void **state)
{
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_HOST, 4);
    ze_event_handle_t gate = new_event(0), done = new_event(0);
    ze_command_list_handle_t list = new_immediate_list();
    ze_kernel_handle_t step = new_kernel(the.module, "advance");
    (void)state;
    append_step(list, step, value, 1, NULL, gate);
    append_step(list, step, value, 2, done, NULL);
    assert_not_ready(zeEventHostSynchronize(done, 20 * MILLISECOND));
    *value = 5;
    assert_ze(zeEventHostSignal(gate));
    assert_ze(zeEventHostSynchronize(done, FOREVER - 1));
    assert_int_equal(*value, (5 * 3 + 1) * 3 + 2);
}

/* Each list waits for the one that is submitted after it. */
static void work_waits_for_a_later_signal(void **state)
{
    enum { LISTS = 5 };
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_HOST, 4), expected = 0;
    ze_kernel_handle_t step = new_kernel(the.module, "advance");
    ze_event_handle_t done = new_event(0), signal = done;
    (void)state;
    for (uint32_t i = 1; i <= LISTS; i++) {
        ze_event_handle_t wait = i < LISTS ? new_event(0) : NULL;
        append_step(new_immediate_list(), step, value, i, signal, wait);
        signal = wait;
        expected = expected * 3 + (LISTS + 1 - i);
    }
    assert_ze(zeEventHostSynchronize(done, FOREVER));
    assert_int_equal(*value, expected);
}

static uint32_t churned(uint32_t rounds)
{
    uint32_t value = 0;
    for (uint32_t i = 0; i < rounds; i++)
        value = (value ^ (value >> 7)) * 31 + i;
    return value;
}

static void append_churn(ze_command_list_handle_t list, uint32_t *value, uint32_t rounds,
                         ze_event_handle_t signal)
{
    append_step(list, new_kernel(the.module, "churn"), value, rounds, signal, NULL);
}

static void work_waits_for_a_running_list(void **state)
{
    const uint32_t rounds = 5000000;
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_HOST, 4);
    ze_event_handle_t first = new_event(0), second = new_event(0);
    ze_command_list_handle_t other = new_immediate_list();
    ze_kernel_handle_t step = new_kernel(the.module, "advance");
    (void)state;
    append_churn(new_immediate_list(), value, rounds, first);
    append_step(other, step, value, 1, second, first);
    while (zeEventHostSynchronize(second, MILLISECOND) == ZE_RESULT_NOT_READY)
        continue;
    assert_int_equal(*value, churned(rounds) * 3 + 1);
}

static void a_list_signals_and_resets(void **state)
{
    ze_event_handle_t event = new_event(0), empty_copy = new_event(0);
    ze_command_list_handle_t list = new_immediate_list();
    char bytes[2] = {0};
    (void)state;
    assert_ze(zeCommandListAppendSignalEvent(list, event));
    assert_ze(zeEventHostSynchronize(event, FOREVER));
    assert_ze(zeCommandListAppendEventReset(list, event));
    assert_ze(zeCommandListAppendMemoryCopy(list, &bytes[0], &bytes[1], 0, empty_copy, 0, NULL));
    assert_ze(zeEventHostSynchronize(empty_copy, FOREVER));
    assert_not_ready(zeEventQueryStatus(event));
}

static void timestamps_follow_the_order_of_the_work(void **state)
{
    enum { LAUNCH, FILL, COPY, BARRIER, COUNT };
    const uint64_t slack = MILLISECOND; /* between a device's clock and the host's reading of it */
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_DEVICE, 8);
    ze_command_list_handle_t list = new_immediate_list();
    ze_event_handle_t events[COUNT];
    ze_kernel_timestamp_result_t times;
    uint64_t host, before, after, previous_end = 0;
    (void)state;
    for (int i = 0; i < COUNT; i++)
        events[i] = new_event(ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
    assert_not_ready(zeEventQueryKernelTimestamp(events[LAUNCH], &times));
    assert_ze(zeDeviceGetGlobalTimestamps(the.device, &host, &before));
    append_churn(list, value, 5000000, events[LAUNCH]);
    assert_ze(zeCommandListAppendMemoryFill(list, value, "x", 1, 4, events[FILL], 0, NULL));
    assert_ze(zeCommandListAppendMemoryCopy(list, value + 1, value, 4, events[COPY], 0, NULL));
    assert_ze(zeCommandListAppendBarrier(list, events[BARRIER], 0, NULL));
    assert_ze(zeEventHostSynchronize(events[BARRIER], FOREVER));
    assert_ze(zeDeviceGetGlobalTimestamps(the.device, &host, &after));
    for (int i = 0; i < COUNT; i++) {
        assert_ze(zeEventQueryKernelTimestamp(events[i], &times));
        assert_true(times.global.kernelStart >= previous_end);
        assert_true(times.global.kernelStart + slack >= before);
        assert_in_range(times.global.kernelEnd, times.global.kernelStart, after + slack);
        previous_end = times.global.kernelEnd;
    }
    /* No processor does five million dependent multiplications in a millisecond. */
    assert_ze(zeEventQueryKernelTimestamp(events[LAUNCH], &times));
    assert_true(times.context.kernelEnd - times.context.kernelStart > MILLISECOND);
}

enum { RUNNERS = 4, LAPS = 50 };

typedef struct runner {
    pthread_t thread;
    ze_command_list_handle_t list;
    ze_kernel_handle_t kernel;
    ze_event_handle_t *batons; /* its own first, and every RUNNERS-th after that */
    int failures;
} runner;

static void *run_laps(void *argument)
{
    const ze_group_count_t one = {1, 1, 1};
    runner *me = argument;
    for (int lap = 0; lap < LAPS; lap++) {
        ze_event_handle_t *baton = &me->batons[lap * RUNNERS];
        me->failures += zeCommandListAppendLaunchKernel(me->list, me->kernel, &one, baton[1], 1,
                                                        baton) != ZE_RESULT_SUCCESS;
        if (lap % 8 == 7)
            me->failures += zeEventHostSynchronize(baton[1], FOREVER) != ZE_RESULT_SUCCESS;
    }
    return NULL;
}

/* Whether a wait comes before or after its signal is up to the threads. */
static void threads_run_a_relay(void **state)
{
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_HOST, 4), expected = 0;
    ze_event_handle_t batons[RUNNERS * LAPS + 1];
    runner runners[RUNNERS];
    (void)state;
    for (int i = 0; i <= RUNNERS * LAPS; i++)
        batons[i] = new_event(0);
    for (uint32_t i = 0; i < RUNNERS; i++) {
        runners[i] = (runner){.list = new_immediate_list(),
                              .kernel = new_kernel(the.module, "advance"),
                              .batons = &batons[i]};
        set_argument(runners[i].kernel, 0, value);
        set_argument(runners[i].kernel, 1, i);
        assert_int_equal(pthread_create(&runners[i].thread, NULL, run_laps, &runners[i]), 0);
    }
    assert_ze(zeEventHostSignal(batons[0]));
    assert_ze(zeEventHostSynchronize(batons[RUNNERS * LAPS], FOREVER));
    for (int i = 0; i < RUNNERS; i++) {
        pthread_join(runners[i].thread, NULL);
        assert_int_equal(runners[i].failures, 0);
    }
    for (uint32_t i = 0; i < RUNNERS * LAPS; i++)
        expected = expected * 3 + i % RUNNERS;
    assert_int_equal(*value, expected);
}

static void a_list_that_waits_in_vain_can_be_destroyed(void **state)
{
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_HOST, 4);
    const ze_command_queue_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
    ze_event_handle_t late = new_event(0);
    ze_command_list_handle_t list;
    (void)state;
    assert_ze(zeCommandListCreateImmediate(the.context, the.device, &desc, &list));
    append_step(list, new_kernel(the.module, "advance"), value, 1, NULL, late);
    assert_ze(zeCommandListDestroy(list));
    assert_ze(zeEventHostSignal(late));
    assert_int_equal(*value, 0);
}

int run_event_tests(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(the_host_signals_and_resets),
        driver_test(work_waits_for_the_host),
        driver_test(work_waits_for_a_later_signal),
        driver_test(work_waits_for_a_running_list),
        driver_test(a_list_signals_and_resets),
        driver_test(timestamps_follow_the_order_of_the_work),
        driver_test(threads_run_a_relay),
        driver_test(a_list_that_waits_in_vain_can_be_destroyed),
    };
    return cmocka_run_group_tests_name("events", tests, NULL, NULL);
}
