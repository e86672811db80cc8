/* Waiting for a whole device, copies that wait, and queues that follow each other. */
#include "runtime/common.h"
#include "support/threads.h"

static void delay(offze_queue *queue)
{
    assert_ok(offze_queue_call(queue, OFFZE_TASK(usleep), &OFFZE_VALUE(unsigned, 30000), 1));
}

/* A late step, whose result arrives in `host`. */
static tracked *start_work(offze_queue *queue)
{
    tracked *data = new_tracked_memory(queue);
    delay(queue);
    advance_tracked(queue, data, 1);
    assert_ok(offze_queue_copy(queue, data->host, data->memory, BYTES));
    return data;
}

static void a_device_waits_for_all_of_its_queues_and_no_others(void **state)
{
    offze_queue *second = new_queue(NULL), *elsewhere = new_queue(second_device());
    hold_queue(elsewhere);
    tracked *a = start_work(*state), *b = start_work(second);
    assert_ok(offze_device_wait(selected_device()));
    assert_memory_equal(a->host, a->want, BYTES);
    assert_memory_equal(b->host, b->want, BYTES);
    release_queue();
    finish_tracked_memory(*state, a);
    finish_tracked_memory(second, b);
    assert_ok(offze_queue_destroy(second));
    assert_ok(offze_queue_destroy(elsewhere));
    assert_status(offze_device_wait(NULL), OFFZE_ERROR_INVALID_ARGUMENT);
}

static void a_device_waits_for_its_sub_devices(void **state)
{
    (void)state;
    offze_device *tile;
    if (offze_device_get_sub_device(selected_device(), 0, &tile) != OFFZE_OK)
        skip_because("the device has no sub-devices");
    offze_queue *queue = new_queue(tile);
    tracked *data = start_work(queue);
    assert_ok(offze_device_wait(selected_device()));
    assert_memory_equal(data->host, data->want, BYTES);
    finish_tracked_memory(queue, data);
    assert_ok(offze_queue_destroy(queue));
}

static void the_oldest_queues_failure_is_reported_and_all_recover(void **state)
{
    offze_queue *second = new_queue(NULL);
    fail_queue(second, 222);
    delay(*state);
    fail_queue(*state, 111);
    assert_fails(offze_device_wait(selected_device()), OFFZE_ERROR_TASK_FAILED, "111");
    assert_ok(offze_device_wait(selected_device()));
    assert_queue_works(*state);
    assert_queue_works(second);
    assert_ok(offze_queue_destroy(second));
}

static void a_device_waits_through_a_step_and_before_a_recording(void **state)
{
    tracked *data = start_work(*state);
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(advance_launch(*state, OVER(COUNT), data->memory, COUNT, 9));
    assert_ok(offze_device_wait(selected_device()));
    assert_memory_equal(data->host, data->want, BYTES);
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_ok(offze_graph_destroy(graph));

    uint32_t *pinned = new_memory(NULL, OFFZE_MEMORY_PINNED, BYTES);
    memcpy(pinned, data->want, BYTES);
    for (uint32_t step = 0; step < 5; step++) {
        assert_ok(offze_queue_begin_step(*state));
        assert_ok(advance_launch(*state, OVER(COUNT), pinned, COUNT, step));
        assert_ok(offze_device_wait(selected_device()));
        advance_on_host(data->host, COUNT, step);
        assert_memory_equal(pinned, data->host, BYTES);
        assert_ok(offze_queue_end_step(*state));
    }
    assert_ok(offze_memory_free(pinned));
    finish_tracked_memory(*state, data);
}

static void a_task_cannot_wait_for_its_own_device(void **state)
{
    int result = OFFZE_OK;
    assert_ok(offze_queue_call(
        *state, OFFZE_TASK(offze_device_wait, .result_type = OFFZE_TYPE(int), .result = &result),
        &OFFZE_POINTER(selected_device()), 1));
    assert_ok(offze_queue_wait(*state));
    assert_int_equal(result, OFFZE_ERROR_DEADLOCK);
}

