/* The workloads' sizes, their random inputs, and the host's check of what comes back. */
#include <math.h>
#include <stdlib.h>

#include "bench.h"

enum { OUT, A, B, ARRAYS };
enum { LAUNCH_ITEMS = 64, SPREAD_ITEMS = 1 << 14, CHECKED_BODIES = 64 };

typedef struct problem {
    bench_workload workload;
    bench_element element;
    size_t n, counts[ARRAYS];
    uint32_t repeats;
    const char *unit;
    double work; /* of one repeat */
    void *inputs[ARRAYS];
} problem;

typedef struct entry {
    const problem *problem;
    const bench_contestant *contestant;
    bench_job job;
} entry;

static size_t by_scale(size_t quick, size_t cpu, size_t gpu)
{
    return bench.is_quick ? quick : bench.info->is_gpu ? gpu : cpu;
}

static problem launch_problem(bench_workload workload, size_t launches)
{
    const size_t n = workload == BENCH_LAUNCH_SPREAD ? SPREAD_ITEMS : LAUNCH_ITEMS;
    return (problem){workload, BENCH_UINT32, n, {n, n}, (uint32_t)launches, "us", .work = 1};
}

static problem stream_problem(bench_workload workload)
{
    size_t n = by_scale(1 << 14, 1 << 25, 1 << 27);
    size_t out = workload == BENCH_DOT ? 0 : n, b = workload >= BENCH_ADD ? n : 0;
    return (problem){workload,
                     BENCH_DOUBLE,
                     n,
                     {out, n, b},
                     (uint32_t)by_scale(2, 2, 8),
                     "GB/s",
                     .work = (double)((out + n + b) * sizeof(double)) / 1e9};
}

static problem problem_for(bench_workload workload)
{
    size_t side = by_scale(128, 8192, 16384), grid = (side + 2) * (side + 2);
    size_t numbers = by_scale(1 << 12, 1 << 22, 1 << 26);
    size_t bodies = by_scale(1024, 8192, 1 << 18);
    switch (workload) {
    case BENCH_LAUNCH:
    case BENCH_LAUNCH_WAIT:
    case BENCH_LAUNCH_SPREAD:
        return launch_problem(workload, by_scale(20, 2000, 2000));
    case BENCH_STENCIL:
        return (problem){workload,
                         BENCH_FLOAT,
                         side,
                         {grid, grid},
                         (uint32_t)by_scale(2, 2, 8),
                         "GB/s",
                         .work = (double)(2 * side * side * sizeof(float)) / 1e9};
    case BENCH_NBODY:
        return (problem){workload,
                         BENCH_FLOAT,
                         bodies,
                         {3 * bodies, 4 * bodies},
                         1,
                         "Gpairs/s",
                         .work = (double)(bodies * bodies) / 1e9};
    case BENCH_MATH:
        return (problem){workload,
                         BENCH_DOUBLE,
                         numbers,
                         {numbers, numbers},
                         1,
                         "Gitems/s",
                         .work = (double)numbers / 1e9};
    default:
        return stream_problem(workload);
    }
}

static size_t bytes_of(const problem *task, int array)
{
    return task->counts[array] * bench_element_size(task->element);
}

static void draw_inputs(problem *task)
{
    for (int array = 0; array < ARRAYS; array++) {
        void *values = task->inputs[array] = bench_allocate(bytes_of(task, array));
        for (size_t i = 0; array != OUT && i < task->counts[array]; i++) {
            if (task->element == BENCH_UINT32)
                ((uint32_t *)values)[i] = (uint32_t)(bench_random() * UINT32_MAX);
            else if (task->element == BENCH_FLOAT)
                ((float *)values)[i] = (float)bench_random();
            else
                ((double *)values)[i] = bench_random();
        }
    }
}

static void free_inputs(problem *task)
{
    for (int array = 0; array < ARRAYS; array++)
        free(task->inputs[array]);
}

static void expect(size_t index, double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        bench_fail("result %zu is %.17g, and should be %.17g", index, actual, expected);
}

/* Every launch leaves its trace, so that none can have been dropped. */
static void check_launches(const problem *task, const uint32_t *out, unsigned runs)
{
    const uint32_t *a = task->inputs[A];
    uint32_t repeat_sum = (uint32_t)((uint64_t)task->repeats * (task->repeats - 1) / 2);
    for (size_t i = 0; i < task->n; i++)
        expect(i, out[i], runs * (task->repeats * a[i] * BENCH_FACTOR + repeat_sum), 0);
}

static void check_stream(const problem *task, const double *out)
{
    const double *a = task->inputs[A], *b = task->inputs[B];
    double of_a = task->workload == BENCH_MUL ? BENCH_SCALAR : 1;
    double of_b = task->workload == BENCH_TRIAD ? BENCH_SCALAR : 1;
    for (size_t i = 0; i < task->n; i++)
        expect(i, out[i], of_a * a[i] + (task->counts[B] ? of_b * b[i] : 0), 1e-15);
}

