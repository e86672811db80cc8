/* A stream: one in-order line of commands on one engine, numbered from 1.
 *
 * A command is submitted, then issued to the driver, then completed. The first two are one step
 * unless the host has to act first, to run a task or to wait for another device: then commands
 * queue in a backlog, which a worker thread issues. So a device only ever waits for work that the
 * driver already has, and nothing that is appended can block on the thread that appends it.
 *
 * No command gets an event unless someone asks. To wait for one, a checkpoint is appended. */
#ifndef OFZ_RUNTIME_STREAM_STREAM_H
#define OFZ_RUNTIME_STREAM_STREAM_H

#include <pthread.h>

#include "runtime/device/batch.h"
#include "runtime/device/staging.h"

/* The commands of a stream between two recoveries. Whoever must still learn the fate of one of them
 * holds the epoch, so that a failure does not vanish when the queue's own wait has reported it. */
typedef struct ofz_epoch {
    atomic_size_t holders;
    _Atomic uint64_t failed_from; /* the first command that the failure touches, or UINT64_MAX */
    ofz_error failure;            /* under the stream's lock */
} ofz_epoch;

/* An event that must not be recycled until the stream has completed `sequence`. */
typedef struct ofz_pending_event {
    uint64_t sequence;
    ofz_pooled_event *event;
    bool is_own;        /* the stream signals it; otherwise the stream waits for it */
    bool is_checkpoint; /* it fires when `sequence` completes */
    bool prints;
    struct ofz_timing *timing;
} ofz_pending_event;

/* What keeps a launch off the steady path. */
enum {
    OFZ_DETOUR_BACKLOG = 1 << 0,
    OFZ_DETOUR_FAILED = 1 << 1,
    OFZ_DETOUR_RUNNER = 1 << 2, /* the latest command went to the runner, not the list */
    OFZ_DETOUR_RECORDING = 1 << 3
};

enum { OFZ_FOLLOWED_STREAMS = 32 };

typedef struct ofz_stream {
    ofz_lock lock; /* guards all that changes, unless noted; the atomics may be read without it */
    _Atomic uint64_t submitted, issued, completed;
    _Atomic uint64_t failed_from; /* as in the present epoch */
    unsigned detours;
    ofz_list list;
    struct ofz_step *step; /* during a step that can gain from lists; see program/step.h */
    void (*flush)(struct ofz_stream *); /* while that holds back commands that count as issued */
    bool borrows_list, lends_list;
    bool is_followed; /* another stream has waited for it since its last launch that was not steady
                       */
    atomic_bool closed;
    bool broken; /* the failure is for good: what the driver did or did not do is unknown */
    ofz_epoch *epoch;

    offze_device *device;
    uint64_t id;
    size_t index; /* small, and shared only with closed streams of the device; see stream_table.h */
    char *name;
    atomic_size_t holders;
    struct ofz_stream *previous, *next; /* among the open ones, under their lock */

    OFZ_VECTOR(ofz_pending_event) pending; /* by sequence */
    ofz_pooled_event *reserve;             /* so that a wait does not fail for want of memory */
    ofz_pooled_event *spare;               /* a counting one, which needs no reset, or NULL */
    ofz_reports reports;                   /* of the commands that are not known to be complete */
    _Atomic uint64_t loan_begin, loan_end; /* the commands whose buffers the user has been lent */
    atomic_bool
        may_use_any_memory; /* its commands can reach allocations that they were not given */
    uint64_t lent_at;       /* the latest command that stands for the user's own */
    _Atomic uint64_t throttled_until; /* the host must see this complete before it goes on */
    struct ofz_anchor {               /* maps the device's ticks to the host's clock */
        uint64_t ticks, time;
    } anchor;

    struct ofz_backlog {
        OFZ_VECTOR(struct ofz_command *) commands;
        size_t first;
        ofz_condition arrived;
        pthread_t worker;
        bool has_worker;
        /* Under the sleepers' lock. */
        ofz_condition advanced;
        struct ofz_point { /* the moment when a stream has done its first `sequence` commands */
            struct ofz_stream *stream;
            uint64_t sequence;
        } awaited; /* by the worker */
    } backlog;

    ofz_runner runner;
    ofz_staging staging;

    /* The latest points of other streams that offze_queue_follow has made it wait for. */
    struct ofz_followed {
        uint64_t id, sequence;
    } followed[OFZ_FOLLOWED_STREAMS];
} ofz_stream;

