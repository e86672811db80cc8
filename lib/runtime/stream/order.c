#include "runtime/stream/order.h"

#include "runtime/stream/backlog.h"
#include "runtime/stream/checkpoint.h"
#include "runtime/stream/issue.h"
#include "runtime/stream/wait.h"

static offze_status append_wait(const ofz_command *command, ofz_list *list,
                                ze_event_handle_t signal)
{
    (void)signal;
    return ofz_list_wait_later(list, command->awaited->handle);
}

static const ofz_command_type device_wait_type = {"wait", sizeof(ofz_command),
                                                  .append = append_wait};

static offze_status wait_for_event(const ofz_command *command)
{
    bool signalled;
    return ofz_pooled_event_wait(command->awaited, OFZ_FOREVER, &signalled);
}

const ofz_command_type ofz_event_wait_type = {"dependency", sizeof(ofz_command),
                                              .run = wait_for_event};

typedef struct host_wait {
    ofz_command command;
    ofz_outcome outcome;
} host_wait;

static offze_status wait_for_outcome(const ofz_command *command)
{
    return ofz_outcome_wait(((const host_wait *)command)->outcome, OFZ_FOREVER);
}

static void retain_outcome(ofz_command *clone, void *room)
{
    (void)room;
    ofz_outcome_retain(((host_wait *)clone)->outcome);
}

static void release_outcome(ofz_command *clone)
{
    ofz_outcome_release(((host_wait *)clone)->outcome);
}

static const ofz_command_type host_wait_type = {"wait", sizeof(host_wait), .run = wait_for_outcome,
                                                .attach = retain_outcome,
                                                .detach = release_outcome};

static offze_status outlast_outcome(const ofz_command *command)
{
    return ofz_point_outlast(((const host_wait *)command)->outcome.point);
}

static const ofz_command_type outlast_type = {"wait", sizeof(host_wait), .run = outlast_outcome,
                                              .attach = retain_outcome, .detach = release_outcome};

static offze_status submit(ofz_stream *stream, const ofz_command *command)
{
    if (ofz_stream_has_backlog(stream) || command->type->run)
        return ofz_backlog_push(stream, command);
    offze_status status = ofz_issue(stream, command);
    ofz_stream_count_issued(stream);
    return status;
}

/* A command that cannot be timed itself runs between two timed marks, and the second takes its id.
 */
static offze_status submit_between_marks(ofz_stream *stream, const ofz_command *command)
{
    ofz_command start = {.type = &ofz_mark_type};
    OFZ_TRY(ofz_pooled_event_acquire(&stream->device->events[OFZ_EVENT_TIMED], &start.signal));
    ofz_command end = {&ofz_mark_type, .awaited = start.signal, .id = command->id,
                       .name = ofz_command_name(command)};
    offze_status status = submit(stream, &start);
    if (status == OFFZE_OK)
        status = submit(stream, command);
    if (status == OFFZE_OK) /* a failure here costs only the trace its record */
        submit(stream, &end);
    ofz_pooled_event_release(start.signal);
    return status;
}

offze_status ofz_order_command(ofz_stream *stream, const ofz_command *command)
{
    OFZ_ASSERT_HELD(&stream->lock);
    if (stream->broken)
        return ofz_stream_check(stream);
    if (stream->closed)
        return ofz_fail(OFFZE_ERROR_DESTROYED, "%s was destroyed", stream->name);
    if (command->id && ofz_command_is(command, OFZ_COMMAND_IS_UNTIMED))
        return submit_between_marks(stream, command);
    return submit(stream, command);
}

offze_status ofz_order_host_after(ofz_stream *stream, uint64_t sequence)
{
    host_wait wait = {{.type = &host_wait_type}, {{stream, sequence}, stream->epoch}};
    return ofz_order_command(stream, &wait.command);
}

/* An event for a device to wait on, or NULL if the point is not the driver's to wait for. Only the
 * host can learn the fate of one that is in doubt. */
static offze_status find_event(ofz_outcome outcome, bool shares_fate, ofz_pooled_event **event)
{
    ofz_point point = outcome.point;
    ofz_pending_event checkpoint = {0};
    offze_status status = OFFZE_OK;
    ofz_lock_take(&point.stream->lock);
    if (ofz_point_is_issued(point) && !ofz_point_is_reached(point) &&
        !ofz_outcome_has_failed(outcome) && !(shares_fate && ofz_point_is_in_doubt(point)))
        status = ofz_checkpoint_get(point.stream, point.sequence, false, &checkpoint);
    point.stream->is_followed |= checkpoint.event != NULL;
    ofz_lock_release(&point.stream->lock);
    *event = checkpoint.event;
    return status;
}

offze_status ofz_order_after_outcome(ofz_stream *stream, ofz_outcome outcome, unsigned flags)
{
    const bool shares_fate = !(flags & OFZ_ORDER_WHATEVER_ITS_FATE);
    ofz_command on_device = {.type = &device_wait_type};
    host_wait wait = {{.type = shares_fate ? &host_wait_type : &outlast_type}, outcome};
    if (!(flags & OFZ_ORDER_ON_HOST) && outcome.point.stream->device == stream->device)
        OFZ_TRY(find_event(outcome, shares_fate, &on_device.awaited));
    if (!on_device.awaited && ofz_outcome_is_done(outcome))
        return OFFZE_OK;
    ofz_lock_take(&stream->lock);
    offze_status status = ofz_order_command(stream, on_device.awaited ? &on_device : &wait.command);
    ofz_lock_release(&stream->lock);
    ofz_pooled_event_release(on_device.awaited);
    return status;
}

offze_status ofz_order_after_point(ofz_stream *stream, ofz_point point, unsigned flags)
{
    if (ofz_point_is_done(point) || (point.stream == stream && !(flags & OFZ_ORDER_ON_HOST)))
        return OFFZE_OK;
    ofz_lock_take(&point.stream->lock);
    ofz_outcome outcome = ofz_outcome_of(point);
    ofz_lock_release(&point.stream->lock);
    offze_status status = ofz_order_after_outcome(stream, outcome, flags);
    ofz_outcome_release(outcome);
    return status;
}
