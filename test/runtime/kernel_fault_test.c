/* A kernel that really faults. It takes the process's device with it, so nothing else runs here. */
#include "fault.offze.h"
#include "runtime/common.h"
#include "support/threads.h"

typedef struct victims {
    offze_queue *queue, *dependent;
    offze_event *event;
    offze_buffer *buffer;
} victims;

static void wait_in_one_of_four_ways(worker *self)
{
    const victims *all = self->shared;
    void *mapped;
    if (self->index == 0)
        release_queue();
    const offze_status status = self->index == 0   ? offze_queue_wait(all->queue)
                                : self->index == 1 ? offze_queue_wait_for(all->dependent, 60)
                                : self->index == 2
                                    ? offze_event_wait(all->event)
                                    : offze_buffer_map(all->buffer, OFFZE_READ, &mapped);
    expect(self, status == OFFZE_ERROR_DEVICE_LOST && offze_last_error()->ze_result, "got %s: %s",
           offze_status_name(status), offze_last_error()->message);
}

static void fault_reaches_every_waiter(void **state)
{
    (void)state;
    if (selected_info()->backend != OFFZE_BACKEND_CUDA)
        skip_because("only an NVIDIA GPU is known to report a stray write without harm");
    tracked *data = new_tracked_buffer();
    victims all = {.queue = new_queue(NULL), .dependent = new_queue(NULL), .buffer = data->buffer};
    assert_ok(advance_launch(all.queue, OVER(COUNT), data->buffer, COUNT, 1));
    hold_queue(all.queue);
    assert_ok(write_through_launch(all.queue, ONE_ITEM, 16));
    assert_ok(advance_launch(all.queue, OVER(COUNT), data->buffer, COUNT, 1));
    assert_ok(offze_queue_mark(all.queue, &all.event));
    assert_ok(offze_queue_depend(all.dependent, all.event));
    run_workers(4, wait_in_one_of_four_ways, &all);

    assert_status(write_through_launch(all.queue, ONE_ITEM, 16), OFFZE_ERROR_DEVICE_LOST);
    assert_status(offze_queue_wait(all.queue), OFFZE_ERROR_DEVICE_LOST);
    assert_fails(offze_buffer_destroy(data->buffer), OFFZE_ERROR_DEVICE_LOST, "tracked");
    assert_memory_equal(data->host, data->want, BYTES);
    free(data);
    assert_ok(offze_event_destroy(all.event));
    assert_status(offze_queue_destroy(all.dependent), OFFZE_ERROR_DEVICE_LOST);
    assert_status(offze_queue_destroy(all.queue), OFFZE_ERROR_DEVICE_LOST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(fault_reaches_every_waiter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
