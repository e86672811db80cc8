/* The rows scan, select and sort. Each is a grid of kinds and sizes, on random numbers, and its
 * results must be CUB's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <offze/algorithms.h>

#include "base/vector.h"
#include "gpu.h"

static const struct kind {
    const char *row, *name;
    bench_algorithm algorithm;
    bool is_real;
    size_t size, other_size;
} kinds[] = {{"scan", "u32", BENCH_SCAN, false, 4, 0},
             {"scan", "u64", BENCH_SCAN, false, 8, 0},
             {"scan", "f32", BENCH_SCAN, true, 4, 0},
             {"scan", "f64", BENCH_SCAN, true, 8, 0},
             {"select", "u32,u8", BENCH_SELECT, false, 4, 1},
             {"select", "u32,u32", BENCH_SELECT, false, 4, 4},
             {"select", "u64,u32", BENCH_SELECT, false, 8, 4},
             {"sort", "u32", BENCH_SORT, false, 4, 0},
             {"sort", "u64", BENCH_SORT, false, 8, 0},
             {"sort", "u32,u32", BENCH_SORT, false, 4, 4},
             {"sort", "u64,u32", BENCH_SORT, false, 8, 4},
             {"sort", "u64,u64", BENCH_SORT, false, 8, 8}};

static const size_t counts[] = {3000, 30000, 300000, 3000000, 1 << 24, 1 << 26};

/* A sample makes several calls, each on its own part of the arrays, so that its wait counts less.
 */
enum { MOST_CALLS = 16, MOST_ELEMENTS_FOR_SEVERAL = 1 << 24 };

typedef struct contest {
    bench_gpu_sides sides;
    bench_algorithm_job jobs[BENCH_SIDES];
} contest;

