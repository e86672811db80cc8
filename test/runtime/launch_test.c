/* The shape of a launch: ranges, offsets, groups and local memory. */
#include "runtime/common.h"
#include "shapes.offze.h"

/* As the kernel `report` writes it. */
typedef struct item_report {
    struct dimension_report {
        uint64_t id, size, offset, local_id, local_size, group_id, groups;
    } dimensions[3];
    uint64_t dims;
} item_report;

static size_t extent_or(offze_range range, size_t dim, size_t fallback)
{
    return dim < range.dims ? range.extent[dim] : fallback;
}

static void check_item(const item_report *got, const item_report *first,
                       const offze_nd_range *range, size_t place)
{
    for (size_t dim = 0; dim < 3; dim++) {
        const size_t size = extent_or(range->global, dim, 1), index = place % size;
        const size_t offset = extent_or(range->offset, dim, 0);
        const size_t local = extent_or(range->local, dim, first->dimensions[dim].local_size);
        assert_true(local > 0 && size % local == 0);
        const struct dimension_report want = {
            offset + index, size, offset, index % local, local, index / local, size / local};
        assert_memory_equal(&got->dimensions[dim], &want, sizeof want);
        place /= size;
    }
    /* Level Zero is not told the number of dimensions. */
    assert_in_range(got->dims, 1, 3);
}

/* Launches `range`, and expects the items of `effective`. */
static void check_launch_as(offze_queue *queue, const offze_nd_range *range,
                            const offze_nd_range *effective)
{
    const offze_range global = effective->global;
    const size_t items =
        extent_or(global, 0, 1) * extent_or(global, 1, 1) * extent_or(global, 2, 1);
    const size_t fields = sizeof(item_report) / sizeof(uint64_t);
    offze_buffer *out = new_buffer(OFFZE_BUFFER(uint64_t, .range = OFFZE_RANGE(fields, items + 1)));
    assert_ok(offze_queue_fill_buffer(queue, out, &(uint64_t){0}));
    assert_ok(report_launch(queue, range, out));
    void *mapped;
    assert_ok(offze_buffer_map(out, OFFZE_READ, &mapped));
    const item_report *reports = mapped;
    for (size_t place = 0; place < items; place++)
        check_item(&reports[place], reports, effective, place);
    assert_int_equal(reports[items].dims, 0);
    assert_ok(offze_buffer_unmap(out));
    assert_ok(offze_buffer_destroy(out));
}

static void check_launch(offze_queue *queue, const offze_nd_range *range)
{
    check_launch_as(queue, range, range);
}

static void given_groups_in_every_dimension(void **state)
{
    check_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(35), .local = OFFZE_RANGE(5)));
    check_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(15, 14), .local = OFFZE_RANGE(5, 2)));
    check_launch(*state,
                 OFFZE_ND_RANGE(.global = OFFZE_RANGE(10, 8, 9), .local = OFFZE_RANGE(5, 2, 3)));
}

static void chosen_groups_divide_any_range(void **state)
{
    const offze_range ranges[] = {OFFZE_RANGE(1),      OFFZE_RANGE(4096),   OFFZE_RANGE(10007),
                                  OFFZE_RANGE(96, 40), OFFZE_RANGE(1, 997), OFFZE_RANGE(7, 11, 13)};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        check_launch(*state, OFFZE_ND_RANGE(.global = ranges[i]));
}

