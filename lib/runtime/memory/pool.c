#include "runtime/memory/pool.h"

#include "runtime/memory/memory.h"
#include "runtime/memory/spares.h"

enum { SMALLEST_BLOCK = 256 };

static ofz_lock lock = OFZ_LOCK(POOLS); /* guards the links between the pools */
static ofz_pool *newest;

void ofz_pool_create(ofz_pool *pool, offze_device *device, uint64_t user)
{
    ofz_lock_take(&lock);
    *pool = (ofz_pool){device, user, .next = newest, .lock = OFZ_LOCK(POOL)};
    if (newest)
        newest->previous = pool;
    newest = pool;
    device->queue_count++;
    ofz_lock_release(&lock);
}

static size_t class_of(size_t bytes, size_t *block_bytes)
{
    size_t last = OFZ_MAX(bytes, SMALLEST_BLOCK) - 1;
    size_t shift = (size_t)(63 - __builtin_clzll(last)) - 3; /* leaves the top four bits */
    *block_bytes = ((last >> shift) + 1) << shift;
    return shift * 8 + (last >> shift) % 8;
}

offze_status ofz_pool_trim(ofz_pool *pool)
{
    offze_status status = OFFZE_OK;
    ofz_lock_take(&pool->lock);
    for (size_t i = 0; i < OFZ_POOL_CLASSES; i++)
        while (pool->free[i] && status == OFFZE_OK) {
            ofz_block *block = pool->free[i];
            if ((status = ofz_memory_retire(&block->allocation)) != OFFZE_OK)
                break;
            pool->free[i] = block->next;
            ofz_block *last = pool->blocks.items[--pool->blocks.count];
            pool->blocks.items[last->index = block->index] = last;
            free(block);
        }
    ofz_lock_release(&pool->lock);
    ofz_spares_free(pool->device);
    ofz_memory_collect();
    return status;
}

static offze_status fill_block(ofz_pool *pool, ofz_block *block)
{
    OFZ_TRY(ofz_memory_create(&block->allocation));
    ofz_lock_take(&pool->lock);
    block->index = pool->blocks.count;
    offze_status status = ofz_vector_push(&pool->blocks, block);
    ofz_lock_release(&pool->lock);
    if (status != OFFZE_OK)
        ofz_memory_drop(&block->allocation);
    return status;
}

static offze_status grow(ofz_pool *pool, size_t size_class, size_t bytes, ofz_block **grown)
{
    ofz_block *block = malloc(sizeof *block);
    if (!block)
        return ofz_out_of_memory();
    *block = (ofz_block){
        .allocation = {.bytes = bytes, .device = pool->device, .users = pool->user, .block = block},
        .pool = pool,
        .size_class = size_class,
    };
    offze_status status = fill_block(pool, block);
    if (status == OFFZE_OK)
        *grown = block;
    else
        free(block);
    return status;
}

static void *begin_use(ofz_block *block, size_t bytes, bool is_scratch)
{
    block->wanted_bytes = bytes;
    block->is_scratch = is_scratch;
    atomic_store_explicit(&block->in_use, true, memory_order_release);
    return block->allocation.start;
}

offze_status ofz_pool_allocate(ofz_pool *pool, size_t bytes, bool is_scratch, void **memory)
{
    size_t block_bytes, limit = pool->device->info.max_allocation_bytes;
    size_t size_class = class_of(bytes, &block_bytes);
    ofz_lock_take(&pool->lock);
    ofz_block *block = pool->free[size_class];
    if (block)
        pool->free[size_class] = block->next;
    ofz_lock_release(&pool->lock);
    if (!block)
        OFZ_TRY(grow(pool, size_class, OFZ_MIN(block_bytes, limit), &block));
    *memory = begin_use(block, bytes, is_scratch);
    return OFFZE_OK;
}

/* The smallest that is large enough, since the graph keeps them all anyway. */
bool ofz_pool_reuse_scratch(ofz_block **chain, size_t bytes, void **memory)
{
    ofz_block **best = NULL;
    for (ofz_block **link = chain; *link; link = &(*link)->next)
        if ((*link)->allocation.bytes >= bytes &&
            (!best || (*link)->size_class < (*best)->size_class))
            best = link;
    if (!best)
        return false;
    *memory = begin_use(*best, bytes, true);
    *best = (*best)->next;
    return true;
}

void ofz_pool_give_back(ofz_block *blocks)
{
    for (ofz_block *block = blocks, *next; block; block = next) {
        ofz_pool *pool = block->pool;
        next = block->next;
        ofz_lock_take(&pool->lock);
        block->next = pool->free[block->size_class];
        pool->free[block->size_class] = block;
        ofz_lock_release(&pool->lock);
    }
}

offze_status ofz_pool_end_use(ofz_pool *pool, void *memory, ofz_block **block)
{
    ofz_allocation found;
    if (!ofz_registry_find(memory, &found) || found.start != memory || !found.block ||
        found.block->pool != pool)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        "%p did not come from offze_queue_alloc on this queue", memory);
    if (!atomic_exchange(&found.block->in_use, false))
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p was freed already", memory);
    found.block->next = NULL;
    *block = found.block;
    return OFFZE_OK;
}

void ofz_pool_destroy(ofz_pool *pool)
{
    ofz_lock_take(&lock);
    *(pool->previous ? &pool->previous->next : &newest) = pool->next;
    if (pool->next)
        pool->next->previous = pool->previous;
    ofz_lock_release(&lock);
    OFZ_EACH (block, &pool->blocks) {
        /* Other queues may have been given it, behind an event. */
        if (ofz_memory_retire(&(*block)->allocation) != OFFZE_OK)
            ofz_memory_drop(&(*block)->allocation);
        free(*block);
    }
    ofz_vector_free(&pool->blocks);
    if (--pool->device->queue_count == 0)
        ofz_spares_free(pool->device);
}

bool ofz_pools_trim(const offze_device *device)
{
    bool has_freed = false;
    ofz_lock_take(&lock);
    for (ofz_pool *pool = newest; pool; pool = pool->next) {
        const uint64_t frees = pool->device->context->frees;
        if (!ofz_devices_share_memory(pool->device, device))
            continue;
        ofz_pool_trim(pool);
        has_freed |= frees != pool->device->context->frees;
    }
    ofz_lock_release(&lock);
    return has_freed;
}