static void check_dot(const problem *task, double result)
{
    const double *a = task->inputs[A], *b = task->inputs[B];
    long double sum = 0;
    for (size_t i = 0; i < task->n; i++)
        sum += a[i] * b[i];
    expect(0, result, (double)sum, (double)sum * 1e-11);
}

static void check_math(const problem *task, const double *out)
{
    const double *a = task->inputs[A];
    for (size_t i = 0; i < task->n; i++)
        expect(i, out[i], exp(-a[i]) * sin(a[i]) + log(1 + a[i]), 1e-14);
}

static void check_stencil(const problem *task, const float *out)
{
    const float *a = task->inputs[A];
    size_t row = task->n + 2;
    for (size_t y = 1; y <= task->n; y++)
        for (size_t i = y * row + 1; i <= y * row + task->n; i++)
            expect(i, out[i],
                   BENCH_CENTRE_WEIGHT * a[i] +
                       BENCH_NEIGHBOUR_WEIGHT * (a[i - 1] + a[i + 1] + a[i - row] + a[i + row]),
                   1e-6);
}

/* All pairs would take the host too long: the bodies checked are spread from first to last. */
static void check_nbody(const problem *task, const float *out)
{
    const float *a = task->inputs[A];
    size_t n = task->n;
    for (size_t checked = 0; checked < CHECKED_BODIES; checked++) {
        size_t i = checked * (n - 1) / (CHECKED_BODIES - 1);
        double pull[3] = {0}, total = 0;
        for (size_t j = 0; j < n; j++) {
            double d[3] = {a[j] - a[i], a[n + j] - a[n + i], a[2 * n + j] - a[2 * n + i]};
            double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + BENCH_SOFTENING;
            for (size_t axis = 0; axis < 3; axis++)
                pull[axis] += d[axis] * a[3 * n + j] / pow(square, 1.5);
            total += a[3 * n + j] / square;
        }
        for (size_t axis = 0; axis < 3; axis++)
            expect(axis * n + i, out[axis * n + i], pull[axis], total * 1e-4);
    }
}

static void check(const entry *side, const void *out, unsigned runs)
{
    const problem *task = side->problem;
    if (task->element == BENCH_UINT32)
        check_launches(task, out, runs);
    else if (task->workload == BENCH_DOT)
        check_dot(task, side->job.result);
    else if (task->workload == BENCH_STENCIL)
        check_stencil(task, out);
    else if (task->workload == BENCH_NBODY)
        check_nbody(task, out);
    else if (task->workload == BENCH_MATH)
        check_math(task, out);
    else
        check_stream(task, out);
}

static entry enter(const problem *task, const bench_contestant *contestant)
{
    void *arrays[ARRAYS] = {NULL};
    for (int array = 0; array < ARRAYS; array++)
        if (task->counts[array] > 0)
            arrays[array] =
                contestant->upload(task->inputs[array], task->element, task->counts[array]);
    return (entry){
        task, contestant, {arrays[OUT], arrays[A], arrays[B], task->n, task->repeats, 0}};
}

static void sample(void *state)
{
    entry *side = state;
    side->contestant->run(side->problem->workload, &side->job);
}

/* Checks the results of `runs` runs, unless that is 0. */
static void leave(const entry *side, unsigned runs)
{
    void *out = bench_allocate(bytes_of(side->problem, OUT));
    void *arrays[ARRAYS] = {side->job.out, side->job.a, side->job.b};
    for (int array = 0; array < ARRAYS; array++)
        if (arrays[array])
            side->contestant->collect(arrays[array], array == OUT ? out : NULL,
                                      bytes_of(side->problem, array));
    if (runs > 0)
        check(side, out, runs);
    free(out);
}

void bench_measure_workload(const bench_row *row)
{
    const char *obstacle = "the device has no fp64";
    problem task = problem_for(row->workload);
    bool can_run = task.element != BENCH_DOUBLE || (bench.info->features & OFFZE_FEATURE_FP64);
    const bench_contestant *peer =
        can_run ? bench_start_contestant(row->contestant, &obstacle) : NULL;
    if (!peer) {
        bench_skip(row, obstacle);
        return;
    }
    draw_inputs(&task);
    entry ours = enter(&task, &bench_offze), theirs = enter(&task, peer);
    unsigned runs = bench_compare(row, &(bench_contest){task.unit,
                                                        task.work * task.repeats,
                                                        {sample, &ours, NULL},
                                                        {sample, &theirs, NULL}});
    leave(&ours, runs);
    leave(&theirs, runs);
    free_inputs(&task);
}

void bench_launch_alone(const bench_contestant *contestant, uint32_t launches, bool checks)
{
    problem task = launch_problem(BENCH_LAUNCH, launches);
    draw_inputs(&task);
    entry side = enter(&task, contestant);
    sample(&side);
    leave(&side, checks);
    free_inputs(&task);
}
