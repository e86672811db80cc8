/* The memory behind a buffer and its sub-buffers: its copies, and which are current where. */
#ifndef OFZ_RUNTIME_BUFFER_STORAGE_H
#define OFZ_RUNTIME_BUFFER_STORAGE_H

#include "base/vector.h"
#include "runtime/device/device.h"

/* The host's copy is number 0. A set of copies is a mask of their numbers. */
enum { OFZ_HOST_COPY = 0, OFZ_MAX_COPIES = 64 };

typedef struct ofz_replica {
    offze_device *device; /* NULL for the host's */
    char *memory;
    bool borrowed, associated;
} ofz_replica;

/* From the end of the one before. Every view begins and ends at a segment's border. */
typedef struct ofz_segment {
    size_t end;
    uint64_t current; /* none while the contents are undefined */
    size_t views;     /* that need this border */
} ofz_segment;

typedef struct ofz_storage {
    pthread_mutex_t lock;
    atomic_size_t holders; /* its buffers */
    size_t bytes;
    OFZ_VECTOR(ofz_replica) replicas;
    OFZ_VECTOR(ofz_segment) segments;
    OFZ_VECTOR(offze_buffer *) views; /* the root first */
} ofz_storage;

/* `given` is the user's memory, which is current, or has none. */
offze_status ofz_storage_create(size_t bytes, ofz_replica given, ofz_storage **storage);
void ofz_storage_release(ofz_storage *storage);

/* The rest need the lock. */

offze_status ofz_storage_add_view(ofz_storage *storage, offze_buffer *view);
void ofz_storage_remove_view(ofz_storage *storage, const offze_buffer *view);

/* The number of a device's copy, or the host's for NULL, allocating it at its first use. */
offze_status ofz_storage_get_replica(ofz_storage *storage, offze_device *device, size_t *number);

/* Once no work uses them. */
void ofz_storage_free_replicas(ofz_storage *storage);

/* The number of a copy that exists. */
size_t ofz_storage_find_replica(const ofz_storage *storage, const offze_device *device);

/* Bytes that have the same current copies. */
typedef struct ofz_run {
    size_t begin, end;
    uint64_t current;
} ofz_run;

/* The longest run from a border, up to a later border. */
ofz_run ofz_storage_run(const ofz_storage *storage, size_t begin, size_t limit);

void ofz_storage_set_current(ofz_storage *storage, ofz_run run);

#endif
