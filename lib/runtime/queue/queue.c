#include "runtime/queue/queue.h"

#include <stdio.h>

#include "runtime/api_checks.h"
#include "runtime/buffer/eviction.h"
#include "runtime/memory/memory.h"
#include "runtime/program/step.h"
#include "runtime/stream/wait.h"

static ofz_lock lock = OFZ_LOCK(QUEUES); /* guards the links between the queues */
static offze_queue *oldest, *newest;

static void link_queue(offze_queue *queue)
{
    ofz_lock_take(&lock);
    queue->older = newest;
    *(newest ? &newest->newer : &oldest) = queue;
    newest = queue;
    ofz_lock_release(&lock);
}

static void unlink_queue(offze_queue *queue)
{
    ofz_lock_take(&lock);
    *(queue->older ? &queue->older->newer : &oldest) = queue->newer;
    *(queue->newer ? &queue->newer->older : &newest) = queue->older;
    ofz_lock_release(&lock);
}

offze_status ofz_queue_create(const ofz_stream_desc *desc, offze_site site, offze_queue **queue)
{
    OFZ_TRY(ofz_trace_start());
    offze_queue *created = calloc(1, sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    offze_status status;
    do
        status = ofz_streams_open(desc, &created->stream);
    while (ofz_eviction_helps(status, desc->device));
    if (status != OFFZE_OK) {
        free(created);
        return status;
    }
    created->holders = 1;
    ofz_pool_create(&created->pool, desc->device, ofz_stream_bit(created->stream));
    link_queue(created);
    ofz_check_note_made(*queue = created, "queue", site);
    return OFFZE_OK;
}

offze_status offze_queue_create(const offze_queue_desc *desc, offze_queue **queue)
{
    static const offze_queue_desc defaults = {.struct_size = sizeof defaults};
    desc = desc ? desc : &defaults;
    OFZ_ENTER(queue);
    OFZ_REQUIRE_DESC(desc);
    static const ze_command_queue_priority_t priorities[] = {
        [OFFZE_PRIORITY_NORMAL] = ZE_COMMAND_QUEUE_PRIORITY_NORMAL,
        [OFFZE_PRIORITY_LOW] = ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW,
        [OFFZE_PRIORITY_HIGH] = ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH};
    if ((size_t)desc->priority >= OFZ_COUNT(priorities))
        return ofz_at(desc->site, ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "%d is no priority",
                                           (int)desc->priority));
    ofz_stream_desc stream = {desc->device, .name = desc->name,
                              .priority = priorities[desc->priority]};
    if (!stream.device)
        OFZ_TRY(ofz_at(desc->site, offze_device_select(NULL, &stream.device)));
    return ofz_at(desc->site, ofz_queue_create(&stream, desc->site, queue));
}

static void drop_own_memory(const void *memory)
{
    ofz_allocation allocation;
    if (memory && ofz_registry_find(memory, &allocation))
        ofz_memory_drop(&allocation);
}

void ofz_queue_release(offze_queue *queue)
{
    if (--queue->holders != 0)
        return;
    ofz_error before; /* the caller may be about to report one */
    ofz_error_save(&before);
    if (queue->copy_stream)
        ofz_streams_close(queue->copy_stream);
    ofz_streams_close(queue->stream);
    ofz_step_destroy(queue->step);
    ofz_pool_destroy(&queue->pool);
    drop_own_memory(queue->spare_result);
    ofz_memory_collect();
    ofz_check_free(queue);
    ofz_error_raise(&before);
}

offze_device *offze_queue_get_device(const offze_queue *queue)
{
    return queue && ofz_check_alive(queue) == OFFZE_OK ? queue->stream->device : NULL;
}

static offze_status check_not_recording(const offze_queue *queue, const char *what)
{
    if (queue->is_recording)
        return ofz_fail(OFFZE_ERROR_RECORDING,
                        "%s is recording a graph, and a %s cannot be recorded", queue->stream->name,
                        what);
    return OFFZE_OK;
}

