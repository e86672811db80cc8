/* One way of doing the benchmarks' work: offze, or a peer. Also compiled as C++ and CUDA. */
#ifndef OFZ_BENCH_CONTESTANT_H
#define OFZ_BENCH_CONTESTANT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What each does to a job's arrays, for i < n. kernels.cl is the definition. */
typedef enum bench_workload {
    BENCH_LAUNCH,        /* uint32: out[i] += a[i] * BENCH_FACTOR + repeat, as one group */
    BENCH_LAUNCH_WAIT,   /* the same, with a wait after every launch */
    BENCH_LAUNCH_SPREAD, /* the same, over enough groups for every core */
    BENCH_COPY,          /* double: out[i] = a[i] */
    BENCH_MUL,           /* out[i] = BENCH_SCALAR * a[i] */
    BENCH_ADD,           /* out[i] = a[i] + b[i] */
    BENCH_TRIAD,         /* out[i] = a[i] + BENCH_SCALAR * b[i] */
    BENCH_DOT,           /* result = the sum of a[i] * b[i] */
    BENCH_STENCIL,       /* float, (n + 2) squared: five points of a, over the interior */
    BENCH_NBODY,         /* float: a is all x, y, z, then mass; out is the accelerations' x, y, z */
    BENCH_MATH,          /* double: out[i] = exp(-a[i]) * sin(a[i]) + log(1 + a[i]) */
    BENCH_WORKLOAD_COUNT
} bench_workload;

#define BENCH_FACTOR 3U
#define BENCH_SCALAR 0.4
#define BENCH_CENTRE_WEIGHT 0.6F
#define BENCH_NEIGHBOUR_WEIGHT 0.1F
#define BENCH_SOFTENING 0.01F

typedef enum bench_element { BENCH_UINT32, BENCH_FLOAT, BENCH_DOUBLE } bench_element;

static inline size_t bench_element_size(bench_element element)
{
    return element == BENCH_DOUBLE ? sizeof(double) : sizeof(float);
}

typedef struct bench_job {
    void *out, *a, *b; /* from `upload`; NULL if unused */
    size_t n;
    uint32_t repeats;
    double result;
} bench_job;

/* A failure ends the process, with a message. */
typedef struct bench_contestant {
    /* Called before each row. NULL, or why it cannot run on the device of this name, which is
     * NULL if any will do. */
    const char *(*start)(const char *device_name);
    void *(*upload)(const void *host, bench_element element, size_t count);
    /* Copies the array to `host`, unless that is NULL, and frees it. */
    void (*collect)(void *array, void *host, size_t bytes);
    /* Does the job `repeats` times, and waits. */
    void (*run)(bench_workload workload, bench_job *job);
} bench_contestant;

/* What each module in offze-bench.peers exports. */
extern const bench_contestant bench_peer;

#ifdef __cplusplus
}
#endif
#endif
