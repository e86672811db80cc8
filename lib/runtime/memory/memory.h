/* Making allocations, and freeing them when their work is done. */
#ifndef OFZ_RUNTIME_MEMORY_MEMORY_H
#define OFZ_RUNTIME_MEMORY_MEMORY_H

#include "runtime/memory/registry.h"
#include "runtime/stream/open_streams.h"

/* Fails with TOO_LARGE or OUT_OF_MEMORY for a size that the device can never allocate. */
offze_status ofz_memory_check_size(const offze_device *device, size_t bytes);

/* It does not wait for room: see eviction.h. Call with no stream locked. */
offze_status ofz_memory_allocate(offze_device *device, offze_memory_kind kind, size_t bytes,
                                 void **memory);

/* Whether an allocation has just failed because the driver had no room. */
static inline bool ofz_memory_wants_room(offze_status status)
{
    return status == OFFZE_ERROR_OUT_OF_MEMORY && offze_last_error()->ze_result;
}

/* A thread that has found no room must look again if another has meanwhile freed some, or changed
 * what could be evicted. The second says whether one has, since this thread last asked. */
void ofz_memory_note_change(const offze_device *device);
bool ofz_memory_was_contested(const offze_device *device);

/* Allocates and registers it, and sets its start. */
offze_status ofz_memory_create(ofz_allocation *allocation);

/* At once: no work may be using it. */
void ofz_memory_deallocate(offze_device *device, offze_memory_kind kind, size_t bytes,
                           void *memory);

/* Retires a registered allocation, and frees it once the work enqueued so far is done. */
offze_status ofz_memory_retire(const ofz_allocation *allocation);

/* The same at once, when no work is using it. */
void ofz_memory_drop(const ofz_allocation *allocation);

/* Carries out the frees whose work is done. Call with no stream locked. */
void ofz_memory_collect(void);

/* For when memory is short: carries out a free whose memory no unfinished command can use, and says
 * whether there was one. It waits for devices, but adds work that waits for a host task to
 * `stalled`. */
bool ofz_memory_free_early(ofz_points *stalled);

/* The registered allocation that holds the pointer, or else what ofz_allocation_query gives. Fails
 * with INVALID_POINTER if it is known to have been freed. `user` is about to be given it, or is
 * NULL. */
offze_status ofz_memory_identify(offze_device *device, const ofz_stream *user, const void *pointer,
                                 ofz_allocation *allocation, bool *registered);

#endif
