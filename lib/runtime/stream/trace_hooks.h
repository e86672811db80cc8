/* The runtime's trace records. Callers first ask ofz_tracing(). */
#ifndef OFZ_RUNTIME_STREAM_TRACE_HOOKS_H
#define OFZ_RUNTIME_STREAM_TRACE_HOOKS_H

#include "runtime/stream/command.h"
#include "trace/trace.h"

/* What a record says of a buffer. */
typedef struct ofz_traced_buffer {
    offze_buffer_info info;
    uint64_t parent_id;
} ofz_traced_buffer;

uint64_t ofz_trace_next_command(void);

/* A record with the fields that name a stream or a buffer. Either may be NULL. */
offze_trace_record ofz_trace_record(offze_trace_kind kind, const ofz_stream *stream,
                                    const ofz_traced_buffer *buffer);

void ofz_trace_complete(const ofz_stream *stream, uint64_t command, const char *name,
                        uint64_t start, uint64_t duration);

/* Reports a wait that began at `start`, unless that is 0. */
void ofz_trace_wait(const char *name, const ofz_stream *stream, const ofz_traced_buffer *buffer,
                    uint64_t start);

/* The present time, or 0 if nothing is traced. */
uint64_t ofz_trace_time(void);

/* What is kept of a traced command until its device time can be read. */
typedef struct ofz_timing {
    uint64_t command, issued_at;
    const char *name;
    ofz_pooled_event *start; /* if the command's own event does not cover all of it */
} ofz_timing;

offze_status ofz_timing_start(const ofz_command *command, ofz_timing **timing);

/* With the stream's lock held: reports the command, unless `end` is NULL, and frees the timing. */
void ofz_timing_finish(ofz_timing *timing, ofz_stream *stream, const ofz_pooled_event *end);

#endif
