/* Takes each side through each step, and has callgrind write one profile for each. The arguments,
 * if there are any, name the sides. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <valgrind/callgrind.h>

#include "side.h"

enum { WARM_UP = 50, REPEATS = 200 };

void give_up(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static void count(const side *taker, const named_step *step)
{
    uint32_t value = 0;
    while (value < WARM_UP)
        step->take(++value);
    char title[128];
    snprintf(title, sizeof title, "%s %s %d", step->name, taker->name, REPEATS);
    CALLGRIND_START_INSTRUMENTATION;
    CALLGRIND_ZERO_STATS;
    while (value < WARM_UP + REPEATS)
        step->take(++value);
    CALLGRIND_DUMP_STATS_AT(title);
    CALLGRIND_STOP_INSTRUMENTATION;
    taker->wait();
}

static bool is_named(const char *name, char **names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

int main(int argc, char **argv)
{
    for (const side *const *next = sides; *next; next++) {
        const side *taker = *next;
        if (argc > 1 && !is_named(taker->name, argv + 1))
            continue;
        taker->start();
        for (const named_step *step = taker->steps; step->name; step++)
            count(taker, step);
    }
    return 0;
}
