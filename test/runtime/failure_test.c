/* No failure vanishes, whatever the order in which queues, events and buffers are asked about it.
 */
#include "runtime/common.h"
#include "support/threads.h"

enum { QUEUES = 3, EVENTS = 12, ROUNDS = 150 };

static int fail_after(sem_t *gate)
{
    sem_wait(gate);
    return 1;
}

static void pass_after(sem_t *gate)
{
    sem_wait(gate);
}

/* Each queue starts behind a gate, some of which fail. The model says which work is dropped. */
typedef struct trial {
    offze_queue **queues;
    sem_t gates[QUEUES];
    bool is_doomed[QUEUES], event_is_doomed[EVENTS];
    offze_event *events[EVENTS];
    uint32_t *counters, want[QUEUES];
} trial;

static void enqueue_round(trial *it, uint64_t *seed)
{
    for (size_t q = 0; q < QUEUES; q++) {
        const offze_arg gate = OFFZE_POINTER(&it->gates[q]);
        sem_init(&it->gates[q], 0, 0);
        it->is_doomed[q] = random_below(seed, 3) == 0;
        it->want[q] = it->counters[q] = 1;
        assert_ok(offze_queue_call(it->queues[q],
                                   it->is_doomed[q] ? OFFZE_TASK(fail_after, .checked = true)
                                                    : OFFZE_TASK(pass_after),
                                   &gate, 1));
    }
    for (size_t e = 0; e < EVENTS; e++) {
        size_t q = random_below(seed, QUEUES), earlier = random_below(seed, 3 * e + 1);
        if (earlier < e) {
            assert_ok(offze_queue_depend(it->queues[q], it->events[earlier]));
            it->is_doomed[q] |= it->event_is_doomed[earlier];
        }
        assert_ok(advance_launch(it->queues[q], OVER(1, .event = &it->events[e]), &it->counters[q],
                                 1, (uint32_t)e));
        it->event_is_doomed[e] = it->is_doomed[q];
        if (!it->is_doomed[q])
            advance_on_host(&it->want[q], 1, (uint32_t)e);
    }
}

static offze_status failing_if(bool is_doomed)
{
    return is_doomed ? OFFZE_ERROR_TASK_FAILED : OFFZE_OK;
}

/* A queue may be waited for, and so recover, while others that depend on it are still at their
 * gates. */
static void finish_round(trial *it, uint64_t *seed)
{
    bool has_reported[QUEUES] = {0};
    for (size_t i = 0, first = random_below(seed, QUEUES); i < QUEUES; i++) {
        size_t q = (first + i) % QUEUES;
        sem_post(&it->gates[q]);
        offze_status status = offze_queue_wait_for(it->queues[q], 0.002);
        has_reported[q] = status != OFFZE_ERROR_TIMEOUT;
        if (has_reported[q])
            assert_int_equal(status, failing_if(it->is_doomed[q]));
    }
    for (size_t q = 0; q < QUEUES; q++) {
        assert_int_equal(offze_queue_wait(it->queues[q]),
                         failing_if(it->is_doomed[q] && !has_reported[q]));
        assert_int_equal(it->counters[q], it->want[q]);
    }
    for (size_t e = 0; e < EVENTS; e++) {
        assert_int_equal(offze_event_wait(it->events[e]), failing_if(it->event_is_doomed[e]));
        assert_ok(offze_event_destroy(it->events[e]));
    }
}

static void random_failures_match_the_model(void **state)
{
    offze_queue *queues[QUEUES] = {*state, new_queue(NULL), new_queue(NULL)};
    uint32_t *counters = new_memory(NULL, OFFZE_MEMORY_PINNED, QUEUES * sizeof *counters);
    uint64_t seed = number_from_environment("OFFZE_TEST_SEED", 1);
    for (int i = 0; i < ROUNDS; i++) {
        static trial it;
        it = (trial){.queues = queues, .counters = counters};
        enqueue_round(&it, &seed);
        finish_round(&it, &seed);
    }
    assert_ok(offze_memory_free(counters));
    assert_ok(offze_queue_destroy(queues[1]));
    assert_ok(offze_queue_destroy(queues[2]));
}

static void a_dropped_launchs_event_fails_later_dependents(void **state)
{
    offze_queue *queue = *state, *other = new_queue(NULL);
    tracked *data = new_tracked_memory(queue);
    offze_event *event;
    hold_queue(queue);
    fail_queue(queue, 3);
    assert_ok(advance_launch(queue, OVER(COUNT, .event = &event), data->memory, COUNT, 1));
    release_queue();
    assert_status(offze_queue_wait(queue), OFFZE_ERROR_TASK_FAILED);
    assert_status(offze_event_query(event, &(bool){false}), OFFZE_ERROR_TASK_FAILED);
    assert_ok(offze_queue_depend(other, event));
    assert_fails(offze_queue_destroy(other), OFFZE_ERROR_TASK_FAILED, "returned 3");
    assert_ok(offze_event_destroy(event));
    finish_tracked_memory(queue, data);
}

typedef struct race {
    offze_graph *graph;
    offze_buffer *doomed;
    atomic_uint replays;
} race;

