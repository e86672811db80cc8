#include "runtime/buffer/coherence.h"

#include "runtime/stream/trace_hooks.h"

/* Walks the leases of the views that overlap a buffer. */
typedef struct lease_walk {
    const offze_buffer *buffer;
    size_t next_view;
    ofz_lease *lease;
} lease_walk;

static bool walk(lease_walk *at)
{
    const ofz_storage *storage = at->buffer->storage;
    at->lease = at->lease ? at->lease->next : NULL;
    while (!at->lease && at->next_view < storage->views.count) {
        const offze_buffer *view = storage->views.items[at->next_view++];
        if (ofz_buffers_overlap(view, at->buffer))
            at->lease = view->leases;
    }
    return at->lease;
}

static uint64_t bit(size_t replica)
{
    return UINT64_C(1) << replica;
}

/* The command of a lease that an access must follow. */
static ofz_point conflict(const ofz_lease *lease, offze_access access, bool on_host)
{
    uint64_t write = lease->last_write, host_write = on_host ? lease->last_host_write : 0;
    return (ofz_point){lease->stream,
                       access & OFFZE_WRITE ? lease->last_use : OFZ_MAX(write, host_write)};
}

offze_status ofz_coherence_check(const offze_buffer *buffer, offze_access access)
{
    if (buffer->destroyed)
        return ofz_fail(OFFZE_ERROR_DESTROYED, "%s was destroyed", OFZ_BUFFER_TEXT(buffer));
    OFZ_EACH (view, &buffer->storage->views)
        if ((*view)->maps && (((*view)->mapped_for | access) & OFFZE_WRITE) &&
            ofz_buffers_overlap(*view, buffer))
            return ofz_fail(OFFZE_ERROR_MAPPED, "%s is mapped for %s: unmap it first",
                            OFZ_BUFFER_TEXT(*view),
                            (*view)->mapped_for & OFFZE_WRITE ? "writing" : "reading");
    return OFFZE_OK;
}

static void revoke_except(const offze_buffer *buffer, offze_access access, const ofz_stream *spared)
{
    for (lease_walk at = {.buffer = buffer}; walk(&at);) {
        ofz_stream *stream = at.lease->stream;
        offze_access kept = access & OFFZE_WRITE ? 0 : at.lease->granted & OFFZE_READ;
        /* Only a holder of the storage's lock changes a grant, so it can be read here. */
        if (stream == spared || kept == at.lease->granted)
            continue;
        pthread_mutex_lock(&stream->lock);
        at.lease->granted = kept;
        pthread_mutex_unlock(&stream->lock);
    }
}

void ofz_coherence_revoke(const offze_buffer *buffer, offze_access access)
{
    revoke_except(buffer, access, NULL);
}

/* Copies a run between the host and the stream's device. */
static offze_status transfer(offze_buffer *buffer, ofz_stream *stream, ofz_run run, bool to_host,
                             ofz_cause cause)
{
    ofz_storage *storage = buffer->storage;
    size_t replica = ofz_storage_find_replica(storage, stream->device), bytes = run.end - run.begin;
    char *host = storage->replicas.items[OFZ_HOST_COPY].memory + run.begin;
    char *device = storage->replicas.items[replica].memory + run.begin;
    ofz_command command = {
        .kind = OFZ_COMMAND_COPY,
        .id = ofz_tracing() ? ofz_next_command_id() : 0,
        .name = to_host ? "download" : "upload",
        .copy =
            to_host ? ofz_linear_copy(host, device, bytes) : ofz_linear_copy(device, host, bytes),
    };
    offze_trace_record record =
        ofz_record(to_host ? OFFZE_TRACE_DOWNLOAD : OFFZE_TRACE_UPLOAD, stream, buffer);
    record.time = ofz_wait_start();
    ofz_lease *lease;
    OFZ_TRY(ofz_buffer_add_lease(buffer, stream, &lease));

    pthread_mutex_lock(&stream->lock);
    offze_status status = ofz_stream_submit(stream, &command);
    if (status == OFFZE_OK) {
        lease->last_use = stream->submitted;
        *(to_host ? &lease->last_host_write : &lease->last_write) = stream->submitted;
        run.current |= bit(to_host ? OFZ_HOST_COPY : replica);
        ofz_storage_set_current(storage, run);
    }
    if (status == OFFZE_OK && command.id) {
        record.command = command.id;
        record.site = cause.site;
        record.cause = cause.name;
        record.bytes = bytes;
        ofz_trace_emit(&record);
    }
    pthread_mutex_unlock(&stream->lock);
    return status;
}

