/* Putting commands on a stream, and making one stream wait for another. */
#ifndef OFZ_RUNTIME_STREAM_ORDER_H
#define OFZ_RUNTIME_STREAM_ORDER_H

#include "runtime/stream/command.h"

/* With the lock held: makes the command number `submitted`. Fails with DESTROYED once closed. After
 * any failure, a part of the command may still run, until the stream's end. */
offze_status ofz_order_command(ofz_stream *stream, const ofz_command *command);

/* With the lock held: later commands are not issued before an earlier one is complete. */
offze_status ofz_order_host_after(ofz_stream *stream, uint64_t sequence);

enum {
    OFZ_ORDER_ON_HOST = 1 << 0,          /* the later commands are not even issued before it */
    OFZ_ORDER_WHATEVER_ITS_FATE = 1 << 1 /* they do not fail with it */
};

/* Make the stream's later commands wait for an outcome, or for a point of a present epoch, and fail
 * if that does. Call with no stream locked. */
offze_status ofz_order_after_outcome(ofz_stream *stream, ofz_outcome outcome, unsigned flags);
offze_status ofz_order_after_point(ofz_stream *stream, ofz_point point, unsigned flags);

/* A bare ofz_command, for which the host waits until `awaited` is signalled. */
extern const ofz_command_type ofz_event_wait_type;

#endif
