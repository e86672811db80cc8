#include "runtime/stream/open_streams.h"

#include "base/guest.h"
#include "runtime/stream/backlog.h"
#include "runtime/stream/checkpoint.h"
#include "runtime/stream/wait.h"

static ofz_lock lock = OFZ_LOCK(STREAMS); /* guards these, and what device.h says */
static ofz_stream *newest;
static size_t open_count, index_count;

static void destroy_driver_objects(ofz_stream *stream)
{
    ofz_runner_destroy(&stream->runner);
    ofz_staging_destroy(&stream->staging, stream->device);
    if (!stream->borrows_list)
        ofz_list_destroy(&stream->list);
    ofz_pooled_event_release(stream->reserve);
    ofz_pooled_event_release(stream->spare);
}

/* Intel's drivers from before in-order lists can abort when a queue of low priority runs a list. */
static ze_command_queue_priority_t choose_priority(const ofz_stream_desc *desc)
{
    bool is_safe = desc->priority != ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW ||
                   desc->device->info.has_in_order_lists;
    return is_safe ? desc->priority : ZE_COMMAND_QUEUE_PRIORITY_NORMAL;
}

static offze_status make_driver_objects(ofz_stream *stream, const ofz_stream_desc *desc)
{
    offze_device *device = desc->device;
    ofz_engine *engine = desc->for_copies ? &device->copy : &device->compute;
    OFZ_TRY(ofz_vector_reserve(&stream->pending, 1));
    OFZ_TRY(ofz_context_open(device->context));
    OFZ_TRY(ofz_pooled_event_acquire(&device->events[OFZ_EVENT_PLAIN], &stream->reserve));
    if (!desc->list) {
        stream->runner.seat =
            (ofz_seat){desc->for_copies ? 0 : engine->next_queue++ % engine->queue_count,
                       choose_priority(desc)};
        return ofz_list_create_immediate(&stream->list, device, engine, stream->runner.seat);
    }
    OFZ_TRY(ofz_list_adopt(&stream->list, device, desc->list, desc->borrows_list));
    stream->borrows_list = desc->borrows_list;
    stream->lends_list = true;
    stream->may_use_any_memory = true;
    stream->submitted = stream->issued = 1; /* what the list is running already */
    return OFFZE_OK;
}

/* The lowest, so that the tables of later buffers stay small. */
static size_t take_index(offze_device *device)
{
    size_t *lowest = NULL;
    OFZ_EACH (index, &device->free_indices)
        lowest = !lowest || *index < *lowest ? index : lowest;
    if (!lowest)
        return index_count++;
    size_t taken = *lowest;
    *lowest = device->free_indices.items[--device->free_indices.count];
    return taken;
}

static void link_stream(ofz_stream *stream)
{
    OFZ_ASSERT_HELD(&lock);
    stream->index = take_index(stream->device);
    stream->next = newest;
    if (newest)
        newest->previous = stream;
    newest = stream;
    open_count++;
}

static offze_status create(const ofz_stream_desc *desc, ofz_stream **stream)
{
    ofz_stream *created;
    fenv_t host;
    OFZ_TRY(ofz_stream_allocate(desc->device, desc->name, &created));
    ofz_guest_hold_traps(&host); /* the driver may start threads */
    offze_status status = make_driver_objects(created, desc);
    ofz_guest_restore_traps(&host);
    if (status == OFFZE_OK) {
        *stream = created;
    } else {
        destroy_driver_objects(created);
        ofz_stream_release(created);
    }
    return status;
}

offze_status ofz_streams_open(const ofz_stream_desc *desc, ofz_stream **stream)
{
    OFZ_TRY(create(desc, stream));
    ofz_lock_take(&lock);
    link_stream(*stream);
    ofz_lock_release(&lock);
    return OFFZE_OK;
}

static void unlink_stream(ofz_stream *stream)
{
    ofz_lock_take(&lock);
    *(stream->previous ? &stream->previous->next : &newest) = stream->next;
    if (stream->next)
        stream->next->previous = stream->previous;
    open_count--;
    /* Without memory the index is merely not used again. */
    (void)ofz_vector_push(&stream->device->free_indices, stream->index);
    ofz_lock_release(&lock);
}

static bool try_to_close(ofz_stream *stream)
{
    ofz_lock_take(&stream->lock);
    stream->closed = stream->completed == stream->submitted;
    if (stream->closed)
        ofz_checkpoint_advance(stream, stream->completed);
    ofz_lock_release(&stream->lock);
    return stream->closed;
}

void ofz_streams_close(ofz_stream *stream)
{
    /* Another thread may still put a buffer's download here, until the stream is marked closed. */
    while (!try_to_close(stream))
        ofz_point_outlast(ofz_stream_end(stream));
    ofz_backlog_stop(stream);
    destroy_driver_objects(stream);
    unlink_stream(stream);
    ofz_stream_release(stream);
}

/* One buffer's failed transfer must not fail every other's, so a failed service stream is replaced.
 * The caller holds locks and cannot wait for it, so it is closed once it is found idle. */
static ofz_stream *take_idle_failure(offze_device *device)
{
    OFZ_EACH (failed, &device->failed_services) {
        ofz_stream *stream = *failed;
        if (ofz_point_reach(ofz_stream_end(stream), 0) && try_to_close(stream)) {
            *failed = device->failed_services.items[--device->failed_services.count];
            return stream;
        }
    }
    return NULL;
}

static offze_status renew_service(offze_device *device)
{
    if (device->service && !ofz_stream_has_failed(device->service))
        return OFFZE_OK;
    if (device->service)
        OFZ_TRY(ofz_vector_push(&device->failed_services, device->service));
    device->service = NULL;
    OFZ_TRY(create(&(ofz_stream_desc){device, .for_copies = true, .name = "transfers"},
                   &device->service));
    link_stream(device->service);
    return OFFZE_OK;
}

offze_status ofz_streams_get_service(offze_device *device, ofz_stream **stream)
{
    ofz_lock_take(&lock);
    offze_status status = renew_service(device);
    *stream = status == OFFZE_OK ? ofz_stream_retain(device->service) : NULL;
    ofz_stream *closed = take_idle_failure(device);
    ofz_lock_release(&lock);
    if (closed)
        ofz_streams_close(closed);
    return status;
}

void ofz_points_add(ofz_points *points, ofz_point point)
{
    if (ofz_vector_push(points, point) == OFFZE_OK)
        ofz_stream_retain(point.stream);
}

void ofz_points_clear(ofz_points *points)
{
    OFZ_EACH (point, points)
        ofz_stream_release(point->stream);
    ofz_vector_free(points);
}

offze_status ofz_streams_get_pending(ofz_points *points)
{
    ofz_lock_take(&lock);
    offze_status status = ofz_vector_reserve(points, open_count);
    for (ofz_stream *stream = newest; stream && status == OFFZE_OK; stream = stream->next)
        if (!ofz_point_is_reached(ofz_stream_end(stream)))
            points->items[points->count++] = ofz_stream_end(ofz_stream_retain(stream));
    ofz_lock_release(&lock);
    return status;
}
