#include "runtime/queue/submit.h"

#include "runtime/buffer/coherence.h"
#include "runtime/memory/memory.h"
#include "runtime/stream/order.h"
#include "runtime/stream/wait.h"

static bool works_on_host(const ofz_submission *submission)
{
    return ofz_command_is(submission->command, OFZ_COMMAND_WORKS_ON_HOST);
}

static void emit(const offze_trace_record *record, void *user)
{
    (void)user;
    offze_trace_record copy = *record;
    ofz_trace_emit(&copy);
}

static offze_status order_host_memory(offze_queue *queue, struct ofz_span read)
{
    if (ofz_point_is_reached((ofz_point){queue->stream, queue->host_written_by}))
        queue->host_written = (struct ofz_span){UINTPTR_MAX, 0};
    if (read.begin < queue->host_written.end && queue->host_written.begin < read.end)
        return ofz_order_host_after(queue->stream, queue->host_written_by);
    return OFFZE_OK;
}

/* With the stream's lock held, and every use granted or prepared. */
static offze_status enqueue(offze_queue *queue, const ofz_submission *submission)
{
    ofz_stream *stream = queue->stream;
    ofz_command *command = submission->command;
    uint64_t time = command->type->traced_as ? ofz_trace_time() : 0;
    command->id = time ? ofz_trace_next_command() : 0;
    OFZ_TRY(order_host_memory(queue, submission->host_read));
    offze_status status = ofz_order_command(stream, command);

    /* Even after a failure a part of the command may run, so nothing may be freed before it ends.
     */
    for (size_t i = 0; i < submission->use_count; i++)
        ofz_lease_note(submission->uses[i].lease, submission->uses[i].access, stream->submitted);
    if (submission->last_use)
        *submission->last_use = stream->submitted;
    OFZ_TRY(status);
    if (submission->outcome)
        *submission->outcome = ofz_outcome_of(ofz_stream_end(stream));
    if (submission->host_written.end)
        ofz_queue_note_host_write(queue, submission->host_written);
    if (time)
        ofz_submission_describe(submission, stream, command->id, time, emit, NULL);
    return OFFZE_OK;
}

static bool take_leases(const ofz_stream *stream, const ofz_submission *submission)
{
    for (size_t i = 0; i < submission->use_count; i++) {
        ofz_use *use = &submission->uses[i];
        use->lease = ofz_lease_find(use->buffer, stream);
        if (works_on_host(submission) || !ofz_lease_grants(use->lease, use->access))
            return false;
        ofz_use_set_address(use, use->lease->memory);
    }
    return true;
}

/* The short way, for which the stream's leases cover every use. */
static offze_status try_with_leases(offze_queue *queue, const ofz_submission *submission,
                                    bool *done)
{
    ofz_stream *stream = queue->stream;
    ofz_lock_take(&stream->lock);
    offze_status status = ofz_stream_check(stream);
    *done = status != OFFZE_OK || (!queue->is_recording && take_leases(stream, submission));
    if (status == OFFZE_OK && *done)
        status = enqueue(queue, submission);
    ofz_lock_release(&stream->lock);
    return status;
}

static offze_status record(offze_queue *queue, const ofz_submission *submission)
{
    const ofz_command *command = submission->command;
    if (!ofz_command_is(command, OFZ_COMMAND_RECORDS) || command->signal)
        return ofz_fail(OFFZE_ERROR_RECORDING, "%s is recording a graph", queue->stream->name);
    return ofz_recording_add(&queue->recording, submission);
}

static offze_status try_to_record(offze_queue *queue, const ofz_submission *submission, bool *done)
{
    ofz_lock_take(&queue->stream->lock);
    *done = queue->is_recording;
    offze_status status = *done ? record(queue, submission) : OFFZE_OK;
    ofz_lock_release(&queue->stream->lock);
    return status;
}

/* With the storages' locks held, and every use placed and checked. */
static offze_status prepare_and_enqueue(offze_queue *queue, const ofz_submission *submission)
{
    ofz_stream *stream = queue->stream;
    const ofz_command_type *type = submission->command->type;
    ofz_cause cause = {type->traced_as ? type->name : "launch", submission->site};
    const ofz_use *uses = submission->uses;
    size_t count = submission->use_count;
    for (size_t i = 0; i < count; i++)
        OFZ_TRY(ofz_coherence_prepare(&uses[i], works_on_host(submission), cause));

    ofz_lock_take(&stream->lock);
    for (size_t i = 0; i < count; i++)
        ofz_lease_activate(uses[i].lease);
    offze_status status = ofz_stream_check(stream);
    if (status == OFFZE_OK)
        status = enqueue(queue, submission);
    for (size_t i = 0; i < count && status == OFFZE_OK; i++)
        ofz_coherence_commit(&uses[i], works_on_host(submission), stream->submitted);
    ofz_lock_release(&stream->lock);
    return status;
}

/* With the storages' locks held. */
static offze_status place_and_submit(offze_queue *queue, const ofz_submission *submission,
                                     bool *wants_room)
{
    bool is_recorded;
    for (size_t i = 0; i < submission->use_count; i++) {
        ofz_use *use = &submission->uses[i];
        OFZ_TRY(ofz_view_check_alive(use->buffer));
        offze_status status = ofz_coherence_place(use, queue->stream, works_on_host(submission));
        *wants_room = ofz_memory_wants_room(status);
        OFZ_TRY(status);
    }
    OFZ_TRY(try_to_record(queue, submission, &is_recorded));
    if (is_recorded)
        return OFFZE_OK;
    for (size_t i = 0; i < submission->use_count; i++)
        OFZ_TRY(ofz_view_check_usable(submission->uses[i].buffer, submission->uses[i].access));
    return prepare_and_enqueue(queue, submission);
}

static offze_status submit_without_leases(offze_queue *queue, const ofz_submission *submission)
{
    /* A copy is sorted, so that transfers and traces keep the order of the arguments. */
    enum { FEW = 16 };
    ofz_use few[FEW];
    size_t count = submission->use_count;
    ofz_use *sorted = count <= FEW ? few : malloc(count * sizeof *sorted);
    if (!sorted)
        return ofz_out_of_memory();
    for (size_t i = 0; i < count; i++)
        sorted[i] = submission->uses[i];
    ofz_uses_sort(sorted, count);
    offze_status status;
    bool wants_room;
    do {
        wants_room = false;
        ofz_uses_lock(sorted, count);
        status = place_and_submit(queue, submission, &wants_room);
        ofz_uses_unlock(sorted, count);
    } while (wants_room && ofz_queue_make_room(queue, sorted, count));
    if (sorted != few)
        free(sorted);
    return status;
}

offze_status ofz_submit(offze_queue *queue, const ofz_submission *submission)
{
    bool done;
    OFZ_TRY(ofz_stream_wait_for_room(queue->stream));
    OFZ_TRY(try_with_leases(queue, submission, &done));
    return done ? OFFZE_OK : submit_without_leases(queue, submission);
}

offze_status ofz_submit_replayed(offze_queue *queue, const ofz_submission *submission)
{
    bool done;
    OFZ_TRY(try_with_leases(queue, submission, &done));
    if (done)
        return OFFZE_OK;
    for (size_t i = 0; i < submission->use_count; i++)
        OFZ_TRY(
            ofz_coherence_place(&submission->uses[i], queue->stream, works_on_host(submission)));
    return prepare_and_enqueue(queue, submission);
}
