/* Recording and replaying. */
#include "runtime/common.h"

static offze_graph *end_graph(offze_queue *queue)
{
    offze_graph *graph;
    assert_ok(offze_queue_end_graph(queue, &graph));
    return graph;
}

/* Advances `a` by 1 and combines it into `b`. */
static offze_graph *record_step(offze_queue *queue, tracked *a, tracked *b)
{
    assert_ok(offze_queue_begin_graph(queue));
    assert_ok(advance_launch(queue, OVER(COUNT), a->buffer, COUNT, 1));
    assert_ok(combine_launch(queue, OVER(COUNT), a->buffer, b->buffer, COUNT));
    return end_graph(queue);
}

static void replay_step(offze_graph *graph, tracked *a, tracked *b)
{
    assert_ok(offze_graph_replay(graph));
    advance_on_host(a->want, COUNT, 1);
    combine_on_host(a->want, b->want, COUNT);
}

static void recording_runs_nothing_and_replays_move_data_once(void **state)
{
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    offze_graph *graph = record_step(*state, a, b);
    assert_ok(offze_queue_wait(*state));
    assert_buffer_holds(a->buffer, a->want);
    assert_moved(0, 0);
    for (int i = 0; i < 50; i++)
        replay_step(graph, a, b);
    assert_moved(2 * BYTES, 0);
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
}

static void buffers_stay_coherent_around_replays(void **state)
{
    offze_queue *queues[] = {*state, new_queue(NULL), new_queue(second_device())};
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    offze_graph *graph = record_step(*state, a, b);
    for (uint32_t step = 0; step < 12; step++) {
        replay_step(graph, a, b);
        combine_tracked(queues[step % 3], b, a);
        replay_step(graph, a, b);
        if (step % 2) {
            void *mapped;
            assert_ok(offze_buffer_map(b->buffer, OFFZE_READ | OFFZE_WRITE, &mapped));
            advance_on_host(mapped, COUNT, step);
            advance_on_host(b->want, COUNT, step);
            assert_ok(offze_buffer_unmap(b->buffer));
        }
    }
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
    assert_ok(offze_queue_destroy(queues[1]));
    assert_ok(offze_queue_destroy(queues[2]));
}

static void copies_and_fills_replay_with_the_memory_of_the_day(void **state)
{
    const uint32_t pattern[3] = {1, 2, 3};
    uint32_t in[COUNT], out[COUNT], want[COUNT];
    uint32_t *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, BYTES);
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(offze_queue_copy(*state, memory, in, BYTES));
    assert_ok(offze_queue_fill(*state, memory + 1, pattern, sizeof pattern, 100));
    assert_ok(advance_launch(*state, OVER(COUNT), memory, COUNT, 1));
    assert_ok(offze_queue_copy(*state, out, memory, BYTES));
    offze_graph *graph = end_graph(*state);
    for (int round = 0; round < 6; round++) {
        randomize(in, BYTES);
        memcpy(want, in, BYTES);
        assert_ok(offze_graph_replay(graph));
        for (size_t i = 0; i < 300; i++)
            want[1 + i] = pattern[i % 3];
        advance_on_host(want, COUNT, 1);
        assert_ok(offze_queue_wait(*state));
        assert_memory_equal(out, want, BYTES);
    }
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_memory_free(memory));
}

static void values_change_for_later_replays_only(void **state)
{
    tracked *data = new_tracked_buffer();
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(advance_launch(*state, OVER(COUNT, .label = "first"), data->buffer, COUNT, 0));
    assert_ok(advance_launch(*state, OVER(COUNT, .label = "second"), data->buffer, COUNT, 0));
    offze_graph *graph = end_graph(*state);
    const char *const launches[] = {"first", "advance", "second", NULL};
    uint32_t first = 0, second = 0;
    for (uint32_t step = 0; step < 40; step++) {
        assert_ok(offze_graph_set_value(graph, launches[step % 4], "addend",
                                        OFFZE_VALUE(uint32_t, step)));
        first = step % 4 == 2 ? first : step;
        second = step % 4 == 0 ? second : step;
        for (uint32_t repeat = 0; repeat <= step % 3; repeat++) {
            assert_ok(offze_graph_replay(graph));
            advance_on_host(data->want, COUNT, first);
            advance_on_host(data->want, COUNT, second);
        }
        advance_tracked(*state, data, 1000);
    }
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_buffer(data);
}

static void refused_value_changes_nothing(void **state)
{
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    offze_graph *graph = record_step(*state, a, b);
    const offze_arg two = OFFZE_VALUE(uint32_t, 2);
    assert_fails(offze_graph_set_value(graph, "nowhere", "addend", two), OFFZE_ERROR_NOT_FOUND,
                 "nowhere");
    assert_fails(offze_graph_set_value(graph, "combine", "addend", two), OFFZE_ERROR_NOT_FOUND,
                 "addend");
    assert_fails(offze_graph_set_value(graph, NULL, "addend", OFFZE_VALUE(float, 2)),
                 OFFZE_ERROR_ARGUMENT_TYPE, "addend", "uint");
    assert_fails(offze_graph_set_value(graph, NULL, "data", OFFZE_USE(b->buffer)),
                 OFFZE_ERROR_ARGUMENT_TYPE, "data");
    replay_step(graph, a, b);
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
}

