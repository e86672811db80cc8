/* The program of docs/tutorial.md: one loop, on the host, on a device, and in steps. With
 * --wrong, its launches have too many work-items. */
#include <string.h>

#include "example.h"
#include "smooth.offze.h"

enum { N = 100000, STEPS = 100 };

static const float weight = 0.25f;
static size_t items = N - 2;

static void smooth_on_host(const float *from, float *to)
{
    for (int i = 1; i < N - 1; i++)
        to[i] = from[i] + weight * (from[i - 1] - 2 * from[i] + from[i + 1]);
}

static void step_twice(offze_queue *queue, offze_buffer *u, offze_buffer *next)
{
    const offze_nd_range *inner = OFFZE_ND_RANGE(.global = OFFZE_RANGE(items));
    check(smooth_launch(queue, inner, u, next, weight));
    check(smooth_launch(queue, inner, next, u, weight));
}

static void launch_steps(offze_queue *queue, offze_buffer *u, offze_buffer *next)
{
    for (int step = 0; step < STEPS; step += 2)
        step_twice(queue, u, next);
}

static void replay_steps(offze_queue *queue, offze_buffer *u, offze_buffer *next)
{
    for (int step = 0; step < STEPS; step += 10) {
        check(offze_queue_begin_step(queue));
        for (int pair = 0; pair < 5; pair++)
            step_twice(queue, u, next);
        check(offze_queue_end_step(queue));
    }
}

typedef void stepper(offze_queue *queue, offze_buffer *u, offze_buffer *next);

static void smooth_on_device(float *values, stepper *take_steps)
{
    offze_queue *queue;
    offze_buffer *u, *next;
    check(offze_queue_create(NULL, &queue));
    check(offze_buffer_create(OFFZE_BUFFER(float, .range = OFFZE_RANGE(N), .host = values), &u));
    check(offze_buffer_create(OFFZE_BUFFER(float, .range = OFFZE_RANGE(N)), &next));
    check(offze_queue_copy_buffer(queue, next, u)); /* for the two ends, which never change */
    take_steps(queue, u, next);
    check(offze_buffer_destroy(next));
    check(offze_buffer_destroy(u)); /* waits, and writes back to `values` */
    check(offze_queue_destroy(queue));
}

int main(int argc, char **argv)
{
    static float want[N], spare[N], launched[N], replayed[N];
    if (argc > 1 && strcmp(argv[1], "--wrong") == 0)
        items = N;
    for (int i = 0; i < N; i++)
        want[i] = spare[i] = launched[i] = replayed[i] = (float)(i % 17);
    for (int step = 0; step < STEPS; step += 2) {
        smooth_on_host(want, spare);
        smooth_on_host(spare, want);
    }
    smooth_on_device(launched, launch_steps);
    smooth_on_device(replayed, replay_steps);

    double error = 0;
    for (int i = 0; i < N; i++)
        error = worse(error, worse(fabsf(launched[i] - want[i]), fabsf(replayed[i] - want[i])));
    return verdict(error < 1e-4);
}
