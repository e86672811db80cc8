#include "runtime/api/event.h"

#include "runtime/api_checks.h"
#include "runtime/stream/backlog.h"
#include "runtime/stream/trace_hooks.h"

offze_status ofz_queue_submit_timed(offze_queue *queue, ofz_work *work, offze_event **event)
{
    OFZ_TRY(ofz_queue_check_live(queue, "new event"));
    offze_event *created = calloc(1, sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    created->point.stream = ofz_stream_retain(queue->stream);
    created->times_launch = work->command.kind == OFZ_COMMAND_LAUNCH;
    offze_status status =
        ofz_signal_acquire(&queue->stream->device->timed_signals, &created->signal);
    work->command.signal = created->signal;
    if (status == OFFZE_OK)
        status = ofz_queue_submit(queue, work, &created->point.sequence);
    if (status == OFFZE_OK)
        *event = created;
    else
        offze_event_destroy(created);
    return status;
}

offze_status offze_queue_mark(offze_queue *queue, offze_event **event)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(event);
    return ofz_queue_submit_timed(queue, &(ofz_work){.command.kind = OFZ_COMMAND_MARK}, event);
}

offze_status offze_queue_depend(offze_queue *queue, offze_event *event)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(event);
    OFZ_TRY(ofz_queue_check_live(queue, "dependency"));
    ofz_stream *stream = queue->stream;
    if (!event->point.stream)
        return ofz_queue_submit(
            queue, &(ofz_work){.command = {OFZ_COMMAND_WAIT, .wait.signal = event->signal}}, NULL);
    if (event->point.stream == stream || ofz_point_is_done(event->point))
        return OFFZE_OK;
    ofz_backlog_throttle(stream);
    OFZ_TRY(ofz_stream_depend(stream, event->point, false));
    pthread_mutex_lock(&stream->lock);
    ofz_queue_note_host_write(queue, (struct ofz_span){0, UINTPTR_MAX}); /* the other queue's */
    pthread_mutex_unlock(&stream->lock);
    return OFFZE_OK;
}

static offze_status reach(const offze_event *event, uint64_t deadline)
{
    if (event->point.stream)
        return ofz_point_wait(event->point, deadline);
    bool signalled;
    OFZ_TRY(ofz_signal_wait(event->signal, deadline, &signalled));
    return signalled ? OFFZE_OK : ofz_fail(OFFZE_ERROR_TIMEOUT, "the event is not signalled yet");
}

static offze_status wait_until(const offze_event *event, uint64_t deadline)
{
    uint64_t start = ofz_wait_start();
    offze_status status = reach(event, deadline);
    ofz_notify_wait("event wait", event->point.stream, NULL, start);
    return status;
}

offze_status offze_event_wait(offze_event *event)
{
    OFZ_ENTER(event);
    return wait_until(event, OFZ_FOREVER);
}

offze_status offze_event_wait_for(offze_event *event, double seconds)
{
    OFZ_ENTER(event);
    uint64_t deadline;
    OFZ_TRY(ofz_deadline(seconds, &deadline));
    return ofz_blame_timeout(seconds, wait_until(event, deadline));
}

offze_status offze_event_query(offze_event *event, bool *complete)
{
    OFZ_ENTER(event);
    OFZ_REQUIRE(complete);
    if (!event->point.stream)
        return ofz_signal_wait(event->signal, 0, complete);
    *complete = ofz_point_reach(event->point, 0);
    return *complete ? reach(event, 0) : OFFZE_OK;
}

static offze_status read_ticks(const offze_event *event, ze_kernel_timestamp_data_t *ticks)
{
    if (!event->point.stream)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "an adopted event has no device time");
    OFZ_TRY(reach(event, OFZ_FOREVER));
    return ofz_signal_read_ticks(event->signal, ticks);
}

offze_status offze_event_get_duration(offze_event *event, double *seconds)
{
    OFZ_ENTER(event);
    OFZ_REQUIRE(seconds);
    ze_kernel_timestamp_data_t ticks;
    OFZ_TRY(read_ticks(event, &ticks));
    *seconds = event->times_launch
                   ? ofz_seconds_between(event->signal->device, ticks.kernelStart, ticks.kernelEnd)
                   : 0;
    return OFFZE_OK;
}

offze_status offze_event_get_elapsed(offze_event *first, offze_event *last, double *seconds)
{
    OFZ_ENTER(first);
    OFZ_REQUIRE(last);
    OFZ_REQUIRE(seconds);
    const offze_device *device = first->signal->device;
    if (last->signal->device != device)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the events are of two devices, %s and %s",
                        device->selector, last->signal->device->selector);
    if (first->point.stream == last->point.stream && first->point.sequence > last->point.sequence)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the first event comes after the last");
    ze_kernel_timestamp_data_t from, to;
    OFZ_TRY(read_ticks(first, &from));
    OFZ_TRY(read_ticks(last, &to));
    *seconds = ofz_seconds_between(device, from.kernelEnd, to.kernelEnd);
    return OFFZE_OK;
}

offze_status offze_event_destroy(offze_event *event)
{
    if (!event)
        return OFFZE_OK;
    OFZ_TRY(ofz_check_process());
    ofz_signal_release(event->signal);
    ofz_stream_release(event->point.stream);
    free(event);
    return OFFZE_OK;
}
