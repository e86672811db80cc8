/* Host tasks: their arguments and results, their order, and their failures. */
#include <math.h>

#include "runtime/common.h"

#define call(queue, task, ...)                                                                     \
    offze_queue_call(queue, task, (offze_arg[]){__VA_ARGS__},                                      \
                     sizeof((offze_arg[]){__VA_ARGS__}) / sizeof(offze_arg))

typedef struct pair {
    double first;
    char second;
} pair;

static void take_everything(double *out, int8_t a, uint8_t b, int16_t c, float d, uint16_t e,
                            int32_t f, double g, uint32_t h, int64_t i, uint64_t j, const pair *k,
                            int *l)
{
    const double all[] = {a, b, c, d, e, f, g, h, (double)i, (double)j, k->first, k->second, ++*l};
    memcpy(out, all, sizeof all);
}

static void arguments_of_every_type_are_copied_at_the_call(void **state)
{
    const double want[] = {-1, 255, -300, 0.5, 65535, -70000, 0.1, 4e9, -5e12, 0x1p63, 2.5, 9, 8};
    double got[COUNT_OF(want)];
    offze_arg args[] = {OFFZE_POINTER(got),
                        OFFZE_VALUE(int8_t, -1),
                        OFFZE_VALUE(uint8_t, 255),
                        OFFZE_VALUE(int16_t, -300),
                        OFFZE_VALUE(float, 0.5f),
                        OFFZE_VALUE(uint16_t, 65535),
                        OFFZE_VALUE(int32_t, -70000),
                        OFFZE_VALUE(double, 0.1),
                        OFFZE_VALUE(uint32_t, 4000000000),
                        OFFZE_VALUE(int64_t, -5000000000000),
                        OFFZE_VALUE(uint64_t, (uint64_t)1 << 63),
                        OFFZE_REFERENCE(pair, ((pair){2.5, 9})),
                        OFFZE_REFERENCE(int, 7)};
    hold_queue(*state);
    assert_ok(offze_queue_call(*state, OFFZE_TASK(take_everything), args, COUNT_OF(args)));
    for (size_t i = 1; i < COUNT_OF(args); i++)
        memset((void *)args[i].data, 0, args[i].size);
    memset(args, 0, sizeof args);
    release_queue();
    assert_ok(offze_queue_wait(*state));
    assert_memory_equal(got, want, sizeof want);
}

static int8_t negate(int8_t value)
{
    return (int8_t)-value;
}

static void results_of_unmodified_functions(void **state)
{
    double real = 0;
    float single = 0;
    size_t length = 0;
    int8_t bytes[8] = {0};
    assert_ok(call(*state, OFFZE_TASK(ldexp, .result_type = OFFZE_TYPE(double), .result = &real),
                   OFFZE_VALUE(double, 1.5), OFFZE_VALUE(int, 4)));
    assert_ok(call(*state, OFFZE_TASK(sqrtf, .result_type = OFFZE_TYPE(float), .result = &single),
                   OFFZE_VALUE(float, 6.25f)));
    assert_ok(call(*state, OFFZE_TASK(strlen, .result_type = OFFZE_TYPE(size_t), .result = &length),
                   OFFZE_POINTER("seven!!")));
    assert_ok(call(*state, OFFZE_TASK(negate, .result_type = OFFZE_TYPE(int8_t), .result = bytes),
                   OFFZE_VALUE(int8_t, 3)));
    assert_ok(offze_queue_wait(*state));
    assert_true(real == 24 && single == 2.5f && length == 7);
    assert_memory_equal(bytes, ((int8_t[8]){-3}), sizeof bytes);
}