static void replay_or_destroy(worker *self)
{
    race *it = self->shared;
    if (self->index == 0) {
        while (it->replays < 2)
            sched_yield();
        expect_ok(self, offze_buffer_destroy(it->doomed));
        return;
    }
    offze_status status;
    while ((status = offze_graph_replay(it->graph)) == OFFZE_OK)
        it->replays++;
    expect(self, status == OFFZE_ERROR_DESTROYED, "%s", offze_last_error()->message);
}

/* With a host task the graph has three stages, and only the last uses the buffer that goes. */
static void a_replay_beside_a_destruction_runs_whole_or_not_at_all(void **state)
{
    offze_queue *queue = *state;
    for (int i = 0; i < 40; i++) {
        tracked *kept = new_tracked_buffer(), *doomed = new_tracked_buffer();
        race it = {.doomed = doomed->buffer};
        assert_ok(offze_queue_begin_graph(queue));
        assert_ok(advance_launch(queue, OVER(COUNT), kept->buffer, COUNT, 1));
        if (i % 2)
            assert_ok(call_advance(queue, kept->buffer, 0, 0));
        assert_ok(advance_launch(queue, OVER(COUNT), doomed->buffer, COUNT, 2));
        assert_ok(offze_queue_end_graph(queue, &it.graph));
        run_workers(3, replay_or_destroy, &it);
        for (unsigned replay = 0; replay < it.replays; replay++) {
            advance_on_host(kept->want, COUNT, 1);
            advance_on_host(doomed->want, COUNT, 2);
        }
        assert_memory_equal(doomed->host, doomed->want, BYTES);
        assert_fails(offze_buffer_destroy(doomed->buffer), OFFZE_ERROR_DESTROYED, "already");
        assert_ok(offze_graph_destroy(it.graph));
        free(doomed);
        finish_tracked_buffer(kept);
    }
}

static void a_refused_map_changes_nothing(void **state)
{
    offze_queue *queue = *state;
    tracked *data = new_tracked_buffer(), *sum = new_tracked_buffer();
    void *host;
    assert_ok(offze_buffer_map(data->buffer, OFFZE_READ, &host));
    hold_queue(queue);
    fail_queue(queue, 1);
    assert_ok(combine_launch(queue, OVER(COUNT), data->buffer, sum->buffer, COUNT));
    release_queue();
    assert_status(offze_buffer_map(data->buffer, OFFZE_WRITE, &host), OFFZE_ERROR_TASK_FAILED);
    assert_status(offze_queue_wait(queue), OFFZE_ERROR_TASK_FAILED);
    combine_tracked(queue, data, sum); /* it is still mapped only for reading */
    assert_ok(offze_buffer_unmap(data->buffer));
    finish_tracked_buffer(sum);
    finish_tracked_buffer(data);
}

static void reversed_events_of_two_queues_are_refused(void **state)
{
    offze_queue *queues[] = {*state, new_queue(NULL)};
    tracked *data = new_tracked_buffer();
    offze_event *events[2];
    double seconds = -1;
    for (size_t i = 0; i < 2; i++) {
        assert_ok(advance_launch(queues[i], OVER(COUNT, .event = &events[i]), data->buffer, 0, 0));
        assert_ok(offze_queue_wait(queues[i]));
    }
    assert_fails(offze_event_get_elapsed(events[1], events[0], &seconds),
                 OFFZE_ERROR_INVALID_ARGUMENT, "comes after");
    assert_true(seconds == -1);
    assert_ok(offze_event_get_elapsed(events[0], events[1], &seconds));
    assert_true(seconds > 0 && seconds < 60);
    assert_ok(offze_event_destroy(events[0]));
    assert_ok(offze_event_destroy(events[1]));
    assert_ok(offze_queue_destroy(queues[1]));
    finish_tracked_buffer(data);
}

/* If any of these waited for the held queue, its task would fail it. */
static void destroying_waits_for_no_unrelated_work(void **state)
{
    offze_queue *queue = *state;
    offze_program *program = new_common_program();
    tracked *data = new_tracked_buffer();
    offze_graph *graph;
    advance_with(queue, kernel_named(program, "advance"), data, 1);
    assert_ok(offze_queue_begin_graph(queue));
    advance_tracked(queue, data, 2);
    assert_ok(offze_queue_end_graph(queue, &graph));
    assert_ok(offze_graph_replay(graph));
    hold_queue(queue);
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_program_destroy(program));
    assert_ok(offze_memory_free(new_memory(NULL, OFFZE_MEMORY_DEVICE, BYTES)));
    finish_tracked_buffer(data);
    assert_status(offze_queue_wait_for(queue, 0), OFFZE_ERROR_TIMEOUT);
    release_queue();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(random_failures_match_the_model),
        queue_test(a_dropped_launchs_event_fails_later_dependents),
        queue_test(a_replay_beside_a_destruction_runs_whole_or_not_at_all),
        queue_test(a_refused_map_changes_nothing),
        queue_test(reversed_events_of_two_queues_are_refused),
        queue_test(destroying_waits_for_no_unrelated_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
