#include "runtime/queue/submit.h"

#include "runtime/api/graph.h"
#include "runtime/buffer/coherence.h"
#include "runtime/queue/queue.h"
#include "runtime/stream/backlog.h"
#include "runtime/stream/trace_hooks.h"

void ofz_work_describe(const ofz_work *work, const ofz_stream *stream, uint64_t id, uint64_t time,
                       offze_trace_callback callback, void *user)
{
    for (const ofz_use *use = work->uses; use && use < work->uses + work->use_count; use++) {
        offze_trace_record access =
            ofz_record(OFFZE_TRACE_BUFFER_ACCESS, stream, use->lease->buffer);
        access.site = work->site;
        access.time = time;
        access.command = id;
        access.access = use->access & (OFFZE_READ | OFFZE_WRITE);
        access.on_host = work->kind == OFFZE_TRACE_TASK;
        callback(&access, user);
    }
    offze_trace_record record = ofz_record(work->kind, stream, NULL);
    record.site = work->site;
    record.time = time;
    record.command = id;
    record.label = work->label;
    *(work->kind == OFFZE_TRACE_REPLAY ? &record.count : &record.bytes) = work->amount;
    if (work->kind == OFFZE_TRACE_LAUNCH || work->kind == OFFZE_TRACE_TASK)
        record.name = work->command.name;
    if (work->kind == OFFZE_TRACE_LAUNCH) {
        record.global.dims = record.local.dims = work->global.dims;
        for (size_t d = 0; d < work->global.dims; d++) {
            record.global.extent[d] = work->global.extent[d];
            record.local.extent[d] = work->command.launch.geometry.grouping.local[d];
        }
    }
    callback(&record, user);
}

static void emit(const offze_trace_record *record, void *user)
{
    (void)user;
    offze_trace_record copy = *record;
    ofz_trace_emit(&copy);
}

/* Marks, waits and the user's own commands are not reported. */
static bool is_reported(const ofz_work *work)
{
    return work->kind >= OFFZE_TRACE_LAUNCH;
}

static bool spans_overlap(struct ofz_span a, struct ofz_span b)
{
    return a.begin < b.end && b.begin < a.end;
}

static offze_status order_host_memory(offze_queue *queue, const ofz_work *work)
{
    ofz_point written = {queue->stream, queue->host_written_by};
    if (ofz_point_is_reached(written))
        queue->host_written = (struct ofz_span){UINTPTR_MAX, 0};
    if (!spans_overlap(work->host_read, queue->host_written))
        return OFFZE_OK;
    return ofz_stream_submit(queue->stream,
                             &(ofz_command){.kind = OFZ_COMMAND_WAIT, .wait.point = written});
}

/* With the stream's lock held, and every use granted or prepared. */
static offze_status enqueue(offze_queue *queue, ofz_work *work, uint64_t *sequence)
{
    ofz_stream *stream = queue->stream;
    uint64_t time = is_reported(work) ? ofz_wait_start() : 0;
    work->command.id = time ? ofz_next_command_id() : 0;
    OFZ_TRY(order_host_memory(queue, work));
    OFZ_TRY(ofz_stream_submit(stream, &work->command));
    *sequence = stream->submitted;
    if (work->host_written.end)
        ofz_queue_note_host_write(queue, work->host_written);
    if (time)
        ofz_work_describe(work, stream, work->command.id, time, emit, NULL);
    return OFFZE_OK;
}

static ofz_storage *storage_of(const ofz_use *use)
{
    return use->lease->buffer->storage;
}

static int compare_storages(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)storage_of(left), b = (uintptr_t)storage_of(right);
    return (a > b) - (a < b);
}

static void for_each_storage(const ofz_use *sorted, size_t count, int (*action)(pthread_mutex_t *))
{
    for (size_t i = 0; i < count; i++)
        if (i == 0 || storage_of(&sorted[i]) != storage_of(&sorted[i - 1]))
            action(&storage_of(&sorted[i])->lock);
}