/* Level Zero keeps the offset on the kernel, so a launch without one must follow one with it. */
static void check_stamps(offze_queue *queue, size_t width, size_t height)
{
    enum { MARGIN = 3 };
    const size_t row = width + 2 * MARGIN, count = row * (height + 2 * MARGIN);
    const offze_nd_range *range =
        OFFZE_ND_RANGE(.global = OFFZE_RANGE(width, height), .offset = OFFZE_RANGE(MARGIN, MARGIN));
    uint32_t *visits = new_memory(selected_device(), OFFZE_MEMORY_PINNED, count * sizeof *visits);
    offze_graph *graph;
    memset(visits, 0, count * sizeof *visits);
    assert_ok(stamp_launch(queue, range, visits, row, 1));
    offze_event *timer;
    offze_nd_range timed = *range;
    timed.event = &timer;
    assert_ok(stamp_launch(queue, &timed, visits, row, 2));
    assert_ok(offze_event_destroy(timer));
    assert_ok(offze_queue_begin_graph(queue));
    assert_ok(stamp_launch(queue, range, visits, row, 4));
    assert_ok(offze_queue_end_graph(queue, &graph));
    for (uint32_t amount = 8; amount <= 32; amount *= 2) {
        assert_ok(offze_graph_replay(graph));
        assert_ok(offze_queue_wait(queue));
        assert_ok(offze_graph_set_value(graph, NULL, "amount", OFFZE_VALUE(uint32_t, amount)));
    }
    for (size_t i = 0; i < count; i++)
        assert_int_equal(visits[i], i % row - MARGIN < width && i / row - MARGIN < height ? 31 : 0);
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_memory_free(visits));
}

static size_t traced_group;

static void note_group(const offze_trace_record *record, void *unused)
{
    (void)unused;
    if (record->local.dims)
        traced_group = offze_range_count(record->local);
}

static void a_prime_extent_runs_exactly_its_items_in_good_groups(void **state)
{
    static const size_t shapes[][2] = {{100003, 1}, {397, 601}, {2, 20011}, {8209, 7}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_stamps(*state, shapes[i][0], shapes[i][1]);
    assert_ok(offze_trace_subscribe(note_group, NULL));
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        check_stamps(*state, shapes[i][0], shapes[i][1]);
        assert_true(traced_group >= 32);
    }
    assert_ok(offze_trace_unsubscribe(note_group, NULL));
}

static void check_survey(offze_queue *queue, size_t width, size_t height, size_t offset)
{
    enum { FIELDS = 7, SPARE_ITEMS = 1024 };
    const size_t items = width * height, bytes = (items + SPARE_ITEMS) * FIELDS * sizeof(uint64_t);
    const offze_nd_range *range = OFFZE_ND_RANGE(.global = OFFZE_RANGE(width, height),
                                                 .offset = OFFZE_RANGE(offset, 2 * offset));
    uint64_t *out = new_memory(selected_device(), OFFZE_MEMORY_PINNED, bytes);
    offze_graph *graph;
    memset(out, 0, bytes);
    assert_ok(survey_launch(queue, range, out, 1));
    assert_ok(survey_launch(queue, range, out, 2));
    assert_ok(offze_queue_begin_graph(queue));
    assert_ok(survey_launch(queue, range, out, 4));
    assert_ok(offze_queue_end_graph(queue, &graph));
    for (uint32_t amount = 8; amount <= 32; amount *= 2) {
        assert_ok(offze_graph_replay(graph));
        assert_ok(offze_queue_wait(queue));
        assert_ok(offze_graph_set_value(graph, "survey", "amount", OFFZE_VALUE(uint32_t, amount)));
    }
    for (size_t i = 0; i < items; i++) {
        const uint64_t want[FIELDS] = {
            offset + i % width, width, offset, 2 * offset + i / width, height, 2 * offset, 31};
        assert_memory_equal(out + FIELDS * i, want, sizeof want);
    }
    for (size_t i = items * FIELDS; i < bytes / sizeof *out; i++)
        assert_int_equal(out[i], 0);
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_memory_free(out));
}

/* Round extents come between the prime ones, since a surplus must not outlast its launch. */
static void a_kernel_that_reads_a_prime_range_sees_it_whole_in_good_groups(void **state)
{
    static const size_t shapes[][3] = {{20011, 1, 0}, {4096, 2, 5}, {20021, 1, 5}, {8209, 3, 0},
                                       {512, 8, 0},   {8209, 3, 9}, {2, 10007, 1}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_survey(*state, shapes[i][0], shapes[i][1], shapes[i][2]);
    assert_ok(offze_trace_subscribe(note_group, NULL));
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        check_survey(*state, shapes[i][0], shapes[i][1], shapes[i][2]);
        assert_true(traced_group >= 32);
    }
    assert_ok(offze_trace_unsubscribe(note_group, NULL));
}

