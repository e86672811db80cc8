#include "sub_group_report.h"
#include "support/fixture.h"
#include "support/host.h"

#include "sub_group.offze.h"

enum { MAX_ITEMS = 128 };

/* `values` are those of one sub-group, by lane. */
static sub_group_report expect(const long *values, long size, long lane)
{
    const long own = values[lane];
    sub_group_report want = {.least_so_far = own,
                             .most_before = INT32_MIN,
                             .all = 1,
                             .from_last = values[size - 1],
                             .from_neighbour = values[(lane ^ 1) < size ? lane ^ 1 : lane],
                             .from_below = values[lane - (lane > 0)]};
    for (long i = size; i-- > 0;) {
        const long value = values[i];
        want.sum += value * (1 << 20);
        want.all &= value > -90;
        want.any |= value > 90;
        if (i < lane && value < want.least_so_far)
            want.least_so_far = value;
        if (i < lane && value > want.most_before)
            want.most_before = value;
        if (own & value & 1) {
            want.ballot |= (long)((unsigned long)(value > 0) << i);
            want.odd_sum += value;
            want.odd_before += i < lane ? value : 0;
            want.first_odd = value;
            want.is_elected = i == lane;
        }
    }
    return want;
}

/* The device chooses which work-items make a sub-group, so they are sorted by what they say. */
static void check(const int *values, const sub_group_report *got, long items)
{
    long seen = 0;
    for (long id = 0; id < got->count; id++) {
        long members[MAX_ITEMS] = {0}, size = 0;
        for (long i = 0; i < items; i++) {
            assert_in_range(got[i].lane, 0, got->max_size - 1);
            if (got[i].id == id)
                members[got[i].lane] = values[i], size++;
        }
        for (long i = 0; i < items; i++) {
            if (got[i].id != id)
                continue;
            sub_group_report want = expect(members, size, got[i].lane);
            want.lane = got[i].lane, want.id = id, want.size = size;
            want.max_size = got->max_size, want.count = got->count;
            assert_memory_equal(&got[i], &want, sizeof want);
        }
        seen += size;
    }
    assert_int_equal(seen, items);
}

static offze_status launch(offze_queue *queue, long required, const offze_nd_range *range,
                           const int *values, sub_group_report *got)
{
    return required == 16   ? of_16_launch(queue, range, values, got)
           : required == 32 ? of_32_launch(queue, range, values, got)
                            : of_any_size_launch(queue, range, values, got);
}

/* Gives the size of a whole sub-group. */
static long run(offze_queue *queue, long required, offze_range group)
{
    uint64_t seed = offze_range_count(group);
    int *values = new_memory(selected_device(), OFFZE_MEMORY_PINNED, MAX_ITEMS * sizeof *values);
    sub_group_report *got =
        new_memory(selected_device(), OFFZE_MEMORY_PINNED, MAX_ITEMS * sizeof *got);
    const offze_nd_range *range = OFFZE_ND_RANGE(.global = group, .local = group);
    for (int i = 0; i < MAX_ITEMS; i++)
        values[i] = (int)random_below(&seed, 200) - 100;
    assert_ok(launch(queue, required, range, values, got));
    assert_ok(offze_queue_wait(queue));
    check(values, got, (long)offze_range_count(group));
    const long size = got->max_size;
    assert_ok(offze_memory_free(values));
    assert_ok(offze_memory_free(got));
    return size;
}

static bool has_size(long size)
{
    for (uint32_t i = 0; i < selected_info()->sub_group_size_count; i++)
        if (selected_info()->sub_group_sizes[i] == size)
            return true;
    return false;
}

static void whole_partial_and_divergent_sub_groups_agree_with_the_host(void **state)
{
    const long size = run(*state, 0, OFFZE_RANGE(MAX_ITEMS));
    print_message("sub-groups of %ld\n", size);
    assert_true(has_size(size));
    assert_true(size >= 8);
    run(*state, 0, OFFZE_RANGE(1));
    run(*state, 0, OFFZE_RANGE(77));
    run(*state, 0, OFFZE_RANGE(16, 3, 2));
}

static void a_required_size_is_kept_or_refused(void **state)
{
    for (long size = 16; size <= 32; size *= 2) {
        if (has_size(size))
            assert_int_equal(run(*state, size, OFFZE_RANGE(77)), size);
        else
            assert_fails(
                launch(*state, size, OFFZE_ND_RANGE(.global = OFFZE_RANGE(32)), NULL, NULL),
                OFFZE_ERROR_UNSUPPORTED, text_of("sub-groups of %ld", size));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(whole_partial_and_divergent_sub_groups_agree_with_the_host),
        queue_test(a_required_size_is_kept_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