offze_status ofz_queue_check_live(offze_queue *queue, const char *what)
{
    ofz_stream *stream = queue->stream;
    OFZ_TRY(check_not_recording(queue, what));
    OFZ_TRY(ofz_stream_check_caller(stream));
    if (!ofz_stream_has_failed(stream))
        return OFFZE_OK;
    ofz_lock_take(&stream->lock);
    offze_status status = ofz_stream_check(stream);
    ofz_lock_release(&stream->lock);
    return status;
}

static bool gave_up(offze_status status)
{
    return status == OFFZE_ERROR_TIMEOUT || status == OFFZE_ERROR_DEADLOCK;
}

/* Waits for a stream's end, and lets it work again once its failure has been reported. Commands
 * that other threads have put behind the failure meanwhile must first have been dropped too. */
static offze_status wait_and_recover(ofz_stream *stream, uint64_t deadline)
{
    for (;;) {
        offze_status status = ofz_point_wait(ofz_stream_end(stream), deadline);
        if (!ofz_stream_has_failed(stream) || gave_up(status))
            return status;
        OFZ_TRY(ofz_stream_lock_by(stream, deadline));
        if (stream->broken)
            status = ofz_stream_check(stream);
        bool is_over = status == OFFZE_OK || stream->broken || !ofz_stream_has_backlog(stream);
        if (is_over && status != OFFZE_OK && ofz_stream_has_failed(stream))
            ofz_stream_recover(stream);
        ofz_lock_release(&stream->lock);
        if (is_over)
            return status;
    }
}

/* Neither stream recovers until both have ended, or a wait that gives up would lose a failure. */
static offze_status wait_for_streams(offze_queue *queue, uint64_t deadline)
{
    ofz_stream *copies = queue->copy_stream;
    if (!copies)
        return wait_and_recover(queue->stream, deadline);
    offze_status status = ofz_point_wait(ofz_stream_end(copies), deadline);
    if (!gave_up(status))
        status = wait_and_recover(queue->stream, deadline);
    if (!gave_up(status))
        OFZ_TRY(wait_and_recover(copies, deadline));
    return status;
}

static offze_status wait_until(offze_queue *queue, uint64_t deadline)
{
    OFZ_TRY(ofz_stream_check_caller(queue->stream));
    uint64_t start = ofz_trace_time();
    atomic_store_explicit(&queue->stream->loan_end, 0, memory_order_relaxed);
    offze_status status = wait_for_streams(queue, deadline);
    ofz_trace_wait("queue wait", queue->stream, NULL, start);
    ofz_memory_collect();
    return status;
}

offze_status offze_queue_wait(offze_queue *queue)
{
    OFZ_ENTER(queue);
    OFZ_TRY(check_not_recording(queue, "wait"));
    return wait_until(queue, OFZ_FOREVER);
}

offze_status offze_queue_wait_for(offze_queue *queue, double seconds)
{
    OFZ_ENTER(queue);
    uint64_t deadline;
    OFZ_TRY(ofz_deadline(seconds, &deadline));
    OFZ_TRY(check_not_recording(queue, "wait"));
    return ofz_blame_timeout(seconds, wait_until(queue, deadline));
}

static void add_end(ofz_points *ends, ofz_stream *stream)
{
    if (stream && !ofz_point_is_done(ofz_stream_end(stream)))
        ends->items[ends->count++] = ofz_stream_end(ofz_stream_retain(stream));
}

/* The points hold the streams and not the queues, so other threads may destroy those meanwhile. */
static offze_status find_unfinished(const offze_device *device, ofz_points *ends)
{
    offze_status status = OFFZE_OK;
    ofz_lock_take(&lock);
    for (offze_queue *queue = oldest; queue && status == OFFZE_OK; queue = queue->newer) {
        const offze_device *own = queue->stream->device;
        if ((own == device || own->info.parent == device) &&
            (status = ofz_vector_reserve(ends, 2)) == OFFZE_OK) {
            add_end(ends, queue->stream);
            add_end(ends, queue->copy_stream);
        }
    }
    ofz_lock_release(&lock);
    return status;
}

