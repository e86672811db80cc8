#include "runtime/stream/backlog.h"

#include <signal.h>
#include <string.h>

#include "base/clock.h"
#include "runtime/stream/issue.h"
#include "runtime/stream/trace_hooks.h"

enum { MAX_BACKLOG = 1 << 16 };

/* How often a blocked task looks for a cycle, which another thread may close at any time. */
static const uint64_t deadlock_check_interval = OFZ_NS_PER_SECOND / 100;

/* The stream that this thread works for, and whether it is inside that stream's task. */
static _Thread_local ofz_stream *own_stream;
static _Thread_local bool in_task;

/* Guards every backlog's `awaited`. */
static pthread_mutex_t awaited_lock = PTHREAD_MUTEX_INITIALIZER;

offze_status ofz_backlog_check_caller(const ofz_stream *stream)
{
    if (in_task && stream == own_stream)
        return ofz_fail(OFFZE_ERROR_DEADLOCK, "a host task cannot use its own queue (%s)",
                        stream->name);
    return OFFZE_OK;
}

static void set_awaited(ofz_point point)
{
    if (!own_stream)
        return;
    pthread_mutex_lock(&awaited_lock);
    own_stream->backlog.awaited = point;
    pthread_mutex_unlock(&awaited_lock);
}

/* Follows the workers that are blocked on each other, starting with this one. */
static bool awaits_itself(void)
{
    enum { MAX_CHAIN = 4096 }; /* ends a walk into a cycle of others */
    bool found = false;
    pthread_mutex_lock(&awaited_lock);
    ofz_point point = own_stream->backlog.awaited;
    for (int i = 0;
         i < MAX_CHAIN && !found && point.stream && point.stream->issued < point.sequence; i++) {
        found = point.stream == own_stream;
        point = point.stream->backlog.awaited;
    }
    pthread_mutex_unlock(&awaited_lock);
    return found;
}

static offze_status sleep_until_issued(ofz_point point, uint64_t deadline)
{
    ofz_stream *stream = point.stream;
    while (stream->issued < point.sequence) {
        uint64_t now = ofz_now();
        if (own_stream && in_task && awaits_itself())
            return ofz_fail(OFFZE_ERROR_DEADLOCK,
                            "a host task of %s waits for work on %s that waits for the task",
                            own_stream->name, stream->name);
        if (now >= deadline)
            return ofz_fail(OFFZE_ERROR_TIMEOUT, "%s is still waiting for the host", stream->name);
        struct timespec wake =
            ofz_timespec(in_task ? OFZ_MIN(deadline, now + deadlock_check_interval) : deadline);
        pthread_cond_clockwait(&stream->backlog.advanced, &stream->lock, CLOCK_MONOTONIC, &wake);
    }
    return OFFZE_OK;
}

offze_status ofz_point_wait_issued(ofz_point point, uint64_t deadline)
{
    if (point.stream->issued >= point.sequence)
        return OFFZE_OK;
    if (deadline != 0) /* a task that only asks is no link in a cycle */
        set_awaited(point);
    pthread_mutex_lock(&point.stream->lock);
    offze_status status = sleep_until_issued(point, deadline);
    pthread_mutex_unlock(&point.stream->lock);
    set_awaited((ofz_point){0});
    return status;
}

void ofz_backlog_throttle(ofz_stream *stream)
{
    uint64_t issued = stream->issued, submitted = stream->submitted;
    if (!own_stream && submitted - issued > MAX_BACKLOG)
        ofz_point_wait_issued((ofz_point){stream, submitted - MAX_BACKLOG / 2}, OFZ_FOREVER);
}

static offze_status run_call(ofz_stream *stream, const ofz_command *command)
{
    OFZ_TRY(ofz_point_wait((ofz_point){stream, stream->issued}, OFZ_FOREVER));
    uint64_t start = ofz_now();
    in_task = true;
    offze_status status = command->call->run(command->call);
    in_task = false;
    if (command->id)
        ofz_notify_complete(stream, command->id, command->name, start, ofz_now() - start);
    return status;
}

