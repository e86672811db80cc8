#include "runtime/memory/memory.h"

#include "guard_shape.h"
#include "runtime/check.h"
#include "runtime/stream/open_streams.h"
#include "runtime/stream/wait.h"

/* What CUDA promises, which is more than OpenCL's widest type needs. */
enum { ALIGNMENT = 256 };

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

static _Thread_local uint64_t known_changes; /* those that it has made, or been told of */

/* Two cards that share a count only cost each other a search. */
static _Atomic uint64_t *changes_of(const offze_device *device)
{
    static _Atomic uint64_t counts[61];
    return &counts[(uintptr_t)ofz_device_card(device) % OFZ_COUNT(counts)];
}

void ofz_memory_note_change(const offze_device *device)
{
    ++*changes_of(device);
    known_changes++;
}

bool ofz_memory_was_contested(const offze_device *device)
{
    const uint64_t known = known_changes;
    known_changes = *changes_of(device);
    return known_changes != known;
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
    ofz_memory_note_change(device);
}

static void free_retiree(retiree *retired)
{
    ofz_points_clear(&retired->users);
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

__attribute__((noinline)) static void collect(void)
{
    for (bool is_reached = true; oldest && is_reached;) {
        ofz_point busy = collect_until_busy();
        is_reached = !busy.stream || ofz_point_reach(busy, 0);
        ofz_stream_release(busy.stream);
    }
}

/* Every wait comes here, and few find anything to free. */
void ofz_memory_collect(void)
{
    if (oldest)
        collect();
}

/* Only a command that was given device memory, or that can find it by itself, can use it. Any host
 * task can use the host's. */
static bool may_use(ofz_point user, const ofz_allocation *allocation)
{
    return !ofz_point_is_reached(user) &&
           (allocation->kind != OFFZE_MEMORY_DEVICE || user.stream->may_use_any_memory ||
            (allocation->users & ofz_stream_bit(user.stream)));
}

/* Takes out a retiree that nothing can use; or else adds a user of each to `busy`. */
static retiree *take_unused(ofz_points *busy)
{
    ofz_lock_take(&lock);
    retiree *before = NULL, *retired = oldest;
    for (; retired; before = retired, retired = retired->next) {
        const ofz_point *blocker = NULL;
        OFZ_EACH (user, &retired->users)
            if (may_use(*user, &retired->allocation) && (!blocker || !ofz_point_is_issued(*user)))
                blocker = user;
        if (!blocker)
            break;
        ofz_points_add(busy, *blocker);
    }
    if (retired && before)
        before->next = retired->next;
    else if (retired)
        oldest = retired->next;
    if (retired && retired == newest)
        newest = before;
    ofz_lock_release(&lock);
    return retired;
}

bool ofz_memory_free_early(ofz_points *stalled)
{
    for (;;) {
        ofz_points busy = {0};
        retiree *unused = take_unused(&busy);
        bool has_waited = false;
        OFZ_EACH (user, &busy)
            if (!unused && !has_waited && ofz_point_is_issued(*user))
                has_waited = ofz_point_reach(*user, OFZ_FOREVER);
            else if (!unused && !has_waited)
                ofz_points_add(stalled, *user);
        ofz_points_clear(&busy);
        if (unused) {
            ofz_memory_drop(&unused->allocation);
            free_retiree(unused);
        }
        if (unused || !has_waited)
            return unused != NULL;
    }
}

offze_status ofz_memory_identify(offze_device *device, const ofz_stream *user, const void *pointer,
                                 ofz_allocation *allocation, bool *registered)
{
    *registered = ofz_registry_note_users(pointer, user ? ofz_stream_bit(user) : 0, allocation);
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
    if (status == OFFZE_OK && !ofz_registry_retire(&retired->allocation))
        status = ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p was freed", (void *)allocation->start);
    if (status != OFFZE_OK) {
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