/* No stream recovers until all have ended, or a wait that gives up would lose a failure. */
static offze_status wait_for_all(const ofz_points *ends)
{
    OFZ_EACH (end, ends)
        OFZ_TRY(ofz_stream_check_caller(end->stream));
    ofz_error first;
    bool has_failed = false;
    OFZ_EACH (end, ends) {
        const offze_status status = ofz_point_wait(*end, OFZ_FOREVER);
        if (gave_up(status))
            return status;
        if (status != OFFZE_OK && !has_failed)
            ofz_error_save(&first);
        has_failed |= status != OFFZE_OK;
    }
    OFZ_EACH (end, ends)
        if (ofz_point_has_failed(*end))
            wait_and_recover(end->stream, OFZ_FOREVER);
    return has_failed ? ofz_error_raise(&first) : OFFZE_OK;
}

offze_status offze_device_wait(offze_device *device)
{
    OFZ_ENTER(device);
    const uint64_t start = ofz_trace_time();
    ofz_points ends = {0};
    offze_status status = find_unfinished(device, &ends);
    if (status == OFFZE_OK)
        status = wait_for_all(&ends);
    ofz_trace_wait("device wait", ends.count == 1 ? ends.items->stream : NULL, NULL, start);
    ofz_points_clear(&ends);
    ofz_memory_collect();
    return status;
}

offze_status offze_queue_destroy(offze_queue *queue)
{
    if (!queue)
        return OFFZE_OK;
    OFZ_ENTER(queue);
    offze_status status = wait_until(queue, OFZ_FOREVER);
    if (status == OFFZE_ERROR_DEADLOCK)
        return status;
    unlink_queue(queue);
    ofz_check_note_destroyed(queue);
    queue->destroyed = true;
    ofz_recording_clear(&queue->recording);
    ofz_queue_release(queue);
    return status;
}

offze_status ofz_queue_get_copy_stream(offze_queue *queue, ofz_stream **stream)
{
    if (!(*stream = queue->copy_stream)) {
        char name[128];
        ofz_stream *created;
        snprintf(name, sizeof name, "%.100s transfers", queue->stream->name);
        OFZ_TRY(ofz_streams_open(
            &(ofz_stream_desc){queue->stream->device, .for_copies = true, .name = name}, &created));
        if (atomic_compare_exchange_strong(&queue->copy_stream, stream, created))
            *stream = created;
        else
            ofz_streams_close(created);
    }
    return OFFZE_OK;
}

void ofz_queue_note_host_write(offze_queue *queue, struct ofz_span span)
{
    OFZ_ASSERT_HELD(&queue->stream->lock);
    queue->host_written.begin = OFZ_MIN(queue->host_written.begin, span.begin);
    queue->host_written.end = OFZ_MAX(queue->host_written.end, span.end);
    queue->host_written_by = queue->stream->submitted;
}

void ofz_queue_set_recording(offze_queue *queue, bool is_recording)
{
    OFZ_ASSERT_HELD(&queue->stream->lock);
    queue->is_recording = is_recording;
    queue->stream->detours &= ~(unsigned)OFZ_DETOUR_RECORDING;
    queue->stream->detours |= is_recording ? OFZ_DETOUR_RECORDING : 0;
}

bool ofz_queue_make_room(offze_queue *queue, const ofz_use *spared, size_t spared_count)
{
    if (queue->stream->loan_end !=
        UINT64_MAX) /* this call is no part of the loan, so it ends that */
        queue->stream->loan_end = 0;
    return ofz_eviction_make_room(queue->stream->device, spared, spared_count);
}

offze_status ofz_queue_bind(offze_queue *queue, offze_kernel *kernel, ofz_binding **binding)
{
    offze_status status;
    do
        status = ofz_binding_get(kernel, queue->stream, binding);
    while (ofz_memory_wants_room(status) && ofz_queue_make_room(queue, NULL, 0));
    return status;
}
