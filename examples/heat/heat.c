/* Solves the heat equation on a plate, checks the result and draws it.
 * Usage: heat [picture.ppm [cells along a side [steps]]] */
#include <unistd.h>

#include "example.h"
#include "heat.offze.h"
#include "plate.h"

enum { PROGRESS_REPORTS = 20, BATCH = 10 };

static void show_progress(offze_queue *queue, int step, int steps)
{
    check(offze_queue_wait(queue));
    fprintf(stderr, step < steps ? "\rstep %d of %d" : "\r\033[K", step, steps);
}

/* Starts from fields[0], and gives the seconds taken. */
static double solve(offze_queue *queue, int n, int steps, offze_buffer *const fields[2])
{
    const offze_nd_range *cells = OFFZE_ND_RANGE(.global = OFFZE_RANGE(n, n));
    /* This gives the second field its rim, and leaves the build and the upload out of the time. */
    check(offze_queue_copy_buffer(queue, fields[1], fields[0]));
    check(diffuse_launch(queue, cells, fields[0], fields[1], 0));
    check(offze_queue_wait(queue));

    const bool is_watched = isatty(STDERR_FILENO);
    const double start = seconds_now();
    for (int first = 1; first <= steps; first += BATCH) {
        check(offze_queue_begin_step(queue)); /* so that offze replays these launches as one */
        for (int step = first; step < first + BATCH && step <= steps; step++) {
            check(
                diffuse_launch(queue, cells, fields[(step - 1) % 2], fields[step % 2], PLATE_RATE));
            if (is_watched && (steps - step) % (steps / PROGRESS_REPORTS + 1) == 0)
                show_progress(queue, step, steps);
        }
        check(offze_queue_end_step(queue));
    }
    check(offze_queue_wait(queue));
    return seconds_now() - start;
}

int main(int argc, char **argv)
{
    const char *picture = argc > 1 ? argv[1] : "heat.ppm";
    if (*picture == '-') {
        fputs("usage: heat [picture.ppm [cells along a side [steps]]]\n", stderr);
        return EXIT_FAILURE;
    }
    const int n = number_argument(argc, argv, 2, "number of cells along a side", 32, 65536, 2048);
    const int steps = number_argument(argc, argv, 3, "number of steps", 1, 100000000, 1000);

    offze_queue *queue;
    check(offze_queue_create(NULL, &queue));
    printf("%d x %d cells, %d steps, on %s\n", n, n, steps, device_name(queue));

    float *start = plate_solution(n, 0, 0, n + 2);
    const offze_range shape = OFFZE_RANGE(n + 2, n + 2);
    offze_buffer *fields[2];
    check(offze_buffer_create(OFFZE_BUFFER(float, .name = "even", .range = shape, .host = start),
                              &fields[0]));
    check(offze_buffer_create(OFFZE_BUFFER(float, .name = "odd", .range = shape), &fields[1]));

    const double seconds = solve(queue, n, steps, fields);
    printf("%.3f s, %.1f GB/s (a read and a write for each cell and step)\n", seconds,
           2.0 * sizeof(float) * n * n * steps / seconds / 1e9);

    void *result;
    check(offze_buffer_map(fields[steps % 2], OFFZE_READ, &result));
    const bool is_right = plate_check(n, steps, result), is_drawn = plate_draw(n, result, picture);
    if (is_drawn)
        printf("wrote %s\n", picture);
    check(offze_buffer_unmap(fields[steps % 2]));

    check(offze_buffer_discard(fields[0])); /* nothing needs it written back */
    check(offze_buffer_destroy(fields[0]));
    check(offze_buffer_destroy(fields[1]));
    check(offze_queue_destroy(queue));
    free(start);
    return verdict(is_right && is_drawn);
}
