/* A queue: a stream, and what the user's work on it needs besides. */
#ifndef OFZ_RUNTIME_QUEUE_QUEUE_H
#define OFZ_RUNTIME_QUEUE_QUEUE_H

#include <offze/queue.h>

#include "runtime/program/binding.h"
#include "runtime/queue/known_pointers.h"
#include "runtime/queue/recording.h"
#include "runtime/stream/open_streams.h"

struct offze_queue {
    ofz_stream *stream;

    /* Changed under the stream's lock. */
    atomic_bool is_recording;
    ofz_recording recording;
    bool is_in_step;
    struct ofz_step *step;        /* from its first step on, if the driver suits */
    struct ofz_span host_written; /* covers what unfinished copies write of ordinary host memory */
    uint64_t host_written_by;
    ofz_known_pointers known_pointers;

    _Atomic(ofz_stream *) copy_stream;
    _Atomic(void *) spare_result; /* pinned memory for a reduction's result, or NULL */
    atomic_size_t holders;        /* the user, and graphs */
    atomic_bool destroyed;
    ofz_pool pool;
    offze_queue *older, *newer; /* among those that have not been destroyed, under their lock */
};

offze_status ofz_queue_create(const ofz_stream_desc *desc, offze_site site, offze_queue **queue);
void ofz_queue_release(offze_queue *queue);

/* With the stream's lock held. */
void ofz_queue_set_recording(offze_queue *queue, bool is_recording);

/* After an allocation for the queue has found its device full: blocks until there is more room, or
 * gives false. It spares what the uses need, and keeps the thread's last error. */
bool ofz_queue_make_room(offze_queue *queue, const ofz_use *spared, size_t spared_count);

/* As ofz_binding_get, but it makes room for the kernel's code. */
offze_status ofz_queue_bind(offze_queue *queue, offze_kernel *kernel, ofz_binding **binding);

/* Fails with RECORDING, DEADLOCK or the queue's failure, for what cannot be recorded. */
offze_status ofz_queue_check_live(offze_queue *queue, const char *what);

/* The stream for transfers beside the queue's kernels. The queue owns it. */
offze_status ofz_queue_get_copy_stream(offze_queue *queue, ofz_stream **stream);

/* With the stream's lock held: the latest command may write this host memory. */
void ofz_queue_note_host_write(offze_queue *queue, struct ofz_span span);

#endif
