#include "runtime/memory/memory.h"

#include "guard_shape.h"
#include "runtime/check.h"
#include "runtime/stream/open_streams.h"
#include "runtime/stream/wait.h"

/* Enough for OpenCL's widest type, long16. */
enum { ALIGNMENT = 128 };

/* An allocation that was freed, and the work that may still use it: zeMemFree does not wait. */
typedef struct retiree {
    ofz_allocation allocation;
    ofz_points users;
    struct retiree *next;
} retiree;

/* Oldest first. Each waits for no less than the one before it. */
static ofz_lock lock = OFZ_LOCK(RETIRED);
static _Atomic(retiree *) oldest;
static retiree *newest;

/* On each side of an allocation. */
static size_t zone_bytes(void)
{
    return ofz_checking() ? OFZ_GUARD_BYTES : 0;
}

static void give_back(offze_device *device, void *memory)
{
    device->context->frees++;
    device->ze->zeMemFree(device->context->handle, memory);
}

void ofz_memory_deallocate(offze_device *device, offze_memory_kind kind, size_t bytes, void *memory)
{
    if (kind == OFFZE_MEMORY_DEVICE)
        device->allocated_bytes -= bytes;
    give_back(device, (char *)memory - zone_bytes());
}

static void free_retiree(retiree *retired)
{
    OFZ_EACH (user, &retired->users)
        ofz_stream_release(user->stream);
    ofz_vector_free(&retired->users);
    free(retired);
}

/* Frees from the oldest on, and gives the work that stops it, to be released, if any does. */
static ofz_point collect_until_busy(void)
{
    for (;;) {
        ofz_point busy = {0};
        ofz_lock_take(&lock);
        retiree *retired = oldest;
        for (size_t i = 0; retired && i < retired->users.count && !busy.stream; i++)
            if (!ofz_point_is_reached(retired->users.items[i]))
                busy = retired->users.items[i];
        ofz_stream_retain(busy.stream);
        if (retired && !busy.stream)
            oldest = retired->next;
        ofz_lock_release(&lock);
        if (!retired || busy.stream)
            return busy;
        ofz_memory_drop(&retired->allocation);
        free_retiree(retired);
    }
}

static bool collect(uint64_t deadline)
{
    bool has_waited = false;
    while (oldest) {
        ofz_point busy = collect_until_busy();
        bool is_reached = !busy.stream || ofz_point_reach(busy, deadline);
        ofz_stream_release(busy.stream);
        if (!is_reached)
            break;
        has_waited = true;
    }
    return has_waited;
}

void ofz_memory_collect(void)
{
    if (oldest)
        collect(0);
}

bool ofz_memory_wait_for_frees(void)
{
    return collect(OFZ_FOREVER);
}

offze_status ofz_memory_identify(offze_device *device, const void *pointer,
                                 ofz_allocation *allocation, bool *registered)
{
    *registered = ofz_registry_find(pointer, allocation);
    if (*registered && (allocation->retired || (allocation->block && !allocation->block->in_use)))
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p was freed", pointer);
    return *registered ? OFFZE_OK : ofz_allocation_query(device, pointer, allocation);
}

offze_status ofz_memory_retire(const ofz_allocation *allocation)
{
    retiree *retired = calloc(1, sizeof *retired);
    if (!retired)
        return ofz_out_of_memory();
    retired->allocation = *allocation;
    offze_status status = ofz_streams_get_pending(&retired->users);
    if (status == OFFZE_OK && !ofz_registry_retire(allocation))
        status = ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p was freed", (void *)allocation->start);
    if (status == OFFZE_OK && allocation->borrowed)
        ofz_registry_remove(allocation);
    if (status != OFFZE_OK || allocation->borrowed) {
        free_retiree(retired);
        return status;
    }
    ofz_lock_take(&lock);
    if (oldest)
        newest->next = retired;
    else
        oldest = retired;
    newest = retired;
    ofz_lock_release(&lock);
    return OFFZE_OK;
}

