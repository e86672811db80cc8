/* Order within and across queues, events, timeouts and device time. */
#include <math.h>
#include <time.h>

#include "runtime/common.h"

enum { SLOW = 2000000 }; /* rounds of churn: some milliseconds on any device */

static offze_event *mark(offze_queue *queue)
{
    offze_event *event;
    assert_ok(offze_queue_mark(queue, &event));
    return event;
}

static bool is_complete(offze_event *event)
{
    bool complete;
    assert_ok(offze_event_query(event, &complete));
    return complete;
}

/* Makes `later` wait for the work so far of `earlier`. */
static void follow(offze_queue *later, offze_queue *earlier)
{
    offze_event *event = mark(earlier);
    assert_ok(offze_queue_depend(later, event));
    assert_ok(offze_event_destroy(event));
}

static offze_event *churn_tracked(offze_queue *queue, tracked *data, uint32_t rounds)
{
    offze_event *event;
    assert_ok(churn_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1), .event = &event),
                           data->memory, rounds));
    data->want[0] = churn_on_host(data->want[0], rounds);
    return event;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void default_queue_is_on_the_selected_device(void **state)
{
    (void)state;
    offze_queue *queue;
    assert_ok(offze_queue_create(NULL, &queue));
    assert_ptr_equal(offze_queue_get_device(queue), selected_device());
    assert_ok(offze_queue_wait(queue));
    assert_ok(offze_queue_wait_for(queue, 0));
    assert_ok(offze_queue_destroy(queue));
}

static void commands_run_in_order(void **state)
{
    tracked *a = new_tracked_memory(*state), *b = new_tracked_memory(*state);
    for (uint32_t step = 0; step < 100; step++) {
        advance_tracked(*state, a, step);
        combine_tracked(*state, a, b);
        assert_ok(offze_queue_copy(*state, a->memory, b->memory + step, 100 * sizeof step));
        memcpy(a->want, b->want + step, 100 * sizeof step);
        assert_ok(offze_queue_fill(*state, b->memory + step, &step, sizeof step, 1));
        b->want[step] = step;
    }
    finish_tracked_memory(*state, a);
    finish_tracked_memory(*state, b);
}

static void events_order_two_queues(void **state)
{
    offze_queue *queues[] = {*state, new_queue(NULL)};
    tracked *data = new_tracked_memory(*state);
    assert_ok(offze_event_destroy(churn_tracked(*state, data, SLOW)));
    for (uint32_t step = 1; step <= 300; step++) {
        follow(queues[step % 2], queues[1 - step % 2]);
        advance_tracked(queues[step % 2], data, step);
    }
    finish_tracked_memory(*state, data);
    assert_ok(offze_queue_destroy(queues[1]));
}

static void events_order_two_devices(void **state)
{
    offze_queue *other = new_queue(second_device());
    tracked *data = new_tracked_memory(*state);
    uint32_t *remote = new_memory(second_device(), OFFZE_MEMORY_DEVICE, BYTES);
    for (uint32_t step = 0; step < 10; step++) {
        advance_tracked(*state, data, step);
        follow(other, *state);
        assert_ok(offze_queue_copy(other, remote, data->memory, BYTES));
        assert_ok(advance_launch(other, OVER(COUNT), remote, COUNT, 7));
        advance_on_host(data->want, COUNT, 7);
        follow(*state, other);
        assert_ok(offze_queue_copy(*state, data->memory, remote, BYTES));
    }
    finish_tracked_memory(*state, data);
    assert_ok(offze_memory_free(remote));
    assert_ok(offze_queue_destroy(other));
}

static void queue_may_depend_on_itself(void **state)
{
    tracked *data = new_tracked_memory(*state);
    advance_tracked(*state, data, 1);
    follow(*state, *state);
    advance_tracked(*state, data, 2);
    finish_tracked_memory(*state, data);
}

static void waits_time_out_and_the_work_goes_on(void **state)
{
    offze_queue *other = new_queue(NULL);
    tracked *data = new_tracked_memory(*state);
    offze_event *before = mark(*state);
    hold_queue(*state);
    advance_tracked(*state, data, 1);
    offze_event *after = mark(*state);
    assert_ok(offze_queue_depend(other, after));

    assert_ok(offze_event_wait(before));
    assert_false(is_complete(after));
    assert_status(offze_queue_wait_for(*state, 0), OFFZE_ERROR_TIMEOUT);
    assert_fails(offze_queue_wait_for(*state, 0.025), OFFZE_ERROR_TIMEOUT, "0.025");
    assert_status(offze_event_wait_for(after, 0.01), OFFZE_ERROR_TIMEOUT);
    assert_status(offze_queue_wait_for(other, 0.01), OFFZE_ERROR_TIMEOUT);

    release_queue();
    assert_ok(offze_queue_wait_for(other, INFINITY));
    assert_true(is_complete(after));
    assert_ok(offze_event_wait_for(after, 0));
    assert_ok(offze_event_destroy(before));
    assert_ok(offze_event_destroy(after));
    assert_ok(offze_queue_destroy(other));
    finish_tracked_memory(*state, data);
}

