/* The rows reduce, graph and step. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"
#include "kernels.offze.h"

bool bench_start_gpu_row(const bench_row *row, bench_gpu_sides *sides)
{
    const char *problem;
    const bench_contestant *cuda = bench_start_contestant("cuda", &problem);
    *sides =
        (bench_gpu_sides){{&bench_offze, cuda},
                          cuda ? bench_find_in_peer("cuda", "bench_cuda_peer", &problem) : NULL};
    if (!sides->peer)
        bench_skip(row, problem);
    return sides->peer != NULL;
}

typedef struct contest {
    bench_gpu_sides sides;
    bench_job jobs[BENCH_SIDES];
    offze_graph *our_graph;
    void *their_graph;
} contest;

/* Gives each side a job with `out` zeroed, and `a` as given. */
static void deal(contest *both, bench_job shape, bench_element element, size_t out_count)
{
    void *zeros = bench_allocate(out_count * bench_element_size(element));
    for (int side = 0; side < BENCH_SIDES; side++) {
        both->jobs[side] = shape;
        both->jobs[side].out = both->sides.contestant[side]->upload(zeros, element, out_count);
        both->jobs[side].a = both->sides.contestant[side]->upload(shape.a, element, shape.n);
    }
    free(zeros);
}

static void collect(const contest *both, int side, void *out, size_t bytes)
{
    both->sides.contestant[side]->collect(both->jobs[side].out, out, bytes);
    both->sides.contestant[side]->collect(both->jobs[side].a, NULL, 0);
}

