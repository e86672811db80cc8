/* Pinning the program's own memory. */
#include <offze/memory.h>

#include "runtime/api_checks.h"
#include "runtime/buffer/coherence.h"
#include "runtime/memory/pin.h"
#include "runtime/stream/open_streams.h"
#include "runtime/stream/wait.h"

/* The library pins a buffer's memory unasked, so that must never stand in the user's way. */
static offze_status give_way(offze_buffer *root)
{
    ofz_lock_take(&root->storage->lock);
    ofz_lease_revoke(root, OFFZE_WRITE, NULL);
    bool is_idle = ofz_coherence_wait(root, OFFZE_WRITE, false) != OFFZE_ERROR_DEADLOCK;
    if (is_idle)
        ofz_storage_unpin(root->storage);
    ofz_lock_release(&root->storage->lock);
    ofz_view_release(root);
    return is_idle ? OFFZE_OK : OFFZE_ERROR_DEADLOCK;
}

static offze_status pin(const offze_device *device, void *memory, size_t bytes)
{
    for (;;) {
        offze_buffer *other = NULL;
        offze_status status = ofz_pin_add(device, memory, bytes, &other, ofz_view_retain);
        if (!other)
            return status;
        OFZ_TRY(give_way(other));
    }
}

offze_status offze_memory_pin(offze_device *device, void *memory, size_t bytes)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(memory);
    const uintptr_t start = (uintptr_t)memory;
    if (bytes == 0 || bytes > UINTPTR_MAX - start)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "%zu bytes at %p cannot be pinned", bytes,
                        memory);
    offze_status status = pin(device, memory, bytes);
    if (status != OFFZE_OK)
        ofz_error_prefix("cannot pin %zu bytes at %p", bytes, memory);
    return status;
}

static offze_status wait_for_all_work(void)
{
    ofz_points ends = {0};
    offze_status status = ofz_streams_get_pending(&ends);
    OFZ_EACH (end, &ends) {
        if (status == OFFZE_OK)
            status = ofz_point_wait_issued(*end, OFZ_FOREVER);
        if (status == OFFZE_OK)
            ofz_point_reach(*end, OFZ_FOREVER);
    }
    ofz_points_clear(&ends);
    return status;
}

offze_status offze_memory_unpin(void *memory)
{
    if (!memory)
        return OFFZE_OK;
    OFZ_TRY(ofz_check_handle(NULL));
    OFZ_TRY(wait_for_all_work());
    if (!ofz_pin_remove(memory, NULL))
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        "%p is not the start of what offze_memory_pin was given", memory);
    return OFFZE_OK;
}
