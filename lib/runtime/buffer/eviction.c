#include "runtime/buffer/eviction.h"

#include "runtime/buffer/coherence.h"
#include "runtime/memory/memory.h"
#include "runtime/memory/pool.h"
#include "runtime/stream/wait.h"

typedef struct search {
    offze_device *device;
    const ofz_use *spared;
    size_t spared_count;
    ofz_points stalled; /* work behind host tasks, which keeps some memory from going */
} search;

static bool is_on_loan(ofz_point last)
{
    return last.stream->loan_begin <= last.sequence && last.sequence <= last.stream->loan_end &&
           last.sequence;
}

static bool can_leave(search *self, const offze_buffer *root, size_t replica, bool may_wait)
{
    if (!root->storage->replicas.items[replica].resident)
        return false; /* another thread has freed it */
    for (const ofz_lease *lease = NULL; (lease = ofz_lease_next(root, lease));) {
        ofz_point last = {lease->stream, lease->last_use};
        if (is_on_loan(last))
            return false;
        if (may_wait ? ofz_point_is_issued(last) : ofz_point_reach(last, 0))
            continue;
        if (may_wait)
            ofz_points_add(&self->stalled, last);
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

/* A queue that can recover still carries out its transfers, and its lease keeps the failure. */
static bool has_transferred(offze_status status)
{
    return status == OFFZE_OK || status == OFFZE_ERROR_KERNEL_FAILED ||
           status == OFFZE_ERROR_TASK_FAILED;
}

/* The wait gives up the lock, so another thread may use the buffer again meanwhile. */
static bool becomes_idle(search *self, offze_buffer *root, size_t replica, bool may_wait)
{
    if (!can_leave(self, root, replica, may_wait))
        return false;
    ofz_lease_revoke(root, OFFZE_WRITE, NULL);
    if (!has_transferred(ofz_coherence_wait(root, OFFZE_WRITE, false)))
        return false;
    ofz_lease_revoke(root, OFFZE_WRITE, NULL);
    return can_leave(self, root, replica, false);
}

/* The download starts only once the buffer is idle, so that it is no part of any queue's work. */
static bool evict(search *self, offze_buffer *root, const offze_device *device, bool may_wait)
{
    ofz_storage *storage = root->storage;
    size_t replica = ofz_storage_find_replica(storage, device);
    ofz_cause cause = {"eviction", root->info.site};
    if (!becomes_idle(self, root, replica, may_wait) ||
        ofz_coherence_download_unless(root, ~ofz_copy_bit(replica), cause) != OFFZE_OK ||
        !becomes_idle(self, root, replica, true) || !forget_copy(storage, ofz_copy_bit(replica)))
        return false;
    ofz_storage_free_replica(storage, &storage->replicas.items[replica]);
    return true;
}

static bool is_spared(const search *self, const ofz_resident *resident)
{
    for (size_t i = 0; resident->device == self->device && i < self->spared_count; i++)
        if (self->spared[i].buffer->storage == resident->root->storage)
            return true;
    return false;
}

static bool evict_one(search *self, bool may_wait)
{
    bool has_evicted = false;
    ofz_resident next;
    for (size_t turns = ofz_residents_count();
         turns > 0 && !has_evicted &&
         (next = ofz_residents_take_turn(self->device, ofz_view_retain)).root;
         turns--) {
        ofz_lock_take(&next.root->storage->lock);
        has_evicted = !is_spared(self, &next) && evict(self, next.root, next.device, may_wait);
        ofz_lock_release(&next.root->storage->lock);
        ofz_view_release(next.root);
    }
    return has_evicted;
}

static bool find_room(search *self)
{
    if (ofz_memory_free_early(&self->stalled))
        return true;
    if (!self->device)
        return false;
    return ofz_pools_trim(self->device) || evict_one(self, false) || evict_one(self, true);
}

/* Any of the tasks may end first, and one may be waiting for this very caller, so the wait is
 * brief. False if each is known to wait for the caller. */
static bool wait_a_little(const ofz_points *stalled)
{
    OFZ_EACH (point, stalled)
        if (ofz_point_wait_issued(*point, ofz_now() + OFZ_NS_PER_SECOND / 100) !=
            OFFZE_ERROR_DEADLOCK)
            return true;
    return false;
}

bool ofz_eviction_make_room(offze_device *device, const ofz_use *spared, size_t spared_count)
{
    OFZ_ASSERT_MAY_BLOCK();
    search self = {device, spared, .spared_count = spared_count};
    ofz_error before;
    ofz_error_save(&before);
    bool has_room, has_hope;
    do {
        has_room = find_room(&self) || (device && ofz_memory_was_contested(device));
        has_hope = !has_room && wait_a_little(&self.stalled);
        ofz_points_clear(&self.stalled);
    } while (has_hope);
    ofz_error_raise(&before);
    return has_room;
}

bool ofz_eviction_helps(offze_status status, offze_device *device)
{
    return ofz_memory_wants_room(status) && ofz_eviction_make_room(device, NULL, 0);
}
