/* A queue's pool of device memory. The queue is in order, so a freed block can go out again at
 * once. */
#ifndef OFZ_RUNTIME_MEMORY_POOL_H
#define OFZ_RUNTIME_MEMORY_POOL_H

#include "base/vector.h"
#include "runtime/memory/registry.h"

/* Eight sizes between each power of two and the next, so at most an eighth of a block is wasted. */
enum { OFZ_POOL_CLASSES = 8 * 64 };

typedef struct ofz_pool {
    offze_device *device;
    ofz_lock lock; /* guards all below */
    OFZ_VECTOR(ofz_block *) blocks;
    ofz_block *free[OFZ_POOL_CLASSES];
} ofz_pool;

/* `bytes` is from 1 to the device's limit. It does not wait for room. */
offze_status ofz_pool_allocate(ofz_pool *pool, size_t bytes, void **memory);

/* Ends the use of a block, which the caller then gives back. Fails with INVALID_POINTER. */
offze_status ofz_pool_end_use(ofz_pool *pool, void *memory, ofz_block **block);

/* Frees the blocks that are not in use. */
offze_status ofz_pool_trim(ofz_pool *pool);

/* The same, but it says whether any memory was freed meanwhile, and keeps the last error. */
bool ofz_pool_trim_for_room(ofz_pool *pool);

/* Returns a chain of blocks to their pool. */
void ofz_pool_give_back(ofz_block *blocks);

/* Once the queue's work is done. */
void ofz_pool_destroy(ofz_pool *pool);

#endif
