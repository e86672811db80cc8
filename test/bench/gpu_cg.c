/* The row cg: a solver too small to fill a GPU. Both sides run the same seven kernels an iteration,
 * each from a graph. */
#include <math.h>
#include <stdlib.h>

#include "cg.offze.h"
#include "gpu.h"

enum { SIDE = 32, UNKNOWNS = SIDE * SIDE * SIDE, ENTRIES = BENCH_CG_POINTS * UNKNOWNS, SOLVES = 4 };

typedef struct contest {
    bench_gpu_sides sides;
    void *arrays[BENCH_SIDES][BENCH_CG_ARRAYS];
    offze_graph *graph;
    void *their_graph;
    double values[ENTRIES], b[UNKNOWNS], x[UNKNOWNS];
    uint32_t columns[ENTRIES];
} contest;

static bool is_inside(int coordinate)
{
    return coordinate >= 0 && coordinate < SIDE;
}

/* HPCG's matrix: 26 on the diagonal, and -1 for each neighbour. */
static void make_problem(contest *both)
{
    for (int entry = 0; entry < ENTRIES; entry++) {
        int i = entry % UNKNOWNS, k = entry / UNKNOWNS;
        int x = i % SIDE + k % 3 - 1, y = i / SIDE % SIDE + k / 3 % 3 - 1,
            z = i / SIDE / SIDE + k / 9 - 1;
        bool exists = is_inside(x) && is_inside(y) && is_inside(z);
        int column = exists ? (z * SIDE + y) * SIDE + x : i;
        both->columns[entry] = (uint32_t)column;
        both->values[entry] = !exists ? 0 : column == i ? 26 : -1;
    }
    for (int i = 0; i < UNKNOWNS; i++)
        both->b[i] = bench_random();
}

static void deal(contest *both, int side)
{
    const bench_contestant *contestant = both->sides.contestant[side];
    void **arrays = both->arrays[side];
    arrays[BENCH_CG_VALUES] = contestant->upload(both->values, BENCH_DOUBLE, ENTRIES);
    arrays[BENCH_CG_COLUMNS] = contestant->upload(both->columns, BENCH_UINT32, ENTRIES);
    for (int array = BENCH_CG_B; array < BENCH_CG_ARRAYS; array++)
        arrays[array] =
            contestant->upload(both->b, BENCH_DOUBLE, array < BENCH_CG_OLD_RR ? UNKNOWNS : 1);
}

static void dot(offze_buffer *x, offze_buffer *y, offze_buffer *result)
{
    BENCH_CHECK(offze_queue_reduce(
        bench.queue, OFFZE_REDUCTION(double, .operation = OFFZE_DOT, .x = OFFZE_USE(x),
                                     .y = OFFZE_USE(y), .device_result = OFFZE_USE(result))));
}

static offze_graph *record(void *const arrays[BENCH_CG_ARRAYS])
{
    offze_queue *queue = bench.queue;
    offze_buffer *values = arrays[BENCH_CG_VALUES], *columns = arrays[BENCH_CG_COLUMNS];
    offze_buffer *b = arrays[BENCH_CG_B], *x = arrays[BENCH_CG_X], *r = arrays[BENCH_CG_R];
    offze_buffer *p = arrays[BENCH_CG_P], *q = arrays[BENCH_CG_Q], *pq = arrays[BENCH_CG_PQ];
    offze_buffer *rr[] = {arrays[BENCH_CG_OLD_RR], arrays[BENCH_CG_NEW_RR]};
    const offze_nd_range *all = OFFZE_ND_RANGE(.global = OFFZE_RANGE(UNKNOWNS));
    offze_graph *graph;
    BENCH_CHECK(offze_queue_begin_graph(queue));
    BENCH_CHECK(cg_start_launch(queue, all, b, x, r, p));
    dot(r, r, rr[0]);
    for (int i = 0; i < BENCH_CG_ITERATIONS; i++) {
        BENCH_CHECK(cg_multiply_launch(queue, all, values, columns, p, q));
        dot(p, q, pq);
        BENCH_CHECK(cg_advance_launch(queue, all, rr[i % 2], pq, p, q, x, r));
        dot(r, r, rr[1 - i % 2]);
        BENCH_CHECK(cg_turn_launch(queue, all, rr[i % 2], rr[1 - i % 2], r, p));
    }
    BENCH_CHECK(offze_queue_end_graph(queue, &graph));
    return graph;
}

static void ours(void *state)
{
    bench_replay(((contest *)state)->graph, SOLVES);
}

static void theirs(void *state)
{
    const contest *both = state;
    both->sides.peer->replay(both->their_graph, SOLVES);
}

static void check_and_free(contest *both, int side)
{
    for (int array = 0; array < BENCH_CG_ARRAYS; array++)
        both->sides.contestant[side]->collect(both->arrays[side][array],
                                              array == BENCH_CG_X ? both->x : NULL, sizeof both->x);
    for (int i = 0; i < UNKNOWNS; i++) {
        double residual = both->b[i];
        for (int entry = i; entry < ENTRIES; entry += UNKNOWNS)
            residual -= both->values[entry] * both->x[both->columns[entry]];
        if (!(fabs(residual) <= 1e-5))
            bench_fail("equation %d of side %d is off by %g", i, side, residual);
    }
}

void bench_measure_cg(const bench_row *row)
{
    contest *both = bench_allocate(sizeof *both);
    if (bench_start_gpu_row(row, &both->sides)) {
        make_problem(both);
        for (int side = 0; side < BENCH_SIDES; side++)
            deal(both, side);
        both->graph = record(both->arrays[BENCH_OURS]);
        both->their_graph = both->sides.peer->record_solve(both->arrays[BENCH_THEIRS], UNKNOWNS);
        bench_compare(
            row, &(bench_contest){
                     "us", SOLVES * BENCH_CG_ITERATIONS, {ours, both, NULL}, {theirs, both, NULL}});
        BENCH_CHECK(offze_graph_destroy(both->graph));
        both->sides.peer->destroy(both->their_graph);
        for (int side = 0; side < BENCH_SIDES; side++)
            check_and_free(both, side);
    }
    free(both);
}
