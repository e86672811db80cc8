/* A stream's life, and the set of open streams. */
#include "runtime/stream/stream.h"

#include <stdio.h>

#include "runtime/stream/backlog.h"
#include "runtime/stream/issue.h"

static pthread_mutex_t streams_lock = PTHREAD_MUTEX_INITIALIZER;
static ofz_stream *open_streams;

static void destroy_driver_objects(ofz_stream *stream)
{
    ofz_runner_destroy(&stream->runner);
    if (stream->list.handle && !stream->borrows_list)
        stream->list.ze->zeCommandListDestroy(stream->list.handle);
    ofz_signal_release(stream->reserve);
}

static offze_status set_up(ofz_stream *stream, const ofz_stream_desc *desc)
{
    offze_device *device = desc->device;
    int length = desc->name ? asprintf(&stream->name, "%s", desc->name)
                            : asprintf(&stream->name, "queue %zu", (size_t)stream->id);
    if (length < 0) {
        stream->name = NULL;
        return ofz_out_of_memory();
    }
    OFZ_TRY(ofz_context_open(device->context));
    OFZ_TRY(ofz_signal_acquire(&device->plain_signals, &stream->reserve));
    if (!desc->list)
        return ofz_list_create_immediate(&stream->list, device,
                                         desc->for_copies ? &device->copy : &device->compute);
    stream->list = (ofz_list){device->ze, desc->list, &device->compute, .needs_barrier = true};
    ofz_stream_count_issued(stream); /* what the list is running already */
    return OFFZE_OK;
}

offze_status ofz_stream_create(const ofz_stream_desc *desc, ofz_stream **stream)
{
    static _Atomic uint64_t last_id;
    ofz_stream *created = calloc(1, sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    pthread_mutex_init(&created->lock, NULL);
    pthread_cond_init(&created->backlog.arrived, NULL);
    pthread_cond_init(&created->backlog.advanced, NULL);
    created->failed_from = UINT64_MAX;
    created->holders = 1;
    created->id = ++last_id;
    created->device = created->runner.device = desc->device;
    created->borrows_list = desc->borrows_list;

    offze_status status = set_up(created, desc);
    if (status != OFFZE_OK) {
        destroy_driver_objects(created);
        ofz_stream_release(created);
        return status;
    }
    pthread_mutex_lock(&streams_lock);
    created->next = open_streams;
    open_streams = created;
    pthread_mutex_unlock(&streams_lock);
    *stream = created;
    return OFFZE_OK;
}

void ofz_stream_close(ofz_stream *stream)
{
    /* Another thread may still put a buffer's download here, until the stream is marked closed. */
    for (bool closed = false; !closed;) {
        ofz_stream_quiesce(stream);
        pthread_mutex_lock(&stream->lock);
        closed = stream->completed == stream->submitted;
        stream->closed = closed;
        if (closed && stream->holds.count)
            ofz_progress_drain(stream);
        pthread_mutex_unlock(&stream->lock);
    }
    ofz_backlog_stop(stream);
    destroy_driver_objects(stream);

    pthread_mutex_lock(&streams_lock);
    ofz_stream **link = &open_streams;
    while (*link != stream)
        link = &(*link)->next;
    *link = stream->next;
    pthread_mutex_unlock(&streams_lock);
    ofz_stream_release(stream);
}

ofz_stream *ofz_stream_retain(ofz_stream *stream)
{
    if (stream)
        stream->holders++;
    return stream;
}

void ofz_stream_release(ofz_stream *stream)
{
    if (!stream || --stream->holders != 0)
        return;
    pthread_cond_destroy(&stream->backlog.arrived);
    pthread_cond_destroy(&stream->backlog.advanced);
    pthread_mutex_destroy(&stream->lock);
    ofz_vector_free(&stream->backlog.commands);
    ofz_vector_free(&stream->holds);
    free(stream->name);
    free(stream);
}

offze_status ofz_stream_get_service(offze_device *device, ofz_stream **stream)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    ofz_stream *failed = NULL;
    offze_status status = OFFZE_OK;
    pthread_mutex_lock(&lock);
    /* One buffer's failed transfer must not fail every other's. */
    if (device->service && ofz_stream_has_failed(device->service)) {
        failed = device->service;
        device->service = NULL;
    }
    if (!device->service)
        status = ofz_stream_create(
            &(ofz_stream_desc){device, .for_copies = true, .name = "transfers"}, &device->service);
    *stream = ofz_stream_retain(device->service);
    pthread_mutex_unlock(&lock);
    if (failed)
        ofz_stream_close(failed);
    return status;
}

offze_status ofz_streams_get_pending(ofz_points *points)
{
    size_t count = 0;
    pthread_mutex_lock(&streams_lock);
    for (ofz_stream *stream = open_streams; stream; stream = stream->next)
        count++;
    offze_status status = ofz_vector_reserve(points, count);
    for (ofz_stream *stream = open_streams; stream && status == OFFZE_OK; stream = stream->next)
        if (!ofz_point_is_reached(ofz_stream_end(stream)))
            points->items[points->count++] = ofz_stream_end(ofz_stream_retain(stream));
    pthread_mutex_unlock(&streams_lock);
    return status;
}
