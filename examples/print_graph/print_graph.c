/* Prints the graph of a time loop on two queues. To see it: dot -Tsvg -O graph.dot
 * Usage: print_graph [graph.dot] */
#include "example.h"
#include "print_graph.offze.h"

enum { N = 256, STEPS = 200 };

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "graph.dot";
    check(offze_trace_keep_graph());

    offze_program *program;
    offze_kernel *advect;
    check(print_graph_get_program(&program));
    check(offze_program_find_kernel(program, "phys::Advect<float, 3>", &advect));

    static float pulse[N] = {1}, sums[N];
    const offze_range cells = OFFZE_RANGE(N);
    offze_queue *solver, *output;
    offze_buffer *u, *next, *total;
    check(offze_queue_create(OFFZE_QUEUE(.name = "solver"), &solver));
    check(offze_queue_create(OFFZE_QUEUE(.name = "output"), &output));
    check(offze_buffer_create(OFFZE_BUFFER(float, .name = "u", .range = cells, .host = pulse), &u));
    check(offze_buffer_create(OFFZE_BUFFER(float, .name = "next", .range = cells), &next));
    check(offze_buffer_create(OFFZE_BUFFER(float, .name = "total", .range = cells, .host = sums),
                              &total));

    check(offze_queue_fill_buffer(output, total, &(float){0}));
    check(offze_queue_prefetch(solver, u));
    const offze_arg args[] = {OFFZE_USE(u), OFFZE_USE(next)};
    for (int step = 0; step < STEPS; step++) {
        check(offze_queue_launch(solver, advect, OFFZE_ND_RANGE(.global = cells), args, 2));
        check(accumulate_launch(output, OFFZE_ND_RANGE(.global = cells), next, total));
        check(offze_queue_copy_buffer(solver, u, next));
    }

    check(offze_buffer_discard(u));
    check(offze_buffer_destroy(u));
    check(offze_buffer_destroy(next));
    check(offze_buffer_destroy(total));
    check(offze_queue_destroy(solver));
    check(offze_queue_destroy(output));
    check(offze_trace_write_dot(path));
    printf("wrote %s\n", path);

    /* The pulse has been once in each cell that it reached. */
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += sums[i] != (i >= 1 && i <= STEPS ? 1.0f : 0.0f);
    return verdict(wrong == 0);
}
