/* The rows that only a GPU has. */
#ifndef OFZ_BENCH_GPU_H
#define OFZ_BENCH_GPU_H

#include "bench.h"
#include "gpu_peer.h"

enum { BENCH_OURS, BENCH_THEIRS, BENCH_SIDES };

typedef struct bench_gpu_sides {
    const bench_contestant *contestant[BENCH_SIDES];
    const bench_gpu_peer *peer;
} bench_gpu_sides;

/* False, with the row reported as skipped, if CUDA's side cannot run. */
bool bench_start_gpu_row(const bench_row *row, bench_gpu_sides *sides);

/* And waits. */
void bench_replay(offze_graph *graph, uint32_t repeats);

void bench_measure_reduce(const bench_row *row);
void bench_measure_graph_against_launches(const bench_row *row);
void bench_measure_graph_against_graph(const bench_row *row);
void bench_measure_step(const bench_row *row);
void bench_measure_plain(const bench_row *row);
void bench_measure_cg(const bench_row *row);
void bench_measure_transfer(const bench_row *row);
void bench_measure_algorithm(const bench_row *row);
void bench_measure_alloc(const bench_row *row);

#endif