/* A sort of ours works in place, so each sample starts from a copy of the input. */
static void copy_input(void *state)
{
    const bench_algorithm_job *job = &((contest *)state)->jobs[BENCH_OURS];
    const size_t all = job->count * job->calls;
    if (job->algorithm != BENCH_SORT)
        return;
    BENCH_CHECK(offze_queue_copy(bench.queue, job->to, job->from, all * job->size));
    BENCH_CHECK(offze_queue_copy(bench.queue, job->other_to, job->other, all * job->other_size));
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

static offze_status enqueue(const bench_algorithm_job *job, size_t call)
{
    const offze_type types[2][2] = {{OFFZE_TYPE(uint32_t), OFFZE_TYPE(uint64_t)},
                                    {OFFZE_TYPE(float), OFFZE_TYPE(double)}};
    const offze_type type = types[job->is_real][job->size == sizeof(uint64_t)];
    const size_t count = job->count, at = call * count * job->size,
                 other_at = call * count * job->other_size;
    const offze_arg from = OFFZE_POINTER(job->from + at), to = OFFZE_POINTER(job->to + at);
    if (job->algorithm == BENCH_SCAN)
        return offze_queue_scan(
            bench.queue, &(offze_scan){.type = type, .from = from, .to = to, .count = count});
    if (job->algorithm == BENCH_SELECT)
        return offze_queue_select(
            bench.queue, &(offze_selection){.type = type,
                                            .from = from,
                                            .flags = OFFZE_POINTER(job->other + other_at),
                                            .flag_size = job->other_size,
                                            .to = to,
                                            .count = count,
                                            .device_result = OFFZE_POINTER(job->selected + call)});
    return offze_queue_sort(bench.queue,
                            &(offze_sort){.type = type,
                                          .keys = to,
                                          .values = job->other_size
                                                        ? OFFZE_POINTER(job->other_to + other_at)
                                                        : (offze_arg){0},
                                          .value_size = job->other_size,
                                          .count = count});
}

static void ours(void *state)
{
    const bench_algorithm_job *job = &((contest *)state)->jobs[BENCH_OURS];
    for (size_t call = 0; call < job->calls; call++)
        BENCH_CHECK(enqueue(job, call));
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

static void theirs(void *state)
{
    const contest *both = state;
    both->sides.peer->run_algorithm(&both->jobs[BENCH_THEIRS]);
}

/* Both sides use such memory. It holds a copy of `host`, or zeros. */
static void *on_device(const void *host, size_t bytes)
{
    void *memory;
    BENCH_CHECK(offze_queue_alloc(bench.queue, bytes, &memory));
    BENCH_CHECK(host ? offze_queue_copy(bench.queue, memory, host, bytes)
                     : offze_queue_fill(bench.queue, memory, "", 1, bytes));
    BENCH_CHECK(offze_queue_wait(bench.queue));
    return memory;
}

/* Half of the flags are set. Reals are -1, 0 or 1, so that their sums are exact in any order. */
typedef enum contents { BITS, FLAGS, REALS } contents;

static void *make_input(contents wanted, size_t size, size_t count)
{
    unsigned char *host = bench_allocate(count * size);
    for (size_t i = 0; size && i < count; i++) {
        const uint64_t bits = bench_random_bits();
        const double real = (double)(bits % 3) - 1;
        memcpy(host + i * size,
               wanted == BITS          ? (const void *)&bits
               : wanted == FLAGS       ? (const void *)&(uint64_t){bits % 2}
               : size == sizeof(float) ? (const void *)&(float){(float)real}
                                       : (const void *)&real,
               size);
    }
    void *memory = on_device(host, count * size);
    free(host);
    return memory;
}

static void compare_and_free(const bench_row *row, void *our_memory, void *their_memory,
                             size_t bytes)
{
    char *host = bench_allocate(2 * bytes);
    BENCH_CHECK(offze_queue_copy(bench.queue, host, our_memory, bytes));
    BENCH_CHECK(offze_queue_copy_and_wait(bench.queue, host + bytes, their_memory, bytes));
    if (memcmp(host, host + bytes, bytes) != 0)
        bench_fail("%s: the two sides' results differ", row->name);
    free(host);
    BENCH_CHECK(offze_queue_free(bench.queue, our_memory));
    BENCH_CHECK(offze_queue_free(bench.queue, their_memory));
}

/* `input` has all but the job's counts and outputs. */
static void measure_cell(const bench_row *row, contest *both, bench_algorithm_job input,
                         size_t count)
{
    input.count = count;
    input.calls = OFZ_MAX(OFZ_MIN(MOST_ELEMENTS_FOR_SEVERAL / count, MOST_CALLS), 1);
    const size_t bytes = count * input.calls * input.size,
                 other_bytes =
                     input.algorithm == BENCH_SORT ? count * input.calls * input.other_size : 0;
    bench_algorithm_job *jobs = both->jobs;
    for (int side = 0; side < BENCH_SIDES; side++) {
        jobs[side] = input;
        jobs[side].to = on_device(NULL, bytes);
        jobs[side].other_to = on_device(NULL, other_bytes);
        jobs[side].selected = on_device(NULL, input.calls * sizeof(uint64_t));
    }
    bench_compare(row,
                  &(bench_contest){
                      "us", (double)input.calls, {ours, both, copy_input}, {theirs, both, NULL}});
    compare_and_free(row, jobs[0].to, jobs[1].to, bytes);
    compare_and_free(row, jobs[0].other_to, jobs[1].other_to, other_bytes);
    compare_and_free(row, jobs[0].selected, jobs[1].selected, input.calls * sizeof(uint64_t));
}

static void measure_kind(const bench_row *row, contest *both, const struct kind *kind)
{
    const size_t sizes = bench.is_quick ? 2 : OFZ_COUNT(counts),
                 most = counts[sizes - 1] * (bench.is_quick ? MOST_CALLS : 1);
    const bench_algorithm_job input = {
        kind->algorithm,
        kind->is_real,
        kind->size,
        kind->other_size,
        .from = make_input(kind->is_real ? REALS : BITS, kind->size, most),
        .other =
            make_input(kind->algorithm == BENCH_SELECT ? FLAGS : BITS, kind->other_size, most)};
    for (size_t i = 0; i < sizes; i++) {
        char name[64];
        bench_row cell = *row;
        snprintf(name, sizeof name, "%s/%s/%zu", row->name, kind->name, counts[i]);
        cell.name = name;
        measure_cell(&cell, both, input, counts[i]);
    }
    BENCH_CHECK(offze_queue_free(bench.queue, input.from));
    BENCH_CHECK(offze_queue_free(bench.queue, input.other));
}

void bench_measure_algorithm(const bench_row *row)
{
    contest both;
    if (!bench_start_gpu_row(row, &both.sides))
        return;
    for (const struct kind *kind = kinds; kind < kinds + OFZ_COUNT(kinds); kind++)
        if (strcmp(kind->row, row->name) == 0)
            measure_kind(row, &both, kind);
    BENCH_CHECK(offze_queue_trim(bench.queue));
}
