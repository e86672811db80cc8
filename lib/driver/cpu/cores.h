/* Which cores the device may use, and how many threads it should have on them. */
#ifndef OFZ_DRIVER_CPU_CORES_H
#define OFZ_DRIVER_CPU_CORES_H

#include <sched.h>
#include <stdint.h>

#include "base/error.h"

enum { OFZ_MAX_CORES = 8192, OFZ_MAX_THREADS = 4096 };

/* A cpu_set_t has room for only 1,024. */
typedef struct ofz_core_set {
    cpu_set_t parts[OFZ_MAX_CORES / CPU_SETSIZE];
} ofz_core_set;

typedef struct ofz_cpu_cores {
    ofz_core_set set;
    uint32_t thread_count;
    bool has_one_each; /* there are as many threads as cores */
} ofz_cpu_cores;

/* Fails if OFFZE_CPU_THREADS is no number of threads. */
offze_status ofz_cpu_find_cores(ofz_cpu_cores *cores);

/* The number of the set's core at a place, counted from 0. */
int ofz_core_at(const ofz_core_set *set, uint32_t place);

/* Moves the calling thread to a core, and leaves it free to run on all of the set. */
void ofz_move_to_core(const ofz_core_set *set, int core);

/* The least of the limits in a file that the process's control group and those above it have, or
 * UINT64_MAX. A second number in the file divides the first, and the quotient is rounded up. */
uint64_t ofz_read_control_group_limit(const char *name);

#endif
