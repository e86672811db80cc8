/* The kernels in OpenMP, on huge pages that the threads which use them touch first. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "bench/contestant.h"

enum { HUGE_PAGE = 2 << 20 };

/* glibc declares its vector functions only with -ffast-math. */
#pragma omp declare simd notinbranch
double exp(double x); /* NOLINT(readability-redundant-declaration) */
#pragma omp declare simd notinbranch
double sin(double x); /* NOLINT(readability-redundant-declaration) */
#pragma omp declare simd notinbranch
double log(double x); /* NOLINT(readability-redundant-declaration) */

static const char *start(const char *device_name)
{
    (void)device_name;
    return NULL;
}

static void *upload(const void *host, bench_element element, size_t count)
{
    size_t bytes = count * bench_element_size(element), pages = (bytes + HUGE_PAGE - 1) / HUGE_PAGE;
    char *array = aligned_alloc(HUGE_PAGE, pages * HUGE_PAGE);
    if (!array) {
        perror("offze-bench: OpenMP");
        exit(EXIT_FAILURE);
    }
    madvise(array, pages * HUGE_PAGE, MADV_HUGEPAGE);
#pragma omp parallel for schedule(static)
    for (size_t at = 0; at < bytes; at += HUGE_PAGE)
        memcpy(array + at, (const char *)host + at,
               bytes - at < HUGE_PAGE ? bytes - at : HUGE_PAGE);
    return array;
}

static void collect(void *array, void *host, size_t bytes)
{
    if (host)
        memcpy(host, array, bytes);
    free(array);
}

#define STREAM(name, expression)                                                                   \
    static void name(bench_job *job)                                                               \
    {                                                                                              \
        double *restrict out = job->out;                                                           \
        const double *restrict a = job->a, *restrict b = job->b;                                   \
        size_t n = job->n;                                                                         \
        (void)b;                                                                                   \
        _Pragma("omp parallel for simd schedule(static)") for (size_t i = 0; i < n; i++) out[i] =  \
            (expression);                                                                          \
    }

STREAM(copy, a[i])
STREAM(mul, a[i] * BENCH_SCALAR)
STREAM(add, a[i] + b[i])
STREAM(triad, a[i] + b[i] * BENCH_SCALAR)
STREAM(math, exp(-a[i]) * sin(a[i]) + log(1 + a[i]))

static void tick(const bench_job *job, uint32_t repeat)
{
    uint32_t *out = job->out;
    const uint32_t *a = job->a;
    size_t n = job->n;
#pragma omp parallel for simd schedule(static)
    for (size_t i = 0; i < n; i++)
        out[i] += a[i] * BENCH_FACTOR + repeat;
}

static void dot(bench_job *job)
{
    const double *restrict a = job->a, *restrict b = job->b;
    size_t n = job->n;
    double sum = 0;
#pragma omp parallel for simd schedule(static) reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    job->result = sum;
}

static void stencil(bench_job *job)
{
    float *restrict out = job->out;
    const float *restrict a = job->a;
    size_t n = job->n, row = n + 2;
#pragma omp parallel for schedule(static)
    for (size_t y = 1; y <= n; y++) {
#pragma omp simd
        for (size_t i = y * row + 1; i < y * row + 1 + n; i++)
            out[i] = BENCH_CENTRE_WEIGHT * a[i] +
                     BENCH_NEIGHBOUR_WEIGHT * (a[i - 1] + a[i + 1] + a[i - row] + a[i + row]);
    }
}

static void nbody(bench_job *job)
{
    size_t n = job->n;
    float *restrict out = job->out;
    const float *restrict x = job->a, *y = x + n, *z = y + n, *mass = z + n;
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++) {
        float pull_x = 0, pull_y = 0, pull_z = 0;
#pragma omp simd reduction(+ : pull_x, pull_y, pull_z)
        for (size_t j = 0; j < n; j++) {
            float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
            float inverse = 1 / sqrtf(dx * dx + (dy * dy + (dz * dz + BENCH_SOFTENING)));
            float strength = mass[j] * inverse * inverse * inverse;
            pull_x += dx * strength;
            pull_y += dy * strength;
            pull_z += dz * strength;
        }
        out[i] = pull_x;
        out[n + i] = pull_y;
        out[2 * n + i] = pull_z;
    }
}

static void run(bench_workload workload, bench_job *job)
{
    static void (*const kernels[BENCH_WORKLOAD_COUNT])(bench_job *) = {
        [BENCH_COPY] = copy,   [BENCH_MUL] = mul,  [BENCH_ADD] = add,
        [BENCH_TRIAD] = triad, [BENCH_DOT] = dot,  [BENCH_STENCIL] = stencil,
        [BENCH_NBODY] = nbody, [BENCH_MATH] = math};
    for (uint32_t repeat = 0; repeat < job->repeats; repeat++) {
        if (workload <= BENCH_LAUNCH_SPREAD)
            tick(job, repeat);
        else
            kernels[workload](job);
    }
}

const bench_contestant bench_peer = {start, upload, collect, run};