/* The stream that is still writing the bytes needs no event to go on and copy them, unless host
 * tasks stand behind the write: those may take any time, or be waiting for this very caller. */
static ofz_stream *find_writer(const offze_buffer *buffer, const offze_device *device)
{
    for (lease_walk at = {.buffer = buffer}; walk(&at);) {
        ofz_point write = conflict(at.lease, OFFZE_READ, false);
        if (write.stream->device != device || ofz_point_is_done(write))
            continue;
        if (!ofz_stream_has_backlog(write.stream) || write.sequence > write.stream->issued ||
            ofz_point_has_failed(write))
            return write.stream;
    }
    return NULL;
}

static offze_status download_through(offze_buffer *buffer, ofz_stream *stream, ofz_run run,
                                     ofz_cause cause)
{
    for (lease_walk at = {.buffer = buffer}; walk(&at);)
        if (at.lease->stream->device == stream->device)
            OFZ_TRY(ofz_stream_depend(stream, conflict(at.lease, OFFZE_READ, false), false));
    return transfer(buffer, stream, run, true, cause);
}

static offze_status download_run(offze_buffer *buffer, ofz_stream *preferred, ofz_run run,
                                 ofz_cause cause)
{
    size_t host;
    OFZ_TRY(ofz_storage_get_replica(buffer->storage, NULL, &host));
    offze_device *device = buffer->storage->replicas.items[__builtin_ctzll(run.current)].device;
    ofz_stream *stream =
        preferred && preferred->device == device ? preferred : find_writer(buffer, device);
    if (stream) {
        offze_status status = download_through(buffer, stream, run, cause);
        if (status != OFFZE_ERROR_DESTROYED) /* then its queue has just finished and gone */
            return status;
    }
    OFZ_TRY(ofz_stream_get_service(device, &stream));
    offze_status status = download_through(buffer, stream, run, cause);
    ofz_stream_release(stream);
    return status;
}

/* The next run from `begin` on that has contents, and is current on none of these copies. */
static bool find_stale(const offze_buffer *buffer, size_t begin, uint64_t copies, ofz_run *run)
{
    for (; begin < buffer->end; begin = run->end) {
        *run = ofz_storage_run(buffer->storage, begin, buffer->end);
        if (run->current && !(run->current & copies))
            return true;
    }
    return false;
}

static offze_status download_stale(offze_buffer *buffer, uint64_t wanted, ofz_stream *preferred,
                                   ofz_cause cause)
{
    for (ofz_run run = {.end = buffer->begin};
         find_stale(buffer, run.end, wanted | bit(OFZ_HOST_COPY), &run);)
        OFZ_TRY(download_run(buffer, preferred, run, cause));
    return OFFZE_OK;
}

offze_status ofz_coherence_download(offze_buffer *buffer, ofz_stream *stream, ofz_cause cause)
{
    ofz_coherence_revoke(buffer, OFFZE_READ);
    return download_stale(buffer, 0, stream, cause);
}

offze_status ofz_coherence_download_for(offze_buffer *buffer, const offze_device *device,
                                        ofz_cause cause)
{
    return download_stale(buffer, bit(ofz_storage_find_replica(buffer->storage, device)), NULL,
                          cause);
}

