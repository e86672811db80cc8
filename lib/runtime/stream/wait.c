#include "runtime/stream/wait.h"

#include "runtime/stream/checkpoint.h"

enum { MAX_BACKLOG = 1 << 16 };

/* How often a blocked task looks for a cycle, which another thread may close at any time. */
static const uint64_t deadlock_check_interval = OFZ_NS_PER_SECOND / 100;

/* Guards every backlog's `advanced` and `awaited`. Sleepers do not use the stream's own lock, which
 * a driver that blocks in an append would keep past their deadline. */
static ofz_lock sleepers = OFZ_LOCK(SLEEPERS);

static _Thread_local struct {
    ofz_stream *stream;
    bool in_task;
} role;

void ofz_wait_set_role(ofz_stream *stream, bool in_task)
{
    role.stream = stream;
    role.in_task = in_task;
}

void ofz_wait_wake_sleepers(ofz_stream *stream)
{
    ofz_lock_take(&sleepers);
    ofz_condition_wake(&stream->backlog.advanced);
    ofz_lock_release(&sleepers);
}

/* Follows the workers that are blocked on each other, starting with this one. */
static bool awaits_itself(const ofz_stream *own)
{
    enum { MAX_CHAIN = 4096 }; /* ends a walk into a cycle of others */
    ofz_point point = own->backlog.awaited;
    for (int i = 0; i < MAX_CHAIN && point.stream && !ofz_point_is_issued(point); i++) {
        if (point.stream == own)
            return true;
        point = point.stream->backlog.awaited;
    }
    return false;
}

static offze_status sleep_until_issued(ofz_point point, uint64_t deadline)
{
    ofz_stream *stream = point.stream;
    while (!ofz_point_is_issued(point)) {
        uint64_t now = ofz_now();
        if (role.in_task && role.stream && awaits_itself(role.stream))
            return ofz_fail(OFFZE_ERROR_DEADLOCK,
                            "a host task of %s waits for work on %s that waits for the task",
                            role.stream->name, stream->name);
        if (now >= deadline)
            return ofz_fail(OFFZE_ERROR_TIMEOUT, "%s is still waiting for the host", stream->name);
        ofz_condition_wait(&stream->backlog.advanced, &sleepers,
                           role.in_task ? OFZ_MIN(deadline, now + deadlock_check_interval)
                                        : deadline);
    }
    return OFFZE_OK;
}

offze_status ofz_point_wait_issued(ofz_point point, uint64_t deadline)
{
    if (ofz_point_is_issued(point))
        return OFFZE_OK;
    if (deadline != 0)
        OFZ_ASSERT_MAY_BLOCK();
    ofz_lock_take(&sleepers);
    if (role.stream && deadline != 0) /* a task that only asks is no link in a cycle */
        role.stream->backlog.awaited = point;
    offze_status status = sleep_until_issued(point, deadline);
    if (role.stream)
        role.stream->backlog.awaited = (ofz_point){0};
    ofz_lock_release(&sleepers);
    return status;
}

offze_status ofz_stream_time_out(const ofz_stream *stream)
{
    return ofz_fail(OFFZE_ERROR_TIMEOUT, "%s is still running", stream->name);
}

/* The next two start with the lock, and give it up while they wait. They fail with TIMEOUT only if
 * they could not take it again. A checkpoint on the runner needs memory, and this does not. */
static offze_status wait_for_runner(ofz_stream *stream, uint64_t deadline)
{
    uint64_t issued = stream->issued;
    ofz_lock_release(&stream->lock);
    ze_result_t result = stream->device->ze->zeCommandQueueSynchronize(stream->runner.queue,
                                                                       ofz_time_until(deadline));
    OFZ_TRY(ofz_stream_lock_by(stream, deadline));
    if (result == ZE_RESULT_SUCCESS)
        ofz_checkpoint_advance(stream, issued);
    return result == ZE_RESULT_NOT_READY ? OFFZE_OK
                                         : ofz_ze_check(result, "zeCommandQueueSynchronize");
}

static offze_status wait_for_checkpoint(ofz_point point, uint64_t deadline)
{
    ofz_stream *stream = point.stream;
    ofz_pending_event checkpoint;
    bool signalled;
    offze_status status = ofz_checkpoint_get(stream, point.sequence, false, &checkpoint);
    if (status != OFFZE_OK)
        return stream->detours & OFZ_DETOUR_RUNNER ? wait_for_runner(stream, deadline) : status;
    ofz_lock_release(&stream->lock);
    status = ofz_pooled_event_wait(checkpoint.event, deadline, &signalled);
    ofz_pooled_event_release(checkpoint.event);
    OFZ_TRY(ofz_stream_lock_by(stream, deadline));
    if (signalled)
        ofz_checkpoint_advance(stream, checkpoint.sequence);
    else if (status == OFFZE_OK) /* or a loop that never waits long enough piles checkpoints up */
        ofz_checkpoint_poll(stream);
    return status;
}

