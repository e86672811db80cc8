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

static void count(const side *taker, const char *name, step_function *step)
{
    if (!step)
        return;
    uint32_t value = 0;
    while (value < WARM_UP)
        step(++value);
    char title[128];
    snprintf(title, sizeof title, "%s %s %d", name, taker->name, REPEATS);
    CALLGRIND_START_INSTRUMENTATION;
    CALLGRIND_ZERO_STATS;
    while (value < WARM_UP + REPEATS)
        step(++value);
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
        count(taker, "launch", taker->launch);
        count(taker, "launch_and_wait", taker->launch_and_wait);
        count(taker, "replay_and_wait", taker->replay_and_wait);
        count(taker, "replay_then_launch", taker->replay_then_launch);
        count(taker, "change_and_replay", taker->change_and_replay);
    }
    return 0;
}
