/* Buffers, and how their copies stay coherent.
 *
 * A root buffer and its sub-buffers are views of one storage, which knows for each segment of its
 * bytes which copies are current. As caches do, a stream takes a lease on a view, to read or to
 * write. While it holds the lease it needs no lock but its own; whoever wants to use those bytes in
 * a conflicting way revokes the lease under that lock, and waits for the commands noted in it.
 *
 * Locks are taken in this order: a graph's, storages' by address, then one stream's. */
#ifndef OFZ_RUNTIME_BUFFER_BUFFER_H
#define OFZ_RUNTIME_BUFFER_BUFFER_H

#include <offze/buffer.h>

#include "runtime/buffer/storage.h"
#include "runtime/stream/stream.h"

/* With OFFZE_WRITE: every byte is written, so the old ones need not move. */
#define OFZ_OVERWRITE 4u

typedef struct ofz_lease {
    _Atomic(ofz_stream *) stream;
    struct ofz_lease *next;
    offze_buffer *buffer;
    _Atomic(char *) memory; /* the view's bytes on the stream's device, once it has any */

    /* Changed under the stream's lock. */
    offze_access granted;
    _Atomic uint64_t last_use;
    _Atomic uint64_t last_write;      /* by a command or an upload */
    _Atomic uint64_t last_host_write; /* by a host task or a download */
} ofz_lease;

struct offze_buffer {
    uint64_t type_key;
    _Atomic(ofz_lease *) leases; /* added to under the storage's lock, and never unlinked */
    offze_buffer_info info;
    ofz_storage *storage;
    size_t begin, end;     /* in the storage's bytes */
    atomic_size_t holders; /* the user, and graphs */

    /* Under the storage's lock. */
    size_t maps;
    offze_access mapped_for;
    bool destroyed;
};

typedef struct ofz_use {
    ofz_lease *lease;
    offze_access access;
} ofz_use;

void ofz_buffer_release(offze_buffer *buffer);

typedef struct ofz_buffer_text {
    char text[256];
} ofz_buffer_text;

ofz_buffer_text ofz_buffer_format(const offze_buffer *buffer);

/* Such as `buffer 3 (main.c:12)`, until the end of the full expression. */
#define OFZ_BUFFER_TEXT(buffer) (ofz_buffer_format(buffer).text)

static inline bool ofz_buffers_overlap(const offze_buffer *a, const offze_buffer *b)
{
    return a == b || (a->storage == b->storage && a->begin < b->end && b->begin < a->end);
}

static inline ofz_lease *ofz_buffer_find_lease(const offze_buffer *buffer, const ofz_stream *stream)
{
    ofz_lease *lease = buffer->leases;
    while (lease && lease->stream != stream)
        lease = lease->next;
    return lease;
}

/* With the storage's lock held: finds or adds the stream's lease. */
offze_status ofz_buffer_add_lease(offze_buffer *buffer, ofz_stream *stream, ofz_lease **lease);

/* Describes a use by a stream's device, or by one of its host tasks, and gives the address that it
 * will see. Nothing moves yet. Call with no lock held. Fails with READ_ONLY. */
offze_status ofz_buffer_use(offze_buffer *buffer, ofz_stream *stream, offze_access access,
                            bool on_host, ofz_use *use, char **address);

offze_status ofz_buffer_check_access(const offze_buffer *buffer, offze_access access);

/* With the stream's lock held: notes that command `sequence` makes this use on the device. */
static inline void ofz_use_note(const ofz_use *use, uint64_t sequence)
{
    atomic_store_explicit(&use->lease->last_use, sequence, memory_order_relaxed);
    if (use->access & OFFZE_WRITE)
        atomic_store_explicit(&use->lease->last_write, sequence, memory_order_relaxed);
}

static inline bool ofz_use_is_granted(const ofz_use *use)
{
    return !(use->access & ~use->lease->granted);
}

#endif
