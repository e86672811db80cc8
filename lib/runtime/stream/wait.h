/* The host's waits for a stream. Those that may block need the caller to hold no lock. A deadline
 * is on ofz_now()'s clock, and with 0 they only ask. */
#ifndef OFZ_RUNTIME_STREAM_WAIT_H
#define OFZ_RUNTIME_STREAM_WAIT_H

#include "base/clock.h"
#include "runtime/stream/stream.h"

/* Blocks until the point. Fails with TIMEOUT, DEADLOCK, or the failure that touched the point. */
offze_status ofz_outcome_wait(ofz_outcome outcome, uint64_t deadline);

/* The same for a point of the stream's present epoch. */
offze_status ofz_point_wait(ofz_point point, uint64_t deadline);

/* Blocks only until the driver has been given the commands. Fails with TIMEOUT or DEADLOCK. */
offze_status ofz_point_wait_issued(ofz_point point, uint64_t deadline);

/* Blocks so that something can be freed, and leaves the stream's failure to its own waiters. Fails
 * with DEADLOCK. */
offze_status ofz_point_outlast(ofz_point point);

/* Says whether the point is reached by the deadline, and keeps the thread's last error. */
bool ofz_point_reach(ofz_point point, uint64_t deadline);

/* Blocks while the host is too far ahead of the stream. Fails with DEADLOCK inside one of the
 * stream's own host tasks. */
offze_status ofz_stream_wait_for_room(ofz_stream *stream);

offze_status ofz_stream_check_thread(const ofz_stream *stream);

/* Only the second half of that. A running task is part of the backlog. */
static inline offze_status ofz_stream_check_caller(const ofz_stream *stream)
{
    return ofz_stream_has_backlog(stream) ? ofz_stream_check_thread(stream) : OFFZE_OK;
}

__attribute__((cold)) offze_status ofz_stream_time_out(const ofz_stream *stream);

/* Takes the stream's lock, unless another thread keeps it past the deadline. Fails with TIMEOUT. */
static inline offze_status ofz_stream_lock_by(ofz_stream *stream, uint64_t deadline)
{
    return ofz_lock_take_by(&stream->lock, deadline) ? OFFZE_OK : ofz_stream_time_out(stream);
}

/* For a stream's worker: says whom this thread works for and whether it is inside a task, which is
 * how deadlocks are found; and wakes those who wait for the stream's commands to be issued. */
void ofz_wait_set_role(ofz_stream *stream, bool in_task);
void ofz_wait_wake_sleepers(ofz_stream *stream);

#endif
