/* Finding the contestants, and timing them in turn. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "bench.h"

enum { WARM_UPS = 2, SAMPLES = 41, BRIEF_SAMPLES = 9, QUICK_SAMPLES = 1 };

/* Long enough for the other side's threads to stop spinning and leave the cores. */
enum { CPU_PAUSE_US = 20000 };

void *bench_allocate(size_t bytes)
{
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory)
        bench_fail("cannot allocate %zu bytes", bytes);
    return memory;
}

static unsigned short random_state[3] = {1, 2, 3};

double bench_random(void)
{
    return erand48(random_state);
}

uint64_t bench_random_bits(void)
{
    const uint64_t high = (uint32_t)jrand48(random_state);
    return high << 32 | (uint32_t)jrand48(random_state);
}

static double time_sample(const struct bench_side *side)
{
    if (side->prepare)
        side->prepare(side->state);
    if (!bench.info->is_gpu && !bench.is_quick)
        usleep(CPU_PAUSE_US);
    uint64_t start = ofz_now();
    side->sample(side->state);
    return (double)(ofz_now() - start) / OFZ_NS_PER_SECOND;
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median_of(double *seconds, unsigned count, double *spread)
{
    qsort(seconds, count, sizeof *seconds, by_value);
    *spread = (seconds[count * 3 / 4] - seconds[count / 4]) / seconds[count / 2];
    return seconds[count / 2];
}

static double in_unit(const bench_contest *contest, double seconds)
{
    return strstr(contest->unit, "/s") ? contest->work / seconds : seconds * 1e6 / contest->work;
}

static unsigned compare(const bench_row *row, const bench_contest *contest, unsigned samples)
{
    unsigned count = bench.is_quick ? QUICK_SAMPLES : samples;
    double ours[WARM_UPS + SAMPLES], theirs[WARM_UPS + SAMPLES];
    for (unsigned i = 0; i < WARM_UPS + count; i++) {
        /* Each side goes first in turn, so neither always meets what the other left behind. */
        if (i % 2)
            theirs[i] = time_sample(&contest->theirs);
        ours[i] = time_sample(&contest->ours);
        if (i % 2 == 0)
            theirs[i] = time_sample(&contest->theirs);
    }
    bench_result result = {.unit = contest->unit};
    double our_time = median_of(ours + WARM_UPS, count, &result.ours_spread);
    double their_time = median_of(theirs + WARM_UPS, count, &result.theirs_spread);
    result.ours = in_unit(contest, our_time);
    result.theirs = in_unit(contest, their_time);
    result.ratio = their_time / our_time;
    bench_report(row, &result);
    return WARM_UPS + count;
}

unsigned bench_compare(const bench_row *row, const bench_contest *contest)
{
    return compare(row, contest, SAMPLES);
}

unsigned bench_compare_briefly(const bench_row *row, const bench_contest *contest)
{
    return compare(row, contest, BRIEF_SAMPLES);
}

void bench_skip(const bench_row *row, const char *reason)
{
    bench_report(row, &(bench_result){.skipped = reason});
}

void *bench_find_in_peer(const char *name, const char *symbol, const char **problem)
{
    char program[PATH_MAX] = "", path[PATH_MAX];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0 ||
        snprintf(path, sizeof path, "%s.peers/%s.so", program, name) >= PATH_MAX)
        bench_fail("cannot tell where this program is");
    *problem = "its compiler or library was not found at build time";
    if (access(path, F_OK) != 0)
        return NULL;
    void *module = dlopen(path, RTLD_NOW);
    void *found = module ? dlsym(module, symbol) : NULL;
    if (!found)
        *problem = dlerror();
    return found;
}

const bench_contestant *bench_start_contestant(const char *name, const char **problem)
{
    const bench_contestant *contestant = strcmp(name, "offze") == 0 ? &bench_offze
                                         : strcmp(name, "level_zero") == 0
                                             ? &bench_level_zero
                                             : bench_find_in_peer(name, "bench_peer", problem);
    if (!contestant)
        return NULL;
    *problem = contestant->start(bench.info ? bench.info->name : NULL);
    return *problem ? NULL : contestant;
}
