#include "runtime/queue/queue.h"

#include <stdio.h>

#include "runtime/api/graph.h"
#include "runtime/api_checks.h"
#include "runtime/memory/memory.h"
#include "runtime/stream/backlog.h"
#include "runtime/stream/trace_hooks.h"

offze_status ofz_queue_create(const ofz_stream_desc *desc, offze_queue **queue)
{
    OFZ_TRY(ofz_trace_start());
    offze_queue *created = calloc(1, sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    offze_status status = ofz_stream_create(desc, &created->stream);
    if (status != OFFZE_OK) {
        free(created);
        return status;
    }
    created->holders = 1;
    pthread_mutex_init(&created->pool.lock, NULL);
    *queue = created;
    return OFFZE_OK;
}

offze_status offze_queue_create(const offze_queue_desc *desc, offze_queue **queue)
{
    static const offze_queue_desc defaults = {.struct_size = sizeof defaults};
    desc = desc ? desc : &defaults;
    OFZ_ENTER(queue);
    OFZ_REQUIRE_DESC(desc);
    ofz_stream_desc stream = {.device = desc->device, .name = desc->name};
    if (!stream.device)
        OFZ_TRY(ofz_at(desc->site, offze_device_select(NULL, &stream.device)));
    return ofz_at(desc->site, ofz_queue_create(&stream, queue));
}

void ofz_queue_release(offze_queue *queue)
{
    if (--queue->holders != 0)
        return;
    ofz_error before; /* the caller may be about to report one */
    ofz_error_save(&before);
    if (queue->copy_stream)
        ofz_stream_close(queue->copy_stream);
    ofz_stream_close(queue->stream);
    ofz_pool_destroy(&queue->pool);
    ofz_allocation result;
    if (queue->spare_result && ofz_memory_find(queue->spare_result, &result))
        ofz_memory_drop(&result);
    ofz_memory_collect();
    free(queue);
    ofz_error_raise(&before);
}

offze_device *offze_queue_get_device(const offze_queue *queue)
{
    return queue ? queue->stream->device : NULL;
}

static offze_status check_not_recording(const offze_queue *queue, const char *what)
{
    if (ofz_queue_is_recording(queue))
        return ofz_fail(OFFZE_ERROR_RECORDING,
                        "%s is recording a graph, and a %s cannot be recorded", queue->stream->name,
                        what);
    return OFFZE_OK;
}

offze_status ofz_queue_check_live(offze_queue *queue, const char *what)
{
    ofz_stream *stream = queue->stream;
    OFZ_TRY(check_not_recording(queue, what));
    OFZ_TRY(ofz_backlog_check_caller(stream));
    if (!ofz_stream_has_failed(stream))
        return OFFZE_OK;
    pthread_mutex_lock(&stream->lock);
    offze_status status =
        ofz_stream_has_failed(stream) ? ofz_error_raise(&stream->failure) : OFFZE_OK;
    pthread_mutex_unlock(&stream->lock);
    return status;
}

static bool gave_up(offze_status status)
{
    return status == OFFZE_ERROR_TIMEOUT || status == OFFZE_ERROR_DEADLOCK;
}

/* Waits for a stream's end, and lets it work again once its failure has been reported. */
static offze_status wait_and_recover(ofz_point end, uint64_t deadline)
{
    ofz_stream *stream = end.stream;
    offze_status status = ofz_point_wait(end, deadline);
    if (!ofz_stream_has_failed(stream) || gave_up(status))
        return status;
    pthread_mutex_lock(&stream->lock);
    if (stream->broken)
        status = ofz_error_raise(&stream->failure);
    else if (status != OFFZE_OK)
        stream->failed_from = UINT64_MAX;
    pthread_mutex_unlock(&stream->lock);
    return status;
}

/* Neither stream recovers until both have ended, or a wait that gives up would lose a failure. */
static offze_status wait_for_streams(offze_queue *queue, uint64_t deadline)
{
    ofz_stream *copies = queue->copy_stream;
    if (!copies)
        return wait_and_recover(ofz_stream_end(queue->stream), deadline);
    ofz_point copies_end = ofz_stream_end(copies);
    offze_status status = ofz_point_wait(copies_end, deadline);
    if (!gave_up(status))
        status = wait_and_recover(ofz_stream_end(queue->stream), deadline);
    if (!gave_up(status))
        OFZ_TRY(wait_and_recover(copies_end, deadline));
    return status;
}

static offze_status wait_until(offze_queue *queue, uint64_t deadline)
{
    OFZ_TRY(ofz_backlog_check_caller(queue->stream));
    uint64_t start = ofz_wait_start();
    offze_status status = wait_for_streams(queue, deadline);
    ofz_notify_wait("queue wait", queue->stream, NULL, start);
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

offze_status offze_queue_destroy(offze_queue *queue)
{
    if (!queue)
        return OFFZE_OK;
    OFZ_TRY(ofz_check_process());
    offze_status status = wait_until(queue, OFZ_FOREVER);
    if (status == OFFZE_ERROR_DEADLOCK)
        return status;
    queue->destroyed = true;
    if (queue->recording)
        ofz_graph_free(atomic_exchange(&queue->recording, NULL));
    ofz_queue_release(queue);
    return status;
}

offze_status ofz_queue_get_copy_stream(offze_queue *queue, ofz_stream **stream)
{
    if (!(*stream = queue->copy_stream)) {
        char name[128];
        ofz_stream *created;
        snprintf(name, sizeof name, "%.100s transfers", queue->stream->name);
        OFZ_TRY(ofz_stream_create(
            &(ofz_stream_desc){queue->stream->device, .for_copies = true, .name = name}, &created));
        if (atomic_compare_exchange_strong(&queue->copy_stream, stream, created))
            *stream = created;
        else
            ofz_stream_close(created);
    }
    return OFFZE_OK;
}

void ofz_queue_note_host_write(offze_queue *queue, struct ofz_span span)
{
    queue->host_written.begin = OFZ_MIN(queue->host_written.begin, span.begin);
    queue->host_written.end = OFZ_MAX(queue->host_written.end, span.end);
    queue->host_written_by = queue->stream->submitted;
}
