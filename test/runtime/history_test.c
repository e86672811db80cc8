/* What a call has to walk does not grow with history or with bystanders. These tests look inside
 * the library and count, since times would depend on the machine. */
#include "runtime/buffer/lease.h"
#include "runtime/common.h"
#include "runtime/program/binding.h"
#include "runtime/queue/queue.h"

enum { MANY = 300 };

static size_t count_between(const ofz_intervals *set, size_t begin, size_t end)
{
    size_t count = 0;
    for (const void *it = NULL; (it = ofz_intervals_find(set, begin, end, it));)
        count++;
    return count;
}

static size_t count_of(const ofz_intervals *set)
{
    return count_between(set, 0, SIZE_MAX);
}

static void sub_buffers_leave_nothing_behind(void **state)
{
    tracked *data = new_tracked_buffer();
    const ofz_storage *storage = data->buffer->storage;
    offze_buffer *parts[MANY];
    for (uint32_t i = 0; i < MANY; i++) {
        assert_ok(offze_buffer_create_sub(
            data->buffer, OFFZE_SUB_BUFFER(.range = OFFZE_RANGE(2), .offset = OFFZE_RANGE(3 * i)),
            &parts[i]));
        assert_ok(advance_launch(*state, OVER(2), parts[i], 2, i));
        advance_on_host(data->want + (size_t)3 * i, 2, i);
        assert_int_equal(
            count_between(&storage->leases, parts[i]->bytes.begin, parts[i]->bytes.end), 1);
    }
    for (size_t i = 0; i < MANY; i++)
        assert_ok(offze_buffer_destroy(parts[i]));
    assert_int_equal(count_of(&storage->leases), 0);
    advance_tracked(*state, data, 1);
    assert_int_equal(count_of(&storage->segments), 1);
    finish_tracked_buffer(data);
}

static void destroyed_queues_leave_nothing_behind(void **state)
{
    tracked *in = new_tracked_buffer(), *out = new_tracked_buffer();
    offze_queue *queue = *state, *others[MANY];
    for (size_t i = 0; i < MANY; i++)
        combine_tracked(others[i] = new_queue(NULL), in, out);
    for (size_t i = 0; i < MANY; i++)
        assert_ok(offze_queue_destroy(others[i]));
    combine_tracked(queue, in, out);
    assert_int_equal(count_of(&in->buffer->storage->leases), 1);
    assert_int_equal(count_of(&out->buffer->storage->leases), 1);
    offze_queue *later = new_queue(NULL);
    assert_in_range(later->stream->index, 0, 3);
    assert_ok(offze_queue_destroy(later));
    finish_tracked_buffer(in);
    finish_tracked_buffer(out);
}

static void a_list_does_not_keep_every_fills_pattern(void **state)
{
    offze_queue *queue = *state;
    uint32_t *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, BYTES), last = 0;
    while (last < 20000) {
        last++;
        assert_ok(offze_queue_fill(queue, memory, &last, sizeof last, 1));
        assert_in_range(queue->stream->list.kept_patterns, 0, 5000);
    }
    assert_memory_holds(queue, memory, &last, sizeof last);
    assert_ok(offze_memory_free(memory));
}

/* The general way forgets the host's memory that finished copies wrote, and a steady launch does
 * not. */
static bool launches_steadily(offze_queue *queue, const offze_nd_range *range, tracked *data)
{
    queue->host_written.end = 1;
    assert_ok(advance_launch(queue, range, data->buffer, COUNT, 5));
    advance_on_host(data->want, COUNT, 5);
    return queue->host_written.end == 1;
}

static void only_plain_descriptors_stay_on_the_steady_path(void **state)
{
    offze_nd_range range = *OVER(COUNT);
    const size_t sizes[] = {0, sizeof range};
    tracked *data = new_tracked_buffer();
    advance_tracked(*state, data, 1);
    assert_ok(offze_queue_wait(*state));
    advance_tracked(*state, data, 2);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        range.struct_size = sizes[i];
        assert_true(launches_steadily(*state, &range, data));
    }
    offze_event *event;
    assert_false(launches_steadily(*state, OVER(COUNT, .event = &event), data));
    assert_ok(offze_event_destroy(event));
    range.struct_size = sizeof range + 8;
    assert_status(advance_launch(*state, &range, data->buffer, COUNT, 5), OFFZE_ERROR_TOO_NEW);
    finish_tracked_buffer(data);
}

/* Every pointer that the queue has room for is known, wherever it lies. A few more only cost
 * checks. */
static void many_pointers_stay_on_the_steady_path(void **state)
{
    enum { ROOM = OFZ_KNOWN_POINTER_ENTRIES / 2 };
    offze_queue *queue = *state;
    tracked *data = new_tracked_memory(queue);
    assert_ok(offze_queue_wait(queue));
    for (size_t round = 0; round < 3; round++)
        for (size_t i = 0; i < (round < 2 ? ROOM : COUNT); i++) {
            queue->host_written.end = 1;
            assert_ok(advance_launch(queue, OVER(1), data->memory + i, 1, 5));
            advance_on_host(data->want + i, 1, 5);
            if (round == 1)
                assert_int_equal(queue->host_written.end, 1);
        }
    finish_tracked_memory(queue, data);
}

/* Its kernel takes pointers to void, which suit a buffer of any type. */
static void a_reduction_of_a_buffer_is_steady(void **state)
{
    offze_queue *queue = *state;
    tracked *data = new_tracked_buffer();
    uint32_t sum, want = 0;
    for (int round = 0; round < 2; round++) {
        queue->host_written.end = 1;
        assert_ok(offze_queue_reduce(queue, OFFZE_REDUCTION(uint32_t, .operation = OFFZE_SUM,
                                                            .x = OFFZE_USE(data->buffer),
                                                            .result = &sum)));
    }
    assert_int_equal(queue->host_written.end, 1);
    for (size_t i = 0; i < COUNT; i++)
        want += data->want[i];
    assert_int_equal(sum, want);
    finish_tracked_buffer(data);
}

/* The test waits behind the library's back, so the library has to ask whether the list is idle. */
static void a_replay_is_steady_where_lists_are_appended(void **state)
{
    offze_queue *queue = *state;
    const ofz_list *list = &queue->stream->list;
    const bool appends = ofz_stream_appends_lists(queue->stream);
    tracked *data = new_tracked_buffer();
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(queue));
    assert_ok(advance_launch(queue, OVER(COUNT), data->buffer, COUNT, 5));
    assert_ok(offze_queue_end_graph(queue, &graph));
    for (int round = 0; round < 3; round++) {
        queue->host_written = (struct ofz_span){0, 1};
        assert_ok(offze_graph_replay(graph));
        advance_on_host(data->want, COUNT, 5);
        assert_int_equal(queue->host_written.end == 1, appends && round > 0);
        if (appends)
            assert_int_equal(list->ze->zeCommandListHostSynchronize(list->handle, UINT64_MAX),
                             ZE_RESULT_SUCCESS);
    }
    assert_ok(offze_graph_destroy(graph));
    finish_tracked_buffer(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(sub_buffers_leave_nothing_behind),
        queue_test(destroyed_queues_leave_nothing_behind),
        queue_test(a_list_does_not_keep_every_fills_pattern),
        queue_test(only_plain_descriptors_stay_on_the_steady_path),
        queue_test(many_pointers_stay_on_the_steady_path),
        queue_test(a_reduction_of_a_buffer_is_steady),
        queue_test(a_replay_is_steady_where_lists_are_appended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
