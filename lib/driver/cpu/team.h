/* The threads that run the streams' tasks. A line is the tasks of one stream, which run in order.
 */
#ifndef OFZ_DRIVER_CPU_TEAM_H
#define OFZ_DRIVER_CPU_TEAM_H

#include <stdatomic.h>
#include <sys/queue.h>

#include "driver/cpu/cores.h"
#include "driver/cpu/task.h"

/* The units of a task that one seat starts with. So a core sees the same data in each launch. */
typedef struct ofz_cpu_share {
    _Alignas(OFZ_CACHE_LINE) _Atomic uint64_t next;
    uint64_t end;
} ofz_cpu_share;

typedef struct ofz_cpu_line {
    _Alignas(OFZ_CACHE_LINE) _Atomic uint64_t ended; /* how many of its tasks have */
    atomic_bool has_failed;

    /* Under the team's lock. */
    _Alignas(OFZ_CACHE_LINE) ofz_cpu_task *first, *last, *spares;
    uint32_t spare_count;
    uint64_t awaited; /* the least count that a sleeper waits for */
    enum { OFZ_LINE_IDLE, OFZ_LINE_BLOCKED, OFZ_LINE_OPEN, OFZ_LINE_CLOSED } state;
    TAILQ_ENTRY(ofz_cpu_line) link; /* among the blocked or the open ones */
    uint32_t workers;               /* that are in its first task */

    /* Of the first task, for those workers. */
    uint32_t share_count;
    uint64_t grain;
    atomic_bool is_dealt_out;
    ofz_cpu_share *shares;
} ofz_cpu_line;

/* Starts the threads at the first call. With `hosts_help`, a thread that waits runs tasks too. */
ze_result_t ofz_cpu_line_init(ofz_cpu_line *line, const ofz_cpu_cores *cores, bool hosts_help);

/* Its tasks have ended. */
void ofz_cpu_line_free(ofz_cpu_line *line);

/* Gives one of the line's spare tasks in return, or NULL. */
ofz_cpu_task *ofz_cpu_line_add(ofz_cpu_line *line, ofz_cpu_task *task);

static inline bool ofz_cpu_line_has_ended(const ofz_cpu_line *line, uint64_t count)
{
    return atomic_load_explicit(&line->ended, memory_order_acquire) >= count;
}

/* Returns once `count` of the line's tasks have ended. */
void ofz_cpu_line_wait(ofz_cpu_line *line, uint64_t count);

/* For a host that polls, and so will run nothing itself. */
void ofz_cpu_team_hurry(void);

#endif
