#ifndef OFZ_BENCH_BENCH_H
#define OFZ_BENCH_BENCH_H

#include <offze/offze.h>

#include "base/error.h"
#include "contestant.h"

typedef enum bench_devices { BENCH_ON_CPU = 1, BENCH_ON_CUDA = 2, BENCH_ON_ANY = 7 } bench_devices;

typedef struct bench_row {
    const char *name, *peer;
    bench_devices devices;
    bench_workload workload; /* for bench_measure_workload */
    /* Calls bench_compare or bench_skip, and checks the results. */
    void (*measure)(const struct bench_row *row);
    const char *contestant; /* for that and bench_measure_plain */
} bench_row;

typedef struct bench_setting {
    offze_device *device;
    const offze_device_info *info;
    offze_queue *queue;
    bool is_quick; /* small sizes and few samples: the checks hold, the timings mean little */
} bench_setting;

extern bench_setting bench;

__attribute__((noreturn)) OFZ_PRINTF(1) void bench_fail(const char *format, ...);

#define BENCH_CHECK(call)                                                                          \
    ((call) == OFFZE_OK ? (void)0 : bench_fail("%s: %s", #call, offze_last_error()->message))

/* Zeroed, the caller's to free(). */
void *bench_allocate(size_t bytes);

/* Uniform, and the same on every run. The first is in [0, 1). */
double bench_random(void);
uint64_t bench_random_bits(void);

/* A unit that ends in "/s" is `work` a second; any other is microseconds for each of `work`. */
typedef struct bench_contest {
    const char *unit;
    double work;
    struct bench_side {
        void (*sample)(void *state); /* blocks until its work is done */
        void *state;
        void (*prepare)(void *state); /* optional; before each sample, and not timed */
    } ours, theirs;
} bench_contest;

typedef struct bench_result {
    const char *unit, *skipped;
    double ours, theirs;               /* medians */
    double ours_spread, theirs_spread; /* interquartile range over median */
    double ratio;                      /* our speed over theirs */
} bench_result;

/* Samples the sides in turn, and reports the row. Returns how many times each side ran. */
unsigned bench_compare(const bench_row *row, const bench_contest *contest);
/* The same with fewer samples, for a row that is slow to prepare. */
unsigned bench_compare_briefly(const bench_row *row, const bench_contest *contest);
void bench_skip(const bench_row *row, const char *reason);
void bench_report(const bench_row *row, const bench_result *result);

/* A symbol of offze-bench.peers/<name>.so. NULL, with `*problem` set, if there is none. */
void *bench_find_in_peer(const char *name, const char *symbol, const char **problem);

/* "offze", "level_zero" or a peer's name, started. NULL, with `*problem` set, if it cannot run. */
const bench_contestant *bench_start_contestant(const char *name, const char **problem);
extern const bench_contestant bench_offze, bench_level_zero;
void bench_open_device(void);

void bench_measure_workload(const bench_row *row);
void bench_measure_live_buffers(const bench_row *row);
void bench_measure_recording(const bench_row *row);

/* Prints how long "reduce", "scan" or "sort" takes from the call to the result, and checks that. */
void bench_time_first_use(const char *name);

/* Runs BENCH_LAUNCH on one contestant alone, for tools that watch the whole process. */
void bench_launch_alone(const bench_contestant *contestant, uint32_t launches, bool checks);

#endif
