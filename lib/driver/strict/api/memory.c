/* The entry points of memory. */
#include <string.h>
#include <unistd.h>

#include "driver/strict/api/entries.h"
#include "driver/strict/run/cache.h"
#include "driver/strict/run/engine.h"
#include "driver/strict/state/guard.h"
#include "driver/strict/state/profile.h"

/* New memory is not zero, as far as it is cheap to see to that. */
enum { GARBAGE_BYTES = 1 << 20 };

/* NULL unless the context has allocated this very byte. */
static strict_allocation *allocation_of(const strict_object *context, const void *address)
{
    strict_allocation *found = ofz_strict_allocation_at(address);
    bool is_inside = found && (const unsigned char *)address < found->start + found->size;
    return is_inside && found->object.context == context ? found : NULL;
}

static void dispose(void *object)
{
    strict_allocation *allocation = object;
    if (!allocation->start)
        return;
    ofz_strict_finish();
    ofz_strict_flush_writes_to(allocation);
    ofz_strict_unguard(allocation);
    ofz_strict_unregister_allocation(allocation);
    ofz_strict_unmap_block(&allocation->block);
}

static ze_result_t read_chain(const ze_base_desc_t *link, bool *is_relaxed)
{
    for (; link; link = link->pNext) {
        bool relaxes = link->stype == ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC;
        STRICT_RULE(relaxes || !ofz_strict_profile.has_old_checks, UNSUPPORTED_ENUMERATION,
                    "the descriptor chains a structure of the unknown type %#x", link->stype);
        *is_relaxed |= relaxes && (((const ze_relaxed_allocation_limits_exp_desc_t *)link)->flags &
                                   ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE);
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t back(strict_allocation *allocation, size_t alignment)
{
    bool is_on_device = allocation->type == ZE_MEMORY_TYPE_DEVICE;
    if (allocation->size > ofz_real.memory.totalSize ||
        !ofz_strict_map_block(&allocation->block, allocation->size, alignment))
        return allocation->type == ZE_MEMORY_TYPE_HOST ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                                       : ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    allocation->start = allocation->block.start;
    allocation->padded_size = allocation->size + ofz_strict_slack_after(allocation->size);
    OFZ_ZE_TRY(ofz_strict_register_allocation(allocation));
    if (!ofz_strict_profile.backs_late)
        OFZ_ZE_TRY(ofz_strict_back(allocation));
    memset(allocation->start, STRICT_PAINT, OFZ_MIN(allocation->size, GARBAGE_BYTES));
    ofz_strict_catch_faults();
    if (is_on_device)
        ofz_strict_guard(allocation);
    return ZE_RESULT_SUCCESS;
}

typedef struct request {
    ze_memory_type_t type;
    const strict_device *device;
    const void *chains[2];
    size_t size, alignment;
} request;

static ze_result_t allocate(ze_context_handle_t context_handle, request asked, void **pointer)
{
    static uint64_t last_id;
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    STRICT_REQUIRE(pointer);
    STRICT_RULE(asked.size > 0, UNSUPPORTED_SIZE, "the size is 0");
    STRICT_RULE(__builtin_popcountl(asked.alignment) <= 1, UNSUPPORTED_ALIGNMENT,
                "the alignment %zu is no power of two", asked.alignment);
    bool is_relaxed = false;
    OFZ_ZE_TRY(read_chain(asked.chains[0], &is_relaxed));
    OFZ_ZE_TRY(read_chain(asked.chains[1], &is_relaxed));
    if (asked.size > (is_relaxed ? SIZE_MAX / 4 : ofz_strict_allocation_limit()))
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;

    strict_allocation *allocation;
    STRICT_CREATE(allocation, STRICT_ALLOCATION, sizeof *allocation, context, dispose);
    allocation->type = asked.type;
    allocation->device = asked.device;
    allocation->size = asked.size;
    allocation->id = ++last_id;
    OFZ_ZE_TRY(ofz_strict_keep_if(back(allocation, asked.alignment), &allocation->object));
    *pointer = allocation->start;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t alloc_device(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc,
                                size_t size, size_t alignment, ze_device_handle_t device_handle,
                                void **pointer)
{
    STRICT_CALL(zeMemAllocDevice);
    STRICT_STRUCT(desc, DEVICE_MEM_ALLOC_DESC);
    STRICT_FIND_DEVICE(device, device_handle);
    return allocate(
        context, (request){ZE_MEMORY_TYPE_DEVICE, device, {desc->pNext}, size, alignment}, pointer);
}

static ze_result_t alloc_host(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc,
                              size_t size, size_t alignment, void **pointer)
{
    STRICT_CALL(zeMemAllocHost);
    STRICT_STRUCT(desc, HOST_MEM_ALLOC_DESC);
    return allocate(context, (request){ZE_MEMORY_TYPE_HOST, NULL, {desc->pNext}, size, alignment},
                    pointer);
}

static ze_result_t alloc_shared(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc,
                                const ze_host_mem_alloc_desc_t *host_desc, size_t size,
                                size_t alignment, ze_device_handle_t device, void **pointer)
{
    STRICT_CALL(zeMemAllocShared);
    STRICT_STRUCT(desc, DEVICE_MEM_ALLOC_DESC);
    STRICT_STRUCT(host_desc, HOST_MEM_ALLOC_DESC);
    if (device)
        STRICT_CHECK_DEVICE(device);
    const request asked = {ZE_MEMORY_TYPE_SHARED,
                           (const strict_device *)device,
                           {desc->pNext, host_desc->pNext},
                           size,
                           alignment};
    return allocate(context, asked, pointer);
}

static ze_result_t free_memory(ze_context_handle_t context_handle, void *pointer)
{
    STRICT_CALL(zeMemFree);
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    const strict_allocation *allocation = allocation_of(context, pointer);
    STRICT_RULE(allocation && allocation->start == pointer, INVALID_ARGUMENT,
                "%p is not the start of an allocation of %s", pointer, context->name);
    return ofz_strict_destroy(allocation, STRICT_ALLOCATION);
}

static ze_result_t get_properties(ze_context_handle_t context_handle, const void *pointer,
                                  ze_memory_allocation_properties_t *properties,
                                  ze_device_handle_t *device)
{
    STRICT_CALL(zeMemGetAllocProperties);
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    STRICT_STRUCT(properties, MEMORY_ALLOCATION_PROPERTIES);
    const strict_allocation *allocation = allocation_of(context, pointer);
    properties->type = allocation ? allocation->type : ZE_MEMORY_TYPE_UNKNOWN;
    properties->id = allocation ? allocation->id : 0;
    properties->pageSize = (uint64_t)getpagesize();
    if (device)
        *device = allocation ? (ze_device_handle_t)allocation->device : NULL;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_range(ze_context_handle_t context_handle, const void *pointer, void **start,
                             size_t *size)
{
    STRICT_CALL(zeMemGetAddressRange);
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    const strict_allocation *allocation = allocation_of(context, pointer);
    if (!allocation)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    if (start)
        *start = allocation->start;
    if (size)
        *size = allocation->size;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t change_residency(ze_context_handle_t context_handle,
                                    ze_device_handle_t device_handle, const void *pointer,
                                    bool is_resident)
{
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    STRICT_FIND_DEVICE(device, device_handle);
    strict_allocation *allocation = allocation_of(context, pointer);
    STRICT_RULE(allocation, INVALID_ARGUMENT, "%p is in no allocation of %s", pointer,
                context->name);
    OFZ_ZE_TRY(ofz_strict_check_reach(allocation, context, device));
    if (is_resident)
        OFZ_ZE_TRY(ofz_strict_back(allocation));
    ofz_strict_set_resident(allocation, is_resident);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t make_resident(ze_context_handle_t context, ze_device_handle_t device,
                                 void *pointer, size_t size)
{
    (void)size;
    STRICT_CALL(zeContextMakeMemoryResident);
    return change_residency(context, device, pointer, true);
}

static ze_result_t evict(ze_context_handle_t context, ze_device_handle_t device, void *pointer,
                         size_t size)
{
    (void)size;
    STRICT_CALL(zeContextEvictMemory);
    return change_residency(context, device, pointer, false);
}

void ofz_strict_wrap_memory(ze_dditable_t *table)
{
    table->Mem.pfnAllocDevice = alloc_device;
    table->Mem.pfnAllocHost = alloc_host;
    table->Mem.pfnAllocShared = alloc_shared;
    table->Mem.pfnFree = free_memory;
    table->Mem.pfnGetAllocProperties = get_properties;
    table->Mem.pfnGetAddressRange = get_range;
    table->Context.pfnMakeMemoryResident = make_resident;
    table->Context.pfnEvictMemory = evict;
}
