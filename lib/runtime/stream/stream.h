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

#include "base/vector.h"
#include "runtime/device/batch.h"
#include "runtime/stream/command.h"

/* An event that must not be recycled until the stream has completed `sequence`. */
typedef struct ofz_hold {
    uint64_t sequence;
    ofz_signal *signal;
    bool is_checkpoint; /* it fires just then; otherwise the stream waits for it */
    struct ofz_timing *timing;
} ofz_hold;

/* Maps a device's ticks to the host's clock. */
typedef struct ofz_anchor {
    uint64_t ticks, time;
} ofz_anchor;

typedef struct ofz_stream {
    pthread_mutex_t lock; /* guards all below; the atomics may be read without it */
    _Atomic uint64_t submitted, issued, completed;
    _Atomic uint64_t failed_from; /* the first command that the failure touches, or UINT64_MAX */
    ofz_list list;
    bool replaying; /* the latest command went to the runner, not the list */
    bool borrows_list;
    atomic_bool closed;
    bool broken; /* the failure is for good: what the driver did or did not do is unknown */

    offze_device *device;
    uint64_t id;
    char *name;
    atomic_size_t holders;
    struct ofz_stream *next; /* among the open ones */

    OFZ_VECTOR(ofz_hold) holds; /* by sequence */
    ofz_signal *reserve;        /* so that a wait never fails for want of memory */
    uint64_t lent_at;           /* the latest command that stands for the user's own */
    ofz_anchor anchor;

    struct ofz_backlog {
        OFZ_VECTOR(ofz_command *) commands;
        size_t first;
        pthread_cond_t arrived, advanced;
        pthread_t worker;
        bool has_worker;
        ofz_point awaited; /* what the worker is blocked on; see backlog.c */
    } backlog;

    ofz_runner runner;
    ofz_error failure;
} ofz_stream;

typedef struct ofz_stream_desc {
    offze_device *device;
    bool for_copies;
    const char *name;
    ze_command_list_handle_t list; /* to adopt, or NULL */
    bool borrows_list;
} ofz_stream_desc;

offze_status ofz_stream_create(const ofz_stream_desc *desc, ofz_stream **stream);

/* Waits for the stream's work, gives up its driver objects, and releases it. */
void ofz_stream_close(ofz_stream *stream);

/* Both take NULL. */
ofz_stream *ofz_stream_retain(ofz_stream *stream);
void ofz_stream_release(ofz_stream *stream);

/* The device's stream for transfers that belong to no queue, to be released. */
offze_status ofz_stream_get_service(offze_device *device, ofz_stream **stream);

typedef OFZ_VECTOR(ofz_point) ofz_points;

/* The end of every stream that is not known to be idle. The caller releases the streams. */
offze_status ofz_streams_get_pending(ofz_points *points);

/* With the lock held: makes the command number `submitted`. Fails with DESTROYED once closed. */
offze_status ofz_stream_submit(ofz_stream *stream, const ofz_command *command);

/* Makes the stream's later commands wait for a point. With `on_host`, they are not even issued
 * before it. Call with no stream locked. */
offze_status ofz_stream_depend(ofz_stream *stream, ofz_point point, bool on_host);

/* Blocks until the point, or fails with TIMEOUT at the deadline. Gives the failure of the point's
 * stream if that came first. Call with no stream locked. */
offze_status ofz_point_wait(ofz_point point, uint64_t deadline);

/* The same, but only until the driver has been given the commands. */
offze_status ofz_point_wait_issued(ofz_point point, uint64_t deadline);

/* Waits for all that was submitted, only so that something can be freed: the stream's failure is
 * left for its own waiters. Fails with DEADLOCK. */
offze_status ofz_stream_quiesce(ofz_stream *stream);

/* Waits as ofz_point_wait does, but only says whether the point is reached, and keeps the thread's
 * last error. With deadline 0 it just asks. */
bool ofz_point_reach(ofz_point point, uint64_t deadline);

/* What is known without asking the driver. */
static inline bool ofz_point_is_reached(ofz_point point)
{
    return point.sequence <= point.stream->completed;
}

static inline bool ofz_point_has_failed(ofz_point point)
{
    return point.sequence >= point.stream->failed_from;
}

static inline bool ofz_point_is_done(ofz_point point)
{
    return ofz_point_is_reached(point) && !ofz_point_has_failed(point);
}

static inline ofz_point ofz_stream_end(ofz_stream *stream)
{
    return (ofz_point){stream, stream->submitted};
}

static inline bool ofz_stream_has_backlog(const ofz_stream *stream)
{
    return atomic_load_explicit(&stream->submitted, memory_order_relaxed) !=
           atomic_load_explicit(&stream->issued, memory_order_relaxed);
}

static inline bool ofz_stream_has_failed(const ofz_stream *stream)
{
    return atomic_load_explicit(&stream->failed_from, memory_order_relaxed) != UINT64_MAX;
}

/* With the lock held: counts a command that went straight to the driver. */
static inline uint64_t ofz_stream_count_issued(ofz_stream *stream)
{
    uint64_t sequence = atomic_load_explicit(&stream->submitted, memory_order_relaxed) + 1;
    atomic_store_explicit(&stream->submitted, sequence, memory_order_release);
    atomic_store_explicit(&stream->issued, sequence, memory_order_release);
    return sequence;
}

#endif
