#include "runtime/memory/registry.h"

#include <search.h>
#include <stdlib.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static void *tree;

/* Allocations never overlap, so any overlap is a match. */
static int compare(const void *left, const void *right)
{
    const ofz_allocation *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    if (a_start < b_start)
        return b_start - a_start >= a->bytes ? -1 : 0;
    return a_start - b_start >= b->bytes;
}

offze_status ofz_memory_register(const ofz_allocation *allocation)
{
    ofz_allocation *copy = malloc(sizeof *copy);
    if (!copy)
        return ofz_out_of_memory();
    *copy = *allocation;
    pthread_rwlock_wrlock(&lock);
    void **node = tsearch(copy, &tree, compare);
    bool added = node && *node == copy;
    pthread_rwlock_unlock(&lock);
    if (added)
        return OFFZE_OK;
    free(copy);
    return node ? ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p is known to offze already",
                           (void *)allocation->start)
                : ofz_out_of_memory();
}

bool ofz_memory_unregister(const ofz_allocation *allocation)
{
    pthread_rwlock_wrlock(&lock);
    void **node = tfind(allocation, &tree, compare);
    void *copy = node ? *node : NULL;
    tdelete(allocation, &tree, compare);
    pthread_rwlock_unlock(&lock);
    bool found = copy != NULL;
    free(copy);
    allocation->device->context->frees++;
    return found;
}

bool ofz_memory_find(const void *pointer, ofz_allocation *allocation)
{
    ofz_allocation key = {.start = (char *)pointer, .bytes = 1};
    pthread_rwlock_rdlock(&lock);
    ofz_allocation **node = tfind(&key, &tree, compare);
    if (node)
        *allocation = **node;
    pthread_rwlock_unlock(&lock);
    return node != NULL;
}

offze_status ofz_memory_query(offze_device *device, const void *pointer, ofz_allocation *allocation)
{
    ze_context_handle_t context = device->context->handle;
    ze_memory_allocation_properties_t properties = {
        .stype = ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
    *allocation = (ofz_allocation){.device = device};
    OFZ_TRY(OFZ_ZE(device->ze, zeMemGetAllocProperties, context, pointer, &properties, NULL));
    if (properties.type == ZE_MEMORY_TYPE_UNKNOWN)
        return OFFZE_OK;
    void *start;
    OFZ_TRY(OFZ_ZE(device->ze, zeMemGetAddressRange, context, pointer, &start, &allocation->bytes));
    allocation->start = start;
    allocation->kind = properties.type == ZE_MEMORY_TYPE_HOST     ? OFFZE_MEMORY_PINNED
                       : properties.type == ZE_MEMORY_TYPE_SHARED ? OFFZE_MEMORY_SHARED
                                                                  : OFFZE_MEMORY_DEVICE;
    return OFFZE_OK;
}

bool ofz_allocation_is_reachable(const ofz_allocation *allocation, const offze_device *device)
{
    if (!allocation->start)
        return false;
    if (allocation->kind == OFFZE_MEMORY_PINNED)
        return allocation->device->context->handle == device->context->handle;
    return ofz_device_reaches(device, allocation->device);
}

offze_status ofz_allocation_check_reach(const ofz_allocation *allocation, const void *pointer,
                                        const offze_device *device)
{
    if (!allocation->start)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        "%p is not device, pinned or shared memory: use a buffer, or "
                        "offze_memory_alloc",
                        pointer);
    if (!ofz_allocation_is_reachable(allocation, device))
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        "%p belongs to %s (%s), which %s (%s) cannot reach", pointer,
                        allocation->device->name, allocation->device->selector, device->name,
                        device->selector);
    return OFFZE_OK;
}

offze_status ofz_allocation_check_span(const ofz_allocation *allocation, const void *pointer,
                                       size_t bytes)
{
    size_t offset = (size_t)((const char *)pointer - allocation->start);
    if (bytes > allocation->bytes - offset)
        return ofz_fail(OFFZE_ERROR_OUT_OF_BOUNDS,
                        "%zu bytes at offset %zu leave an allocation of %zu bytes", bytes, offset,
                        allocation->bytes);
    return OFFZE_OK;
}
