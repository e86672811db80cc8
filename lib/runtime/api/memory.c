/* The allocations that users ask for. */
#include "runtime/memory/memory.h"

#include "runtime/api_checks.h"
#include "runtime/buffer/eviction.h"
#include "runtime/memory/spares.h"
#include "runtime/queue/queue.h"

static offze_status allocate(offze_device *device, offze_memory_kind kind, size_t bytes,
                             void **memory, offze_site site)
{
    if ((unsigned)kind > OFFZE_MEMORY_SHARED)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "%d is no kind of memory", (int)kind);
    ofz_allocation allocation = {.bytes = bytes, .device = device, .kind = kind};
    offze_status status;
    do
        status = bytes ? ofz_memory_create(&allocation) : OFFZE_OK;
    while (ofz_eviction_helps(status, kind == OFFZE_MEMORY_PINNED ? NULL : device));
    OFZ_TRY(status);
    ofz_check_note_made(*memory = allocation.start, "allocation", site);
    return OFFZE_OK;
}

offze_status offze_memory_alloc_at(offze_device *device, offze_memory_kind kind, size_t bytes,
                                   void **memory, offze_site site)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(memory);
    return ofz_at(site, allocate(device, kind, bytes, memory, site));
}

offze_status(offze_memory_alloc)(offze_device *device, offze_memory_kind kind, size_t bytes,
                                 void **memory)
{
    return offze_memory_alloc_at(device, kind, bytes, memory, (offze_site){0});
}

offze_status offze_memory_free(void *memory)
{
    if (!memory)
        return OFFZE_OK;
    OFZ_TRY(ofz_check_handle(NULL));
    ofz_allocation allocation;
    const bool is_known = ofz_registry_find(memory, &allocation);
    if (is_known && allocation.borrowed) {
        ofz_registry_give_back(&allocation);
        return OFFZE_OK;
    }
    if (!is_known || allocation.start != memory || allocation.retired)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        "%p is not the start of a live allocation of offze_memory_alloc", memory);
    if (allocation.block)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p is a pool's: use offze_queue_free",
                        memory);
    ofz_check_forget(memory);
    OFZ_TRY(ofz_memory_retire(&allocation));
    ofz_memory_collect();
    return OFFZE_OK;
}

offze_status offze_memory_check(offze_device *device, const void *memory, size_t bytes)
{
    OFZ_ENTER(device);
    ofz_allocation allocation = {0};
    bool registered;
    OFZ_TRY(ofz_context_open(device->context));
    if (memory)
        OFZ_TRY(ofz_memory_identify(device, NULL, memory, &allocation, &registered));
    OFZ_TRY(ofz_allocation_check_reach(&allocation, memory, device));
    return ofz_allocation_check_span(&allocation, memory, bytes);
}

offze_status offze_memory_find(offze_device *device, const void *memory,
                               offze_allocation *allocation)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE_DESC(allocation);
    ofz_allocation found = {0};
    bool registered;
    OFZ_TRY(ofz_context_open(device->context));
    if (memory)
        OFZ_TRY(ofz_memory_identify(device, NULL, memory, &found, &registered));
    *allocation = (offze_allocation){allocation->struct_size, found.start, found.bytes,
                                     found.start ? found.device : NULL, found.kind};
    return OFFZE_OK;
}

offze_status offze_device_get_free_memory(offze_device *device, size_t *bytes)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(bytes);
    ofz_ze_usable_memory usable = {OFZ_ZE_STYPE_USABLE_MEMORY, .currUsableMemSize = UINT64_MAX};
    ze_device_properties_t properties = {ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, .pNext = &usable};
    ofz_spares_free(device);
    ofz_memory_collect();
    OFZ_TRY(OFZ_ZE(device->ze, zeDeviceGetProperties, device->handle, &properties));
    size_t size = device->info.memory_bytes, held = device->allocated_bytes;
    /* For most users, i915 says that all memory is free. */
    *bytes = OFZ_MIN(usable.currUsableMemSize, size - OFZ_MIN(held, size));
    return OFFZE_OK;
}

static bool reuse_recorded_scratch(offze_queue *queue, size_t bytes, void **memory)
{
    ofz_lock_take(&queue->stream->lock);
    bool is_reused = ofz_pool_reuse_scratch(&queue->recording.scratch, bytes, memory);
    ofz_lock_release(&queue->stream->lock);
    return is_reused;
}

static offze_status allocate_from_pool(offze_queue *queue, size_t bytes, bool is_scratch,
                                       void **memory)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(memory);
    OFZ_TRY(ofz_memory_check_size(queue->stream->device, bytes));
    if (bytes == 0) {
        *memory = NULL;
        return OFFZE_OK;
    }
    if (is_scratch && queue->is_recording && reuse_recorded_scratch(queue, bytes, memory))
        return OFFZE_OK;
    offze_status status;
    do
        status = ofz_pool_allocate(&queue->pool, bytes, is_scratch, memory);
    while (ofz_memory_wants_room(status) && ofz_queue_make_room(queue, NULL, 0));
    return status;
}

offze_status offze_queue_alloc(offze_queue *queue, size_t bytes, void **memory)
{
    return allocate_from_pool(queue, bytes, false, memory);
}

offze_status offze_queue_alloc_scratch(offze_queue *queue, size_t bytes, void **memory)
{
    return allocate_from_pool(queue, bytes, true, memory);
}

/* Each replay uses the block again, so it stays with the graph. */
static bool keep_for_graph(offze_queue *queue, ofz_block *block)
{
    ofz_lock_take(&queue->stream->lock);
    bool is_kept = queue->is_recording;
    if (is_kept) {
        ofz_block **chain =
            block->is_scratch ? &queue->recording.scratch : &queue->recording.blocks;
        block->next = *chain;
        *chain = block;
    }
    ofz_lock_release(&queue->stream->lock);
    return is_kept;
}

offze_status offze_queue_free(offze_queue *queue, void *memory)
{
    OFZ_ENTER(queue);
    if (!memory)
        return OFFZE_OK;
    ofz_block *block;
    OFZ_TRY(ofz_pool_end_use(&queue->pool, memory, &block));
    if (!queue->is_recording || !keep_for_graph(queue, block))
        ofz_pool_give_back(block);
    return OFFZE_OK;
}

offze_status offze_queue_trim(offze_queue *queue)
{
    OFZ_ENTER(queue);
    return ofz_pool_trim(&queue->pool);
}
