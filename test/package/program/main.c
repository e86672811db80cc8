/* A user's program. Its host task needs libffi, which a static link must bring along. */
#include <stdio.h>

#include <offze/offze.h>

#include "table.offze.h"

enum { WIDTH = 12, HEIGHT = 7 };

static void count_wrong(const int *table, int *wrong)
{
    *wrong = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        *wrong += table[i] != i % WIDTH * (i / WIDTH);
}

static offze_status fill_and_check(offze_queue *queue, offze_buffer *table, int *wrong)
{
    const offze_arg args[] = {OFFZE_USE_READ(table), OFFZE_POINTER(wrong)};
    offze_status status =
        multiply_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(WIDTH, HEIGHT)), table);
    return status ? status : offze_queue_call(queue, OFFZE_TASK(count_wrong), args, 2);
}

int main(void)
{
    offze_queue *queue;
    offze_buffer *table;
    int wrong = WIDTH * HEIGHT;
    if (offze_queue_create(NULL, &queue) ||
        offze_buffer_create(OFFZE_BUFFER(int, .range = OFFZE_RANGE(WIDTH, HEIGHT)), &table) ||
        fill_and_check(queue, table, &wrong) || offze_buffer_destroy(table) ||
        offze_queue_destroy(queue)) {
        fprintf(stderr, "%s\n", offze_last_error()->message);
        return 1;
    }
    printf("%d wrong values\n", wrong);
    return wrong != 0;
}
