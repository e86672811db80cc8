#include "driver/strict/run/schedule.h"

#include <string.h>

#include "driver/strict/run/cache.h"
#include "driver/strict/run/conflict.h"
#include "driver/strict/run/execute.h"
#include "driver/strict/run/history.h"
#include "driver/strict/state/profile.h"

/* Whether what is being run will be flushed to the host before the host hears of it. If so there is
 * no point in keeping writes back. */
typedef enum visibility { HIDDEN, VISIBLE } visibility;

static bool signal_event(strict_event *event, visibility writes);

ze_result_t ofz_strict_submit(strict_stream *stream, strict_command *command)
{
    /* Running a job cannot fail for want of memory. */
    STRICT_TRY_GROW(ofz_vector_reserve(&stream->started, strict_backlog(stream) + 1));
    if (command->signal)
        STRICT_TRY_GROW(ofz_vector_reserve(&command->signal->signallers, 1));
    strict_job *job = ofz_strict_new_job(command, stream);
    if (!job)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    if (command->signal)
        command->signal->signallers.items[command->signal->signallers.count++] = job;
    job->position = ++stream->submitted_count;
    *(stream->first ? &stream->last->next : &stream->first) = job;
    stream->last = job;
    return ZE_RESULT_SUCCESS;
}

static void remove_job(strict_job **jobs, size_t *count, size_t index)
{
    memmove(&jobs[index], &jobs[index + 1], (--*count - index) * sizeof *jobs);
}

static void deliver_signal(strict_job *job, strict_event *event)
{
    size_t index = 0;
    while (event->signallers.items[index] != job)
        index++;
    remove_job(event->signallers.items, &event->signallers.count, index);
    if (event->object.is_destroyed && event->signallers.count == 0)
        ofz_vector_free(&event->signallers);
    event->is_signalled = true;
    event->polls = 0;
    event->held_thread = 0;
    event->order = job->order;
    event->device = job->stream->device;
    event->ticket = job->stream->ticket;
    if (event->signal_scope & (ZE_EVENT_SCOPE_FLAG_DEVICE | ZE_EVENT_SCOPE_FLAG_HOST))
        event->order.flushed = event->order.done;
    if (event->signal_scope & ZE_EVENT_SCOPE_FLAG_HOST)
        ofz_strict_flush_writes_of(&event->order.done);
}

static void run(strict_job *job, visibility writes)
{
    const strict_command *command = job->command;
    ofz_strict_remember(job);
    ofz_strict_flush_writes_for(command);
    if (writes == HIDDEN)
        ofz_strict_hold_writes(job);
    ofz_strict_begin_watch(job);
    job->stream->ticket = ofz_strict_execute(job);
    ofz_strict_end_watch(job);
    ofz_strict_find_conflict(job);
    strict_order_join(&job->stream->all, &job->order);
    if (command->kind == STRICT_RESET)
        command->event->is_signalled = false;
    if (command->signal)
        deliver_signal(job, command->signal);
}

static size_t random_below(size_t limit)
{
    ofz_strict_profile.seed = ofz_strict_profile.seed * 6364136223846793005U + 1442695040888963407U;
    return (ofz_strict_profile.seed >> 33) % limit;
}

/* Sattolo's shuffle, which leaves no job in its place. */
static void run_started(strict_stream *stream, visibility writes)
{
    strict_job **jobs = stream->started.items;
    for (size_t i = stream->started.count; i > 1; i--) {
        strict_job **other = &jobs[random_below(i - 1)], *job = *other;
        *other = jobs[i - 1];
        jobs[i - 1] = job;
    }
    for (size_t i = 0; i < stream->started.count; i++)
        run(jobs[i], writes);
    stream->started.count = 0;
}

static void pass_wait(strict_job *job, strict_event *event)
{
    ze_event_scope_flags_t scope = event->signal_scope | event->wait_scope;
    strict_order_join(&job->order, &event->order);
    if (scope > ZE_EVENT_SCOPE_FLAG_SUBDEVICE || (scope && event->device == job->stream->device))
        ofz_strict_set_join(&job->order.flushed, &event->order.done);
    if (job->stream->open_wait == event)
        job->stream->open_wait = NULL;
}

static bool start_next(strict_stream *stream, visibility writes)
{
    strict_job *job = stream->first;
    const strict_command *command = job->command;
    if (command->kind == STRICT_WAIT) {
        if (!signal_event(command->event, writes))
            return false;
        pass_wait(job, command->event);
    }
    if (command->follows_all) {
        run_started(stream, writes);
        strict_order_join(&job->order, &stream->all);
        stream->unfenced = 0;
    }
    strict_order_join(&job->order, &stream->gate);
    stream->first = job->next;
    stream->started_count++;
    stream->unfenced += command->accesses.count > 0;

    if (command->kind <= STRICT_END)
        run(job, writes);
    else
        stream->started.items[stream->started.count++] = job;
    if (command->kind != STRICT_END)
        stream->gate = job->order;
    return true;
}

static bool start_through(strict_stream *stream, uint64_t position, visibility writes)
{
    if (!stream->is_advancing) {
        stream->is_advancing = true;
        while (stream->started_count < position && start_next(stream, writes))
            continue;
        stream->is_advancing = false;
    }
    return stream->started_count >= position;
}

/* By position, since the job may be run and forgotten on the way. */
static void complete(strict_stream *stream, uint64_t position, visibility writes)
{
    if (!start_through(stream, position, writes))
        return;
    for (size_t i = 0; i < stream->started.count; i++) {
        strict_job *job = stream->started.items[i];
        if (job->position == position) {
            remove_job(stream->started.items, &stream->started.count, i);
            run(job, writes);
            return;
        }
    }
}

static bool signal_event(strict_event *event, visibility writes)
{
    if (event->signal_scope & ZE_EVENT_SCOPE_FLAG_HOST)
        writes = VISIBLE;
    for (size_t i = 0; !event->is_signalled && i < event->signallers.count; i++) {
        const strict_job *job = event->signallers.items[i];
        complete(job->stream, job->position, writes);
    }
    return event->is_signalled;
}

bool ofz_strict_bring_about(strict_event *event)
{
    return signal_event(event, HIDDEN);
}

bool ofz_strict_drain(strict_stream *stream)
{
    bool is_empty = start_through(stream, stream->submitted_count, VISIBLE);
    run_started(stream, VISIBLE);
    return is_empty;
}
