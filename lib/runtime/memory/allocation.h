/* An allocation, and who can use it. */
#ifndef OFZ_RUNTIME_MEMORY_ALLOCATION_H
#define OFZ_RUNTIME_MEMORY_ALLOCATION_H

#include <offze/memory.h>

#include "runtime/device/device.h"

typedef struct ofz_allocation {
    char *start;
    size_t bytes;
    offze_device *device;
    offze_memory_kind kind;
    bool is_adopted, borrowed; /* the library did not make it; nor will it free it */
    bool retired;              /* the user has freed it, and it waits for its work */
    size_t borrowers; /* of the parts of a borrowed one, which may be another runtime's pool */
    uint64_t users;   /* the bit of each stream that has been given it */
    struct ofz_block *block; /* if it is a pool's */
} ofz_allocation;

/* An allocation of a pool. */
typedef struct ofz_block {
    ofz_allocation allocation;
    struct ofz_pool *pool;
    size_t size_class, index;
    size_t wanted_bytes; /* by its present user */
    bool is_scratch;     /* its contents need not last from one replay to the next */
    atomic_bool in_use;
    struct ofz_block *next; /* among the free ones of its class, or those that a graph keeps */
} ofz_block;

/* Asks the device's driver about memory that was allocated behind the library's back. Ordinary host
 * memory gives an allocation with no start. */
offze_status ofz_allocation_query(offze_device *device, const void *pointer,
                                  ofz_allocation *allocation);

/* Fails with INVALID_POINTER unless the device's kernels can use it. */
offze_status ofz_allocation_check_reach(const ofz_allocation *allocation, const void *pointer,
                                        const offze_device *device);
bool ofz_allocation_is_reachable(const ofz_allocation *allocation, const offze_device *device);

/* Fails with OUT_OF_BOUNDS unless it holds `bytes` from the pointer on. */
offze_status ofz_allocation_check_span(const ofz_allocation *allocation, const void *pointer,
                                       size_t bytes);

#endif