static void offset_shifts_global_ids_only(void **state)
{
    offze_nd_range range =
        *OFFZE_ND_RANGE(.global = OFFZE_RANGE(10, 8, 9), .local = OFFZE_RANGE(5, 2, 3));
    const offze_range offsets[] = {OFFZE_RANGE(3, 100, 70001),
                                   {0},
                                   OFFZE_RANGE(0, 0, 1),
                                   OFFZE_RANGE(UINT32_MAX - 10, 0, 0),
                                   {0}};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        range.offset = offsets[i];
        check_launch(*state, &range);
    }
}

static void padding_rounds_up_to_whole_groups(void **state)
{
    const offze_range local = OFFZE_RANGE(5, 2, 3);
    check_launch_as(*state,
                    OFFZE_ND_RANGE(.global = OFFZE_RANGE(11, 8, 1), .local = local, .pad = true),
                    OFFZE_ND_RANGE(.global = OFFZE_RANGE(15, 8, 3), .local = local));
    tracked *data = new_tracked_buffer();
    assert_ok(advance_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(997), .pad = true),
                             data->buffer, 997, 1));
    advance_on_host(data->want, 997, 1);
    finish_tracked_buffer(data);
}

static void more_than_65535_groups_in_y_and_z(void **state)
{
    const offze_range one = OFFZE_RANGE(1, 1, 1);
    check_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1, 65537, 2), .local = one));
    check_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(2, 1, 65537), .local = one,
                                        .offset = OFFZE_RANGE(1, 2, 3)));
}

static void each_item_runs_once_and_none_in_an_empty_range(void **state)
{
    enum { NX = 64, NY = 30, NZ = 7 };
    static uint32_t visits[NX * NY * NZ];
    offze_buffer *buffer =
        new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(NX, NY, NZ), .host = visits));
    const offze_range ranges[] = {OFFZE_RANGE(0), OFFZE_RANGE(8, 0), OFFZE_RANGE(NX, NY, NZ),
                                  OFFZE_RANGE(0, 8, 8), OFFZE_RANGE(SIZE_MAX, 2, 0)};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        assert_ok(visit_launch(*state, OFFZE_ND_RANGE(.global = ranges[i]), buffer));
    assert_ok(offze_buffer_destroy(buffer));
    for (size_t i = 0; i < COUNT_OF(visits); i++)
        assert_int_equal(visits[i], 1);
}

static void required_group_size_is_used_and_enforced(void **state)
{
    offze_kernel *kernel = kernel_named(program_of(shapes_get_program), "fixed_tile");
    assert_int_equal(offze_kernel_get_info(kernel)->required_local.extent[0], 6);
    assert_int_equal(offze_kernel_get_info(kernel)->required_local.extent[1], 2);
    const offze_range shape = OFFZE_RANGE(24, 4);
    uint32_t want[24 * 4];
    for (size_t i = 0; i < COUNT_OF(want); i++)
        want[i] = 602;
    offze_buffer *sizes = new_buffer(OFFZE_BUFFER(uint32_t, .range = shape));
    assert_ok(fixed_tile_launch(*state, OFFZE_ND_RANGE(.global = shape), sizes));
    assert_buffer_holds(sizes, want);
    assert_ok(fixed_tile_launch(*state, OFFZE_ND_RANGE(.global = shape, .local = OFFZE_RANGE(6, 2)),
                                sizes));
    assert_refused(*state,
                   fixed_tile_launch(
                       *state, OFFZE_ND_RANGE(.global = shape, .local = OFFZE_RANGE(12, 1)), sizes),
                   OFFZE_ERROR_GROUP_SIZE, "fixed_tile", "12", "6");
    assert_fails(fixed_tile_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(25, 4)), sizes),
                 OFFZE_ERROR_INVALID_RANGE, "25", "6");
    assert_ok(offze_buffer_destroy(sizes));
}

