/* The rows scan, select and sort, on random numbers of 32 bits. Half of them are selected. */
#include <stdlib.h>
#include <string.h>

#include <offze/algorithms.h>

#include "gpu.h"

typedef struct contest {
    bench_gpu_sides sides;
    bench_algorithm algorithm;
    bench_job jobs[BENCH_SIDES];
    offze_buffer *selected;
} contest;

/* Our sort works in place, so each sample starts from a copy of the input. */
static void copy_input(void *state)
{
    const bench_job *job = &((contest *)state)->jobs[BENCH_OURS];
    BENCH_CHECK(offze_queue_copy_buffer(bench.queue, job->out, job->a));
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

static offze_status enqueue(const contest *both)
{
    const bench_job *job = &both->jobs[BENCH_OURS];
    offze_buffer *out = job->out, *a = job->a, *flags = job->b;
    if (both->algorithm == BENCH_SCAN)
        return offze_queue_scan(bench.queue,
                                OFFZE_SCAN(uint32_t, .from = OFFZE_USE(a), .to = OFFZE_USE(out)));
    if (both->algorithm == BENCH_SELECT)
        return offze_queue_select(bench.queue,
                                  OFFZE_SELECTION(uint32_t, .from = OFFZE_USE(a),
                                                  .flags = OFFZE_USE(flags), .to = OFFZE_USE(out),
                                                  .device_result = OFFZE_USE(both->selected)));
    return offze_queue_sort(bench.queue, OFFZE_SORT(uint32_t, .keys = OFFZE_USE(out)));
}

static void ours(void *state)
{
    const contest *both = state;
    for (uint32_t repeat = 0; repeat < both->jobs[BENCH_OURS].repeats; repeat++)
        BENCH_CHECK(enqueue(both));
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

static void theirs(void *state)
{
    const contest *both = state;
    both->sides.peer->run_algorithm(both->algorithm, &both->jobs[BENCH_THEIRS]);
}

static int by_value(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* In place. Gives the number of results. */
static size_t run_on_host(bench_algorithm algorithm, uint32_t *values, const uint32_t *flags,
                          size_t n)
{
    size_t count = algorithm == BENCH_SELECT ? 0 : n;
    if (algorithm == BENCH_SORT)
        qsort(values, n, sizeof *values, by_value);
    for (size_t i = 1; algorithm == BENCH_SCAN && i < n; i++)
        values[i] += values[i - 1];
    for (size_t i = 0; algorithm == BENCH_SELECT && i < n; i++)
        if (flags[i])
            values[count++] = values[i];
    return count;
}

void bench_measure_algorithm(const bench_row *row)
{
    contest both = {.algorithm = strcmp(row->name, "scan") == 0     ? BENCH_SCAN
                                 : strcmp(row->name, "select") == 0 ? BENCH_SELECT
                                                                    : BENCH_SORT};
    if (!bench_start_gpu_row(row, &both.sides))
        return;
    const size_t n = bench.is_quick ? 1 << 14 : 1 << 26, bytes = n * sizeof(uint32_t);
    const uint32_t repeats = both.algorithm == BENCH_SORT ? 1 : 8;
    uint32_t *values = bench_allocate(bytes), *flags = bench_allocate(bytes);
    for (size_t i = 0; i < n; i++) {
        values[i] = (uint32_t)(bench_random() * UINT32_MAX);
        flags[i] = bench_random() < 0.5;
    }
    for (int side = 0; side < BENCH_SIDES; side++) {
        const bench_contestant *who = both.sides.contestant[side];
        both.jobs[side] =
            (bench_job){who->upload(flags, BENCH_UINT32, n), who->upload(values, BENCH_UINT32, n),
                        who->upload(flags, BENCH_UINT32, n), .n = n, .repeats = repeats};
    }
    BENCH_CHECK(
        offze_buffer_create(OFFZE_BUFFER(uint64_t, .range = OFFZE_RANGE(1)), &both.selected));
    bench_compare(
        row, &(bench_contest){"us", repeats, {ours, &both, copy_input}, {theirs, &both, NULL}});
    BENCH_CHECK(offze_buffer_destroy(both.selected));

    const size_t count = run_on_host(both.algorithm, values, flags, n);
    uint32_t *results = flags;
    for (int side = 0; side < BENCH_SIDES; side++) {
        both.sides.contestant[side]->collect(both.jobs[side].out, results, bytes);
        both.sides.contestant[side]->collect(both.jobs[side].a, NULL, 0);
        both.sides.contestant[side]->collect(both.jobs[side].b, NULL, 0);
        if (memcmp(results, values, count * sizeof *values) != 0)
            bench_fail("%s: the results of side %d are not the host's", row->name, side);
    }
    free(values);
    free(flags);
}