static void our_sum(void *state)
{
    const bench_job *job = &((contest *)state)->jobs[BENCH_OURS];
    offze_buffer *out = job->out, *a = job->a;
    for (uint32_t repeat = 0; repeat < job->repeats; repeat++)
        BENCH_CHECK(offze_queue_reduce(
            bench.queue, OFFZE_REDUCTION(float, .operation = OFFZE_SUM, .x = OFFZE_USE(a),
                                         .device_result = OFFZE_USE(out))));
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

static void their_sum(void *state)
{
    const contest *both = state;
    both->sides.peer->sum(&both->jobs[BENCH_THEIRS]);
}

void bench_measure_reduce(const bench_row *row)
{
    contest both;
    if (!bench_start_gpu_row(row, &both.sides))
        return;
    const size_t n = bench.is_quick ? 1 << 14 : 1 << 28;
    const uint32_t repeats = 8;
    float *values = bench_allocate(n * sizeof *values);
    double expected = 0;
    for (size_t i = 0; i < n; i++)
        expected += values[i] = (float)bench_random();
    deal(&both, (bench_job){.a = values, .n = n, .repeats = repeats}, BENCH_FLOAT, 1);
    free(values);
    double gigabytes = (double)(n * sizeof(float)) * repeats / 1e9;
    bench_compare(
        row, &(bench_contest){"GB/s", gigabytes, {our_sum, &both, NULL}, {their_sum, &both, NULL}});
    for (int side = 0; side < BENCH_SIDES; side++) {
        float sum;
        collect(&both, side, &sum, sizeof sum);
        if (!(fabs(sum - expected) <= 1e-5 * expected))
            bench_fail("the sum is %.9g, and should be %.9g", sum, expected);
    }
}

static offze_graph *record(const bench_job *job)
{
    offze_graph *graph;
    offze_buffer *out = job->out, *a = job->a;
    const offze_nd_range *range =
        OFFZE_ND_RANGE(.global = OFFZE_RANGE(job->n), .local = OFFZE_RANGE(job->n));
    BENCH_CHECK(offze_queue_begin_graph(bench.queue));
    for (uint32_t i = 0; i < BENCH_GRAPH_KERNELS; i++)
        BENCH_CHECK(tick_launch(bench.queue, range, out, a, BENCH_FACTOR, i));
    BENCH_CHECK(offze_queue_end_graph(bench.queue, &graph));
    return graph;
}

void bench_replay(offze_graph *graph, uint32_t repeats)
{
    for (uint32_t repeat = 0; repeat < repeats; repeat++)
        BENCH_CHECK(offze_graph_replay(graph));
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

static void our_replays(void *state)
{
    const contest *both = state;
    bench_replay(both->our_graph, both->jobs[BENCH_OURS].repeats);
}

static void their_kernels(void *state)
{
    const contest *both = state;
    const bench_job *job = &both->jobs[BENCH_THEIRS];
    if (both->their_graph)
        both->sides.peer->replay(both->their_graph, job->repeats);
    else
        both->sides.peer->launch_all(job);
}

static void measure_graph(const bench_row *row, bool they_record)
{
    enum { ITEMS = 64, SUM_OF_INDICES = BENCH_GRAPH_KERNELS * (BENCH_GRAPH_KERNELS - 1) / 2 };
    contest both = {0};
    if (!bench_start_gpu_row(row, &both.sides))
        return;
    const uint32_t repeats = bench.is_quick ? 2 : 50;
    uint32_t a[ITEMS], out[ITEMS];
    for (size_t i = 0; i < ITEMS; i++)
        a[i] = (uint32_t)(bench_random() * UINT32_MAX);
    deal(&both, (bench_job){.a = a, .n = ITEMS, .repeats = repeats}, BENCH_UINT32, ITEMS);
    both.our_graph = record(&both.jobs[BENCH_OURS]);
    if (they_record)
        both.their_graph = both.sides.peer->record(&both.jobs[BENCH_THEIRS]);
    unsigned runs = bench_compare(row, &(bench_contest){"us",
                                                        repeats * BENCH_GRAPH_KERNELS,
                                                        {our_replays, &both, NULL},
                                                        {their_kernels, &both, NULL}});
    BENCH_CHECK(offze_graph_destroy(both.our_graph));
    if (they_record)
        both.sides.peer->destroy(both.their_graph);
    for (int side = 0; side < BENCH_SIDES; side++) {
        collect(&both, side, out, sizeof out);
        for (size_t i = 0; i < ITEMS; i++)
            if (out[i] !=
                runs * repeats * (BENCH_GRAPH_KERNELS * BENCH_FACTOR * a[i] + SUM_OF_INDICES))
                bench_fail("result %zu is %u, so not every kernel ran once and in turn", i, out[i]);
    }
}

void bench_measure_graph_against_launches(const bench_row *row)
{
    measure_graph(row, false);
}

void bench_measure_graph_against_graph(const bench_row *row)
{
    measure_graph(row, true);
}

static void our_steps(void *state)
{
    const bench_job *job = &((contest *)state)->jobs[BENCH_OURS];
    offze_buffer *arrays[] = {job->out, job->a};
    const offze_nd_range *range =
        OFFZE_ND_RANGE(.global = OFFZE_RANGE(job->n), .local = OFFZE_RANGE(job->n));
    for (uint32_t step = 0; step < job->repeats; step++) {
        BENCH_CHECK(offze_queue_begin_step(bench.queue));
        for (int i = 0; i < BENCH_STEP_KERNELS; i++)
            BENCH_CHECK(tick_launch(bench.queue, range, arrays[step % 2], arrays[1 - step % 2],
                                    BENCH_FACTOR, step));
        BENCH_CHECK(offze_queue_end_step(bench.queue));
    }
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

static void their_steps(void *state)
{
    const contest *both = state;
    both->sides.peer->run_steps(&both->jobs[BENCH_THEIRS]);
}

void bench_measure_step(const bench_row *row)
{
    enum { ITEMS = 64 };
    contest both;
    uint32_t expected[2][ITEMS] = {{0}}, out[ITEMS];
    if (!bench_start_gpu_row(row, &both.sides))
        return;
    const uint32_t steps = bench.is_quick ? 6 : 200;
    for (size_t i = 0; i < ITEMS; i++)
        expected[1][i] = (uint32_t)(bench_random() * UINT32_MAX);
    deal(&both, (bench_job){.a = expected[1], .n = ITEMS, .repeats = steps}, BENCH_UINT32, ITEMS);
    const unsigned runs = bench_compare(row, &(bench_contest){"us",
                                                              steps * BENCH_STEP_KERNELS,
                                                              {our_steps, &both, NULL},
                                                              {their_steps, &both, NULL}});
    for (uint32_t step = 0; step < runs * steps; step++)
        for (size_t i = 0; i < ITEMS; i++)
            expected[step % 2][i] +=
                BENCH_STEP_KERNELS * (expected[1 - step % 2][i] * BENCH_FACTOR + step % steps);
    for (int side = 0; side < BENCH_SIDES; side++) {
        collect(&both, side, out, sizeof out);
        if (memcmp(out, expected[0], sizeof out) != 0)
            bench_fail("the steps gave wrong results");
    }
}
