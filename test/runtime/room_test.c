/* A device that is full. The test shrinks it by taking all but a little of its memory. */
#include "runtime/common.h"
#include "runtime/model.h"

enum { PIECE = 48 << 20, WORDS = PIECE / sizeof(uint32_t), BUFFERS = 5, ROOM_IN_PIECES = 3 };

static void *ballast[4096];
static size_t ballast_count;

/* Memory that nothing touches costs a CPU device nothing. */
static int fill_device(void **state)
{
    void *room[ROOM_IN_PIECES];
    open_queue(state);
    assert_queue_works(*state);
    assert_ok(offze_queue_trim(*state));
    for (size_t i = 0; i < ROOM_IN_PIECES; i++)
        room[i] = new_memory(NULL, OFFZE_MEMORY_DEVICE, PIECE);
    for (size_t bytes = selected_info()->max_allocation_bytes; bytes >= PIECE / 2; bytes /= 2)
        while (ballast_count < COUNT_OF(ballast) &&
               !offze_memory_alloc(selected_device(), OFFZE_MEMORY_DEVICE, bytes,
                                   &ballast[ballast_count]))
            ballast_count++;
    for (size_t i = 0; i < ROOM_IN_PIECES; i++)
        assert_ok(offze_memory_free(room[i]));
    return 0;
}

static int empty_device(void **state)
{
    while (ballast_count)
        assert_ok(offze_memory_free(ballast[--ballast_count]));
    return close_queue(state);
}

static offze_buffer *new_piece(offze_queue *queue, uint32_t value)
{
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(WORDS)));
    assert_ok(offze_queue_fill_buffer(queue, buffer, &value));
    return buffer;
}

static void assert_ends_and_destroy(offze_buffer *buffer, uint32_t first, uint32_t last)
{
    uint32_t *data;
    assert_ok(offze_buffer_map(buffer, OFFZE_READ, (void **)&data));
    assert_int_equal(data[0], first);
    assert_int_equal(data[WORDS - 1], last);
    assert_ok(offze_buffer_unmap(buffer));
    assert_ok(offze_buffer_destroy(buffer));
}

static void a_working_set_larger_than_the_device_runs(void **state)
{
    offze_buffer *buffers[BUFFERS];
    uint32_t want[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++)
        buffers[i] = new_piece(*state, want[i] = i);
    for (size_t step = 0; step < (size_t)2 * BUFFERS; step++) {
        size_t from = step % BUFFERS, to = (step + 2) % BUFFERS;
        assert_ok(combine_launch(*state, OVER(1), buffers[from], buffers[to], 1));
        combine_on_host(&want[from], &want[to], 1);
    }
    for (uint32_t i = 0; i < BUFFERS; i++)
        assert_ends_and_destroy(buffers[i], want[i], i);
}

static void a_discarded_buffer_leaves_without_a_download(void **state)
{
    offze_buffer *buffers[BUFFERS];
    void *counted;
    start_counting(&counted);
    for (uint32_t i = 0; i < BUFFERS; i++)
        assert_ok(offze_buffer_discard(buffers[i] = new_piece(*state, i)));
    assert_moved(0, 0);
    stop_counting(&counted);
    for (size_t i = 0; i < BUFFERS; i++)
        assert_ok(offze_buffer_destroy(buffers[i]));
}

static void the_buffers_of_idle_graphs_make_room(void **state)
{
    offze_buffer *buffers[BUFFERS];
    offze_graph *graphs[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++) {
        buffers[i] = new_piece(*state, i);
        assert_ok(offze_queue_begin_graph(*state));
        assert_ok(advance_launch(*state, OVER(1), buffers[i], 1, 4));
        assert_ok(offze_queue_end_graph(*state, &graphs[i]));
    }
    for (size_t step = 0; step < (size_t)2 * BUFFERS; step++)
        assert_ok(offze_graph_replay(graphs[step % BUFFERS]));
    for (uint32_t i = 0; i < BUFFERS; i++) {
        assert_ok(offze_graph_destroy(graphs[i]));
        assert_ends_and_destroy(buffers[i], (i * 3 + 4) * 3 + 4, i);
    }
}

static void what_cannot_fit_together_is_refused(void **state)
{
    offze_buffer *a = new_piece(*state, 1), *b = new_piece(*state, 2);
    void *taken[ROOM_IN_PIECES - 1];
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        taken[i] = new_memory(NULL, OFFZE_MEMORY_DEVICE, PIECE);
    assert_fails(combine_launch(*state, OVER(1), a, b, 1), OFFZE_ERROR_OUT_OF_MEMORY,
                 "cannot allocate");
    assert_ends_and_destroy(a, 1, 1);
    assert_ends_and_destroy(b, 2, 2);
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        assert_ok(offze_memory_free(taken[i]));
}

static void buffers_leave_between_host_tasks(void **state)
{
    offze_buffer *buffers[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++) {
        assert_ok(offze_queue_call(*state, OFFZE_TASK(usleep), &OFFZE_VALUE(unsigned, 20000), 1));
        buffers[i] = new_piece(*state, i);
    }
    for (uint32_t i = 0; i < BUFFERS; i++)
        assert_ends_and_destroy(buffers[i], i, i);
}

