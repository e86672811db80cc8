/* Whatever first depends on a launch that failed must say so. The launch fails by an assertion, and
 * in a second run, under OFFZE_CHECK, by a stray write. */
#include <pthread.h>
#include <unistd.h>

#include "failing.offze.h"
#include "runtime/common.h"

static bool strays;

static offze_buffer *new_data(offze_queue *queue)
{
    static uint32_t host[COUNT];
    offze_buffer *data =
        new_buffer(OFFZE_BUFFER(uint32_t, .host = host, .range = OFFZE_RANGE(COUNT)));
    assert_ok(advance_launch(queue, OVER(COUNT), data, COUNT, 1));
    return data;
}

/* `event` may be NULL. */
static void launch_failing(offze_queue *queue, offze_buffer *data, offze_event **event)
{
    assert_ok(strays ? advance_launch(queue, OVER(COUNT + 1, .event = event), data, COUNT + 1, 1)
                     : advance_below_launch(queue, OVER(COUNT, .event = event), data, COUNT, 1, 7));
}

#define assert_reported(call)                                                                      \
    assert_fails(call, OFFZE_ERROR_KERNEL_FAILED,                                                  \
                 "report_test.c:", strays ? "wrote outside" : "`i < limit`")

static void recover(offze_queue *queue, offze_buffer *data)
{
    assert_reported(offze_queue_wait(queue));
    assert_ok(offze_buffer_destroy(data));
    assert_queue_works(queue);
}

static void a_map_reports_it(void **state)
{
    offze_buffer *data = new_data(*state);
    launch_failing(*state, data, NULL);
    assert_reported(offze_buffer_map(data, OFFZE_READ, &(void *){NULL}));
    recover(*state, data);
}

static void a_destroy_reports_it(void **state)
{
    offze_buffer *data = new_data(*state);
    launch_failing(*state, data, NULL);
    assert_reported(offze_buffer_destroy(data));
    recover(*state, NULL);
}

static void its_event_reports_it_and_an_earlier_one_does_not(void **state)
{
    offze_buffer *data = new_data(*state);
    offze_event *before, *own;
    bool is_complete = false;
    offze_status status = OFFZE_OK;
    assert_ok(offze_queue_mark(*state, &before));
    launch_failing(*state, data, &own);
    while (!is_complete && status == OFFZE_OK)
        status = offze_event_query(own, &is_complete);
    assert_reported(status);
    assert_reported(offze_event_wait(own));
    assert_reported(offze_event_get_duration(own, &(double){0}));
    assert_ok(offze_event_wait(before));
    recover(*state, data);
    assert_reported(offze_event_wait(own));
    assert_ok(offze_event_destroy(before));
    assert_ok(offze_event_destroy(own));
}

static void a_queue_that_uses_its_buffer_reports_it(void **state)
{
    offze_device *const devices[] = {selected_device(), second_device()};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        offze_queue *reader = new_queue(devices[i]);
        offze_buffer *data = new_data(*state);
        tracked *out = new_tracked_buffer();
        launch_failing(*state, data, NULL);
        offze_status status = combine_launch(reader, OVER(COUNT), data, out->buffer, COUNT);
        assert_reported(status != OFFZE_OK ? status : offze_queue_wait(reader));
        offze_queue_destroy(reader);
        recover(*state, data);
        offze_buffer_destroy(out->buffer);
        assert_memory_equal(out->host, out->want, BYTES); /* the bad data reached no kernel */
        free(out);
    }
}

static void a_queue_that_depends_on_its_event_reports_it(void **state)
{
    offze_queue *follower = new_queue(NULL), *bystander = new_queue(NULL);
    offze_buffer *data = new_data(*state);
    offze_event *event;
    launch_failing(*state, data, &event);
    assert_ok(offze_queue_depend(follower, event));
    assert_reported(offze_queue_destroy(follower));
    assert_queue_works(bystander);
    assert_ok(offze_queue_destroy(bystander));
    assert_ok(offze_event_destroy(event));
    recover(*state, data);
}

static void what_was_written_before_it_is_still_good(void **state)
{
    tracked *good = new_tracked_buffer();
    offze_buffer *data = new_data(*state);
    advance_tracked(*state, good, 1);
    launch_failing(*state, data, NULL);
    finish_tracked_buffer(good);
    recover(*state, data);
}

