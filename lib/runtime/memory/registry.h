/* Which allocation a pointer belongs to, and who can use it. */
#ifndef OFZ_RUNTIME_MEMORY_REGISTRY_H
#define OFZ_RUNTIME_MEMORY_REGISTRY_H

#include <offze/memory.h>

#include "runtime/device/device.h"

/* One that the user was given. Buffers' own memory has no such record. */
typedef struct ofz_allocation {
    char *start;
    size_t bytes;
    offze_device *device;
    offze_memory_kind kind;
    bool borrowed;
    struct ofz_block *block; /* if it is a pool's */
} ofz_allocation;

offze_status ofz_memory_register(const ofz_allocation *allocation);
bool ofz_memory_find(const void *pointer, ofz_allocation *allocation);

/* False if another thread was first. */
bool ofz_memory_unregister(const ofz_allocation *allocation);

/* Asks the device's driver about memory that was allocated behind the library's back. Ordinary host
 * memory gives an allocation with no start. */
offze_status ofz_memory_query(offze_device *device, const void *pointer,
                              ofz_allocation *allocation);

/* Fails with INVALID_POINTER unless the device's kernels can use it. */
offze_status ofz_allocation_check_reach(const ofz_allocation *allocation, const void *pointer,
                                        const offze_device *device);
bool ofz_allocation_is_reachable(const ofz_allocation *allocation, const offze_device *device);

/* Fails with OUT_OF_BOUNDS unless it holds `bytes` from the pointer on. */
offze_status ofz_allocation_check_span(const ofz_allocation *allocation, const void *pointer,
                                       size_t bytes);

#endif