static void idle_buffers_leave_while_a_task_waits_for_the_caller(void **state)
{
    offze_buffer *buffers[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++) {
        if (i == ROOM_IN_PIECES) {
            assert_ok(offze_queue_wait(*state));
            hold_queue(*state);
        }
        buffers[i] = new_piece(*state, i);
    }
    release_queue();
    for (uint32_t i = 0; i < BUFFERS; i++)
        assert_ends_and_destroy(buffers[i], i, i);
}

static void buffers_that_were_lent_make_room(void **state)
{
    offze_buffer *buffers[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++) {
        buffers[i] = new_piece(*state, i);
        assert_ok(offze_buffer_get_ze(buffers[i], *state, OFFZE_READ, &(void *){NULL}));
    }
    for (uint32_t i = 0; i < BUFFERS; i++)
        assert_ends_and_destroy(buffers[i], i, i);
}

static void a_stalled_queue_holds_only_what_it_uses(void **state)
{
    offze_queue *stalled = new_queue(NULL);
    hold_queue(stalled);
    for (uint32_t i = 0; i < 2 * BUFFERS; i++) {
        void *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, PIECE);
        assert_ok(offze_queue_fill(*state, memory, &i, sizeof i, 1));
        assert_memory_holds(*state, memory, &i, sizeof i);
        assert_ok(offze_memory_free(memory));
    }
    release_queue();
    assert_ok(offze_queue_destroy(stalled));
}

static void a_graph_shares_its_scratch_memory(void **state)
{
    offze_graph *graph;
    uint32_t *seen = new_memory(NULL, OFFZE_MEMORY_PINNED, 2 * BUFFERS * sizeof *seen);
    assert_ok(offze_queue_begin_graph(*state));
    for (uint32_t i = 0; i < 2 * BUFFERS; i++) {
        void *scratch;
        assert_ok(offze_queue_alloc_scratch(*state, PIECE, &scratch));
        assert_ok(offze_queue_fill(*state, scratch, &i, sizeof i, 1));
        assert_ok(offze_queue_copy(*state, seen + i, scratch, sizeof i));
        assert_ok(offze_queue_free(*state, scratch));
    }
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_queue_wait(*state));
    for (uint32_t i = 0; i < 2 * BUFFERS; i++)
        assert_int_equal(seen[i], i);
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_memory_free(seen));
}

static void map_late(offze_buffer *buffer, offze_status *status)
{
    usleep(100000); /* the test holds whichever thread comes first */
    *status = offze_buffer_map(buffer, OFFZE_READ, &(void *){NULL});
    if (*status == OFFZE_OK)
        offze_buffer_unmap(buffer);
}

/* Only the buffers behind the task can make room for the one that the task wants. */
static void a_task_may_use_the_buffer_that_waits_for_room(void **state)
{
    offze_queue *other = new_queue(NULL);
    offze_buffer *buffers[ROOM_IN_PIECES], *wanted = new_piece(*state, 9);
    offze_status status;
    const offze_arg args[] = {OFFZE_POINTER(wanted), OFFZE_POINTER(&status)};
    for (uint32_t i = 0; i < ROOM_IN_PIECES; i++)
        buffers[i] = new_piece(*state, i);
    assert_ok(offze_queue_call(*state, OFFZE_TASK(map_late), args, COUNT_OF(args)));
    for (uint32_t i = 0; i < ROOM_IN_PIECES; i++)
        assert_ok(advance_launch(*state, OVER(1), buffers[i], 0, 0));
    assert_ok(combine_launch(other, OVER(1), wanted, buffers[0], 1));
    assert_ok(offze_queue_wait(*state));
    assert_ok(status);
    assert_ok(offze_queue_destroy(other));
    for (uint32_t i = 0; i < ROOM_IN_PIECES; i++)
        assert_ends_and_destroy(buffers[i], i ? i : 9, i);
    assert_ends_and_destroy(wanted, 9, 9);
}

static void random_commands_match_the_model(void **state)
{
    (void)state;
    assert_random_commands_match_the_model(WORDS * 3 / 4, 500); /* so four buffers fit */
}

#define full_device_test(test) cmocka_unit_test_setup_teardown(test, fill_device, empty_device)

int main(void)
{
    const struct CMUnitTest tests[] = {
        full_device_test(a_working_set_larger_than_the_device_runs),
        full_device_test(a_discarded_buffer_leaves_without_a_download),
        full_device_test(the_buffers_of_idle_graphs_make_room),
        full_device_test(what_cannot_fit_together_is_refused),
        full_device_test(buffers_leave_between_host_tasks),
        full_device_test(idle_buffers_leave_while_a_task_waits_for_the_caller),
        full_device_test(buffers_that_were_lent_make_room),
        full_device_test(a_stalled_queue_holds_only_what_it_uses),
        full_device_test(a_graph_shares_its_scratch_memory),
        full_device_test(a_task_may_use_the_buffer_that_waits_for_room),
        full_device_test(random_commands_match_the_model),
    };
    setenv("OFFZE_CPU_MEMORY", "1G", 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