static size_t max_group_size_of(const char *name)
{
    size_t size;
    assert_ok(offze_kernel_get_max_group_size(kernel_named(program_of(shapes_get_program), name),
                                              selected_device(), &size));
    assert_in_range(size, 1, selected_info()->max_group_size);
    return size;
}

static void barriers_hold_in_groups_of_any_size(void **state)
{
    const size_t sizes[] = {37, max_group_size_of("running_sums")};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        const size_t size = sizes[s], count = 3 * size, bytes = count * sizeof(uint32_t);
        uint32_t *want = malloc(bytes);
        randomize(want, bytes);
        uint32_t *data = upload(*state, want, bytes);
        assert_ok(running_sums_launch(
            *state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(count), .local = OFFZE_RANGE(size)), data,
            OFFZE_LOCAL(size * sizeof *data)));
        for (size_t i = 0; i < count; i++)
            want[i] += i % size ? want[i - 1] : 0;
        assert_memory_holds(*state, data, want, bytes);
        assert_ok(offze_memory_free(data));
        free(want);
    }
}

static offze_status launch_mirror(offze_queue *queue, offze_buffer *out, size_t first_bytes)
{
    return mirror_launch(queue,
                         OFFZE_ND_RANGE(.global = OFFZE_RANGE(100), .local = OFFZE_RANGE(25)), out,
                         OFFZE_LOCAL(first_bytes), OFFZE_LOCAL(25 * 16), OFFZE_LOCAL(25 * 2));
}

static void local_arguments_beside_static_local_memory(void **state)
{
    uint64_t want[100][6];
    for (size_t id = 0; id < 100; id++)
        for (size_t area = 0; area < 6; area++)
            want[id][area] = id - id % 25 + (24 - id % 25) + area + 1;
    offze_buffer *out = new_buffer(OFFZE_BUFFER(uint64_t, .range = OFFZE_RANGE(6, 100)));
    const size_t sizes[] = {25, selected_info()->local_memory_bytes - 2048, 1001};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_ok(offze_queue_fill_buffer(*state, out, &(uint64_t){0}));
        assert_ok(launch_mirror(*state, out, sizes[i]));
        assert_buffer_holds(out, want);
    }
    assert_ok(offze_buffer_destroy(out));
}

static void too_much_local_memory_names_the_limit(void **state)
{
    const size_t limit = selected_info()->local_memory_bytes, other_arguments = 25 * 18;
    offze_buffer *out = new_buffer(OFFZE_BUFFER(uint64_t, .range = OFFZE_RANGE(6, 100)));
    /* The first fits but for the static part, and the last wraps round when added up. */
    const size_t sizes[] = {limit - other_arguments, limit + 1, SIZE_MAX - 100};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_refused(*state, launch_mirror(*state, out, sizes[i]), OFFZE_ERROR_LOCAL_MEMORY,
                       "mirror", number(limit));
    assert_ok(offze_buffer_destroy(out));
}

static offze_status try_range(offze_queue *queue, offze_range global, offze_range local,
                              offze_range offset)
{
    return visit_launch(queue, OFFZE_ND_RANGE(.global = global, .local = local, .offset = offset),
                        (uint32_t *)NULL);
}

static void group_that_is_too_large_names_both_numbers(void **state)
{
    const offze_range none = {0};
    const size_t limit = max_group_size_of("visit");
    const offze_range line = OFFZE_RANGE(limit + 1), square = OFFZE_RANGE(limit / 2 + 1, 2);
    assert_refused(*state, try_range(*state, line, line, none), OFFZE_ERROR_GROUP_SIZE, "visit",
                   number(limit + 1), number(limit));
    assert_refused(*state, try_range(*state, square, square, none), OFFZE_ERROR_GROUP_SIZE,
                   number(limit));
    const offze_range deep = OFFZE_RANGE(1, 1, selected_info()->max_group_extent[2] + 1);
    assert_refused(*state, try_range(*state, deep, deep, none), OFFZE_ERROR_GROUP_SIZE,
                   number(deep.extent[2]));
}

