/* The host's side of a stream: commands that wait for the host, and the thread that issues them. */
#ifndef OFZ_RUNTIME_STREAM_BACKLOG_H
#define OFZ_RUNTIME_STREAM_BACKLOG_H

#include "runtime/stream/stream.h"

/* With the stream's lock held. */
offze_status ofz_backlog_push(ofz_stream *stream, const ofz_command *command);

/* Ends the worker of a closed stream. */
void ofz_backlog_stop(ofz_stream *stream);

/* Blocks while the backlog is too long. Call with no lock held: a task may need any of them. */
void ofz_backlog_throttle(ofz_stream *stream);

/* Fails with DEADLOCK inside a host task of this stream. */
offze_status ofz_backlog_check_caller(const ofz_stream *stream);

#endif
