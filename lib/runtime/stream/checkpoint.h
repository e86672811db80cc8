/* Learning which commands have completed, from the events that a stream keeps pending. Every
 * function here needs the stream's lock, and none waits. */
#ifndef OFZ_RUNTIME_STREAM_CHECKPOINT_H
#define OFZ_RUNTIME_STREAM_CHECKPOINT_H

#include "runtime/stream/stream.h"

/* The cheapest sort of event that the stream can signal, to be released. */
offze_status ofz_checkpoint_take_event(ofz_stream *stream, ofz_pooled_event **event);

/* Whether one more event can be kept, with room left for the checkpoint of a wait. */
static inline bool ofz_checkpoint_has_room(const ofz_stream *stream)
{
    return stream->pending.count + 2 <= stream->pending.capacity;
}

/* Keeps an event pending. The caller has made room. */
static inline void ofz_checkpoint_keep(ofz_stream *stream, ofz_pending_event pending)
{
    OFZ_ASSERT_HELD(&stream->lock);
    assert(stream->pending.count < stream->pending.capacity);
    ofz_pooled_event_retain(pending.event);
    stream->pending.items[stream->pending.count++] = pending;
}

/* Appends a regular list that ends with command `sequence`, and its checkpoint. The caller has made
 * room. */
offze_status ofz_checkpoint_append_batch(ofz_stream *stream, ofz_batch *batch, uint64_t sequence);

/* A checkpoint at or after a command that is issued and not completed, which is appended if there
 * is none. With `plain`, a regular list may wait for it. The caller releases its event. */
offze_status ofz_checkpoint_get(ofz_stream *stream, uint64_t sequence, bool plain,
                                ofz_pending_event *checkpoint);

/* Notes that the commands up to `sequence` have completed. */
void ofz_checkpoint_advance(ofz_stream *stream, uint64_t sequence);

/* Notes the checkpoints that have fired, oldest first. */
void ofz_checkpoint_poll(ofz_stream *stream);

/* For when the driver can no longer say what has completed, for the reason in the thread's last
 * error: breaks the stream, and counts all that was issued as complete. */
void ofz_checkpoint_give_up(ofz_stream *stream);

#endif
