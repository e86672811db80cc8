/* What the user asks of a queue: a command, the buffers that it uses, and where it came from. */
#ifndef OFZ_RUNTIME_QUEUE_SUBMIT_H
#define OFZ_RUNTIME_QUEUE_SUBMIT_H

#include "runtime/buffer/buffer.h"

typedef struct ofz_work {
    ofz_command command;
    ofz_use *uses;
    size_t use_count;
    /* Ordinary host memory that a copy reads or writes. A driver may touch it when the copy is
     * appended, so the library keeps the order itself. */
    struct ofz_span {
        uintptr_t begin, end;
    } host_read, host_written;

    offze_trace_kind kind;
    offze_site site;
    const char *label;
    offze_range global;
    size_t amount; /* the bytes of a copy or fill, or the commands of a replay */
} ofz_work;

/* Runs the work on the queue, or records it. Call with no lock held. `sequence` may be NULL. */
offze_status ofz_queue_submit(offze_queue *queue, ofz_work *work, uint64_t *sequence);

/* Tells a subscriber, or a DOT graph, of the work's accesses and then of the work. */
void ofz_work_describe(const ofz_work *work, const ofz_stream *stream, uint64_t id, uint64_t time,
                       offze_trace_callback callback, void *user);

#endif
