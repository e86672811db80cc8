/* Putting commands on a stream, and making streams and the host wait for each other. */
#include "runtime/stream/backlog.h"
#include "runtime/stream/issue.h"

offze_status ofz_stream_submit(ofz_stream *stream, const ofz_command *command)
{
    if (stream->broken)
        return ofz_error_raise(&stream->failure);
    if (stream->closed)
        return ofz_fail(OFFZE_ERROR_DESTROYED, "%s was destroyed", stream->name);
    if (ofz_stream_has_backlog(stream) || ofz_command_is_for_host(command))
        return ofz_backlog_push(stream, command);
    OFZ_TRY(ofz_progress_issue(stream, command));
    ofz_stream_count_issued(stream);
    return OFFZE_OK;
}

/* An event for a device to wait on, or NULL if the point is not the driver's to wait for. */
static offze_status find_signal(ofz_point point, ofz_signal **signal)
{
    ofz_hold checkpoint = {0};
    offze_status status = OFFZE_OK;
    pthread_mutex_lock(&point.stream->lock);
    if (point.sequence <= point.stream->issued && !ofz_point_is_reached(point) &&
        !ofz_point_has_failed(point))
        status = ofz_progress_checkpoint(point.stream, point.sequence, &checkpoint);
    pthread_mutex_unlock(&point.stream->lock);
    *signal = checkpoint.signal;
    return status;
}

offze_status ofz_stream_depend(ofz_stream *stream, ofz_point point, bool on_host)
{
    if (ofz_point_is_done(point) || (point.stream == stream && !on_host))
        return OFFZE_OK;
    ofz_command wait = {.kind = OFZ_COMMAND_WAIT, .wait.point = point};
    if (!on_host && point.stream->device == stream->device)
        OFZ_TRY(find_signal(point, &wait.wait.signal));
    if (!wait.wait.signal && ofz_point_is_done(point))
        return OFFZE_OK;
    pthread_mutex_lock(&stream->lock);
    offze_status status = ofz_stream_submit(stream, &wait);
    pthread_mutex_unlock(&stream->lock);
    ofz_signal_release(wait.wait.signal);
    return status;
}

/* With the lock held, which it gives up while it waits. */
static void wait_for_device(ofz_point point, uint64_t deadline)
{
    ofz_stream *stream = point.stream;
    /* Merely asking, as any thread's free does, must not append to a list that the user has. */
    if (deadline == 0 && stream->lent_at == stream->issued) {
        ofz_progress_poll(stream);
        return;
    }
    ofz_hold checkpoint;
    offze_status status = ofz_progress_checkpoint(stream, point.sequence, &checkpoint);
    if (status != OFFZE_OK) {
        if (status == OFFZE_ERROR_DEVICE_LOST)
            ofz_progress_fail(stream, stream->completed + 1, true);
        else
            ofz_progress_drain(stream);
        return;
    }
    bool signalled;
    pthread_mutex_unlock(&stream->lock);
    status = ofz_signal_wait(checkpoint.signal, deadline, &signalled);
    pthread_mutex_lock(&stream->lock);
    if (status != OFFZE_OK && !ofz_point_is_reached(point))
        ofz_progress_fail(stream, stream->completed + 1, true);
    else if (signalled)
        ofz_progress_advance(stream, checkpoint.sequence);
    else /* or a loop that launches, and never waits long enough, would pile up checkpoints */
        ofz_progress_poll(stream);
    ofz_signal_release(checkpoint.signal);
}

offze_status ofz_point_wait(ofz_point point, uint64_t deadline)
{
    ofz_stream *stream = point.stream;
    if (ofz_point_is_done(point))
        return OFFZE_OK;
    OFZ_TRY(ofz_point_wait_issued(point, deadline));

    offze_status status = OFFZE_OK;
    pthread_mutex_lock(&stream->lock);
    if (!ofz_point_is_reached(point))
        wait_for_device(point, deadline);
    if (!ofz_point_is_reached(point))
        status = ofz_fail(OFFZE_ERROR_TIMEOUT, "%s is still running", stream->name);
    else if (ofz_point_has_failed(point))
        status = ofz_error_raise(&stream->failure);
    pthread_mutex_unlock(&stream->lock);
    return status;
}

bool ofz_point_reach(ofz_point point, uint64_t deadline)
{
    if (ofz_point_is_reached(point))
        return true;
    ofz_error before;
    ofz_error_save(&before);
    ofz_point_wait(point, deadline);
    ofz_error_raise(&before);
    return ofz_point_is_reached(point);
}

offze_status ofz_stream_quiesce(ofz_stream *stream)
{
    ofz_point end = ofz_stream_end(stream);
    OFZ_TRY(ofz_point_wait_issued(end, OFZ_FOREVER));
    ofz_point_reach(end, OFZ_FOREVER);
    return OFFZE_OK;
}
