/* Parts of a buffer: their shapes, and coherence with the parent and with each other. */
#include "runtime/common.h"

static offze_buffer *new_part(offze_buffer *parent, offze_range range, offze_range offset)
{
    offze_buffer *part;
    assert_ok(
        offze_buffer_create_sub(parent, OFFZE_SUB_BUFFER(.range = range, .offset = offset), &part));
    return part;
}

static offze_buffer *new_span(tracked *data, size_t offset, size_t count)
{
    return new_part(data->buffer, OFFZE_RANGE(count), OFFZE_RANGE(offset));
}

static void advance_span(offze_queue *queue, tracked *data, offze_buffer *span, uint32_t addend)
{
    const offze_buffer_info *info = offze_buffer_get_info(span);
    uint32_t count = (uint32_t)info->range.extent[0];
    assert_ok(advance_launch(queue, OVER(count), span, count, addend));
    advance_on_host(data->want + info->offset, count, addend);
}

static void rows_and_planes_know_their_place(void **state)
{
    (void)state;
    const struct {
        offze_range range, offset;
        size_t first, count;
    } cases[] = {
        {OFFZE_RANGE(3, 1, 1), OFFZE_RANGE(2, 4, 1), 72, 3},
        {OFFZE_RANGE(7, 2, 1), OFFZE_RANGE(0, 3, 2), 105, 14},
        {OFFZE_RANGE(7, 6, 2), OFFZE_RANGE(0, 0, 3), 126, 84},
        {OFFZE_RANGE(7, 6, 5), {0}, 0, 210},
        {OFFZE_RANGE(100), OFFZE_RANGE(11), 11, 100},
        {OFFZE_RANGE(0), OFFZE_RANGE(210), 210, 0},
    };
    int host[5 * 6 * 7];
    randomize(host, sizeof host);
    offze_buffer *parent =
        new_buffer(OFFZE_BUFFER(int, .range = OFFZE_RANGE(7, 6, 5), .host = host));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        offze_buffer *part = new_part(parent, cases[i].range, cases[i].offset);
        const offze_buffer_info *info = offze_buffer_get_info(part);
        assert_ptr_equal(info->parent, parent);
        assert_true(info->id > offze_buffer_get_info(parent)->id);
        assert_int_equal(info->offset, cases[i].first);
        assert_int_equal(info->bytes, cases[i].count * sizeof(int));
        assert_memory_equal(&info->range, &cases[i].range, sizeof info->range);
        assert_string_equal(info->type.name, "int");
        assert_buffer_holds(part, host + cases[i].first);
        assert_ok(offze_buffer_destroy(part));
    }
    assert_ok(offze_buffer_destroy(parent));
}

static offze_status try_part(offze_buffer *parent, offze_range range, offze_range offset)
{
    offze_buffer *part;
    return offze_buffer_create_sub(parent, OFFZE_SUB_BUFFER(.range = range, .offset = offset),
                                   &part);
}

static void part_must_be_contiguous_and_inside(void **state)
{
    (void)state;
    offze_buffer *parent = new_buffer(OFFZE_BUFFER(int, .range = OFFZE_RANGE(70, 60)));
    assert_fails(try_part(parent, OFFZE_RANGE(33, 2), OFFZE_RANGE(0, 0)), OFFZE_ERROR_INVALID_RANGE,
                 "33", "70");
    assert_fails(try_part(parent, OFFZE_RANGE(70, 12), OFFZE_RANGE(0, 49)),
                 OFFZE_ERROR_OUT_OF_BOUNDS, "12", "49", "60");
    assert_status(try_part(parent, OFFZE_RANGE(10, 1), OFFZE_RANGE(65, 0)),
                  OFFZE_ERROR_OUT_OF_BOUNDS);
    assert_status(try_part(parent, OFFZE_RANGE(2), OFFZE_RANGE(4199)), OFFZE_ERROR_OUT_OF_BOUNDS);
    assert_status(try_part(parent, OFFZE_RANGE(2), OFFZE_RANGE(SIZE_MAX)),
                  OFFZE_ERROR_OUT_OF_BOUNDS);
    assert_ok(offze_buffer_destroy(parent));
}

static void parent_stays_while_it_has_parts(void **state)
{
    tracked *data = new_tracked_buffer();
    offze_buffer *part = new_span(data, 1, 10);
    assert_fails(offze_buffer_destroy(data->buffer), OFFZE_ERROR_IN_USE, "tracked");
    advance_span(*state, data, part, 1);
    assert_ok(offze_buffer_destroy(part));
    finish_tracked_buffer(data);
}

static void overlapping_parts_and_parent_stay_coherent(void **state)
{
    offze_queue *near = new_queue(NULL), *far = new_queue(second_device());
    tracked *data = new_tracked_buffer();
    offze_buffer *left = new_span(data, 3, 600), *right = new_span(data, 401, 598);
    for (uint32_t step = 0; step < 5; step++) {
        advance_span(near, data, left, step);
        advance_span(far, data, right, step);
        advance_tracked(*state, data, step);
        advance_span(far, data, left, step);
        assert_buffer_holds(right, data->want + 401);
    }
    assert_ok(offze_buffer_destroy(left));
    assert_ok(offze_buffer_destroy(right));
    finish_tracked_buffer(data);
    assert_ok(offze_queue_destroy(near));
    assert_ok(offze_queue_destroy(far));
}