/* It starts with the lock, and ends with it unless it fails. */
static offze_status wait_for_device(ofz_point point, uint64_t deadline)
{
    enum { ATTEMPTS = 2 }; /* the driver's failure may be a passing one */
    ofz_stream *stream = point.stream;
    /* Merely asking, as any thread's free does, must not append to a list that the user has. */
    if (deadline == 0 && stream->lent_at == stream->issued) {
        ofz_checkpoint_poll(stream);
        return OFFZE_OK;
    }
    for (int attempt = 1; !ofz_point_is_reached(point); attempt++) {
        offze_status status = wait_for_checkpoint(point, deadline);
        if (status == OFFZE_OK || status == OFFZE_ERROR_TIMEOUT)
            return status;
        if (ofz_point_is_reached(point))
            break;
        if (status == OFFZE_ERROR_DEVICE_LOST)
            ofz_stream_fail(stream, stream->completed + 1, true);
        if (attempt == ATTEMPTS)
            ofz_checkpoint_give_up(stream);
    }
    return OFFZE_OK;
}

/* It starts with the lock, and ends without it. */
static offze_status wait_and_unlock(ofz_outcome outcome, uint64_t deadline)
{
    ofz_stream *stream = outcome.point.stream;
    if (!ofz_point_is_issued(outcome.point)) {
        ofz_lock_release(&stream->lock);
        OFZ_TRY(ofz_point_wait_issued(outcome.point, deadline));
        OFZ_TRY(ofz_stream_lock_by(stream, deadline));
    }
    OFZ_TRY(wait_for_device(outcome.point, deadline));
    offze_status status = OFFZE_OK;
    if (!ofz_point_is_reached(outcome.point))
        status = ofz_stream_time_out(stream);
    else if (ofz_outcome_has_failed(outcome))
        status = ofz_error_raise(&outcome.epoch->failure);
    ofz_lock_release(&stream->lock);
    return status;
}

offze_status ofz_outcome_wait(ofz_outcome outcome, uint64_t deadline)
{
    if (ofz_outcome_is_done(outcome))
        return OFFZE_OK;
    OFZ_TRY(ofz_stream_lock_by(outcome.point.stream, deadline));
    return wait_and_unlock(outcome, deadline);
}

offze_status ofz_point_wait(ofz_point point, uint64_t deadline)
{
    if (ofz_point_is_done(point))
        return OFFZE_OK;
    OFZ_TRY(ofz_stream_lock_by(point.stream, deadline));
    ofz_outcome outcome = ofz_outcome_of(point);
    offze_status status = wait_and_unlock(outcome, deadline);
    ofz_outcome_release(outcome);
    return status;
}

bool ofz_point_reach(ofz_point point, uint64_t deadline)
{
    if (ofz_point_is_reached(point))
        return true;
    if (deadline == 0 && !ofz_point_is_issued(point))
        return false;
    ofz_error before;
    ofz_error_save(&before);
    if (ofz_point_wait(point, deadline) != OFFZE_OK)
        ofz_error_raise(&before);
    return ofz_point_is_reached(point);
}

offze_status ofz_point_outlast(ofz_point point)
{
    OFZ_TRY(ofz_point_wait_issued(point, OFZ_FOREVER));
    ofz_point_reach(point, OFZ_FOREVER);
    return OFFZE_OK;
}

offze_status ofz_stream_check_thread(const ofz_stream *stream)
{
    if (role.in_task && stream == role.stream)
        return ofz_fail(OFFZE_ERROR_DEADLOCK, "a host task cannot use its own queue (%s)",
                        stream->name);
    return OFFZE_OK;
}

offze_status ofz_stream_wait_for_room(ofz_stream *stream)
{
    OFZ_TRY(ofz_stream_check_caller(stream));
    uint64_t issued = stream->issued, submitted = stream->submitted;
    if (submitted - issued > MAX_BACKLOG && !role.stream)
        ofz_point_wait_issued((ofz_point){stream, submitted - MAX_BACKLOG / 2}, OFZ_FOREVER);
    ofz_point throttle = {stream, OFZ_MIN(stream->throttled_until, issued)};
    if (!ofz_point_is_reached(throttle))
        ofz_point_reach(throttle, OFZ_FOREVER);
    return OFFZE_OK;
}