static void polling_alone_sees_work_finish(void **state)
{
    tracked *data = new_tracked_memory(*state);
    offze_event *event = churn_tracked(*state, data, SLOW);
    while (!is_complete(event))
        usleep(100);
    assert_ok(offze_event_destroy(event));

    uint32_t *pinned = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *pinned);
    *pinned = 1;
    assert_ok(churn_launch(*state, ONE_ITEM, pinned, SLOW));
    offze_status status;
    while ((status = offze_queue_wait_for(*state, 1e-4)) == OFFZE_ERROR_TIMEOUT)
        continue;
    assert_ok(status);
    assert_int_equal(*pinned, churn_on_host(1, SLOW));
    assert_ok(offze_memory_free(pinned));
    finish_tracked_memory(*state, data);
}

static void event_makes_results_visible_to_the_host(void **state)
{
    uint32_t *pinned = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *pinned);
    offze_event *event;
    *pinned = 5;
    assert_ok(advance_launch(*state, OVER(1, .event = &event), pinned, 1, 2));
    assert_ok(offze_event_wait(event));
    assert_int_equal(*pinned, 17);
    assert_ok(offze_event_destroy(event));
    assert_ok(offze_memory_free(pinned));
}

static void many_events_live_at_once(void **state)
{
    enum { EVENTS = 1500 };
    offze_event *events[EVENTS];
    tracked *data = new_tracked_memory(*state);
    for (size_t i = 0; i < EVENTS; i++)
        events[i] = i % 2 ? mark(*state) : churn_tracked(*state, data, 1);
    assert_ok(offze_event_wait(events[EVENTS - 1]));
    for (size_t i = 0; i < EVENTS; i++) {
        assert_true(is_complete(events[i]));
        assert_ok(offze_event_destroy(events[i]));
    }
    finish_tracked_memory(*state, data);
}

static void event_outlives_its_queue(void **state)
{
    offze_queue *queue = new_queue(NULL);
    tracked *data = new_tracked_memory(queue);
    offze_event *event = churn_tracked(queue, data, SLOW);
    assert_ok(offze_queue_destroy(queue));
    assert_true(is_complete(event));
    assert_ok(offze_queue_depend(*state, event));
    double seconds;
    assert_ok(offze_event_get_duration(event, &seconds));
    assert_true(seconds > 0);
    assert_ok(offze_event_destroy(event));
    finish_tracked_memory(*state, data);
}

/* No speed is assumed, but that no processor makes a round of churn in a tenth of a nanosecond. */
static void device_times_nest_within_the_hosts(void **state)
{
    tracked *data = new_tracked_memory(*state);
    assert_ok(offze_event_destroy(churn_tracked(*state, data, 1)));
    double start = now(), duration, elapsed;
    offze_event *first = mark(*state), *launch = churn_tracked(*state, data, SLOW);
    offze_event *last = mark(*state);
    assert_ok(offze_event_get_duration(launch, &duration));
    assert_ok(offze_event_get_elapsed(first, last, &elapsed));
    const double wall = now() - start, clock_error = 1.05;
    assert_true(duration > SLOW * 1e-10);
    assert_true(duration <= elapsed * clock_error);
    assert_true(elapsed <= wall * clock_error);

    assert_ok(offze_event_get_elapsed(launch, launch, &elapsed));
    assert_true(elapsed == 0);
    assert_ok(offze_event_destroy(first));
    assert_ok(offze_event_destroy(launch));
    assert_ok(offze_event_destroy(last));
    finish_tracked_memory(*state, data);
}

static void empty_launch_takes_no_time(void **state)
{
    tracked *data = new_tracked_memory(*state);
    offze_event *event = NULL;
    assert_ok(advance_launch(*state, OVER(0, .event = &event), data->memory, COUNT, 1));
    double seconds = -1;
    assert_ok(offze_event_get_duration(event, &seconds));
    assert_true(seconds == 0);
    assert_ok(offze_event_destroy(event));
    finish_tracked_memory(*state, data);
}

static void time_does_not_span_devices(void **state)
{
    offze_queue *other = new_queue(second_device());
    offze_event *here = mark(*state), *there = mark(other);
    double seconds;
    assert_status(offze_event_get_elapsed(here, there, &seconds), OFFZE_ERROR_INVALID_ARGUMENT);
    assert_ok(offze_event_destroy(here));
    assert_ok(offze_event_destroy(there));
    assert_ok(offze_queue_destroy(other));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_queue_is_on_the_selected_device),
        queue_test(commands_run_in_order),
        queue_test(events_order_two_queues),
        queue_test(events_order_two_devices),
        queue_test(queue_may_depend_on_itself),
        queue_test(waits_time_out_and_the_work_goes_on),
        queue_test(polling_alone_sees_work_finish),
        queue_test(event_makes_results_visible_to_the_host),
        queue_test(many_events_live_at_once),
        queue_test(event_outlives_its_queue),
        queue_test(device_times_nest_within_the_hosts),
        queue_test(empty_launch_takes_no_time),
        queue_test(time_does_not_span_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