static void arguments_are_checked(void **state)
{
    offze_arg many[65];
    for (size_t i = 0; i < COUNT_OF(many); i++)
        many[i] = OFFZE_POINTER("");
    assert_ok(offze_queue_call(*state, OFFZE_TASK(strlen), many, 64));
    assert_refused(*state, offze_queue_call(*state, OFFZE_TASK(strlen), many, 65),
                   OFFZE_ERROR_ARGUMENT_COUNT, "strlen", "65", "64");
    const offze_arg wrong[] = {OFFZE_LOCAL(4), OFFZE_VALUE(pair, {0}), {0}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_fails(call(*state, OFFZE_TASK(abort), wrong[i]), OFFZE_ERROR_ARGUMENT_TYPE, "abort");
    assert_status(offze_queue_call(*state, OFFZE_TASK(NULL), NULL, 0),
                  OFFZE_ERROR_INVALID_ARGUMENT);

    offze_buffer *text = new_buffer(OFFZE_BUFFER(const char, .range = OFFZE_RANGE(2), .host = "a"));
    assert_status(call(*state, OFFZE_TASK(abort), OFFZE_USE(text)), OFFZE_ERROR_READ_ONLY);
    assert_ok(call(*state, OFFZE_TASK(strlen), OFFZE_USE_READ(text)));
    assert_ok(offze_buffer_destroy(text));
    tracked *data = new_tracked_buffer();
    void *mapped;
    assert_ok(offze_buffer_map(data->buffer, OFFZE_READ, &mapped));
    assert_status(call(*state, OFFZE_TASK(abort), OFFZE_USE(data->buffer)), OFFZE_ERROR_MAPPED);
    assert_ok(offze_buffer_unmap(data->buffer));
    finish_tracked_buffer(data);
}

static void tasks_and_kernels_share_buffers_across_queues(void **state)
{
    offze_queue *queues[] = {*state, new_queue(NULL), new_queue(second_device())};
    tracked *data = new_tracked_buffer();
    for (uint32_t step = 0; step < 18; step++) {
        advance_tracked(queues[step % 3], data, step);
        assert_ok(call_advance(queues[step / 3 % 3], data->buffer, COUNT, 100));
        advance_on_host(data->want, COUNT, 100);
    }
    finish_tracked_buffer(data);
    assert_ok(offze_queue_destroy(queues[1]));
    assert_ok(offze_queue_destroy(queues[2]));
}

static void task_that_reads_leaves_the_device_its_copy(void **state)
{
    tracked *data = new_tracked_buffer();
    uint32_t seen[COUNT], want[COUNT];
    advance_tracked(*state, data, 1);
    memcpy(want, data->want, BYTES);
    assert_ok(call(*state, OFFZE_TASK(memcpy), OFFZE_POINTER(seen), OFFZE_USE_READ(data->buffer),
                   OFFZE_VALUE(size_t, BYTES)));
    advance_tracked(*state, data, 2);
    assert_ok(offze_queue_wait(*state));
    assert_moved(BYTES, BYTES);
    assert_memory_equal(seen, want, BYTES);
    finish_tracked_buffer(data);
}

static void task_is_ordered_with_raw_memory_and_blocks_no_caller(void **state)
{
    uint32_t *pinned = new_memory(NULL, OFFZE_MEMORY_PINNED, BYTES), want[COUNT] = {0};
    hold_queue(*state);
    assert_ok(offze_queue_fill(*state, pinned, want, sizeof *want, COUNT));
    for (uint32_t step = 0; step < 200; step++) {
        assert_ok(step % 2 ? advance_launch(*state, OVER(COUNT), pinned, COUNT, step)
                           : call(*state, OFFZE_TASK(advance_on_host), OFFZE_POINTER(pinned),
                                  OFFZE_VALUE(uint32_t, COUNT), OFFZE_VALUE(uint32_t, step)));
        advance_on_host(want, COUNT, step);
    }
    release_queue();
    assert_ok(offze_queue_wait(*state));
    assert_memory_equal(pinned, want, BYTES);
    assert_ok(offze_memory_free(pinned));
}

static void failure_drops_what_follows_and_sticks_until_reported(void **state)
{
    tracked *data = new_tracked_memory(*state);
    offze_event *event;
    hold_queue(*state);
    fail_queue(*state, 0);
    advance_tracked(*state, data, 1);
    fail_queue(*state, -417);
    assert_ok(advance_launch(*state, OVER(COUNT), data->memory, COUNT, 2));
    assert_ok(offze_queue_call(*state, OFFZE_TASK(abort), NULL, 0));
    assert_ok(offze_queue_mark(*state, &event));
    release_queue();

    bool complete;
    assert_fails(offze_event_wait(event), OFFZE_ERROR_TASK_FAILED, "give_up", "-417");
    assert_status(offze_event_query(event, &complete), OFFZE_ERROR_TASK_FAILED);
    assert_status(advance_launch(*state, OVER(COUNT), data->memory, COUNT, 3),
                  OFFZE_ERROR_TASK_FAILED);
    assert_refused(*state, offze_queue_wait(*state), OFFZE_ERROR_TASK_FAILED, "give_up", "-417",
                   "common.c");
    assert_ok(offze_event_destroy(event));
    finish_tracked_memory(*state, data);
}

static void failure_reaches_a_map_and_the_queues_destroy(void **state)
{
    (void)state;
    offze_queue *queue = new_queue(NULL);
    tracked *data = new_tracked_buffer();
    advance_tracked(queue, data, 1);
    hold_queue(queue);
    fail_queue(queue, 5);
    assert_ok(advance_launch(queue, OVER(COUNT), data->buffer, COUNT, 2));
    release_queue();
    void *mapped;
    assert_status(offze_buffer_map(data->buffer, OFFZE_READ, &mapped), OFFZE_ERROR_TASK_FAILED);
    assert_fails(offze_queue_destroy(queue), OFFZE_ERROR_TASK_FAILED, "give_up");
    finish_tracked_buffer(data);
}

static offze_status work_elsewhere(offze_queue *other, offze_buffer *buffer)
{
    offze_status status = advance_launch(other, OVER(COUNT), buffer, COUNT, 1);
    return status == OFFZE_OK ? offze_queue_wait(other) : status;
}

static void task_may_use_another_queue(void **state)
{
    offze_queue *other = new_queue(NULL);
    tracked *data = new_tracked_buffer();
    assert_ok(call(*state, OFFZE_TASK(work_elsewhere, .checked = true), OFFZE_POINTER(other),
                   OFFZE_POINTER(data->buffer)));
    advance_on_host(data->want, COUNT, 1);
    assert_ok(offze_queue_wait(*state));
    finish_tracked_buffer(data);
    assert_ok(offze_queue_destroy(other));
}

/* All of these have work behind the task, but for `own`, which is its argument. */
typedef struct traps {
    offze_queue *queue, *dependent;
    offze_event *event;
    offze_buffer *buffer, *own;
    offze_program *program;
    offze_graph *graph;
    const char *unrefused; /* the first call that did not fail with DEADLOCK */
} traps;

static void spring(traps *all)
{
#define TRY(misuse)                                                                                \
    if ((misuse) != OFFZE_ERROR_DEADLOCK && !all->unrefused)                                       \
    all->unrefused = #misuse
    void *mapped;
    offze_event *event;
    ze_command_list_handle_t list;
    ze_event_handle_t handle;
    TRY(offze_queue_wait(all->queue));
    TRY(offze_queue_wait_for(all->queue, 1));
    TRY(offze_queue_destroy(all->queue));
    TRY(offze_queue_mark(all->queue, &event));
    TRY(offze_queue_call(all->queue, OFFZE_TASK(abort), NULL, 0));
    TRY(advance_launch(all->queue, OVER(COUNT), all->buffer, COUNT, 1));
    TRY(offze_queue_get_ze(all->queue, &list));
    TRY(offze_queue_wait(all->dependent));
    TRY(offze_event_wait(all->event));
    TRY(offze_event_get_ze(all->event, &handle));
    TRY(offze_buffer_map(all->buffer, OFFZE_READ, &mapped));
    TRY(offze_buffer_destroy(all->buffer));
    TRY(offze_buffer_map(all->own, OFFZE_WRITE, &mapped));
    TRY(offze_buffer_destroy(all->own));
    TRY(offze_program_destroy(all->program));
    TRY(offze_graph_replay(all->graph));
    TRY(offze_graph_destroy(all->graph));
}

static void misuse_from_inside_is_an_error_and_changes_nothing(void **state)
{
    tracked *data = new_tracked_buffer(), *own = new_tracked_buffer();
    traps all = {.queue = *state,
                 .dependent = new_queue(NULL),
                 .buffer = data->buffer,
                 .own = own->buffer,
                 .program = new_common_program()};
    advance_tracked(*state, data, 1);
    assert_ok(offze_queue_begin_graph(*state));
    advance_tracked(*state, data, 2);
    assert_ok(offze_queue_end_graph(*state, &all.graph));

    hold_queue(*state);
    assert_ok(call(*state, OFFZE_TASK(spring), OFFZE_POINTER(&all), OFFZE_USE(own->buffer)));
    assert_ok(offze_graph_replay(all.graph));
    advance_with(*state, kernel_named(all.program, "advance"), data, 3);
    assert_ok(offze_queue_mark(*state, &all.event));
    assert_ok(offze_queue_depend(all.dependent, all.event));
    release_queue();
    assert_ok(offze_queue_wait(*state));
    if (all.unrefused)
        fail_now("%s did not fail with DEADLOCK", all.unrefused);

    assert_ok(offze_queue_destroy(all.dependent));
    assert_ok(offze_event_destroy(all.event));
    assert_ok(offze_graph_destroy(all.graph));
    assert_ok(offze_program_destroy(all.program));
    finish_tracked_buffer(data);
    finish_tracked_buffer(own);
}

static void failure_outlasts_a_wait_that_gives_up_on_a_prefetch(void **state)
{
    offze_queue *other = new_queue(NULL);
    tracked *data = new_tracked_buffer();
    hold_queue(other);
    assert_ok(call_advance(other, data->buffer, COUNT, 1));
    advance_on_host(data->want, COUNT, 1);
    assert_ok(offze_queue_prefetch(*state, data->buffer));
    fail_queue(*state, 5);
    assert_status(offze_queue_wait_for(*state, 0.1), OFFZE_ERROR_TIMEOUT);
    release_queue();
    assert_refused(*state, offze_queue_wait(*state), OFFZE_ERROR_TASK_FAILED, "give_up");
    finish_tracked_buffer(data);
    assert_ok(offze_queue_destroy(other));
}

static void poll_often(offze_event **event)
{
    bool complete;
    for (int i = 0; i < 200000; i++)
        offze_event_query(*event, &complete);
}

static void task_that_polls_is_no_deadlock(void **state)
{
    offze_queue *other = new_queue(NULL);
    offze_event *behind_the_waiter;
    hold_queue(other);
    assert_ok(call(other, OFFZE_TASK(poll_often), OFFZE_POINTER(&behind_the_waiter)));
    assert_ok(call(*state, OFFZE_TASK(offze_queue_wait, .checked = true), OFFZE_POINTER(other)));
    assert_ok(offze_queue_mark(*state, &behind_the_waiter));
    release_queue();
    assert_ok(offze_queue_wait(*state));
    assert_ok(offze_queue_destroy(other));
    assert_ok(offze_event_destroy(behind_the_waiter));
}

static void advance_between_tasks(offze_queue *queue, tracked *data)
{
    assert_ok(call(queue, OFFZE_TASK(usleep), OFFZE_VALUE(unsigned, 50000)));
    advance_tracked(queue, data, 1);
    hold_queue(queue);
}

static void host_gets_a_buffer_without_waiting_for_later_tasks(void **state)
{
    tracked *data = new_tracked_buffer();
    advance_between_tasks(*state, data);
    assert_buffer_holds(data->buffer, data->want);
    release_queue();
    advance_between_tasks(*state, data);
    finish_tracked_buffer(data);
    release_queue();
    assert_ok(offze_queue_wait(*state));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(arguments_of_every_type_are_copied_at_the_call),
        queue_test(results_of_unmodified_functions),
        queue_test(arguments_are_checked),
        queue_test(tasks_and_kernels_share_buffers_across_queues),
        transfer_test(task_that_reads_leaves_the_device_its_copy),
        queue_test(task_is_ordered_with_raw_memory_and_blocks_no_caller),
        queue_test(failure_drops_what_follows_and_sticks_until_reported),
        cmocka_unit_test(failure_reaches_a_map_and_the_queues_destroy),
        queue_test(task_may_use_another_queue),
        queue_test(misuse_from_inside_is_an_error_and_changes_nothing),
        queue_test(host_gets_a_buffer_without_waiting_for_later_tasks),
        queue_test(task_that_polls_is_no_deadlock),
        queue_test(failure_outlasts_a_wait_that_gives_up_on_a_prefetch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