/* Nothing on the device needs waiting for: whatever made its copy stale followed all its uses. */
offze_status ofz_coherence_upload(offze_buffer *buffer, ofz_stream *stream, ofz_cause cause)
{
    size_t replica;
    ofz_run run;
    OFZ_TRY(ofz_storage_get_replica(buffer->storage, stream->device, &replica));
    if (!find_stale(buffer, buffer->begin, bit(replica), &run))
        return OFFZE_OK;
    revoke_except(buffer, OFFZE_READ, stream);
    OFZ_TRY(ofz_coherence_download_for(buffer, stream->device, cause));

    /* A driver may read ordinary host memory as soon as the copy is appended. */
    for (lease_walk at = {.buffer = buffer}; walk(&at);)
        OFZ_TRY(ofz_stream_depend(stream, (ofz_point){at.lease->stream, at.lease->last_host_write},
                                  true));
    for (run.end = buffer->begin; find_stale(buffer, run.end, bit(replica), &run);)
        OFZ_TRY(transfer(buffer, stream, run, false, cause));
    return OFFZE_OK;
}

offze_status ofz_coherence_prepare(const ofz_use *use, bool on_host, ofz_cause cause)
{
    offze_buffer *buffer = use->lease->buffer;
    ofz_stream *stream = use->lease->stream;
    revoke_except(buffer, use->access, on_host ? NULL : stream);
    if (on_host)
        OFZ_TRY(download_stale(buffer, 0, stream, cause));
    else if (!(use->access & OFZ_OVERWRITE))
        OFZ_TRY(ofz_coherence_upload(buffer, stream, cause));
    for (lease_walk at = {.buffer = buffer}; walk(&at);)
        OFZ_TRY(ofz_stream_depend(stream, conflict(at.lease, use->access, on_host), false));
    return OFFZE_OK;
}

void ofz_coherence_commit(const ofz_use *use, bool on_host, uint64_t sequence)
{
    ofz_lease *lease = use->lease;
    const offze_buffer *buffer = lease->buffer;
    ofz_use_note(use, sequence);
    if (!on_host)
        lease->granted |=
            use->access & OFFZE_WRITE ? OFFZE_READ | OFFZE_WRITE | OFZ_OVERWRITE : OFFZE_READ;
    if (!(use->access & OFFZE_WRITE))
        return;
    if (on_host)
        lease->last_host_write = sequence;
    size_t replica =
        ofz_storage_find_replica(buffer->storage, on_host ? NULL : lease->stream->device);
    ofz_storage_set_current(buffer->storage, (ofz_run){buffer->begin, buffer->end, bit(replica)});
}

static ofz_point find_conflict(const offze_buffer *buffer, offze_access access, bool own_uses_only,
                               bool (*is_over)(ofz_point))
{
    for (lease_walk at = {.buffer = buffer}; walk(&at);) {
        ofz_point point = conflict(at.lease, access, true);
        if ((!own_uses_only || at.lease->buffer == buffer) && !is_over(point))
            return point;
    }
    return (ofz_point){0};
}

static bool is_issued(ofz_point point)
{
    return point.sequence <= point.stream->issued;
}

offze_status ofz_coherence_wait_issued(const offze_buffer *buffer)
{
    offze_status status = OFFZE_OK;
    ofz_point point;
    while (status == OFFZE_OK &&
           (point = find_conflict(buffer, OFFZE_READ, false, is_issued)).stream) {
        ofz_stream_retain(point.stream);
        pthread_mutex_unlock(&buffer->storage->lock);
        status = ofz_point_wait_issued(point, OFZ_FOREVER);
        ofz_stream_release(point.stream);
        pthread_mutex_lock(&buffer->storage->lock);
    }
    return status;
}

offze_status ofz_coherence_wait(const offze_buffer *buffer, offze_access access, bool own_uses_only)
{
    ofz_point point;
    while ((point = find_conflict(buffer, access, own_uses_only, ofz_point_is_reached)).stream) {
        ofz_stream_retain(point.stream);
        pthread_mutex_unlock(&buffer->storage->lock);
        offze_status status = ofz_point_wait(point, OFZ_FOREVER);
        bool reached = ofz_point_is_reached(point);
        ofz_stream_release(point.stream);
        pthread_mutex_lock(&buffer->storage->lock);
        if (!reached)
            return status;
    }
    point = find_conflict(buffer, access, own_uses_only, ofz_point_is_done);
    return point.stream ? ofz_point_wait(point, OFZ_FOREVER) : OFFZE_OK;
}
