/* Buffers order work across queues and devices, and move only when a copy is stale. */
#include "runtime/common.h"

/* Reads after writes, writes after reads and writes after writes, each across the two queues. */
static void alternate(offze_queue *first, offze_device *device)
{
    offze_queue *second = new_queue(device);
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    for (uint32_t step = 0; step < 25; step++) {
        assert_ok(churn_launch(first, ONE_ITEM, a->buffer, 20000));
        a->want[0] = churn_on_host(a->want[0], 20000);
        combine_tracked(second, a, b);
        advance_tracked(first, a, step);
        advance_tracked(second, a, step);
        combine_tracked(first, b, a);
    }
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
    assert_ok(offze_queue_destroy(second));
}

static void buffers_order_two_queues(void **state)
{
    alternate(*state, selected_device());
}

static void buffers_order_two_devices(void **state)
{
    alternate(*state, second_device());
}

static void writer_waits_for_every_reader(void **state)
{
    enum { READERS = 6 };
    tracked *source = new_tracked_buffer(), *outs[READERS];
    offze_queue *queues[READERS];
    for (size_t i = 0; i < READERS; i++) {
        queues[i] = new_queue(i % 3 ? selected_device() : second_device());
        outs[i] = new_tracked_buffer();
    }
    for (uint32_t step = 0; step < 5; step++) {
        for (size_t i = 0; i < READERS; i++)
            combine_tracked(queues[i], source, outs[i]);
        advance_tracked(*state, source, step);
    }
    finish_tracked_buffer(source);
    for (size_t i = 0; i < READERS; i++) {
        assert_ok(offze_queue_destroy(queues[i]));
        finish_tracked_buffer(outs[i]);
    }
}

static void readers_do_not_wait_for_each_other(void **state)
{
    offze_queue *held = new_queue(NULL);
    tracked *source = new_tracked_buffer(), *a = new_tracked_buffer(), *b = new_tracked_buffer();
    combine_tracked(held, source, a);
    assert_ok(offze_queue_wait(held));
    hold_queue(held);
    combine_tracked(held, source, a);
    combine_tracked(*state, source, b);
    finish_tracked_buffer(b);
    assert_buffer_holds(source->buffer, source->want);
    release_queue();
    assert_ok(offze_queue_destroy(held));
    finish_tracked_buffer(a);
    finish_tracked_buffer(source);
}

static void buffer_outlives_the_queues_that_used_it(void **state)
{
    (void)state;
    tracked *data = new_tracked_buffer();
    for (uint32_t step = 0; step < 4; step++) {
        offze_queue *queue = new_queue(step % 2 ? second_device() : selected_device());
        advance_tracked(queue, data, step);
        assert_ok(offze_queue_destroy(queue));
    }
    finish_tracked_buffer(data);
}

static void data_moves_only_when_stale(void **state)
{
    offze_queue *other = new_queue(NULL);
    tracked *in = new_tracked_buffer(), *out = new_tracked_buffer();
    assert_buffer_holds(in->buffer, in->want);
    assert_moved(0, 0);
    combine_tracked(*state, in, out);
    assert_moved(2 * BYTES, 0);
    combine_tracked(*state, in, out);
    combine_tracked(other, in, out);
    assert_buffer_holds(in->buffer, in->want);
    assert_moved(0, 0);

    assert_buffer_holds(out->buffer, out->want);
    assert_moved(0, BYTES);
    assert_buffer_holds(out->buffer, out->want);
    combine_tracked(*state, in, out);
    assert_moved(0, 0);

    void *mapped;
    assert_ok(offze_buffer_map(in->buffer, OFFZE_WRITE, &mapped));
    assert_ok(offze_buffer_unmap(in->buffer));
    combine_tracked(other, in, out);
    assert_moved(BYTES, 0);
    finish_tracked_buffer(in);
    assert_moved(0, 0);
    finish_tracked_buffer(out);
    assert_moved(0, BYTES);
    assert_ok(offze_queue_destroy(other));
}

static void two_devices_keep_their_copies_of_what_both_read(void **state)
{
    offze_queue *other = new_queue(second_device());
    tracked *in = new_tracked_buffer(), *a = new_tracked_buffer(), *b = new_tracked_buffer();
    for (int round = 0; round < 3; round++) {
        combine_tracked(*state, in, a);
        combine_tracked(other, in, b);
        assert_moved(round ? 0 : 4 * BYTES, 0);
    }
    finish_tracked_buffer(in);
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
    assert_ok(offze_queue_destroy(other));
}