static void host_task_runs_between_the_kernels_of_each_replay(void **state)
{
    tracked *data = new_tracked_buffer();
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(advance_launch(*state, OVER(COUNT), data->buffer, COUNT, 1));
    assert_ok(call_advance(*state, data->buffer, COUNT, 2));
    assert_ok(advance_launch(*state, OVER(COUNT), data->buffer, COUNT, 3));
    offze_graph *graph = end_graph(*state);
    for (int replay = 0; replay < 10; replay++) {
        assert_ok(offze_graph_replay(graph));
        for (uint32_t addend = 1; addend <= 3; addend++)
            advance_on_host(data->want, COUNT, addend);
    }
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_buffer(data);
}

static void four_replays_do_not_block(void **state)
{
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    offze_graph *graph = record_step(*state, a, b);
    replay_step(graph, a, b);
    assert_ok(offze_queue_wait(*state));
    hold_queue(*state);
    for (int i = 0; i < 4; i++)
        replay_step(graph, a, b);
    release_queue();
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
}

static void pool_memory_freed_while_recording_stays_with_the_graph(void **state)
{
    tracked *data = new_tracked_memory(*state);
    void *scratch, *later;
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(offze_queue_alloc(*state, BYTES, &scratch));
    assert_ok(offze_queue_copy(*state, scratch, data->memory, BYTES));
    assert_ok(combine_launch(*state, OVER(COUNT), (uint32_t *)scratch, data->memory, COUNT));
    assert_ok(offze_queue_free(*state, scratch));
    offze_graph *graph = end_graph(*state);
    assert_ok(offze_queue_trim(*state));
    assert_ok(offze_queue_alloc(*state, BYTES, &later));
    assert_ptr_not_equal(later, scratch);
    for (int replay = 0; replay < 3; replay++) {
        assert_ok(offze_graph_replay(graph));
        combine_on_host(data->want, data->want, COUNT);
    }
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_memory(*state, data);
}

static void what_cannot_be_recorded_is_refused(void **state)
{
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    offze_graph *earlier = record_step(*state, a, b), *graph;
    offze_event *event, *unused;
    ze_command_list_handle_t list;
    void *memory;
    assert_status(offze_queue_end_graph(*state, &graph), OFFZE_ERROR_RECORDING);
    assert_ok(offze_queue_mark(*state, &event));

    assert_ok(offze_queue_begin_graph(*state));
    const offze_status statuses[] = {
        offze_queue_begin_graph(*state),
        offze_queue_wait(*state),
        offze_queue_wait_for(*state, 0),
        offze_queue_mark(*state, &unused),
        offze_queue_depend(*state, event),
        advance_launch(*state, OVER(COUNT, .event = &unused), a->buffer, COUNT, 1),
        offze_queue_prefetch(*state, a->buffer),
        offze_queue_write_back(*state, a->buffer),
        offze_graph_replay(earlier),
        offze_queue_get_ze(*state, &list),
        offze_buffer_get_ze(a->buffer, *state, OFFZE_READ, &memory)};
    assert_status(advance_launch(*state, OFFZE_ND_RANGE(.label = "shapeless"), a->buffer, 1, 1),
                  OFFZE_ERROR_INVALID_RANGE);
    graph = end_graph(*state);
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (statuses[i] != OFFZE_ERROR_RECORDING)
            fail_now("call %zu gave %s", i, offze_status_name(statuses[i]));

    assert_ok(offze_graph_replay(graph)); /* it is empty */
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_graph_destroy(earlier));
    assert_ok(offze_event_destroy(event));
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
}

static void replay_with_a_mapped_buffer_runs_nothing(void **state)
{
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    offze_graph *graph = record_step(*state, a, b);
    void *mapped;
    assert_ok(offze_buffer_map(b->buffer, OFFZE_READ, &mapped));
    assert_refused(*state, offze_graph_replay(graph), OFFZE_ERROR_MAPPED, "tracked");
    assert_ok(offze_buffer_unmap(b->buffer));
    replay_step(graph, a, b);
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
}

enum { GRAPH, QUEUE, BUFFER, PROGRAM, PARTS };

/* After each destruction the graph, while it lives, replays or says what is gone. */
static void destroy_in_order(const size_t order[PARTS])
{
    offze_queue *queue = new_queue(NULL);
    offze_program *program = new_common_program();
    tracked *data = new_tracked_buffer();
    assert_ok(offze_queue_begin_graph(queue));
    advance_with(queue, kernel_named(program, "advance"), data, 1);
    offze_graph *graph = end_graph(queue);
    assert_ok(offze_graph_replay(graph));
    bool is_gone[PARTS] = {false};
    for (size_t i = 0; i < PARTS; i++) {
        is_gone[order[i]] = true;
        assert_ok(order[i] == GRAPH    ? offze_graph_destroy(graph)
                  : order[i] == QUEUE  ? offze_queue_destroy(queue)
                  : order[i] == BUFFER ? offze_buffer_destroy(data->buffer)
                                       : offze_program_destroy(program));
        if (is_gone[GRAPH])
            continue;
        if (is_gone[QUEUE] || is_gone[BUFFER]) {
            assert_status(offze_graph_replay(graph), OFFZE_ERROR_DESTROYED);
        } else {
            assert_ok(offze_graph_replay(graph));
            advance_on_host(data->want, COUNT, 1);
        }
    }
    assert_memory_equal(data->host, data->want, BYTES);
    free(data);
}

