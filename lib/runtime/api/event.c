#include "runtime/api/event.h"

#include "runtime/api_checks.h"
#include "runtime/stream/order.h"
#include "runtime/stream/wait.h"

offze_status ofz_event_submit(offze_queue *queue, ofz_submission submission, offze_event **event)
{
    offze_device *device = queue->stream->device;
    OFZ_TRY(ofz_queue_check_live(queue, "new event"));
    offze_event *created = malloc(sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    *created =
        (offze_event){.device = device, .times_command = submission.command->type->traced_as};
    offze_status status =
        ofz_pooled_event_acquire(&device->events[OFZ_EVENT_TIMED], &created->signal);
    submission.command->signal = created->signal;
    submission.outcome = &created->outcome;
    if (status == OFFZE_OK)
        status = ofz_submit(queue, &submission);
    if (status == OFFZE_OK)
        ofz_check_note_made(*event = created, "event", submission.site);
    else
        offze_event_destroy(created);
    return status;
}

offze_status offze_queue_mark(offze_queue *queue, offze_event **event)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(event);
    ofz_command mark = {.type = &ofz_mark_type};
    return ofz_event_submit(queue, (ofz_submission){.command = &mark}, event);
}

/* The other queue's copies may write any host memory that this one's will read. */
static void inherit_host_writes(offze_queue *queue)
{
    ofz_lock_take(&queue->stream->lock);
    ofz_queue_note_host_write(queue, (struct ofz_span){0, UINTPTR_MAX});
    ofz_lock_release(&queue->stream->lock);
}

offze_status offze_queue_depend(offze_queue *queue, offze_event *event)
{
    OFZ_ENTER(queue);
    OFZ_ENTER(event);
    OFZ_TRY(ofz_queue_check_live(queue, "dependency"));
    ofz_stream *stream = queue->stream;
    ofz_outcome outcome = event->outcome;
    if (!outcome.point.stream) {
        ofz_command wait = {&ofz_event_wait_type, .awaited = event->signal};
        return ofz_submit(queue, &(ofz_submission){.command = &wait});
    }
    if (ofz_outcome_is_done(outcome) ||
        (outcome.point.stream == stream && !ofz_outcome_has_failed(outcome)))
        return OFFZE_OK;
    OFZ_TRY(ofz_stream_wait_for_room(stream));
    OFZ_TRY(ofz_order_after_outcome(stream, outcome, 0));
    inherit_host_writes(queue);
    return OFFZE_OK;
}

offze_status offze_queue_follow(offze_queue *queue, offze_queue *other)
{
    OFZ_ENTER(queue);
    OFZ_ENTER(other);
    ofz_stream *stream = queue->stream;
    const ofz_point end = ofz_stream_end(other->stream);
    if (queue == other || ofz_point_is_done(end))
        return OFFZE_OK;
    struct ofz_followed *followed = &stream->followed[end.stream->index % OFZ_FOLLOWED_STREAMS];
    ofz_lock_take(&stream->lock);
    const bool follows = followed->id == end.stream->id && followed->sequence >= end.sequence;
    ofz_lock_release(&stream->lock);
    if (follows)
        return OFFZE_OK;
    OFZ_TRY(ofz_queue_check_live(queue, "dependency"));
    OFZ_TRY(ofz_stream_wait_for_room(stream));
    OFZ_TRY(ofz_order_after_point(stream, end, 0));
    inherit_host_writes(queue);
    ofz_lock_take(&stream->lock);
    *followed = (struct ofz_followed){end.stream->id, end.sequence};
    ofz_lock_release(&stream->lock);
    return OFFZE_OK;
}

static offze_status reach(const offze_event *event, uint64_t deadline)
{
    if (event->outcome.point.stream)
        return ofz_outcome_wait(event->outcome, deadline);
    bool signalled;
    OFZ_TRY(ofz_pooled_event_wait(event->signal, deadline, &signalled));
    return signalled ? OFFZE_OK : ofz_fail(OFFZE_ERROR_TIMEOUT, "the event is not signalled yet");
}

static offze_status wait_until(const offze_event *event, uint64_t deadline)
{
    uint64_t start = ofz_trace_time();
    offze_status status = reach(event, deadline);
    ofz_trace_wait("event wait", event->outcome.point.stream, NULL, start);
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
    if (!event->outcome.point.stream)
        return ofz_pooled_event_wait(event->signal, 0, complete);
    *complete = ofz_point_reach(event->outcome.point, 0);
    return *complete ? reach(event, 0) : OFFZE_OK;
}

offze_status offze_event_destroy(offze_event *event)
{
    if (!event)
        return OFFZE_OK;
    OFZ_ENTER(event);
    ofz_check_note_destroyed(event);
    ofz_pooled_event_release(event->signal);
    ofz_outcome_release(event->outcome);
    ofz_check_free(event);
    return OFFZE_OK;
}
