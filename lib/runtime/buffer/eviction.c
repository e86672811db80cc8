#include "runtime/buffer/eviction.h"

#include "runtime/buffer/coherence.h"
#include "runtime/memory/memory.h"
#include "runtime/stream/wait.h"

/* Work that is behind a host task may be waiting for this very caller, so it is never waited for.
 */
static bool can_leave(const offze_buffer *root, bool may_wait)
{
    if (root->destroyed || root->storage->pins)
        return false;
    for (const ofz_lease *lease = NULL; (lease = ofz_lease_next(root, lease));) {
        ofz_point last = {lease->stream, lease->last_use};
        if (may_wait ? !ofz_point_is_issued(last) : !ofz_point_reach(last, 0))
            return false;
    }
    return true;
}

/* Gives false, and changes nothing, if some bytes are current there and nowhere else. */
static bool forget_copy(ofz_storage *storage, uint64_t copy)
{
    ofz_run run = {0};
    while (run.end < storage->bytes)
        if ((run = ofz_segments_run(&storage->segments, run.end, storage->bytes)).current == copy)
            return false;
    for (run.end = 0; run.end < storage->bytes;) {
        run = ofz_segments_run(&storage->segments, run.end, storage->bytes);
        run.current &= ~copy;
        ofz_segments_set(&storage->segments, run);
    }
    return true;
}

static bool evict(offze_buffer *root, const offze_device *device, bool may_wait)
{
    ofz_storage *storage = root->storage;
    size_t replica = ofz_storage_find_replica(storage, device);
    ofz_cause cause = {"eviction", root->info.site};
    if (!can_leave(root, may_wait))
        return false;
    ofz_lease_revoke(root, OFFZE_WRITE, NULL);
    if (ofz_coherence_download_unless(root, ~ofz_copy_bit(replica), cause) != OFFZE_OK ||
        !can_leave(root, true) || ofz_coherence_wait(root, OFFZE_WRITE, false) != OFFZE_OK)
        return false;

    /* The wait gave up the lock, so another thread may have used the buffer again. */
    ofz_lease_revoke(root, OFFZE_WRITE, NULL);
    if (!can_leave(root, false) || !storage->replicas.items[replica].resident ||
        !forget_copy(storage, ofz_copy_bit(replica)))
        return false;
    ofz_storage_free_replica(storage, &storage->replicas.items[replica]);
    return true;
}

static bool is_spared(const offze_buffer *root, const ofz_use *spared, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (spared[i].buffer->storage == root->storage)
            return true;
    return false;
}

static bool evict_one(offze_device *device, const ofz_use *spared, size_t count, bool may_wait)
{
    bool has_evicted = false;
    offze_buffer *root;
    for (size_t turns = ofz_residents_count();
         turns > 0 && !has_evicted && (root = ofz_residents_take_turn(device, ofz_view_retain));
         turns--) {
        ofz_lock_take(&root->storage->lock);
        has_evicted = !is_spared(root, spared, count) && evict(root, device, may_wait);
        ofz_lock_release(&root->storage->lock);
        ofz_view_release(root);
    }
    return has_evicted;
}

bool ofz_eviction_make_room(offze_device *device, const ofz_use *spared, size_t spared_count)
{
    OFZ_ASSERT_MAY_BLOCK();
    ofz_error before;
    ofz_error_save(&before);
    bool has_room = ofz_memory_wait_for_frees() || evict_one(device, spared, spared_count, false) ||
                    evict_one(device, spared, spared_count, true);
    ofz_error_raise(&before);
    return has_room;
}