static void use_passing_queues(worker *self)
{
    offze_device *device = self->shared;
    void *memory;
    expect_ok(self, offze_memory_alloc(device, OFFZE_MEMORY_PINNED, 4, &memory));
    for (uint32_t round = 1; round <= 50; round++) {
        offze_queue *queue;
        expect_ok(self, offze_queue_create(NULL, &queue));
        expect_ok(self, offze_queue_fill(queue, memory, &round, sizeof round, 1));
        if (self->index % 2) {
            expect_ok(self, offze_device_wait(device));
            expect(self, *(uint32_t *)memory == round, "round %u is not done", round);
        }
        expect_ok(self, offze_queue_destroy(queue));
    }
    expect_ok(self, offze_memory_free(memory));
}

static void queues_may_go_while_threads_wait(void **state)
{
    (void)state;
    run_workers(4, use_passing_queues, selected_device());
}

static void a_copy_that_waits_is_done_on_return(void **state)
{
    tracked *data = start_work(*state);
    uint32_t got[COUNT] = {0};
    assert_ok(offze_queue_copy_and_wait(*state, NULL, NULL, 0));
    assert_memory_equal(data->host, data->want, BYTES);
    delay(*state);
    advance_tracked(*state, data, 2);
    assert_ok((offze_queue_copy_and_wait)(*state, got, data->memory, BYTES));
    assert_memory_equal(got, data->want, BYTES);

    assert_refused(*state, offze_queue_copy_and_wait(*state, data->memory + 1, got, BYTES),
                   OFFZE_ERROR_OUT_OF_BOUNDS, "wait_test.c:");
    for (int is_known = 0; is_known < 2; is_known++) {
        fail_queue(*state, 333);
        if (is_known)
            usleep(30000);
        assert_refused(*state, offze_queue_copy_and_wait(*state, got, data->memory, BYTES),
                       OFFZE_ERROR_TASK_FAILED, "333");
    }

    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(*state));
    assert_status(offze_queue_copy_and_wait(*state, data->memory, data->host, BYTES),
                  OFFZE_ERROR_RECORDING);
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_memory(*state, data);
}

static void queues_follow_each_other(void **state)
{
    offze_queue *queues[] = {*state, new_queue(NULL)};
    tracked *data = new_tracked_memory(*state);
    for (uint32_t step = 0; step < 40; step++) {
        offze_queue *queue = queues[step / 2 % 2];
        assert_ok(offze_queue_follow(queue, queues[0]));
        assert_ok(offze_queue_follow(queue, queues[1]));
        if (step < 4)
            delay(queue);
        advance_tracked(queue, data, step);
    }
    finish_tracked_memory(queues[1], data);
    assert_ok(offze_queue_destroy(queues[1]));
}

/* A recording queue shows whether a command is added, since it refuses that. */
static void following_again_adds_nothing_and_shares_a_failure(void **state)
{
    offze_queue *other = new_queue(NULL);
    offze_graph *graph;
    hold_queue(other);
    assert_ok(offze_queue_follow(*state, other));
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(offze_queue_follow(*state, other));
    fail_queue(other, 444);
    assert_status(offze_queue_follow(*state, other), OFFZE_ERROR_RECORDING);
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_ok(offze_queue_follow(*state, other));
    release_queue();
    assert_fails(offze_queue_wait(*state), OFFZE_ERROR_TASK_FAILED, "444");
    assert_status(offze_queue_destroy(other), OFFZE_ERROR_TASK_FAILED);
    assert_ok(offze_graph_destroy(graph));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(a_device_waits_for_all_of_its_queues_and_no_others),
        cmocka_unit_test(a_device_waits_for_its_sub_devices),
        queue_test(the_oldest_queues_failure_is_reported_and_all_recover),
        queue_test(a_device_waits_through_a_step_and_before_a_recording),
        queue_test(a_task_cannot_wait_for_its_own_device),
        cmocka_unit_test(queues_may_go_while_threads_wait),
        queue_test(a_copy_that_waits_is_done_on_return),
        queue_test(queues_follow_each_other),
        queue_test(following_again_adds_nothing_and_shares_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
