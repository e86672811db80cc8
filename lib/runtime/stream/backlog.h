/* The host's side of a stream: commands that wait for the host, and the thread that issues them. */
#ifndef OFZ_RUNTIME_STREAM_BACKLOG_H
#define OFZ_RUNTIME_STREAM_BACKLOG_H

#include "runtime/stream/command.h"

/* With the stream's lock held. */
offze_status ofz_backlog_push(ofz_stream *stream, const ofz_command *command);

/* Ends the worker of a closed stream. */
void ofz_backlog_stop(ofz_stream *stream);

#endif
