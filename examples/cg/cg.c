/* Conjugate gradients on the 27-point matrix of a cubic grid. The scalars stay on the device, so an
 * iteration needs nothing from the host: it is recorded once as a graph, and replayed.
 * Usage: cg [points along a side [graph.dot]] */
#include "cg.offze.h"
#include "example.h"

enum { STENCIL = 27, MAX_ITERATIONS = 2000, ITERATIONS_PER_TEST = 5 };
static const float tolerance = 1e-6f;

typedef struct problem {
    int rows, *row_start, *column;
    float *value, *b;
} problem;

typedef struct solver {
    offze_queue *queue;
    offze_buffer *row_start, *column, *value; /* the matrix */
    offze_buffer *x, *r, *p, *q;              /* vectors */
    offze_buffer *rr, *old_rr, *pq;           /* dot products */
} solver;

/* The right-hand side is made from this. */
static float true_solution(int row)
{
    return 1 + sinf(0.1f * (float)row);
}

static problem create_problem(int n)
{
    const size_t rows = (size_t)n * (size_t)n * (size_t)n;
    problem a = {.rows = (int)rows,
                 .row_start = allocate(rows + 1, sizeof(int)),
                 .column = allocate(STENCIL * rows, sizeof(int)),
                 .value = allocate(STENCIL * rows, sizeof(float)),
                 .b = allocate(rows, sizeof(float))};
    for (int row = 0, k = 0; row < a.rows; a.row_start[++row] = k) {
        for (int point = 0; point < STENCIL; point++) {
            int x = row % n + point % 3 - 1, y = row / n % n + point / 3 % 3 - 1;
            int z = row / n / n + point / 9 - 1;
            if (x < 0 || x >= n || y < 0 || y >= n || z < 0 || z >= n)
                continue;
            a.column[k] = (z * n + y) * n + x;
            a.value[k] = a.column[k] == row ? STENCIL - 1 : -1;
            a.b[row] += a.value[k] * true_solution(a.column[k]);
            k++;
        }
    }
    return a;
}

static offze_buffer *create(const offze_buffer_desc *desc)
{
    offze_buffer *buffer;
    check(offze_buffer_create(desc, &buffer));
    return buffer;
}

#define BUFFER(T, label, count, memory)                                                            \
    create(OFFZE_BUFFER(T, .name = (label), .range = OFFZE_RANGE(count), .host = (memory)))

/* With x at 0, the first residual is b, which the solver overwrites. */
static solver create_solver(const problem *a, float *x)
{
    solver s = {.row_start = BUFFER(const int, "row_start", a->rows + 1, a->row_start),
                .column = BUFFER(const int, "column", a->row_start[a->rows], a->column),
                .value = BUFFER(const float, "value", a->row_start[a->rows], a->value),
                .x = BUFFER(float, "x", a->rows, x),
                .r = BUFFER(float, "r", a->rows, a->b),
                .p = BUFFER(float, "p", a->rows, NULL),
                .q = BUFFER(float, "q", a->rows, NULL),
                .rr = BUFFER(float, "rr", 1, NULL),
                .old_rr = BUFFER(float, "old_rr", 1, NULL),
                .pq = BUFFER(float, "pq", 1, NULL)};
    check(offze_queue_create(NULL, &s.queue));
    return s;
}

static void destroy_solver(const solver *s)
{
    offze_buffer *const buffers[] = {s->row_start, s->column, s->value,  s->x,  s->r, s->p,
                                     s->q,         s->rr,     s->old_rr, s->pq, NULL};
    for (offze_buffer *const *buffer = buffers; *buffer; buffer++)
        check(offze_buffer_destroy(*buffer));
    check(offze_queue_destroy(s->queue));
}

static void dot(const solver *s, offze_buffer *x, offze_buffer *y, offze_buffer *product)
{
    check(offze_queue_reduce(s->queue, OFFZE_REDUCTION(float, .operation = OFFZE_DOT,
                                                       .x = OFFZE_USE(x), .y = OFFZE_USE(y),
                                                       .device_result = OFFZE_USE(product))));
}

static offze_graph *record_iteration(const solver *s)
{
    const offze_range rows = offze_buffer_get_info(s->x)->range;
    offze_graph *graph;
    check(offze_queue_begin_graph(s->queue));
    check(multiply_launch(s->queue, OFFZE_ND_RANGE(.global = rows), s->row_start, s->column,
                          s->value, s->p, s->q));
    dot(s, s->p, s->q, s->pq);
    check(descend_launch(s->queue, OFFZE_ND_RANGE(.global = rows), s->rr, s->pq, s->p, s->q, s->x,
                         s->r));
    check(offze_queue_copy_buffer(s->queue, s->old_rr, s->rr));
    dot(s, s->r, s->r, s->rr);
    check(turn_launch(s->queue, OFFZE_ND_RANGE(.global = rows), s->rr, s->old_rr, s->r, s->p));
    check(offze_queue_end_graph(s->queue, &graph));
    return graph;
}

static float residual(const solver *s)
{
    void *rr;
    check(offze_buffer_map(s->rr, OFFZE_READ, &rr));
    const float norm = sqrtf(*(float *)rr);
    check(offze_buffer_unmap(s->rr));
    return norm;
}

static void solve(const solver *s, offze_graph *iteration)
{
    check(offze_queue_copy_buffer(s->queue, s->p, s->r));
    dot(s, s->r, s->r, s->rr);
    const float first = residual(s);
    int done = 0;
    while (done < MAX_ITERATIONS && residual(s) > tolerance * first)
        for (int i = 0; i < ITERATIONS_PER_TEST; i++, done++)
            check(offze_graph_replay(iteration));
    printf("%d iterations, relative residual %.1e\n", done, residual(s) / first);
}

int main(int argc, char **argv)
{
    const int n = number_argument(argc, argv, 1, "number of points along a side", 2, 400, 32);
    problem a = create_problem(n);
    float *x = allocate((size_t)a.rows, sizeof *x);
    solver s = create_solver(&a, x);
    printf("%d unknowns, %d nonzeros, on %s\n", a.rows, a.row_start[a.rows], device_name(s.queue));

    offze_graph *iteration = record_iteration(&s);
    if (argc > 2)
        check(offze_graph_write_dot(iteration, argv[2]));
    solve(&s, iteration);
    check(offze_graph_destroy(iteration));
    destroy_solver(&s); /* writes x back */

    double error = 0;
    for (int row = 0; row < a.rows; row++)
        error = worse(error, fabsf(x[row] - true_solution(row)));
    printf("error against the true solution: %.1e\n", error);
    free(x);
    free(a.row_start);
    free(a.column);
    free(a.value);
    free(a.b);
    return verdict(error < 5e-3);
}
