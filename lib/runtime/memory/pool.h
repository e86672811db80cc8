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
    uint64_t user;                    /* the bit of its queue's stream */
    struct ofz_pool *previous, *next; /* among all pools */
    ofz_lock lock;                    /* guards all below */
    OFZ_VECTOR(ofz_block *) blocks;
    ofz_block *free[OFZ_POOL_CLASSES];
} ofz_pool;

void ofz_pool_create(ofz_pool *pool, offze_device *device, uint64_t user);

/* `bytes` is from 1 to the device's limit. It does not wait for room. */
offze_status ofz_pool_allocate(ofz_pool *pool, size_t bytes, bool is_scratch, void **memory);

/* Takes a block of scratch memory that suits `bytes` out of a chain. False if there is none. */
bool ofz_pool_reuse_scratch(ofz_block **chain, size_t bytes, void **memory);

/* Ends the use of a block, which the caller then gives back. Fails with INVALID_POINTER. */
offze_status ofz_pool_end_use(ofz_pool *pool, void *memory, ofz_block **block);

/* Frees the blocks that are not in use, and the device's spares. */
offze_status ofz_pool_trim(ofz_pool *pool);

/* The same for every pool in a device's memory. False if nothing was freed. */
bool ofz_pools_trim(const offze_device *device);

/* Returns a chain of blocks to their pool. */
void ofz_pool_give_back(ofz_block *blocks);

/* Once the queue's work is done. */
void ofz_pool_destroy(ofz_pool *pool);

#endif
