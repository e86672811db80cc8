/* A queue's pool of device memory. The queue is in order, so a freed block can go out again at
 * once. */
#ifndef OFZ_RUNTIME_MEMORY_POOL_H
#define OFZ_RUNTIME_MEMORY_POOL_H

#include "base/vector.h"
#include "runtime/memory/registry.h"

/* Eight sizes between each power of two and the next, so at most an eighth of a block is wasted. */
enum { OFZ_POOL_CLASSES = 8 * 64 };

typedef struct ofz_block {
    ofz_allocation allocation;
    struct ofz_pool *pool;
    size_t size_class, index;
    atomic_bool in_use;
    struct ofz_block *next; /* among the free ones of its class, or those that a graph keeps */
} ofz_block;

typedef struct ofz_pool {
    pthread_mutex_t lock;
    OFZ_VECTOR(ofz_block *) blocks;
    ofz_block *free[OFZ_POOL_CLASSES];
} ofz_pool;

/* Returns a chain of blocks to their pool. */
void ofz_pool_give_back(ofz_block *blocks);

/* Once the queue's work is done. */
void ofz_pool_destroy(ofz_pool *pool);

#endif