static void bad_range_names_its_values(void **state)
{
    const offze_range none = {0}, grid = OFFZE_RANGE(640, 481);
    assert_refused(*state, try_range(*state, grid, OFFZE_RANGE(2, 17), none),
                   OFFZE_ERROR_INVALID_RANGE, "visit", "481", "17");
    assert_status(try_range(*state, grid, OFFZE_RANGE(2, 0), none), OFFZE_ERROR_GROUP_SIZE);
    assert_status(try_range(*state, grid, OFFZE_RANGE(2), none), OFFZE_ERROR_INVALID_RANGE);
    assert_status(try_range(*state, grid, none, OFFZE_RANGE(1, 2, 3)), OFFZE_ERROR_INVALID_RANGE);
    assert_status(try_range(*state, none, none, none), OFFZE_ERROR_INVALID_RANGE);
    assert_status(try_range(*state, (offze_range){4, {1, 1, 1}}, none, none),
                  OFFZE_ERROR_INVALID_RANGE);
}

static void range_beyond_what_can_be_launched_is_refused(void **state)
{
    const offze_range none = {0};
    const size_t big = (size_t)1 << 30, over_32_bits = (size_t)1 << 32;
    assert_refused(*state, try_range(*state, OFFZE_RANGE(big, big, big), none, none),
                   OFFZE_ERROR_OVERFLOW, number(big));
    assert_status(advance_launch(*state, OVER(SIZE_MAX), (uint32_t *)NULL, 0, 0),
                  OFFZE_ERROR_OVERFLOW);
    assert_refused(*state, try_range(*state, OFFZE_RANGE(over_32_bits), OFFZE_RANGE(1), none),
                   OFFZE_ERROR_OVERFLOW, number(over_32_bits));
    assert_refused(*state, try_range(*state, OFFZE_RANGE(1), none, OFFZE_RANGE(over_32_bits)),
                   OFFZE_ERROR_OVERFLOW, number(over_32_bits));
}

static void any_range_runs_exactly_its_items(void **state)
{
    enum { MOST = 70 };
    static uint32_t visits[MOST * MOST * MOST + 1];
    uint64_t seed = number_from_environment("OFFZE_TEST_SEED", 6);
    offze_buffer *buffer =
        new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT_OF(visits)), .host = visits));
    for (size_t round = 0; round < 30; round++) {
        offze_range range = {.dims = 1 + round % 3};
        for (size_t d = 0; d < range.dims; d++)
            range.extent[d] = 1 + random_below(&seed, range.dims == 1 ? MOST * MOST : MOST);
        assert_ok(offze_queue_fill_buffer(*state, buffer, &(uint32_t){0}));
        assert_ok(visit_launch(*state, OFFZE_ND_RANGE(.global = range), buffer));
        assert_ok(offze_buffer_map(buffer, OFFZE_READ, &(void *){NULL}));
        for (size_t i = 0; i < COUNT_OF(visits); i++)
            if (visits[i] != (i < offze_range_count(range)))
                fail_now("round %zu: item %zu ran %u times", round, i, visits[i]);
        assert_ok(offze_buffer_unmap(buffer));
    }
    assert_ok(offze_buffer_destroy(buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(given_groups_in_every_dimension),
        queue_test(chosen_groups_divide_any_range),
        queue_test(a_prime_extent_runs_exactly_its_items_in_good_groups),
        queue_test(a_kernel_that_reads_a_prime_range_sees_it_whole_in_good_groups),
        queue_test(offset_shifts_global_ids_only),
        queue_test(padding_rounds_up_to_whole_groups),
        queue_test(more_than_65535_groups_in_y_and_z),
        queue_test(each_item_runs_once_and_none_in_an_empty_range),
        queue_test(required_group_size_is_used_and_enforced),
        queue_test(barriers_hold_in_groups_of_any_size),
        queue_test(local_arguments_beside_static_local_memory),
        queue_test(too_much_local_memory_names_the_limit),
        queue_test(group_that_is_too_large_names_both_numbers),
        queue_test(bad_range_names_its_values),
        queue_test(range_beyond_what_can_be_launched_is_refused),
        queue_test(any_range_runs_exactly_its_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