static void graph_queue_buffer_and_program_go_in_any_order(void **state)
{
    (void)state;
    for (size_t code = 0; code < 256; code++) {
        const size_t order[PARTS] = {code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6};
        if ((1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3]) == 15)
            destroy_in_order(order);
    }
}

static void graph_prints_as_dot(void **state)
{
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    offze_graph *graph = record_step(*state, a, b);
    assert_ok(offze_graph_write_dot(graph, scratch_path("step.dot")));
    char *dot = read_whole_file(scratch_path("step.dot"), NULL);
    const char *const parts[] = {"digraph", "advance", "combine", "->", "tracked", "graph_test.c"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(dot, parts[i]);
    free(dot);
    assert_fails(offze_graph_write_dot(graph, scratch_path("absent/step.dot")), OFFZE_ERROR_FILE,
                 "absent/step.dot");
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
    assert_ok(offze_graph_write_dot(graph, scratch_path("step.dot")));
    assert_ok(offze_graph_destroy(graph));
}

static void a_value_reaches_only_the_users_launches(void **state)
{
    tracked *data = new_tracked_buffer(), *sealed = new_tracked_buffer();
    uint32_t *sum = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *sum), want = 0;
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(advance_launch(*state, OVER(COUNT), data->buffer, COUNT, 1));
    assert_ok(advance_launch(*state, OVER(COUNT, .sealed = true), sealed->buffer, COUNT, 1));
    assert_ok(offze_queue_reduce(*state, OFFZE_REDUCTION(uint32_t, .x = OFFZE_USE(data->buffer),
                                                         .device_result = OFFZE_POINTER(sum))));
    offze_graph *graph = end_graph(*state);
    assert_ok(offze_graph_set_value(graph, NULL, "count", OFFZE_VALUE(uint32_t, 10)));
    assert_status(offze_graph_set_value(graph, "sum", "count", OFFZE_VALUE(uint64_t, 10)),
                  OFFZE_ERROR_NOT_FOUND);
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_queue_wait(*state));
    advance_on_host(data->want, 10, 1);
    advance_on_host(sealed->want, COUNT, 1);
    for (size_t i = 0; i < COUNT; i++)
        want += data->want[i];
    assert_int_equal(*sum, want);
    finish_tracked_buffer(data);
    finish_tracked_buffer(sealed);
    assert_ok(offze_memory_free(sum));
}

static void replay_late(offze_graph *graph, offze_status *status)
{
    usleep(100000); /* the test holds whichever thread comes first */
    *status = offze_graph_replay(graph);
}

static void a_task_that_replays_a_blocked_graph_ends(void **state)
{
    offze_queue *other = new_queue(NULL);
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    offze_graph *graph = record_step(*state, a, b);
    offze_status status;
    offze_event *after_task;
    const offze_arg args[] = {OFFZE_POINTER(graph), OFFZE_POINTER(&status)};
    assert_ok(offze_queue_call(other, OFFZE_TASK(replay_late), args, COUNT_OF(args)));
    assert_ok(offze_queue_mark(other, &after_task));
    assert_ok(offze_queue_depend(*state, after_task));
    for (int i = 0; i < 8; i++)
        replay_step(graph, a, b);
    assert_ok(offze_queue_destroy(other));
    if (status == OFFZE_OK) { /* every replay does the same, so its place is of no matter */
        advance_on_host(a->want, COUNT, 1);
        combine_on_host(a->want, b->want, COUNT);
    } else {
        assert_int_equal(status, OFFZE_ERROR_DEADLOCK);
    }
    assert_ok(offze_event_destroy(after_task));
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        transfer_test(recording_runs_nothing_and_replays_move_data_once),
        queue_test(buffers_stay_coherent_around_replays),
        queue_test(copies_and_fills_replay_with_the_memory_of_the_day),
        queue_test(values_change_for_later_replays_only),
        queue_test(refused_value_changes_nothing),
        queue_test(host_task_runs_between_the_kernels_of_each_replay),
        queue_test(four_replays_do_not_block),
        queue_test(pool_memory_freed_while_recording_stays_with_the_graph),
        queue_test(what_cannot_be_recorded_is_refused),
        queue_test(replay_with_a_mapped_buffer_runs_nothing),
        cmocka_unit_test(graph_queue_buffer_and_program_go_in_any_order),
        queue_test(graph_prints_as_dot),
        queue_test(a_value_reaches_only_the_users_launches),
        queue_test(a_task_that_replays_a_blocked_graph_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
