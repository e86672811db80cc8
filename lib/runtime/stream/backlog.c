#include "runtime/stream/backlog.h"

#include <string.h>

#include "base/guest.h"
#include "runtime/stream/checkpoint.h"
#include "runtime/stream/issue.h"
#include "runtime/stream/trace_hooks.h"
#include "runtime/stream/wait.h"

static offze_status run_on_host(ofz_stream *stream, const ofz_command *command)
{
    ofz_point before = {stream, stream->issued};
    bool is_task = ofz_command_is(command, OFZ_COMMAND_RUNS_USER_CODE);
    if (is_task)
        OFZ_TRY(ofz_point_wait(before, OFZ_FOREVER));
    else if (ofz_command_is(command, OFZ_COMMAND_FOLLOWS_DEVICE))
        OFZ_TRY(ofz_point_outlast(before));
    uint64_t start = ofz_now();
    ofz_wait_set_role(stream, is_task);
    offze_status status = command->type->run(command);
    ofz_wait_set_role(stream, false);
    if (command->id)
        ofz_trace_complete(stream, command->id, ofz_command_name(command), start,
                           ofz_now() - start);
    return status;
}

/* A failed stream runs none of the user's code. Transfers still go on, so that buffers are where
 * the library believes them to be, and events are still signalled. */
static offze_status carry_out(ofz_stream *stream, const ofz_command *command)
{
    if (ofz_command_is(command, OFZ_COMMAND_RUNS_USER_CODE) && ofz_stream_has_failed(stream))
        return ofz_issue(stream, &(ofz_command){&ofz_mark_type, .signal = command->signal});
    if (!command->type->run)
        return ofz_issue(stream, command);
    ofz_lock_release(&stream->lock);
    offze_status status = run_on_host(stream, command);
    ofz_lock_take(&stream->lock);
    return status;
}

static void drop_first(struct ofz_backlog *backlog)
{
    ofz_command_free(backlog->commands.items[backlog->first]);
    if (++backlog->first * 2 < backlog->commands.count)
        return;
    backlog->commands.count -= backlog->first;
    memmove(backlog->commands.items, backlog->commands.items + backlog->first,
            backlog->commands.count * sizeof *backlog->commands.items);
    backlog->first = 0;
}

static void issue_first(ofz_stream *stream)
{
    const ofz_command *command = stream->backlog.commands.items[stream->backlog.first];
    uint64_t sequence = stream->issued + 1;
    bool is_for_device = !stream->broken && !command->type->run;
    offze_status status = stream->broken ? OFFZE_OK : carry_out(stream, command);
    if (status != OFFZE_OK)
        ofz_stream_fail(stream, sequence,
                        status != OFFZE_ERROR_TASK_FAILED && status != OFFZE_ERROR_KERNEL_FAILED);
    drop_first(&stream->backlog);
    stream->issued = sequence;
    if (!is_for_device && stream->completed == sequence - 1)
        ofz_checkpoint_advance(stream, sequence);
    if (!ofz_stream_has_backlog(stream))
        stream->detours &= ~(unsigned)OFZ_DETOUR_BACKLOG;
    ofz_wait_wake_sleepers(stream);
}

static void *work(void *argument)
{
    ofz_stream *stream = argument;
    ofz_wait_set_role(stream, false);
    ofz_lock_take(&stream->lock);
    while (!stream->closed) {
        if (ofz_stream_has_backlog(stream))
            issue_first(stream);
        else
            ofz_condition_wait(&stream->backlog.arrived, &stream->lock, OFZ_FOREVER);
    }
    ofz_lock_release(&stream->lock);
    return NULL;
}

offze_status ofz_backlog_push(ofz_stream *stream, const ofz_command *command)
{
    struct ofz_backlog *backlog = &stream->backlog;
    OFZ_ASSERT_HELD(&stream->lock);
    int error = backlog->has_worker ? 0 : ofz_guest_start_thread(&backlog->worker, work, stream);
    if (error)
        return ofz_fail(OFFZE_ERROR_OUT_OF_MEMORY, "cannot start a thread for %s: %s", stream->name,
                        strerror(error));
    backlog->has_worker = true;
    OFZ_TRY(ofz_vector_reserve(&backlog->commands, 1));
    ofz_command *clone = ofz_command_clone(command);
    if (!clone)
        return ofz_out_of_memory();
    backlog->commands.items[backlog->commands.count++] = clone;
    stream->submitted++;
    stream->detours |= OFZ_DETOUR_BACKLOG;
    ofz_condition_wake(&backlog->arrived);
    return OFFZE_OK;
}

void ofz_backlog_stop(ofz_stream *stream)
{
    if (!stream->backlog.has_worker)
        return;
    ofz_condition_wake(&stream->backlog.arrived);
    pthread_join(stream->backlog.worker, NULL);
}
