#include "runtime/memory/allocation.h"

offze_status ofz_allocation_query(offze_device *device, const void *pointer,
                                  ofz_allocation *allocation)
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
