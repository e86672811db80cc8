#include "runtime/memory/pool.h"

#include "runtime/api/graph.h"
#include "runtime/api_checks.h"
#include "runtime/memory/memory.h"
#include "runtime/queue/queue.h"

enum { SMALLEST_BLOCK = 256 };

static size_t class_of(size_t bytes, size_t *block_bytes)
{
    size_t last = OFZ_MAX(bytes, SMALLEST_BLOCK) - 1;
    size_t shift = (size_t)(63 - __builtin_clzll(last)) - 3; /* leaves the top four bits */
    *block_bytes = ((last >> shift) + 1) << shift;
    return shift * 8 + (last >> shift) % 8;
}

static offze_status trim(ofz_pool *pool)
{
    offze_status status = OFFZE_OK;
    pthread_mutex_lock(&pool->lock);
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
    pthread_mutex_unlock(&pool->lock);
    ofz_memory_collect();
    return status;
}

static offze_status fill_block(ofz_pool *pool, ofz_block *block)
{
    offze_status status = ofz_memory_create(&block->allocation);
    if (status == OFFZE_ERROR_OUT_OF_MEMORY && trim(pool) == OFFZE_OK)
        status = ofz_memory_create(&block->allocation);
    OFZ_TRY(status);
    pthread_mutex_lock(&pool->lock);
    block->index = pool->blocks.count;
    status = ofz_vector_push(&pool->blocks, block);
    pthread_mutex_unlock(&pool->lock);
    if (status != OFFZE_OK)
        ofz_memory_drop(&block->allocation);
    return status;
}

static offze_status grow(offze_queue *queue, size_t size_class, size_t bytes, void **memory)
{
    ofz_block *block = malloc(sizeof *block);
    if (!block)
        return ofz_out_of_memory();
    *block = (ofz_block){
        .allocation = {.bytes = bytes, .device = queue->stream->device, .block = block},
        .pool = &queue->pool,
        .size_class = size_class,
        .in_use = true,
    };
    offze_status status = fill_block(&queue->pool, block);
    if (status == OFFZE_OK)
        *memory = block->allocation.start;
    else
        free(block);
    return status;
}

offze_status offze_queue_alloc(offze_queue *queue, size_t bytes, void **memory)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(memory);
    size_t block_bytes, limit = queue->stream->device->info.max_allocation_bytes;
    if (bytes == 0 || bytes > limit) /* nothing, or the usual refusal */
        return offze_memory_alloc(queue->stream->device, OFFZE_MEMORY_DEVICE, bytes, memory);
    size_t size_class = class_of(bytes, &block_bytes);
    ofz_pool *pool = &queue->pool;
    pthread_mutex_lock(&pool->lock);
    ofz_block *block = pool->free[size_class];
    if (block)
        pool->free[size_class] = block->next;
    pthread_mutex_unlock(&pool->lock);
    if (!block)
        return grow(queue, size_class, OFZ_MIN(block_bytes, limit), memory);
    atomic_store_explicit(&block->in_use, true, memory_order_release);
    *memory = block->allocation.start;
    return OFFZE_OK;
}

void ofz_pool_give_back(ofz_block *blocks)
{
    for (ofz_block *block = blocks, *next; block; block = next) {
        ofz_pool *pool = block->pool;
        next = block->next;
        pthread_mutex_lock(&pool->lock);
        block->next = pool->free[block->size_class];
        pool->free[block->size_class] = block;
        pthread_mutex_unlock(&pool->lock);
    }
}

offze_status offze_queue_free(offze_queue *queue, void *memory)
{
    OFZ_ENTER(queue);
    if (!memory)
        return OFFZE_OK;
    ofz_allocation found;
    if (!ofz_memory_find(memory, &found) || found.start != memory || !found.block ||
        found.block->pool != &queue->pool)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p did not come from offze_queue_alloc on %s",
                        memory, queue->stream->name);
    if (!atomic_exchange(&found.block->in_use, false))
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p was freed already", memory);
    found.block->next = NULL;
    if (!ofz_queue_is_recording(queue) || !ofz_graph_keep_block(queue, found.block))
        ofz_pool_give_back(found.block);
    return OFFZE_OK;
}

offze_status offze_queue_trim(offze_queue *queue)
{
    OFZ_ENTER(queue);
    return trim(&queue->pool);
}

void ofz_pool_destroy(ofz_pool *pool)
{
    OFZ_EACH (block, &pool->blocks) {
        /* Other queues may have been given it, behind an event. */
        if (ofz_memory_retire(&(*block)->allocation) != OFFZE_OK)
            ofz_memory_drop(&(*block)->allocation);
        free(*block);
    }
    ofz_vector_free(&pool->blocks);
    pthread_mutex_destroy(&pool->lock);
}
