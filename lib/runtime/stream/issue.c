#include "runtime/stream/issue.h"

#include <string.h>

#include "runtime/stream/trace_hooks.h"

/* Events are polled whenever this many more are held, and waited for at the limit, which bounds the
 * memory of a program that never waits. */
enum { HOLDS_PER_POLL = 32, MAX_HOLDS = 1024 };

/* The most holds that one command adds: two changes of sides, and a timed start and end. */
enum { HOLDS_PER_COMMAND = 6 };

static void hold(ofz_stream *stream, uint64_t sequence, ofz_signal *signal, bool is_checkpoint)
{
    stream->holds.items[stream->holds.count++] =
        (ofz_hold){sequence, ofz_signal_retain(signal), is_checkpoint, NULL};
}

static void release_holds(ofz_stream *stream, uint64_t through)
{
    size_t count = 0;
    for (; count < stream->holds.count && stream->holds.items[count].sequence <= through; count++) {
        ofz_hold *held = &stream->holds.items[count];
        if (held->timing)
            ofz_timing_finish(held->timing, stream, stream->broken ? NULL : held->signal);
        ofz_signal_release(held->signal);
    }
    stream->holds.count -= count;
    if (count)
        memmove(stream->holds.items, stream->holds.items + count,
                stream->holds.count * sizeof *stream->holds.items);
}

void ofz_progress_advance(ofz_stream *stream, uint64_t sequence)
{
    release_holds(stream, sequence);
    if (sequence > stream->completed)
        atomic_store_explicit(&stream->completed, sequence, memory_order_release);
}

void ofz_progress_poll(ofz_stream *stream)
{
    uint64_t reached = 0;
    OFZ_EACH (held, &stream->holds) {
        bool fired;
        if (!held->is_checkpoint)
            continue;
        if (ofz_signal_wait(held->signal, 0, &fired) != OFFZE_OK) {
            ofz_progress_fail(stream, stream->completed + 1, true);
            return;
        }
        if (!fired)
            break;
        reached = held->sequence;
    }
    ofz_progress_advance(stream, reached);
}

static offze_status synchronize(ofz_stream *stream)
{
    const ofz_ze *ze = stream->list.ze;
    ze_event_handle_t reserve = stream->reserve->handle;
    if (stream->runner.queue)
        OFZ_TRY(OFZ_ZE(ze, zeCommandQueueSynchronize, stream->runner.queue, UINT64_MAX));
    OFZ_TRY(OFZ_ZE(ze, zeEventHostReset, reserve));
    OFZ_TRY(ofz_list_barrier(&stream->list, reserve));
    return OFZ_ZE(ze, zeEventHostSynchronize, reserve, UINT64_MAX);
}

static void set_failure(ofz_stream *stream, uint64_t sequence, bool for_good)
{
    if (stream->broken || (ofz_stream_has_failed(stream) && !for_good))
        return;
    ofz_error_prefix("%s", stream->name);
    ofz_error_save(&stream->failure);
    stream->failed_from = OFZ_MIN(stream->failed_from, sequence);
    stream->broken = for_good;
}

void ofz_progress_drain(ofz_stream *stream)
{
    if (synchronize(stream) != OFFZE_OK)
        set_failure(stream, stream->completed + 1, true);
    release_holds(stream, UINT64_MAX);
    ofz_progress_advance(stream, stream->issued);
}

void ofz_progress_fail(ofz_stream *stream, uint64_t sequence, bool for_good)
{
    bool breaks_now = for_good && !stream->broken;
    set_failure(stream, sequence, for_good);
    if (breaks_now) /* what is running may still use memory that the caller will now free */
        ofz_progress_drain(stream);
}

void ofz_progress_abandon(ofz_stream *stream)
{
    ofz_error cause;
    ofz_error_save(&cause);
    if (cause.error.status == OFFZE_ERROR_DEVICE_LOST)
        set_failure(stream, stream->completed + 1, true);
    ofz_progress_drain(stream);
    ofz_error_raise(&cause);
}

static offze_status append_checkpoint(ofz_stream *stream)
{
    ofz_signal *signal;
    OFZ_TRY(ofz_vector_reserve(&stream->holds, 1));
    OFZ_TRY(ofz_signal_acquire(&stream->device->plain_signals, &signal));
    offze_status status = stream->replaying ? ofz_runner_signal(&stream->runner, signal->handle)
                                            : ofz_list_barrier(&stream->list, signal->handle);
    if (status == OFFZE_OK)
        hold(stream, stream->issued, signal, true);
    ofz_signal_release(signal);
    return status;
}

offze_status ofz_progress_checkpoint(ofz_stream *stream, uint64_t sequence, ofz_hold *checkpoint)
{
    const ofz_hold *found = NULL;
    for (size_t i = stream->holds.count; i-- > 0 && stream->holds.items[i].sequence >= sequence;)
        if (stream->holds.items[i].is_checkpoint)
            found = &stream->holds.items[i];
    if (!found) {
        OFZ_TRY(append_checkpoint(stream));
        found = &stream->holds.items[stream->holds.count - 1];
    }
    *checkpoint = *found;
    ofz_signal_retain(found->signal);
    return OFFZE_OK;
}

