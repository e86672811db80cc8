#include "driver/strict/state/allocation.h"

#include <search.h>

#include "driver/strict/state/profile.h"

static void *allocations;
static size_t resident_count;
static uint64_t backed_bytes;

/* Overlapping allocations are equal, so a byte finds the one that holds it. */
static int compare_ranges(const void *left, const void *right)
{
    const strict_allocation *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    if (a_start < b_start)
        return -(b_start - a_start >= a->padded_size);
    return a_start - b_start >= b->padded_size;
}

strict_allocation *ofz_strict_allocation_at(const void *address)
{
    const strict_allocation byte = {.start = (unsigned char *)address, .padded_size = 1};
    strict_allocation **found = tfind(&byte, &allocations, compare_ranges);
    return found ? *found : NULL;
}

ze_result_t ofz_strict_check_reach(const strict_allocation *allocation,
                                   const strict_object *context, const strict_device *device)
{
    OFZ_ZE_TRY(ofz_strict_check_context(&allocation->object, context));
    STRICT_RULE(!allocation->device || strict_are_peers(allocation->device, device),
                INVALID_ARGUMENT, "%s is on %s, to which %s has no peer access",
                allocation->object.name, allocation->device->name, device->name);
    return ZE_RESULT_SUCCESS;
}

bool ofz_strict_has_resident_memory(void)
{
    return resident_count > 0;
}

void ofz_strict_set_resident(strict_allocation *allocation, bool is_resident)
{
    resident_count = resident_count - allocation->is_resident + is_resident;
    allocation->is_resident = is_resident;
}

ze_result_t ofz_strict_back(strict_allocation *allocation)
{
    if (allocation->type != ZE_MEMORY_TYPE_DEVICE || allocation->is_backed)
        return ZE_RESULT_SUCCESS;
    OFZ_ZE_CHECK(backed_bytes + allocation->size <= ofz_real.memory.totalSize,
                 OUT_OF_DEVICE_MEMORY);
    backed_bytes += allocation->size;
    allocation->is_backed = true;
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_register_allocation(strict_allocation *allocation)
{
    OFZ_ZE_CHECK(tsearch(allocation, &allocations, compare_ranges), OUT_OF_HOST_MEMORY);
    return ZE_RESULT_SUCCESS;
}

void ofz_strict_unregister_allocation(strict_allocation *allocation)
{
    ofz_strict_set_resident(allocation, false);
    backed_bytes -= allocation->is_backed ? allocation->size : 0;
    tdelete(allocation, &allocations, compare_ranges);
}

uint64_t ofz_strict_allocation_limit(void)
{
    return OFZ_MIN(ofz_real.properties.maxMemAllocSize, ofz_strict_profile.allocation_limit);
}