void ofz_memory_drop(const ofz_allocation *allocation)
{
    ofz_registry_remove(allocation);
    ofz_memory_deallocate(allocation->device, allocation->kind, allocation->bytes,
                          allocation->start + (allocation->is_adopted ? zone_bytes() : 0));
}

static offze_status ask_driver(offze_device *device, offze_memory_kind kind, size_t bytes,
                               void **memory)
{
    ze_context_handle_t context = device->context->handle;
    static const ze_relaxed_allocation_limits_exp_desc_t relaxed = {
        .stype = ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
        .flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
    const void *limits = device->info.has_large_allocations ? &relaxed : NULL;
    ze_device_mem_alloc_desc_t on_device = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
                                            .pNext = limits};
    ze_host_mem_alloc_desc_t on_host = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC,
                                        .pNext = kind == OFFZE_MEMORY_PINNED ? limits : NULL};
    if (kind == OFFZE_MEMORY_PINNED)
        return OFZ_ZE(device->ze, zeMemAllocHost, context, &on_host, bytes, ALIGNMENT, memory);
    if (kind == OFFZE_MEMORY_SHARED)
        return OFZ_ZE(device->ze, zeMemAllocShared, context, &on_device, &on_host, bytes, ALIGNMENT,
                      device->handle, memory);
    return OFZ_ZE(device->ze, zeMemAllocDevice, context, &on_device, bytes, ALIGNMENT,
                  device->handle, memory);
}

/* A driver may back memory only at its first use, where running out would fail a whole queue. */
static offze_status make_resident(offze_device *device, void *memory, size_t bytes)
{
    ze_result_t result = device->ze->zeContextMakeMemoryResident(device->context->handle,
                                                                 device->handle, memory, bytes);
    if (result != ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY) /* anything else shows at the first use */
        return OFFZE_OK;
    give_back(device, memory);
    return ofz_ze_check(result, "zeContextMakeMemoryResident");
}

offze_status ofz_memory_check_size(const offze_device *device, size_t bytes)
{
    const offze_device_info *info = &device->info;
    if (bytes <= info->max_allocation_bytes)
        return OFFZE_OK;
    bool would_fit = bytes <= info->memory_bytes;
    return ofz_fail(would_fit ? OFFZE_ERROR_TOO_LARGE : OFFZE_ERROR_OUT_OF_MEMORY,
                    "cannot allocate %zu bytes: %s has %zu, and allows %zu in one allocation%s",
                    bytes, info->name, info->memory_bytes, info->max_allocation_bytes,
                    would_fit && device->context->relaxes_limits
                        ? " unless OFFZE_LARGE_ALLOCATIONS=1 is set"
                        : "");
}

offze_status ofz_memory_allocate(offze_device *device, offze_memory_kind kind, size_t bytes,
                                 void **memory)
{
    const offze_device_info *info = &device->info;
    OFZ_TRY(ofz_memory_check_size(device, bytes));
    if (kind == OFFZE_MEMORY_SHARED && !info->has_shared_memory)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "%s has no shared memory", info->name);
    OFZ_TRY(ofz_context_open(device->context));
    ofz_memory_collect();
    offze_status status = ask_driver(device, kind, bytes + 2 * zone_bytes(), memory);
    if (status == OFFZE_OK && kind == OFFZE_MEMORY_DEVICE)
        status = make_resident(device, *memory, bytes + 2 * zone_bytes());
    if (status == OFFZE_OK && kind == OFFZE_MEMORY_DEVICE)
        device->allocated_bytes += bytes;
    if (status == OFFZE_OK)
        *memory = (char *)*memory + zone_bytes();
    else
        ofz_error_prefix("cannot allocate %zu bytes on %s, which has %zu", bytes, info->name,
                         info->memory_bytes);
    return status;
}

offze_status ofz_memory_create(ofz_allocation *allocation)
{
    void *memory;
    OFZ_TRY(ofz_memory_allocate(allocation->device, allocation->kind, allocation->bytes, &memory));
    allocation->start = memory;
    offze_status status = ofz_registry_add(allocation);
    if (status != OFFZE_OK)
        ofz_memory_deallocate(allocation->device, allocation->kind, allocation->bytes, memory);
    return status;
}
