/* The memory behind a buffer and its sub-buffers: its copies, and which are current where. */
#ifndef OFZ_RUNTIME_BUFFER_STORAGE_H
#define OFZ_RUNTIME_BUFFER_STORAGE_H

#include "runtime/buffer/residents.h"
#include "runtime/buffer/segments.h"
#include "runtime/stream/trace_hooks.h"

/* The host's copy is number 0. */
enum { OFZ_HOST_COPY = 0, OFZ_MAX_COPIES = 64 };

typedef struct ofz_replica {
    offze_device *device; /* NULL for the host's */
    char *memory;         /* NULL until it is needed, and once it has been evicted */
    ofz_resident *resident;
    uint64_t
        serial; /* of an allocation of the library's, since a new one may have the old address */
    bool borrowed, associated;
} ofz_replica;

typedef struct ofz_storage {
    size_t bytes;
    offze_buffer *root; /* which owns the storage */
    const ofz_traced_buffer *traced_root;
    char *given_device_memory;

    ofz_lock lock; /* guards all below */
    OFZ_VECTOR(ofz_replica) replicas;
    ofz_intervals segments;
    ofz_intervals leases; /* the active ones */
    ofz_intervals maps;   /* the views that are mapped */
    size_t sub_buffers;
    struct ofz_shadow *shadow; /* only under OFFZE_CHECK */
    size_t large_transfers;    /* after a few, the host's copy is pinned */
} ofz_storage;

/* `given` is the user's memory, which is current, or has none. */
offze_status ofz_storage_create(size_t bytes, ofz_replica given, ofz_storage **storage);
void ofz_storage_destroy(ofz_storage *storage);

/* The rest need the lock. */

/* The number of a device's copy, or the host's for NULL, allocating it if need be. */
offze_status ofz_storage_get_replica(ofz_storage *storage, offze_device *device, size_t *number);

/* The same for a copy that exists; otherwise the number that it would get. */
size_t ofz_storage_find_replica(const ofz_storage *storage, const offze_device *device);

/* Call before a transfer between the host and a device. */
void ofz_storage_note_transfer(ofz_storage *storage, const offze_device *device, size_t bytes);

/* Both once no work uses it. */
void ofz_storage_unpin(ofz_storage *storage);
void ofz_storage_free_replica(ofz_storage *storage, ofz_replica *replica);

#endif
