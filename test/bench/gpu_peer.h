/* CUDA's side of the rows that only a GPU has. Also compiled as CUDA and, for the constants, as
 * OpenCL C. */
#ifndef OFZ_BENCH_GPU_PEER_H
#define OFZ_BENCH_GPU_PEER_H

enum {
    BENCH_GRAPH_KERNELS = 100,
    BENCH_STEP_KERNELS = 20,
    BENCH_CG_ITERATIONS = 64,
    BENCH_CG_POINTS = 27
};

#ifndef __OPENCL_C_VERSION__
#include <stdbool.h>

#include "contestant.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum bench_cg_array {
    BENCH_CG_VALUES,  /* BENCH_CG_POINTS rows of n doubles: the k-th entry of each matrix row */
    BENCH_CG_COLUMNS, /* uint32, laid out alike */
    BENCH_CG_B,
    BENCH_CG_X,
    BENCH_CG_R,
    BENCH_CG_P,
    BENCH_CG_Q,
    BENCH_CG_OLD_RR, /* these three are one double each */
    BENCH_CG_NEW_RR,
    BENCH_CG_PQ,
    BENCH_CG_ARRAYS
} bench_cg_array;

typedef enum bench_algorithm { BENCH_SCAN, BENCH_SELECT, BENCH_SORT } bench_algorithm;

/* Each of the calls takes the next `count` elements of the arrays, which are in device memory. */
typedef struct bench_algorithm_job {
    bench_algorithm algorithm;
    bool is_real;            /* or else the numbers are unsigned */
    size_t size, other_size; /* of a number, and of its flag or value */
    size_t count, calls;
    char *from, *to, *other, *other_to;
    uint64_t *selected; /* one for each call */
} bench_algorithm_job;

/* Other arrays come from the contestant's `upload`. Each function waits for its work. */
typedef struct bench_gpu_peer {
    /* out[0] = the sum of n floats of a, `repeats` times. */
    void (*sum)(const bench_job *job);
    /* BENCH_LAUNCH with BENCH_GRAPH_KERNELS repeats, `repeats` times: as launches or as a graph. */
    void (*launch_all)(const bench_job *job);
    void *(*record)(const bench_job *job);
    void (*replay)(void *graph, uint32_t repeats);
    void (*destroy)(void *graph);
    /* A graph of BENCH_CG_ITERATIONS of conjugate gradients from x = 0. */
    void *(*record_solve)(void *const arrays[BENCH_CG_ARRAYS], uint32_t n);
    void (*copy)(void *to, const void *from, size_t bytes);
    /* Allocates and frees each size in turn. The last block gets 4 bytes that come back in `echo`.
     */
    void (*churn)(const uint32_t *sizes, uint32_t count, uint32_t *echo);
    void (*run_algorithm)(const bench_algorithm_job *job);
    /* `repeats` steps of BENCH_STEP_KERNELS launches, whose `repeat` is the step's number. Odd
     * steps have `out` and `a` swapped. */
    void (*run_steps)(const bench_job *job);
} bench_gpu_peer;

/* What the module "cuda" exports beside bench_peer. */
extern const bench_gpu_peer bench_cuda_peer;

#ifdef __cplusplus
}
#endif
#endif
#endif