static offze_status run_on_host(ofz_stream *stream, const ofz_command *command)
{
    bool signalled;
    if (command->kind == OFZ_COMMAND_CALL)
        return run_call(stream, command);
    if (command->wait.signal)
        return ofz_signal_wait(command->wait.signal, OFZ_FOREVER, &signalled);
    return ofz_point_wait(command->wait.point, OFZ_FOREVER);
}

/* A failed stream runs none of the user's code. Transfers still go on, so that buffers are where
 * the library believes them to be, and events are still signalled. */
static offze_status carry_out(ofz_stream *stream, const ofz_command *command)
{
    bool runs_user_code = command->kind == OFZ_COMMAND_LAUNCH ||
                          command->kind == OFZ_COMMAND_CALL || command->kind == OFZ_COMMAND_REPLAY;
    if (runs_user_code && ofz_stream_has_failed(stream))
        return ofz_progress_issue(
            stream, &(ofz_command){.kind = OFZ_COMMAND_MARK, .signal = command->signal});
    if (!ofz_command_is_for_host(command))
        return ofz_progress_issue(stream, command);
    pthread_mutex_unlock(&stream->lock);
    offze_status status = run_on_host(stream, command);
    pthread_mutex_lock(&stream->lock);
    return status;
}

static void issue_first(ofz_stream *stream)
{
    struct ofz_backlog *backlog = &stream->backlog;
    ofz_command *command = backlog->commands.items[backlog->first];
    uint64_t sequence = stream->issued + 1;
    offze_status status = stream->broken ? OFFZE_OK : carry_out(stream, command);
    if (status != OFFZE_OK)
        ofz_progress_fail(stream, sequence, status != OFFZE_ERROR_TASK_FAILED);

    bool left_nothing = ofz_command_is_for_host(command) && stream->completed == sequence - 1;
    ofz_command_free(command);
    stream->issued = sequence;
    if (left_nothing || stream->broken)
        ofz_progress_advance(stream, sequence);
    if (++backlog->first * 2 >= backlog->commands.count) {
        backlog->commands.count -= backlog->first;
        memmove(backlog->commands.items, backlog->commands.items + backlog->first,
                backlog->commands.count * sizeof *backlog->commands.items);
        backlog->first = 0;
    }
    pthread_cond_broadcast(&backlog->advanced);
}

static void *work(void *argument)
{
    ofz_stream *stream = own_stream = argument;
    pthread_mutex_lock(&stream->lock);
    while (!stream->closed) {
        if (ofz_stream_has_backlog(stream))
            issue_first(stream);
        else
            pthread_cond_wait(&stream->backlog.arrived, &stream->lock);
    }
    pthread_mutex_unlock(&stream->lock);
    return NULL;
}

static offze_status start_worker(ofz_stream *stream)
{
    /* The program's handlers expect its own threads; faults still go to the thread at fault. */
    sigset_t asynchronous, before;
    sigfillset(&asynchronous);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    for (size_t i = 0; i < OFZ_COUNT(faults); i++)
        sigdelset(&asynchronous, faults[i]);
    pthread_sigmask(SIG_BLOCK, &asynchronous, &before);
    int error = pthread_create(&stream->backlog.worker, NULL, work, stream);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        return ofz_fail(OFFZE_ERROR_OUT_OF_MEMORY, "cannot start a thread for %s: %s", stream->name,
                        strerror(error));
    stream->backlog.has_worker = true;
    return OFFZE_OK;
}

offze_status ofz_backlog_push(ofz_stream *stream, const ofz_command *command)
{
    struct ofz_backlog *backlog = &stream->backlog;
    if (!backlog->has_worker)
        OFZ_TRY(start_worker(stream));
    OFZ_TRY(ofz_vector_reserve(&backlog->commands, 1));
    ofz_command *clone = ofz_command_clone(command);
    if (!clone)
        return ofz_out_of_memory();
    backlog->commands.items[backlog->commands.count++] = clone;
    stream->submitted++;
    pthread_cond_signal(&backlog->arrived);
    return OFFZE_OK;
}

void ofz_backlog_stop(ofz_stream *stream)
{
    if (!stream->backlog.has_worker)
        return;
    pthread_cond_signal(&stream->backlog.arrived);
    pthread_join(stream->backlog.worker, NULL);
}