static void part_of_a_part_adds_the_offsets(void **state)
{
    tracked *data = new_tracked_buffer();
    offze_buffer *outer = new_span(data, 100, 500);
    offze_buffer *inner = new_part(outer, OFFZE_RANGE(50), OFFZE_RANGE(7));
    assert_ok(advance_launch(*state, OVER(50), inner, 50, 1));
    advance_on_host(data->want + 107, 50, 1);
    assert_buffer_holds(outer, data->want + 100);
    assert_ok(offze_buffer_destroy(inner));
    assert_ok(offze_buffer_destroy(outer));
    finish_tracked_buffer(data);
}

static void only_the_part_that_is_used_moves(void **state)
{
    tracked *data = new_tracked_buffer();
    const size_t part_bytes = 100 * sizeof(uint32_t);
    offze_buffer *part = new_span(data, 200, 100);
    advance_span(*state, data, part, 1);
    assert_moved(part_bytes, 0);
    advance_tracked(*state, data, 2);
    assert_moved(BYTES - part_bytes, 0);
    assert_buffer_holds(part, data->want + 200);
    assert_ok(offze_buffer_destroy(part));
    assert_moved(0, part_bytes);
    finish_tracked_buffer(data);
    assert_moved(0, BYTES - part_bytes);
}

static void disjoint_parts_are_ordered_independently(void **state)
{
    offze_queue *held = new_queue(NULL);
    tracked *data = new_tracked_buffer();
    offze_buffer *left = new_span(data, 0, 500), *right = new_span(data, 500, 500);
    advance_span(held, data, left, 1);
    assert_ok(offze_queue_wait(held));
    hold_queue(held);
    advance_span(held, data, left, 2);
    advance_span(*state, data, right, 3);
    assert_buffer_holds(right, data->want + 500);
    release_queue();
    assert_ok(offze_queue_destroy(held));
    assert_ok(offze_buffer_destroy(left));
    assert_ok(offze_buffer_destroy(right));
    finish_tracked_buffer(data);
}

static void map_excludes_only_what_overlaps_it(void **state)
{
    tracked *data = new_tracked_buffer();
    offze_buffer *left = new_span(data, 0, 500), *right = new_span(data, 500, 500);
    offze_buffer *middle = new_span(data, 499, 2);
    void *mapped;
    assert_ok(offze_buffer_map(left, OFFZE_WRITE, &mapped));
    assert_ptr_equal(mapped, data->host);
    data->host[499] = data->want[499] = 1;
    advance_span(*state, data, right, 1);
    assert_status(advance_launch(*state, OVER(2), middle, 2, 1), OFFZE_ERROR_MAPPED);
    assert_status(advance_launch(*state, OVER(2), data->buffer, 2, 1), OFFZE_ERROR_MAPPED);
    assert_status(offze_buffer_unmap(right), OFFZE_ERROR_NOT_MAPPED);
    assert_ok(offze_buffer_unmap(left));
    advance_span(*state, data, middle, 2);
    assert_ok(offze_buffer_destroy(left));
    assert_ok(offze_buffer_destroy(middle));
    assert_ok(offze_buffer_destroy(right));
    finish_tracked_buffer(data);
}

static void parts_fill_copy_and_discard_within_their_bounds(void **state)
{
    tracked *data = new_tracked_buffer();
    offze_buffer *a = new_span(data, 1, 99), *b = new_span(data, 501, 99);
    assert_ok(offze_buffer_discard(b));
    assert_ok(offze_queue_copy_buffer(*state, b, a));
    memcpy(data->want + 501, data->want + 1, 99 * sizeof(uint32_t));
    assert_ok(offze_queue_fill_buffer(*state, a, &(uint32_t){0}));
    memset(data->want + 1, 0, 99 * sizeof(uint32_t));
    assert_ok(combine_launch(*state, OVER(99), b, a, 99));
    combine_on_host(data->want + 501, data->want + 1, 99);
    assert_ok(offze_buffer_destroy(a));
    assert_ok(offze_buffer_destroy(b));
    finish_tracked_buffer(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_and_planes_know_their_place),
        cmocka_unit_test(part_must_be_contiguous_and_inside),
        queue_test(parent_stays_while_it_has_parts),
        queue_test(overlapping_parts_and_parent_stay_coherent),
        queue_test(part_of_a_part_adds_the_offsets),
        transfer_test(only_the_part_that_is_used_moves),
        queue_test(disjoint_parts_are_ordered_independently),
        queue_test(map_excludes_only_what_overlaps_it),
        queue_test(parts_fill_copy_and_discard_within_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
