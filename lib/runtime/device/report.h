/* Reports: how a kernel tells the host that it has failed. Each launch that may fail gets a record
 * of its own in pinned memory, which the host reads when it sees that the launch has ended. So a
 * launch that holds costs no command of its own. */
#ifndef OFZ_RUNTIME_DEVICE_REPORT_H
#define OFZ_RUNTIME_DEVICE_REPORT_H

#include "base/lock.h"
#include "runtime/device/context.h"

enum { OFZ_RECORD_BYTES = 1024 };

/* Oldest first. Zeros are none. */
typedef struct ofz_reports {
    struct ofz_report *first, *last;
    size_t count;
} ofz_reports;

typedef struct ofz_report {
    uint64_t *record; /* zeros, until a kernel fails and sets at least the first word */
    struct ofz_report_pool *pool;
    struct ofz_report *next;
    uint64_t sequence; /* of its command, once that is issued */

    /* What its taker sets: a way to make the record the last error, and what that needs. */
    void (*explain)(const struct ofz_report *report);
    const void *subject;
    offze_site site;
    const ofz_reports *parts; /* or instead, those of the regular list that it stands for */
} ofz_report;

/* A device's. Its memory stays for good. */
typedef struct ofz_report_pool {
    const ofz_context *context;
    ofz_lock lock; /* guards all below */
    struct ofz_report_chunk *chunks;
    ofz_report *spares;
} ofz_report_pool;

/* With its lock held: adds spares. */
__attribute__((cold)) offze_status ofz_report_pool_grow(ofz_report_pool *pool);

static inline ofz_report *ofz_reports_add_last(ofz_reports *reports, ofz_report *report)
{
    report->next = NULL;
    *(reports->first ? &reports->last->next : &reports->first) = report;
    reports->count++;
    return reports->last = report;
}

/* Adds a report to the end of `reports`. */
static inline offze_status ofz_report_take(ofz_report_pool *pool, ofz_reports *reports,
                                           ofz_report **report)
{
    ofz_lock_take(&pool->lock);
    const offze_status status = pool->spares ? OFFZE_OK : ofz_report_pool_grow(pool);
    ofz_report *taken = pool->spares;
    if (status == OFFZE_OK)
        pool->spares = taken->next;
    ofz_lock_release(&pool->lock);
    OFZ_TRY(status);
    taken->parts = NULL;
    *report = ofz_reports_add_last(reports, taken);
    return OFFZE_OK;
}

/* Moves the oldest from one to the end of the other. */
static inline ofz_report *ofz_reports_move_first(ofz_reports *from, ofz_reports *to)
{
    ofz_report *moved = from->first;
    from->first = moved->next;
    from->count--;
    return ofz_reports_add_last(to, moved);
}

/* Takes out those of the commands up to `sequence`. */
ofz_reports ofz_reports_take_until(ofz_reports *reports, uint64_t sequence);

/* Once its command has ended: says whether that failed, makes that the last error, and clears the
 * record. */
bool ofz_report_read(const ofz_report *report);

/* They must have been read, if they have run. */
void ofz_reports_give_back(ofz_reports *reports);

#endif