static void undefined_or_overwritten_contents_do_not_move(void **state)
{
    offze_buffer *scratch = new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT)));
    tracked *filled = new_tracked_buffer(), *copied = new_tracked_buffer();
    assert_ok(advance_launch(*state, OVER(COUNT), scratch, COUNT, 1));
    assert_ok(offze_buffer_destroy(scratch));
    assert_ok(offze_queue_fill_buffer(*state, filled->buffer, &(uint32_t){0}));
    assert_ok(offze_queue_copy_buffer(*state, copied->buffer, filled->buffer));
    assert_moved(0, 0);
    memset(filled->want, 0, BYTES);
    memset(copied->want, 0, BYTES);
    finish_tracked_buffer(filled);
    finish_tracked_buffer(copied);
}

static void discarded_contents_move_neither_way(void **state)
{
    tracked *data = new_tracked_buffer();
    assert_ok(offze_buffer_discard(data->buffer));
    assert_ok(advance_launch(*state, OVER(COUNT), data->buffer, COUNT, 1));
    assert_ok(offze_buffer_discard(data->buffer));
    finish_tracked_buffer(data);
    assert_moved(0, 0);
}

static void write_after_discard_is_kept(void **state)
{
    tracked *data = new_tracked_buffer();
    assert_ok(offze_buffer_discard(data->buffer));
    assert_ok(offze_queue_fill_buffer(*state, data->buffer, &(uint32_t){0}));
    memset(data->want, 0, BYTES);
    advance_tracked(*state, data, 3);
    finish_tracked_buffer(data);
}

static void prefetch_and_write_back_move_data_ahead_of_need(void **state)
{
    tracked *data = new_tracked_buffer();
    assert_ok(offze_queue_write_back(*state, data->buffer));
    assert_moved(0, 0);
    assert_ok(offze_queue_prefetch(*state, data->buffer));
    assert_moved(BYTES, 0);
    assert_ok(offze_queue_prefetch(*state, data->buffer));
    advance_tracked(*state, data, 1);
    assert_moved(0, 0);
    assert_ok(offze_queue_write_back(*state, data->buffer));
    assert_moved(0, BYTES);
    assert_buffer_holds(data->buffer, data->want);
    finish_tracked_buffer(data);
    assert_moved(0, 0);
}

static void early_transfers_are_ordered_with_later_writes(void **state)
{
    offze_queue *other = new_queue(second_device());
    tracked *data = new_tracked_buffer();
    for (uint32_t step = 0; step < 10; step++) {
        assert_ok(offze_queue_prefetch(*state, data->buffer));
        advance_tracked(*state, data, step);
        assert_ok(offze_queue_write_back(*state, data->buffer));
        advance_tracked(*state, data, step);
        assert_ok(offze_queue_prefetch(other, data->buffer));
        advance_tracked(step % 2 ? other : *state, data, step);
        assert_ok(offze_queue_write_back(*state, data->buffer));
    }
    finish_tracked_buffer(data);
    assert_ok(offze_queue_destroy(other));
}

static void write_back_does_not_wait_for_unrelated_work(void **state)
{
    tracked *data = new_tracked_buffer();
    advance_tracked(*state, data, 1);
    hold_queue(*state);
    assert_ok(offze_queue_write_back(*state, data->buffer));
    finish_tracked_buffer(data);
    release_queue();
}

/* Large enough for any staging to go round more than once, and no multiple of a likely chunk. */
static void large_buffer_makes_the_round_trip(void **state)
{
    enum { LARGE = 10000019 };
    uint32_t *host = malloc(LARGE * sizeof *host), *want = malloc(LARGE * sizeof *want);
    randomize(want, LARGE * sizeof *want);
    memcpy(host, want, LARGE * sizeof *host);
    offze_buffer *buffer =
        new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(LARGE), .host = host));
    assert_ok(advance_launch(*state, OVER(LARGE), buffer, LARGE, 5));
    advance_on_host(want, LARGE, 5);
    assert_ok(offze_buffer_destroy(buffer));
    assert_int_equal(memcmp(host, want, LARGE * sizeof *host), 0);
    free(host);
    free(want);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(buffers_order_two_queues),
        queue_test(buffers_order_two_devices),
        queue_test(writer_waits_for_every_reader),
        queue_test(readers_do_not_wait_for_each_other),
        cmocka_unit_test(buffer_outlives_the_queues_that_used_it),
        transfer_test(data_moves_only_when_stale),
        transfer_test(two_devices_keep_their_copies_of_what_both_read),
        transfer_test(undefined_or_overwritten_contents_do_not_move),
        transfer_test(discarded_contents_move_neither_way),
        queue_test(write_after_discard_is_kept),
        transfer_test(prefetch_and_write_back_move_data_ahead_of_need),
        queue_test(early_transfers_are_ordered_with_later_writes),
        queue_test(write_back_does_not_wait_for_unrelated_work),
        queue_test(large_buffer_makes_the_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
