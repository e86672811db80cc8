#include <stdio.h>

#include <offze/offze.h>

#include "saxpy.offze.h" /* made from saxpy.cl: its compiled code, and saxpy_launch */

int main(void)
{
    enum { N = 1 << 20 };
    static float x[N], y[N];
    for (int i = 0; i < N; i++)
        x[i] = y[i] = (float)i;

    offze_queue *queue;
    offze_buffer *bx, *by;
    if (offze_queue_create(NULL, &queue) ||
        offze_buffer_create(OFFZE_BUFFER(float, .host = x, .range = OFFZE_RANGE(N)), &bx) ||
        offze_buffer_create(OFFZE_BUFFER(float, .host = y, .range = OFFZE_RANGE(N)), &by) ||
        saxpy_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(N)), 2.0f, bx, by) ||
        offze_buffer_destroy(by) || /* waits for the kernel, and writes y back */
        offze_buffer_destroy(bx) || offze_queue_destroy(queue)) {
        fprintf(stderr, "%s\n", offze_last_error()->message);
        return 1;
    }

    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += y[i] != 3 * x[i];
    printf("%d wrong values\n", wrong);
    return wrong != 0;
}
