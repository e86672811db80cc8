/* Buffers, and how their copies stay coherent.
 *
 * A root buffer and its sub-buffers are views of one storage, which knows for each segment of its
 * bytes which copies are current. As caches do, a stream takes a lease on a view, to read or to
 * write. While it holds the lease it needs no lock but its own; whoever wants to use those bytes in
 * a conflicting way revokes the lease under that lock, and waits for the commands noted in it. */
#ifndef OFZ_RUNTIME_BUFFER_VIEW_H
#define OFZ_RUNTIME_BUFFER_VIEW_H

#include <string.h>

#include "runtime/buffer/storage.h"
#include "runtime/stream/stream_table.h"

/* With OFFZE_WRITE: every byte is written, so the old ones need not move. */
#define OFZ_OVERWRITE 4u

typedef struct ofz_lease {
    /* Changed under the storage's lock. */
    ofz_interval bytes; /* among the storage's leases while it is active */
    bool is_active;     /* it has a grant, or work that may not be done */
    _Atomic(ofz_stream *) stream;
    offze_buffer *buffer;
    struct ofz_lease *displaced; /* a failed stream's, which stays to tell later users */
    char *memory;    /* the view's bytes on the stream's device; right while there is a grant */
    uint64_t serial; /* of the replica that those are in */

    /* Changed under the stream's lock. */
    offze_access granted;
    _Atomic uint64_t last_use;
    _Atomic uint64_t last_write;      /* by a command or an upload */
    _Atomic uint64_t last_host_write; /* by a host task or a download */
} ofz_lease;

struct offze_buffer {
    ofz_interval bytes; /* of the storage; among the storage's maps while it is mapped */
    uint64_t type_key;
    ofz_stream_table leases; /* added to under the storage's lock */
    union {
        offze_buffer_info info;
        ofz_traced_buffer traced;
    };
    ofz_storage *storage;
    atomic_size_t holders; /* the user, graphs, sub-buffers, and whoever evicts it */

    /* Under the storage's lock. */
    size_t maps;
    size_t starting_write_maps; /* they count as maps, and may yet fail */
    offze_access mapped_for;
    bool destroyed;
};

/* A command's use of a buffer. */
typedef struct ofz_use {
    offze_buffer *buffer;
    offze_access access;
    /* A buffer may leave a full device until the command is submitted. Only then does the pointer
     * at `target`, if that is not NULL, get the address of the buffer's byte `offset`. */
    void *target;
    size_t offset;
    ofz_lease *lease; /* set then, too */
} ofz_use;

static inline void ofz_use_set_address(const ofz_use *use, const char *start)
{
    const char *address = start ? start + use->offset : NULL;
    if (use->target)
        memcpy(use->target, &address, sizeof address);
}

/* The view's address in memory that the user gave, or else its offset in an allocation of the
 * library's, which is aligned for any type. */
static inline uintptr_t ofz_view_device_offset(const offze_buffer *buffer)
{
    return (uintptr_t)buffer->storage->given_device_memory + buffer->bytes.begin;
}

void ofz_view_retain(offze_buffer *buffer);
void ofz_view_release(offze_buffer *buffer);

typedef struct ofz_view_text {
    char text[256];
} ofz_view_text;

ofz_view_text ofz_view_format(const offze_buffer *buffer);

/* Such as `buffer 3 (main.c:12)`, until the end of the full expression. */
#define OFZ_BUFFER_TEXT(buffer) (ofz_view_format(buffer).text)

/* Fails with READ_ONLY. */
offze_status ofz_view_check_access(const offze_buffer *buffer, offze_access access);

/* With the storage's lock held. The first fails with DESTROYED, and the second with MAPPED too. */
offze_status ofz_view_check_alive(const offze_buffer *buffer);
offze_status ofz_view_check_usable(const offze_buffer *buffer, offze_access access);

#endif
