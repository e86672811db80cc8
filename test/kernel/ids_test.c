#include "support/fixture.h"
#include "support/host.h"

#include "ids.offze.h"
#include "ids_report.h"

enum { ROUNDS = 12 };

static size_t extent_or(offze_range range, size_t dim, size_t unused)
{
    return dim < range.dims ? range.extent[dim] : unused;
}

/* The place of `id` in `shape`, found by counting as an odometer does: no product of extents. */
static size_t count_up_to(const size_t shape[3], const size_t id[3])
{
    size_t count = 0;
    for (size_t z = 0; z < shape[2]; z++)
        for (size_t y = 0; y < shape[1]; y++)
            for (size_t x = 0; x < shape[0]; x++, count++)
                if (x == id[0] && y == id[1] && z == id[2])
                    return count;
    fail_now("(%zu, %zu, %zu) is outside its range", id[0], id[1], id[2]);
}

static void check_by_counting(const offze_nd_range *range, const report *item)
{
    size_t global[3], local[3], groups[3], in_global[3], in_group[3], group[3];
    for (size_t dim = 0; dim < 3; dim++) {
        global[dim] = extent_or(range->global, dim, 1);
        local[dim] = extent_or(range->local, dim, 1);
        groups[dim] = global[dim] / local[dim];
        in_global[dim] = item->id[dim] - extent_or(range->offset, dim, 0);
        in_group[dim] = in_global[dim] % local[dim];
        group[dim] = in_global[dim] / local[dim];
        assert_int_equal(item->inverse[dim], in_global[dim]);
    }
    assert_int_equal(item->global_linear, count_up_to(global, in_global));
    assert_int_equal(item->local_linear, count_up_to(local, in_group));
    assert_int_equal(item->local_linear_of_group, item->local_linear);
    assert_int_equal(item->group_linear, count_up_to(groups, group));
    assert_int_equal(item->global_count, global[0] * global[1] * global[2]);
    assert_int_equal(item->local_count, local[0] * local[1] * local[2]);
    assert_int_equal(item->group_count, groups[0] * groups[1] * groups[2]);
}

static void check_host_helpers(const offze_nd_range *range, const report *item)
{
    const offze_range id = {range->global.dims, {item->id[0], item->id[1], item->id[2]}};
    assert_int_equal(offze_nd_range_global_linear_id(range, id), item->global_linear);
    assert_int_equal(offze_nd_range_local_linear_id(range, id), item->local_linear);
    assert_int_equal(offze_nd_range_group_linear_id(range, id), item->group_linear);
    assert_int_equal(offze_range_count(offze_nd_range_groups(range)), item->group_count);

    const offze_range inverse = offze_range_id(range->global, item->global_linear);
    for (size_t dim = 0; dim < range->global.dims; dim++)
        assert_int_equal(inverse.extent[dim], item->inverse[dim]);
    assert_int_equal(offze_range_linear_id(range->global, inverse), item->global_linear);
}

static void check_launch(offze_queue *queue, const offze_nd_range *range)
{
    const size_t total = offze_range_count(range->global);
    unsigned count = 0;
    offze_buffer *reports = new_buffer(OFFZE_BUFFER(report, .range = OFFZE_RANGE(total)));
    offze_buffer *counter =
        new_buffer(OFFZE_BUFFER(unsigned, .host = &count, .range = OFFZE_RANGE(1)));
    assert_ok(report_ids_launch(queue, range, reports, counter));
    assert_ok(offze_buffer_destroy(counter));
    assert_int_equal(count, total);

    void *mapped;
    bool *seen = test_calloc(total, sizeof *seen);
    assert_ok(offze_buffer_map(reports, OFFZE_READ, &mapped));
    for (const report *item = mapped; item < (const report *)mapped + total; item++) {
        check_by_counting(range, item);
        check_host_helpers(range, item);
        assert_false(seen[item->global_linear]);
        seen[item->global_linear] = true;
    }
    test_free(seen);
    assert_ok(offze_buffer_unmap(reports));
    assert_ok(offze_buffer_destroy(reports));
}

static void ids_agree_in_three_dimensions(void **state)
{
    check_launch(*state,
                 OFFZE_ND_RANGE(.global = OFFZE_RANGE(2, 8, 16), .local = OFFZE_RANGE(2, 4, 4)));
}

static void ids_agree_in_sycl_order(void **state)
{
    check_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_SYCL_RANGE(2, 8, 16),
                                        .local = OFFZE_SYCL_RANGE(2, 4, 4)));
}

static bool are_distinct(const offze_range *ranges, size_t count)
{
    const size_t dims = ranges[0].dims;
    for (size_t i = 0; i < count * dims; i++)
        for (size_t j = 0; j < i; j++)
            if (ranges[i / dims].extent[i % dims] == ranges[j / dims].extent[j % dims])
                return false;
    return true;
}

/* No two of the numbers are equal, so a formula that mixes two up cannot pass. */
static offze_nd_range random_launch(uint64_t *seed, size_t dims)
{
    enum { LOCAL, GROUPS, GLOBAL, OFFSET, PARTS };
    offze_range parts[PARTS] = {{.dims = dims}, {.dims = dims}, {.dims = dims}, {.dims = dims}};
    do {
        for (size_t dim = 0; dim < dims; dim++) {
            parts[LOCAL].extent[dim] = 2 + random_below(seed, 5);
            parts[GROUPS].extent[dim] = 2 + random_below(seed, 6);
            parts[GLOBAL].extent[dim] = parts[LOCAL].extent[dim] * parts[GROUPS].extent[dim];
            parts[OFFSET].extent[dim] = 1 + random_below(seed, 1000);
        }
    } while (!are_distinct(parts, PARTS));
    return *OFFZE_ND_RANGE(.global = parts[GLOBAL], .local = parts[LOCAL], .offset = parts[OFFSET]);
}

static void ids_agree_for_random_launches(void **state)
{
    uint64_t seed = number_from_environment("OFFZE_TEST_SEED", 1);
    for (size_t round = 0; round < ROUNDS; round++) {
        const offze_nd_range range = random_launch(&seed, 1 + round % 3);
        check_launch(*state, &range);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(ids_agree_in_three_dimensions),
        queue_test(ids_agree_in_sycl_order),
        queue_test(ids_agree_for_random_launches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
