#include "runtime/stream/issue.h"

#include "runtime/stream/checkpoint.h"
#include "runtime/stream/trace_hooks.h"

/* Events are polled whenever this many more are pending, and waited for at the limit, which bounds
 * the memory of a program that never waits. */
enum { PENDING_PER_POLL = 32, MAX_PENDING = 1024 };

/* The most that one command adds: two to wait for its own stream, one that it awaits and one that
 * it signals. Room for one more is kept for the checkpoint of a wait. */
enum { PENDING_PER_COMMAND = 4 };

/* A list that has stored this many patterns is replaced when it is next idle, and with four times
 * as many the host waits for that. */
enum { MAX_KEPT_PATTERNS = 1024 };

/* Recycles the older half of the pending events if they are done. */
static offze_status trim(ofz_stream *stream)
{
    size_t count = stream->pending.count;
    if (count < PENDING_PER_POLL || count % PENDING_PER_POLL >= PENDING_PER_COMMAND)
        return OFFZE_OK;
    ofz_pending_event middle;
    bool done;
    OFZ_TRY(ofz_checkpoint_get(stream, stream->pending.items[count / 2].sequence, false, &middle));
    offze_status status = ofz_pooled_event_wait(middle.event, 0, &done);
    ofz_pooled_event_release(middle.event);
    if (done)
        ofz_checkpoint_advance(stream, middle.sequence);
    else if (count >= MAX_PENDING)
        stream->throttled_until = middle.sequence;
    return status;
}

/* Intel's driver keeps the pattern of every fill until the list is destroyed, or, if it is recent,
 * until the host has waited for the list itself. */
static offze_status shed_patterns(ofz_stream *stream)
{
    ofz_list *list = &stream->list, fresh;
    if (stream->completed < stream->issued) {
        if (list->kept_patterns >= (size_t)4 * MAX_KEPT_PATTERNS)
            stream->throttled_until = stream->issued + 1;
        return OFFZE_OK;
    }
    list->kept_patterns = 0;
    if (stream->lends_list) { /* the user knows its handle */
        if (ofz_context_has_api(stream->device->context, 6))
            list->ze->zeCommandListHostSynchronize(list->handle, 0);
        return OFFZE_OK;
    }
    OFZ_TRY(ofz_list_create_immediate(&fresh, stream->device, list->engine, stream->runner.seat));
    ofz_list_destroy(list);
    *list = fresh;
    return OFFZE_OK;
}

/* Hands the order over between the immediate list and the runner's command queue. */
static offze_status change_sides(ofz_stream *stream, bool to_runner)
{
    if (stream->completed < stream->issued) {
        ofz_pending_event end;
        OFZ_TRY(ofz_checkpoint_get(stream, stream->issued, true, &end));
        offze_status status = to_runner ? ofz_runner_wait(&stream->runner, end.event->handle)
                                        : ofz_list_wait(&stream->list, end.event->handle);
        if (status == OFFZE_OK)
            ofz_checkpoint_keep(stream,
                                (ofz_pending_event){stream->issued + 1, .event = end.event});
        ofz_pooled_event_release(end.event);
        OFZ_TRY(status);
    }
    stream->detours ^= OFZ_DETOUR_RUNNER;
    return OFFZE_OK;
}

void ofz_issue_keep_reports(ofz_stream *stream, uint64_t sequence)
{
    while (stream->list.reports.first)
        ofz_reports_move_first(&stream->list.reports, &stream->reports)->sequence = sequence;
    if (stream->reports.count >= OFZ_MAX_REPORTS)
        stream->throttled_until = sequence;
}

static bool is_timed(const ofz_command *command)
{
    return command->id && !ofz_command_is(command, OFZ_COMMAND_IS_UNTIMED);
}

static bool joins_step(const ofz_command *command)
{
    return ofz_command_is(command, OFZ_COMMAND_JOINS_STEP) && !command->signal && !command->id &&
           !command->prints && !command->goes_on;
}

/* Where a buffer passes to and fro, a launch that signals saves the next hand-over a barrier. */
static bool expects_follower(ofz_stream *stream, const ofz_command *command)
{
    if (!stream->is_followed || stream->step || !joins_step(command))
        return false;
    stream->is_followed = false;
    return true;
}

static offze_status choose_signal(ofz_stream *stream, const ofz_command *command,
                                  ofz_pooled_event **signal)
{
    *signal = ofz_pooled_event_retain(command->signal);
    if (*signal)
        return OFFZE_OK;
    if (is_timed(command))
        return ofz_pooled_event_acquire(&stream->device->events[OFZ_EVENT_TIMED], signal);
    if (command->prints || ofz_command_is(command, OFZ_COMMAND_CHECKPOINTS) ||
        expects_follower(stream, command))
        return ofz_checkpoint_take_event(stream, signal);
    return OFFZE_OK;
}

static offze_status append(ofz_stream *stream, const ofz_command *command, ofz_pooled_event *signal)
{
    const ofz_command_type *type = command->type;
    ze_event_handle_t handle = signal ? signal->handle : NULL;
    ofz_pending_event end = {stream->issued + 1, signal, true, !command->goes_on,
                             .prints = command->prints};
    if (command->signal)
        command->signal->issued_at = ofz_now();
    if (is_timed(command))
        OFZ_TRY(ofz_timing_start(command, &end.timing));
    offze_status status = type->issue ? type->issue(command, stream, handle)
                                      : type->append(command, &stream->list, handle);
    ofz_issue_keep_reports(stream, end.sequence);
    if (status == OFFZE_OK && command->awaited)
        ofz_checkpoint_keep(stream, (ofz_pending_event){end.sequence, .event = command->awaited});
    if (status == OFFZE_OK && signal)
        ofz_checkpoint_keep(stream, end);
    else if (end.timing)
        ofz_timing_finish(end.timing, stream, NULL);
    return status;
}

static offze_status issue(ofz_stream *stream, const ofz_command *command)
{
    ofz_pooled_event *signal;
    bool needs_runner = ofz_command_is(command, OFZ_COMMAND_NEEDS_RUNNER);
    if (!joins_step(command))
        ofz_stream_flush(stream);
    OFZ_TRY(trim(stream));
    OFZ_TRY(ofz_vector_reserve(&stream->pending, PENDING_PER_COMMAND + 1));
    if (!stream->reserve)
        OFZ_TRY(
            ofz_pooled_event_acquire(&stream->device->events[OFZ_EVENT_PLAIN], &stream->reserve));
    if (stream->list.kept_patterns >= MAX_KEPT_PATTERNS)
        OFZ_TRY(shed_patterns(stream));
    if (needs_runner != ((stream->detours & OFZ_DETOUR_RUNNER) != 0))
        OFZ_TRY(change_sides(stream, needs_runner));
    OFZ_TRY(choose_signal(stream, command, &signal));
    offze_status status = append(stream, command, signal);
    ofz_pooled_event_release(signal);
    return status;
}

offze_status ofz_issue(ofz_stream *stream, const ofz_command *command)
{
    OFZ_ASSERT_HELD(&stream->lock);
    return ofz_issue_check(stream, issue(stream, command));
}

offze_status ofz_issue_check(ofz_stream *stream, offze_status status)
{
    if (status == OFFZE_ERROR_DEVICE_LOST)
        ofz_stream_fail(stream, stream->completed + 1, true);
    return status;
}
