/* Many threads at once, on one queue and on several. */
#include "runtime/common.h"
#include "support/threads.h"

enum { THREADS = 8, STEPS = 60 };

/* Makes and ends an object of every kind. With no shared queue, the thread makes its own. */
static void work_alone(worker *self)
{
    offze_queue *queue = self->shared;
    if (!self->shared)
        expect_ok(self, offze_queue_create(NULL, &queue));
    uint32_t host[COUNT] = {0}, want[COUNT] = {0};
    for (uint32_t step = 0; step < STEPS; step++) {
        const uint32_t addend = step * THREADS + (uint32_t)self->index;
        offze_buffer *buffer;
        offze_event *event;
        void *scratch;
        expect_ok(self,
                  offze_buffer_create(
                      OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT), .host = host), &buffer));
        expect_ok(self, step % 2 ? offze_queue_alloc(queue, BYTES, &scratch)
                                 : offze_memory_alloc(offze_queue_get_device(queue),
                                                      OFFZE_MEMORY_DEVICE, BYTES, &scratch));
        expect_ok(self, offze_queue_fill(queue, scratch, &addend, sizeof addend, COUNT));
        expect_ok(self, combine_launch(queue, OVER(COUNT, .event = &event), (uint32_t *)scratch,
                                       buffer, COUNT));
        expect_ok(self, step % 2 ? offze_queue_free(queue, scratch) : offze_memory_free(scratch));
        for (size_t i = 0; i < COUNT; i++)
            want[i] = want[i] * 5 + addend;
        if (step % 5 == 0) {
            expect_ok(self, call_advance(queue, buffer, COUNT, addend));
            advance_on_host(want, COUNT, addend);
        }
        expect_ok(self, step % 3 ? offze_event_wait(event) : offze_queue_wait(queue));
        expect_ok(self, offze_event_destroy(event));
        expect_ok(self, offze_buffer_destroy(buffer));
        expect(self, !memcmp(host, want, BYTES), "wrong data after step %u", step);
    }
    if (!self->shared)
        expect_ok(self, offze_queue_destroy(queue));
}

/* This comes first, so that the threads also race to load the driver and build the program. */
static void threads_with_their_own_queues(void **state)
{
    (void)state;
    run_workers(THREADS, work_alone, NULL);
}

static void threads_on_one_queue(void **state)
{
    run_workers(THREADS, work_alone, *state);
}

typedef struct contest {
    offze_queue *queues[3];
    offze_buffer *buffers[2];
} contest;

/* Every thread makes the same step, so any order gives one result, unless a step is lost. */
static void advance_the_shared_buffers(worker *self)
{
    const contest *all = self->shared;
    for (size_t step = 0; step < STEPS; step++) {
        offze_queue *queue = all->queues[(self->index + step / 4) % 3];
        offze_buffer *one = all->buffers[self->index % 2],
                     *other = all->buffers[!(self->index % 2)];
        expect_ok(self, step % 8 ? advance_launch(queue, OVER(COUNT), one, COUNT, 1)
                                 : call_advance(queue, one, COUNT, 1));
        /* It changes nothing, but half of the threads take the buffers in the opposite order. */
        expect_ok(self, combine_launch(queue, OVER(1), one, other, 0));
    }
}

static void threads_share_buffers_over_queues_and_devices(void **state)
{
    tracked *data[] = {new_tracked_buffer(), new_tracked_buffer()};
    contest all = {{*state, new_queue(NULL), new_queue(second_device())},
                   {data[0]->buffer, data[1]->buffer}};
    run_workers(THREADS, advance_the_shared_buffers, &all);
    for (size_t i = 0; i < 2; i++) {
        for (size_t step = 0; step < THREADS / 2 * STEPS; step++)
            advance_on_host(data[i]->want, COUNT, 1);
        finish_tracked_buffer(data[i]);
        assert_ok(offze_queue_destroy(all.queues[i + 1]));
    }
}

static void fail_in_my_own_words(worker *self)
{
    const char *selector = text_of("mine%zu", self->index);
    expect(self, offze_last_error()->status == OFFZE_OK, "a new thread has an error");
    for (size_t step = 0; step < 1000; step++) {
        offze_device *device;
        expect(self, offze_device_select(selector, &device) != OFFZE_OK, "%s exists", selector);
        expect(self, strstr(offze_last_error()->message, selector), "%s is not about %s",
               offze_last_error()->message, selector);
    }
}

static void each_thread_has_its_own_last_error(void **state)
{
    (void)state;
    run_workers(THREADS, fail_in_my_own_words, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_with_their_own_queues),
        queue_test(threads_on_one_queue),
        queue_test(threads_share_buffers_over_queues_and_devices),
        cmocka_unit_test(each_thread_has_its_own_last_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
