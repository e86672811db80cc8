/* The rows of plain.h. The two sides' results are checked against each other. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"
#include "plain.h"
#include "plain.offze.h"

typedef struct contest {
    const char *name;
    bench_element element;
    size_t count;
    unsigned dimensions, extent, local;
    bench_job jobs[BENCH_SIDES];
    offze_kernel *kernel;
    bench_plain_launcher *const *their_launch;
} contest;

static contest describe(const char *name, size_t *size)
{
#define DESCRIBE(kernel, T, on_gpu, on_cpu, count, dimensions, extent, local)                      \
    if (strcmp(name, #kernel) == 0) {                                                              \
        const size_t quick = (on_gpu) <= 8192 ? 64 : 16384;                                        \
        const size_t n = *size = bench.is_quick       ? quick                                      \
                                 : bench.info->is_gpu ? (on_gpu)                                   \
                                                      : (on_cpu);                                  \
        return (contest){name,                                                                     \
                         sizeof(T) == sizeof(float) ? BENCH_FLOAT : BENCH_DOUBLE,                  \
                         count,                                                                    \
                         dimensions,                                                               \
                         (unsigned)(extent),                                                       \
                         local,                                                                    \
                         .their_launch = NULL};                                                    \
    }
    BENCH_PLAIN_KERNELS(DESCRIBE)
    bench_fail("there is no kernel %s", name);
}

static void run_ours(void *state)
{
    const contest *both = state;
    const bench_job *job = &both->jobs[BENCH_OURS];
    const offze_range all = {both->dimensions, {both->extent, both->extent, both->extent}};
    const offze_range group = {both->local ? both->dimensions : 0, {both->local, both->local}};
    const offze_arg args[] = {OFFZE_USE((offze_buffer *)job->out),
                              OFFZE_USE((offze_buffer *)job->a),
                              OFFZE_VALUE(uint32_t, (uint32_t)job->n)};
    for (uint32_t repeat = 0; repeat < job->repeats; repeat++)
        BENCH_CHECK(offze_queue_launch(bench.queue, both->kernel,
                                       OFFZE_ND_RANGE(.global = all, .local = group), args, 3));
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

static void run_theirs(void *state)
{
    const contest *both = state;
    (*both->their_launch)(both->name, &both->jobs[BENCH_THEIRS], both->dimensions, both->extent,
                          both->local);
}

static double element_of(const contest *both, const void *array, size_t i)
{
    return both->element == BENCH_FLOAT ? ((const float *)array)[i] : ((const double *)array)[i];
}

/* A chaotic kernel may differ in a few places, where the sides fuse different multiplications. */
static void check(const bench_row *row, const contest *both, void *const results[BENCH_SIDES])
{
    size_t different = 0, nonzero = 0;
    for (size_t i = 0; i < both->count; i++) {
        double ours = element_of(both, results[BENCH_OURS], i);
        double theirs = element_of(both, results[BENCH_THEIRS], i);
        different += !(fabs(ours - theirs) <= 1e-4 * (fabs(theirs) + 1));
        nonzero += theirs != 0;
    }
    if (nonzero == 0 || different > nonzero / 100)
        bench_fail("%s: %zu of %zu results differ from those of %s", both->name, different, nonzero,
                   row->peer);
}

static void deal(contest *both, const bench_contestant *const sides[BENCH_SIDES], size_t n,
                 void *const host[BENCH_SIDES])
{
    for (size_t i = 0; i < both->count; i++) {
        if (both->element == BENCH_FLOAT)
            ((float *)host[1])[i] = (float)bench_random();
        else
            ((double *)host[1])[i] = bench_random();
    }
    for (int side = 0; side < BENCH_SIDES; side++)
        both->jobs[side] = (bench_job){sides[side]->upload(host[0], both->element, both->count),
                                       sides[side]->upload(host[1], both->element, both->count),
                                       .n = n, .repeats = bench.info->is_gpu ? 8 : 1};
}

static void time_both(const bench_row *row, contest *both)
{
    const bench_contest timed = {
        "us", both->jobs[BENCH_OURS].repeats, {run_ours, both, NULL}, {run_theirs, both, NULL}};
    (bench.info->is_gpu ? bench_compare : bench_compare_briefly)(row, &timed);
}

void bench_measure_plain(const bench_row *row)
{
    offze_program *program;
    const char *problem;
    size_t n;
    contest both = describe(row->name, &n);
    const bench_contestant *const sides[BENCH_SIDES] = {
        &bench_offze, bench_start_contestant(row->contestant, &problem)};
    if (sides[BENCH_THEIRS])
        both.their_launch = bench_find_in_peer(bench.info->is_gpu ? "plain" : row->contestant,
                                               "bench_plain_launch", &problem);
    if (!sides[BENCH_THEIRS] || !both.their_launch) {
        bench_skip(row, problem);
        return;
    }
    if (!(*both.their_launch)(row->name, &(bench_job){.repeats = 0}, 1, 1, 1)) {
        bench_skip(row, "the peer cannot compile this kernel");
        return;
    }
    BENCH_CHECK(plain_get_program(&program));
    BENCH_CHECK(offze_program_find_kernel(program, row->name, &both.kernel));
    const size_t bytes = both.count * bench_element_size(both.element);
    void *const host[BENCH_SIDES] = {bench_allocate(bytes), bench_allocate(bytes)};
    deal(&both, sides, n, host);
    time_both(row, &both);
    for (int side = 0; side < BENCH_SIDES; side++) {
        sides[side]->collect(both.jobs[side].out, host[side], bytes);
        sides[side]->collect(both.jobs[side].a, NULL, 0);
    }
    check(row, &both, host);
    for (int side = 0; side < BENCH_SIDES; side++)
        free(host[side]);
}
