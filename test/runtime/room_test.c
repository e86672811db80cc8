/* A device that is full. The test shrinks it by taking all but a little of its memory. */
#include "runtime/common.h"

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

static void a_graph_keeps_its_buffers_on_the_device(void **state)
{
    offze_buffer *recorded = new_piece(*state, 1), *idle = new_piece(*state, 2);
    void *taken[ROOM_IN_PIECES] = {NULL};
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(advance_launch(*state, OVER(1), recorded, 1, 4));
    assert_ok(offze_queue_end_graph(*state, &graph));
    for (size_t i = 0; i < ROOM_IN_PIECES; i++)
        assert_int_equal(
            offze_memory_alloc(selected_device(), OFFZE_MEMORY_DEVICE, PIECE, &taken[i]),
            i + 1 < ROOM_IN_PIECES ? OFFZE_OK : OFFZE_ERROR_OUT_OF_MEMORY);
    assert_fails(advance_launch(*state, OVER(1), idle, 1, 0), OFFZE_ERROR_OUT_OF_MEMORY,
                 "cannot allocate");
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_graph_destroy(graph));
    assert_ends_and_destroy(recorded, 1 * 3 + 4, 1);
    assert_ends_and_destroy(idle, 2, 2);
    for (size_t i = 0; i < ROOM_IN_PIECES; i++)
        assert_ok(offze_memory_free(taken[i]));
}

#define full_device_test(test) cmocka_unit_test_setup_teardown(test, fill_device, empty_device)

int main(void)
{
    const struct CMUnitTest tests[] = {
        full_device_test(a_working_set_larger_than_the_device_runs),
        full_device_test(a_discarded_buffer_leaves_without_a_download),
        full_device_test(a_graph_keeps_its_buffers_on_the_device),
    };
    setenv("POCL_MEMORY_LIMIT", "1", 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
