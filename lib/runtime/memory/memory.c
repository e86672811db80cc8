#include "runtime/memory/memory.h"

#include "runtime/api_checks.h"
#include "runtime/memory/pool.h"
#include "runtime/stream/stream.h"

/* Enough for OpenCL's widest type, long16. */
enum { ALIGNMENT = 128 };

/* An allocation that was freed, and the work that may still use it: zeMemFree does not wait. */
typedef struct retiree {
    ofz_allocation allocation;
    ofz_points users;
    struct retiree *next;
} retiree;

/* Oldest first. Each waits for no less than the one before it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(retiree *) oldest;
static retiree *newest;

void ofz_memory_deallocate(offze_device *device, void *memory)
{
    device->context->frees++;
    device->ze->zeMemFree(device->context->handle, memory);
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
        pthread_mutex_lock(&lock);
        retiree *retired = oldest;
        for (size_t i = 0; retired && i < retired->users.count && !busy.stream; i++)
            if (!ofz_point_is_reached(retired->users.items[i]))
                busy = retired->users.items[i];
        ofz_stream_retain(busy.stream);
        if (retired && !busy.stream)
            oldest = retired->next;
        pthread_mutex_unlock(&lock);
        if (!retired || busy.stream)
            return busy;
        ofz_memory_deallocate(retired->allocation.device, retired->allocation.start);
        free_retiree(retired);
    }
}

static void collect(bool block)
{
    for (bool progress = true; progress && oldest;) {
        ofz_point busy = collect_until_busy();
        progress = busy.stream && ofz_point_reach(busy, block ? OFZ_FOREVER : 0);
        ofz_stream_release(busy.stream);
    }
}

void ofz_memory_collect(void)
{
    collect(false);
}

static bool is_retiring(const char *pointer)
{
    bool found = false;
    if (!oldest)
        return false;
    pthread_mutex_lock(&lock);
    for (const retiree *retired = oldest; retired && !found; retired = retired->next)
        found =
            (uintptr_t)pointer - (uintptr_t)retired->allocation.start < retired->allocation.bytes;
    pthread_mutex_unlock(&lock);
    return found;
}

offze_status ofz_memory_identify(offze_device *device, const void *pointer,
                                 ofz_allocation *allocation, bool *registered)
{
    *registered = ofz_memory_find(pointer, allocation);
    if (*registered ? allocation->block && !allocation->block->in_use : is_retiring(pointer))
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p was freed", pointer);
    return *registered ? OFFZE_OK : ofz_memory_query(device, pointer, allocation);
}

offze_status ofz_memory_retire(const ofz_allocation *allocation)
{
    retiree *retired = calloc(1, sizeof *retired);
    if (!retired)
        return ofz_out_of_memory();
    retired->allocation = *allocation;
    offze_status status = ofz_streams_get_pending(&retired->users);
    if (status == OFFZE_OK && !ofz_memory_unregister(allocation))
        status = ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p was freed", (void *)allocation->start);
    if (status != OFFZE_OK || allocation->borrowed) {
        free_retiree(retired);
        return status;
    }
    pthread_mutex_lock(&lock);
    if (oldest)
        newest->next = retired;
    else
        oldest = retired;
    newest = retired;
    pthread_mutex_unlock(&lock);
    return OFFZE_OK;
}

void ofz_memory_drop(const ofz_allocation *allocation)
{
    ofz_memory_unregister(allocation);
    ofz_memory_deallocate(allocation->device, allocation->start);
}

static offze_status ask_driver(offze_device *device, offze_memory_kind kind, size_t bytes,
                               void **memory)
{
    ze_context_handle_t context = device->context->handle;
    ze_device_mem_alloc_desc_t on_device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    ze_host_mem_alloc_desc_t on_host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    if (kind == OFFZE_MEMORY_PINNED)
        return OFZ_ZE(device->ze, zeMemAllocHost, context, &on_host, bytes, ALIGNMENT, memory);
    if (kind == OFFZE_MEMORY_SHARED)
        return OFZ_ZE(device->ze, zeMemAllocShared, context, &on_device, &on_host, bytes, ALIGNMENT,
                      device->handle, memory);
    return OFZ_ZE(device->ze, zeMemAllocDevice, context, &on_device, bytes, ALIGNMENT,
                  device->handle, memory);
}

offze_status ofz_memory_allocate(offze_device *device, offze_memory_kind kind, size_t bytes,
                                 void **memory)
{
    const offze_device_info *info = &device->info;
    if (bytes > info->max_allocation_bytes)
        return ofz_fail(bytes > info->memory_bytes ? OFFZE_ERROR_OUT_OF_MEMORY
                                                   : OFFZE_ERROR_TOO_LARGE,
                        "cannot allocate %zu bytes: %s has %zu, and allows %zu in one allocation",
                        bytes, info->name, info->memory_bytes, info->max_allocation_bytes);
    if (kind == OFFZE_MEMORY_SHARED && !info->has_shared_memory)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "%s has no shared memory", info->name);
    OFZ_TRY(ofz_context_open(device->context));
    collect(false);
    offze_status status = ask_driver(device, kind, bytes, memory);
    if (status == OFFZE_ERROR_OUT_OF_MEMORY && oldest) {
        collect(true);
        status = ask_driver(device, kind, bytes, memory);
    }
    if (status != OFFZE_OK)
        ofz_error_prefix("cannot allocate %zu bytes on %s, which has %zu", bytes, info->name,
                         info->memory_bytes);
    return status;
}

offze_status ofz_memory_create(ofz_allocation *allocation)
{
    void *memory;
    OFZ_TRY(ofz_memory_allocate(allocation->device, allocation->kind, allocation->bytes, &memory));
    allocation->start = memory;
    offze_status status = ofz_memory_register(allocation);
    if (status != OFFZE_OK)
        ofz_memory_deallocate(allocation->device, memory);
    return status;
}

offze_status offze_memory_alloc(offze_device *device, offze_memory_kind kind, size_t bytes,
                                void **memory)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(memory);
    if ((unsigned)kind > OFFZE_MEMORY_SHARED)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "%d is no kind of memory", (int)kind);
    ofz_allocation allocation = {.bytes = bytes, .device = device, .kind = kind};
    if (bytes)
        OFZ_TRY(ofz_memory_create(&allocation));
    *memory = allocation.start;
    return OFFZE_OK;
}

offze_status offze_memory_free(void *memory)
{
    if (!memory)
        return OFFZE_OK;
    OFZ_TRY(ofz_check_process());
    ofz_allocation allocation;
    if (!ofz_memory_find(memory, &allocation) || allocation.start != memory)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        "%p is not the start of a live allocation of offze_memory_alloc", memory);
    if (allocation.block)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p is a pool's: use offze_queue_free",
                        memory);
    OFZ_TRY(ofz_memory_retire(&allocation));
    collect(false);
    return OFFZE_OK;
}
