#include "faults/fault.h"

#include <execinfo.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The limit on occurrences of one stack ends a sweep over a loop that polls. */
enum { SITES = 1 << 13, FRAMES = 64, MOST_OCCURRENCES = 4 };

typedef struct site {
    uint64_t stack;
    int seen, failed; /* occurrences in this run, and those that have had their turn */
} site;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static site sites[SITES];
static _Atomic fault_mode mode;
static bool is_running, is_repeat;
static const char *struck;
static _Thread_local int outer_frames; /* of the run's caller: no part of a call's identity */
static struct {
    site *site;
    void *frames[FRAMES];
    int depth;
} victim;

static site *site_of(void *const *frames, int depth)
{
    uint64_t stack = 1;
    for (int i = 0; i < depth; i++)
        stack = (stack ^ (uintptr_t)frames[i]) * 0x9e3779b97f4a7c15 | 1;
    for (size_t probe = 0; probe < SITES; probe++) {
        site *it = &sites[((stack >> 32) + probe) % SITES];
        if (!it->stack || it->stack == stack) {
            it->stack = stack;
            return it;
        }
    }
    abort();
}

static bool is_next(void)
{
    void *frames[FRAMES];
    const int depth = backtrace(frames, FRAMES);
    site *it = site_of(frames, depth - outer_frames);
    it->seen++;
    if (is_repeat)
        return it == victim.site && it->seen == it->failed;
    if (it->seen <= it->failed || it->seen > MOST_OCCURRENCES)
        return false;
    it->failed = it->seen;
    victim.site = it;
    victim.depth = depth;
    memcpy(victim.frames, frames, sizeof frames);
    return true;
}

bool fault_strikes(fault_source source, const char *function)
{
    if (mode == (source == ALLOCATION ? LOSE_DEVICE : STARVE))
        return false;
    pthread_mutex_lock(&lock);
    const bool strikes = is_running && (struck ? mode != FAIL_ONCE : is_next());
    if (strikes && !struck)
        struck = function;
    pthread_mutex_unlock(&lock);
    return strikes;
}

fault_mode fault_current_mode(void)
{
    return mode;
}

void fault_begin_sweep(fault_mode new_mode)
{
    pthread_mutex_lock(&lock);
    memset(sites, 0, sizeof sites);
    mode = new_mode;
    pthread_mutex_unlock(&lock);
}

void fault_begin_run(bool again)
{
    void *frames[FRAMES];
    outer_frames = backtrace(frames, FRAMES) - 2;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < SITES; i++)
        sites[i].seen = 0;
    struck = NULL;
    is_repeat = again;
    is_running = true;
    pthread_mutex_unlock(&lock);
}

const char *fault_end_run(void)
{
    pthread_mutex_lock(&lock);
    is_running = false;
    const char *function = struck;
    pthread_mutex_unlock(&lock);
    return function;
}

void fault_print_stack(void)
{
    backtrace_symbols_fd(victim.frames, victim.depth, STDERR_FILENO);
}