static void mark_as_run(bool *has_run)
{
    *has_run = true;
}

static void a_task_after_it_is_dropped(void **state)
{
    offze_buffer *data = new_data(*state);
    bool has_run = false;
    launch_failing(*state, data, NULL);
    offze_queue_call(*state, OFFZE_TASK(mark_as_run), &OFFZE_POINTER(&has_run), 1);
    recover(*state, data);
    assert_false(has_run);
}

static void a_map_after_a_replay_reports_it(void **state)
{
    offze_buffer *data = new_data(*state);
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(*state));
    launch_failing(*state, data, NULL);
    assert_ok(offze_queue_end_graph(*state, &graph));
    for (int round = 0; round < 6; round++) {
        assert_ok(offze_graph_replay(graph));
        assert_reported(offze_buffer_map(data, OFFZE_READ, &(void *){NULL}));
        assert_reported(offze_queue_wait(*state));
    }
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(data));
}

static void *try_to_map(void *data)
{
    return offze_buffer_map(data, OFFZE_READ, &(void *){NULL}) == OFFZE_OK ? data : NULL;
}

/* The refused replay has turned to another of the graph's lists, and left it unbuilt. */
static void a_replay_after_a_refused_one_reports_it(void **state)
{
    offze_buffer *data = new_data(*state);
    offze_graph *graph;
    pthread_t mapper;
    void *mapped;
    assert_ok(offze_queue_begin_graph(*state));
    launch_failing(*state, data, NULL);
    assert_ok(offze_queue_end_graph(*state, &graph));
    hold_queue(*state);
    assert_ok(offze_graph_replay(graph));
    assert_int_equal(pthread_create(&mapper, NULL, try_to_map, data), 0);
    while (advance_launch(*state, ONE_ITEM, data, 0, 0) == OFFZE_OK)
        usleep(1000);
    assert_status(offze_graph_replay(graph), OFFZE_ERROR_MAPPED);
    release_queue();
    assert_int_equal(pthread_join(mapper, &mapped), 0);
    assert_null(mapped);
    assert_reported(offze_queue_wait(*state));

    assert_ok(advance_launch(*state, ONE_ITEM, data, 0, 0));
    assert_ok(offze_queue_wait(*state));
    assert_ok(offze_graph_replay(graph));
    assert_reported(offze_queue_wait(*state));
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(data));
}

static void count_commands(const offze_trace_record *record, void *count)
{
    *(size_t *)count += record->kind == OFFZE_TRACE_LAUNCH || record->kind == OFFZE_TRACE_TASK;
}

static void launches_that_hold_add_no_command(void **state)
{
    enum { LAUNCHES = 5000 }; /* more than may be unread at once */
    tracked *data = new_tracked_buffer();
    size_t commands = 0;
    assert_ok(offze_trace_subscribe(count_commands, &commands));
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        assert_ok(advance_below_launch(*state, OVER(1), data->buffer, 1, i, 1));
        advance_on_host(data->want, 1, i);
    }
    assert_ok(offze_queue_wait(*state));
    assert_ok(offze_trace_unsubscribe(count_commands, &commands));
    assert_int_equal(commands, LAUNCHES);
    finish_tracked_buffer(data);
}

static void stray_writes_are_reported_alike(void **state)
{
    (void)state;
    assert_int_equal(run_self("OFFZE_CHECK=1", "stray"), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest shared[] = {
        queue_test(a_map_reports_it),
        queue_test(a_destroy_reports_it),
        queue_test(its_event_reports_it_and_an_earlier_one_does_not),
        queue_test(a_queue_that_uses_its_buffer_reports_it),
        queue_test(a_queue_that_depends_on_its_event_reports_it),
        queue_test(what_was_written_before_it_is_still_good),
        queue_test(a_task_after_it_is_dropped),
        queue_test(a_map_after_a_replay_reports_it),
        queue_test(a_replay_after_a_refused_one_reports_it),
    };
    const struct CMUnitTest others[] = {queue_test(launches_that_hold_add_no_command),
                                        cmocka_unit_test(stray_writes_are_reported_alike)};
    (void)argv;
    strays = argc > 1;
    int failures = cmocka_run_group_tests(shared, NULL, NULL);
    return strays ? failures : failures + cmocka_run_group_tests(others, NULL, NULL);
}
