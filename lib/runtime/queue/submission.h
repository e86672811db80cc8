/* What the user asks of a queue: a command, the buffers that it uses, and where it came from. */
#ifndef OFZ_RUNTIME_QUEUE_SUBMISSION_H
#define OFZ_RUNTIME_QUEUE_SUBMISSION_H

#include "runtime/buffer/view.h"

typedef struct ofz_submission {
    ofz_command *command;
    ofz_use *uses;
    size_t use_count;
    /* Ordinary host memory that a copy reads or writes. A driver may touch it when the copy is
     * appended, so the library keeps the order itself. */
    struct ofz_span {
        uintptr_t begin, end;
    } host_read, host_written;
    offze_site site;
    const char *label;
    const char *direction; /* of a copy, as in its trace record */

    /* Each that is not NULL learns of the command, unless that is only recorded. */
    _Atomic uint64_t *last_use; /* even if it fails, since a part of it may run */
    ofz_outcome *outcome;       /* which is to be released */
} ofz_submission;

/* Tells a subscriber, or a DOT graph, of the accesses and then of the command. */
void ofz_submission_describe(const ofz_submission *submission, const ofz_stream *stream,
                             uint64_t id, uint64_t time, offze_trace_callback callback, void *user);

/* Sorts uses by storage, which is the order of their locks. */
void ofz_uses_sort(ofz_use *uses, size_t count);
void ofz_uses_lock(const ofz_use *sorted, size_t count);
void ofz_uses_unlock(const ofz_use *sorted, size_t count);

#endif