static offze_status prepare_and_enqueue(offze_queue *queue, ofz_work *work, uint64_t *sequence)
{
    static const char *const causes[] = {
        [OFFZE_TRACE_LAUNCH] = "launch", [OFFZE_TRACE_COPY] = "copy",
        [OFFZE_TRACE_FILL] = "fill",     [OFFZE_TRACE_TASK] = "task",
        [OFFZE_TRACE_REPLAY] = "replay",
    };
    ofz_cause cause = {causes[is_reported(work) ? work->kind : OFFZE_TRACE_LAUNCH], work->site};
    bool on_host = work->kind == OFFZE_TRACE_TASK;
    const ofz_use *end = work->uses + work->use_count;
    for (const ofz_use *use = work->uses; use < end; use++)
        OFZ_TRY(ofz_coherence_check(use->lease->buffer, use->access));
    for (const ofz_use *use = work->uses; use < end; use++)
        OFZ_TRY(ofz_coherence_prepare(use, on_host, cause));

    pthread_mutex_lock(&queue->stream->lock);
    offze_status status = ofz_stream_has_failed(queue->stream) /* since try_submit looked */
                              ? ofz_error_raise(&queue->stream->failure)
                              : enqueue(queue, work, sequence);
    for (const ofz_use *use = work->uses; use < end && status == OFFZE_OK; use++)
        ofz_coherence_commit(use, on_host, *sequence);
    pthread_mutex_unlock(&queue->stream->lock);
    return status;
}

static offze_status submit_without_leases(offze_queue *queue, ofz_work *work, uint64_t *sequence)
{
    /* A copy is sorted, so that transfers and traces keep the order of the arguments. */
    enum { FEW = 16 };
    ofz_use few[FEW];
    size_t count = work->use_count;
    ofz_use *sorted = count <= FEW ? few : malloc(count * sizeof *sorted);
    if (!sorted)
        return ofz_out_of_memory();
    qsort(memcpy(sorted, work->uses, count * sizeof *sorted), count, sizeof *sorted,
          compare_storages);
    for_each_storage(sorted, count, pthread_mutex_lock);
    offze_status status = prepare_and_enqueue(queue, work, sequence);
    for_each_storage(sorted, count, pthread_mutex_unlock);
    if (sorted != few)
        free(sorted);
    return status;
}

static bool has_leases(const ofz_work *work)
{
    for (size_t i = 0; i < work->use_count; i++)
        if (work->kind == OFFZE_TRACE_TASK || !ofz_use_is_granted(&work->uses[i]))
            return false;
    return true;
}

/* With the stream's lock held. */
static offze_status try_submit(offze_queue *queue, ofz_work *work, uint64_t *sequence, bool *done)
{
    *done = true;
    if (ofz_stream_has_failed(queue->stream))
        return ofz_error_raise(&queue->stream->failure);
    if (queue->recording)
        return ofz_graph_record(queue->recording, work);
    if (!(*done = has_leases(work)))
        return OFFZE_OK;
    OFZ_TRY(enqueue(queue, work, sequence));
    for (size_t i = 0; i < work->use_count; i++)
        ofz_use_note(&work->uses[i], *sequence);
    return OFFZE_OK;
}

offze_status ofz_queue_submit(offze_queue *queue, ofz_work *work, uint64_t *sequence)
{
    uint64_t unwanted = 0;
    bool done;
    sequence = sequence ? sequence : &unwanted;
    OFZ_TRY(ofz_backlog_check_caller(queue->stream));
    ofz_backlog_throttle(queue->stream);
    pthread_mutex_lock(&queue->stream->lock);
    offze_status status = try_submit(queue, work, sequence, &done);
    pthread_mutex_unlock(&queue->stream->lock);
    return done ? status : submit_without_leases(queue, work, sequence);
}