typedef struct ofz_point ofz_point;

/* A point, and the epoch that says whether it failed. It holds the stream and the epoch. */
typedef struct ofz_outcome {
    ofz_point point;
    ofz_epoch *epoch;
} ofz_outcome;

/* A stream without a list. `name` may be NULL. */
offze_status ofz_stream_allocate(offze_device *device, const char *name, ofz_stream **stream);

/* Both take NULL. */
ofz_stream *ofz_stream_retain(ofz_stream *stream);
void ofz_stream_release(ofz_stream *stream);

/* Both take zeros. */
ofz_outcome ofz_outcome_retain(ofz_outcome outcome);
void ofz_outcome_release(ofz_outcome outcome);

/* The next four need the stream's lock. */

ofz_outcome ofz_outcome_of(ofz_point point);

/* Makes the thread's last error the stream's, from command `sequence` on, unless it has failed
 * earlier. */
void ofz_stream_fail(ofz_stream *stream, uint64_t sequence, bool for_good);

/* Gives the failure that sticks to the stream, if any. */
offze_status ofz_stream_check(const ofz_stream *stream);

/* Lets a stream without a backlog work again, once its failure has been reported. */
void ofz_stream_recover(ofz_stream *stream);

/* What is known without asking the driver. */
static inline bool ofz_point_is_reached(ofz_point point)
{
    return point.sequence <= point.stream->completed;
}

static inline bool ofz_point_is_issued(ofz_point point)
{
    return point.sequence <= point.stream->issued;
}

static inline bool ofz_point_has_failed(ofz_point point)
{
    return point.sequence >= point.stream->failed_from;
}

static inline bool ofz_point_is_done(ofz_point point)
{
    return ofz_point_is_reached(point) && !ofz_point_has_failed(point);
}

static inline bool ofz_outcome_has_failed(ofz_outcome outcome)
{
    return outcome.point.sequence >= outcome.epoch->failed_from;
}

static inline bool ofz_outcome_is_done(ofz_outcome outcome)
{
    return ofz_point_is_reached(outcome.point) && !ofz_outcome_has_failed(outcome);
}

/* With the lock held: whether the point may yet turn out to have failed, by a kernel's report. */
static inline bool ofz_point_is_in_doubt(ofz_point point)
{
    const ofz_report *oldest = point.stream->reports.first;
    return oldest && oldest->sequence <= point.sequence;
}

/* Streams whose indices are 64 apart share a bit. */
static inline uint64_t ofz_stream_bit(const ofz_stream *stream)
{
    return UINT64_C(1) << stream->index % 64;
}

static inline ofz_point ofz_stream_end(ofz_stream *stream)
{
    return (ofz_point){stream, stream->submitted};
}

static inline bool ofz_stream_has_backlog(const ofz_stream *stream)
{
    return stream->submitted != stream->issued;
}

static inline bool ofz_stream_has_failed(const ofz_stream *stream)
{
    return stream->failed_from != UINT64_MAX;
}

/* Whether regular lists run as part of the stream's own list, rather than on its runner. */
static inline bool ofz_stream_appends_lists(const ofz_stream *stream)
{
    return stream->list.in_order && stream->device->info.has_list_append;
}

/* With the lock held, before anything else is appended to the list. A failure breaks the stream. */
static inline void ofz_stream_flush(ofz_stream *stream)
{
    if (stream->flush)
        stream->flush(stream);
}

/* Counts a command that went straight to the driver. */
static inline uint64_t ofz_stream_count_issued(ofz_stream *stream)
{
    OFZ_ASSERT_HELD(&stream->lock);
    uint64_t sequence = atomic_load_explicit(&stream->submitted, memory_order_relaxed) + 1;
    atomic_store_explicit(&stream->submitted, sequence, memory_order_release);
    atomic_store_explicit(&stream->issued, sequence, memory_order_release);
    return sequence;
}

#endif