/* Recycles the older half of the held events if they are done, or once they are. */
static offze_status trim(ofz_stream *stream)
{
    size_t count = stream->holds.count;
    if (count < HOLDS_PER_POLL || count % HOLDS_PER_POLL >= HOLDS_PER_COMMAND)
        return OFFZE_OK;
    ofz_hold middle;
    bool done;
    uint64_t sequence = OFZ_MIN(stream->holds.items[count / 2].sequence, stream->issued);
    OFZ_TRY(ofz_progress_checkpoint(stream, sequence, &middle));
    offze_status status =
        ofz_signal_wait(middle.signal, count < MAX_HOLDS ? 0 : OFZ_FOREVER, &done);
    ofz_signal_release(middle.signal);
    if (status != OFFZE_OK) {
        ofz_progress_fail(stream, stream->completed + 1, true);
        return ofz_error_raise(&stream->failure);
    }
    if (done)
        ofz_progress_advance(stream, middle.sequence);
    return OFFZE_OK;
}

/* Hands the order over between the immediate list and the runner's command queue. */
static offze_status change_sides(ofz_stream *stream, bool replaying)
{
    if (stream->replaying != replaying && stream->completed < stream->issued) {
        ofz_hold end;
        OFZ_TRY(ofz_progress_checkpoint(stream, stream->issued, &end));
        offze_status status = replaying ? ofz_runner_wait(&stream->runner, end.signal->handle)
                                        : ofz_list_wait(&stream->list, end.signal->handle);
        if (status == OFFZE_OK)
            hold(stream, stream->issued + 1, end.signal, false);
        ofz_signal_release(end.signal);
        OFZ_TRY(status);
    }
    stream->replaying = replaying;
    return OFFZE_OK;
}

static offze_status append(ofz_stream *stream, const ofz_command *command, ofz_signal *signal)
{
    uint64_t sequence = stream->issued + 1;
    OFZ_TRY(change_sides(stream, command->kind == OFZ_COMMAND_REPLAY));
    switch (command->kind) {
    case OFZ_COMMAND_REPLAY:
        return ofz_batch_run(command->batch, &stream->runner);
    case OFZ_COMMAND_FOREIGN:
        stream->lent_at = sequence;
        return ofz_list_order(&stream->list);
    case OFZ_COMMAND_WAIT:
        OFZ_TRY(ofz_list_wait(&stream->list, command->wait.signal->handle));
        hold(stream, sequence, command->wait.signal, false);
        return OFFZE_OK;
    default:
        OFZ_TRY(ofz_command_append(command, &stream->list, signal ? signal->handle : NULL));
        if (signal)
            hold(stream, sequence, signal, true);
        return OFFZE_OK;
    }
}

/* A regular list signals nothing, so a traced replay runs between two timed marks. */
static offze_status append_timed_replay(ofz_stream *stream, const ofz_command *command,
                                        ofz_timing *timing, ofz_signal *end)
{
    uint64_t sequence = stream->issued + 1;
    OFZ_TRY(ofz_signal_acquire(&stream->device->timed_signals, &timing->start));
    OFZ_TRY(change_sides(stream, false));
    OFZ_TRY(ofz_list_barrier(&stream->list, timing->start->handle));
    hold(stream, sequence, timing->start, false);
    OFZ_TRY(ofz_runner_wait(&stream->runner, timing->start->handle));
    OFZ_TRY(ofz_batch_run(command->batch, &stream->runner));
    OFZ_TRY(ofz_runner_signal(&stream->runner, end->handle));
    stream->replaying = true;
    hold(stream, sequence, end, true);
    return OFFZE_OK;
}

static offze_status append_timed(ofz_stream *stream, const ofz_command *command)
{
    ofz_timing *timing;
    ofz_signal *signal = ofz_signal_retain(command->signal);
    if (!signal)
        OFZ_TRY(ofz_signal_acquire(&stream->device->timed_signals, &signal));
    offze_status status = ofz_timing_start(command, &timing);
    if (status == OFFZE_OK) {
        status = command->kind == OFZ_COMMAND_REPLAY
                     ? append_timed_replay(stream, command, timing, signal)
                     : append(stream, command, signal);
        if (status == OFFZE_OK)
            stream->holds.items[stream->holds.count - 1].timing = timing;
        else
            ofz_timing_finish(timing, stream, NULL);
    }
    ofz_signal_release(signal);
    return status;
}

offze_status ofz_progress_issue(ofz_stream *stream, const ofz_command *command)
{
    OFZ_TRY(trim(stream));
    OFZ_TRY(ofz_vector_reserve(&stream->holds, HOLDS_PER_COMMAND));
    offze_status status =
        command->id ? append_timed(stream, command) : append(stream, command, command->signal);
    if (status != OFFZE_OK)
        ofz_progress_abandon(stream);
    return status;
}
