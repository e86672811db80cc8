#include "runtime/buffer/coherence.h"

#include "runtime/stream/copy_command.h"
#include "runtime/stream/open_streams.h"
#include "runtime/stream/order.h"
#include "runtime/stream/wait.h"

/* The command of a lease that an access must follow. */
static ofz_point conflict(const ofz_lease *lease, offze_access access, bool on_host)
{
    uint64_t write = lease->last_write, host_write = on_host ? lease->last_host_write : 0;
    return (ofz_point){lease->stream,
                       access & OFFZE_WRITE ? lease->last_use : OFZ_MAX(write, host_write)};
}

static offze_status place(ofz_use *use, ofz_stream *stream, bool on_host)
{
    offze_buffer *buffer = use->buffer;
    size_t replica;
    OFZ_TRY(ofz_lease_get(buffer, stream, &use->lease));
    OFZ_TRY(ofz_storage_get_replica(buffer->storage, on_host ? NULL : stream->device, &replica));
    char *memory = buffer->storage->replicas.items[replica].memory;
    /* An empty view may start at the end of the allocation, which is no address of it. */
    char *address = memory && (buffer->info.bytes || on_host) ? memory + buffer->bytes.begin : NULL;
    if (!on_host && !use->lease->granted) {
        use->lease->memory = address;
        use->lease->serial = buffer->storage->replicas.items[replica].serial;
    }
    ofz_use_set_address(use, address);
    return OFFZE_OK;
}

offze_status ofz_coherence_place(ofz_use *use, ofz_stream *stream, bool on_host)
{
    offze_status status = place(use, stream, on_host);
    if (status != OFFZE_OK)
        ofz_error_prefix("%s", OFZ_BUFFER_TEXT(use->buffer));
    return status;
}

void ofz_coherence_set_current(const offze_buffer *buffer, uint64_t copies)
{
    OFZ_ASSERT_HELD(&buffer->storage->lock);
    ofz_segments_set(&buffer->storage->segments,
                     (ofz_run){buffer->bytes.begin, buffer->bytes.end, copies});
}

/* Copies a run from one replica to another. The stream's device has one of the two. */
static offze_status transfer(offze_buffer *buffer, ofz_stream *stream, ofz_run run, size_t from,
                             size_t to, ofz_cause cause)
{
    ofz_storage *storage = buffer->storage;
    const size_t bytes = run.end - run.begin;
    const bool to_host = to == OFZ_HOST_COPY, from_host = from == OFZ_HOST_COPY;
    ofz_copy_command copy = {
        {from_host ? ofz_copy_type_for_upload(stream->device, bytes) : &ofz_copy_type,
         .id = ofz_tracing() ? ofz_trace_next_command() : 0,
         .name = to_host ? "download" : "upload"},
        ofz_copy_of_bytes(storage->replicas.items[to].memory + run.begin,
                          storage->replicas.items[from].memory + run.begin, bytes),
    };
    offze_trace_record record = ofz_trace_record(
        to_host ? OFFZE_TRACE_DOWNLOAD : OFFZE_TRACE_UPLOAD, stream, &buffer->traced);
    record.time = ofz_trace_time();
    record.direction = to_host ? "to the host" : from_host ? "to the device" : "between devices";
    ofz_lease *lease;
    OFZ_TRY(ofz_lease_get(buffer, stream, &lease));
    if (to_host || from_host)
        ofz_storage_note_transfer(storage, stream->device, bytes);

    ofz_lock_take(&stream->lock);
    offze_status status = ofz_order_command(stream, &copy.command);
    if (status == OFFZE_OK) {
        ofz_lease_activate(lease);
        lease->last_use = stream->submitted;
        *(to_host ? &lease->last_host_write : &lease->last_write) = stream->submitted;
        run.current |= ofz_copy_bit(to);
        ofz_segments_set(&storage->segments, run);
    }
    if (status == OFFZE_OK && copy.command.id) {
        record.command = copy.command.id;
        record.site = cause.site;
        record.cause = cause.name;
        record.bytes = bytes;
        ofz_trace_emit(&record);
    }
    ofz_lock_release(&stream->lock);
    return status;
}

/* A host task behind the write may take any time, or be waiting for this very caller. A launch
 * behind it may fail, and the copy would then fail too. A broken stream refuses the copy, and so
 * leaves the host's bytes as they were. */
static bool has_clear_way(ofz_stream *stream)
{
    ofz_lock_take(&stream->lock);
    const bool is_clear =
        stream->broken || (!ofz_stream_has_backlog(stream) && !ofz_stream_has_failed(stream) &&
                           !ofz_point_is_in_doubt(ofz_stream_end(stream)));
    ofz_lock_release(&stream->lock);
    return is_clear;
}

/* The stream that is still writing the bytes needs no event to go on and copy them. */
static ofz_stream *find_writer(const offze_buffer *buffer, const offze_device *device)
{
    for (const ofz_lease *lease = NULL; (lease = ofz_lease_next(buffer, lease));) {
        ofz_point write = conflict(lease, OFFZE_READ, false);
        if (write.stream->device != device || ofz_point_is_done(write))
            continue;
        if (!ofz_point_is_issued(write) || has_clear_way(write.stream))
            return write.stream;
    }
    return NULL;
}

/* A stream that is only borrowed must not fail with a write. The write's lease tells those who use
 * the bytes. */
static offze_status download_through(offze_buffer *buffer, ofz_stream *stream, bool is_borrowed,
                                     ofz_run run, ofz_cause cause)
{
    for (const ofz_lease *lease = NULL; (lease = ofz_lease_next(buffer, lease));)
        if (lease->stream->device == stream->device)
            OFZ_TRY(ofz_order_after_point(stream, conflict(lease, OFFZE_READ, false),
                                          is_borrowed ? OFZ_ORDER_WHATEVER_ITS_FATE : 0));
    return transfer(buffer, stream, run, ofz_storage_find_replica(buffer->storage, stream->device),
                    OFZ_HOST_COPY, cause);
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
        offze_status status = download_through(buffer, stream, stream != preferred, run, cause);
        if (status != OFFZE_ERROR_DESTROYED) /* then its queue has just finished and gone */
            return status;
    }
    OFZ_TRY(ofz_streams_get_service(device, &stream));
    offze_status status = download_through(buffer, stream, true, run, cause);
    ofz_stream_release(stream);
    return status;
}

/* The next run from `begin` on that has contents, and is current on none of these copies. */
static bool find_stale(const offze_buffer *buffer, size_t begin, uint64_t copies, ofz_run *run)
{
    for (; begin < buffer->bytes.end; begin = run->end) {
        *run = ofz_segments_run(&buffer->storage->segments, begin, buffer->bytes.end);
        if (run->current && !(run->current & copies))
            return true;
    }
    return false;
}

static offze_status download_stale(offze_buffer *buffer, uint64_t wanted, ofz_stream *preferred,
                                   ofz_cause cause)
{
    for (ofz_run run = {.end = buffer->bytes.begin};
         find_stale(buffer, run.end, wanted | ofz_copy_bit(OFZ_HOST_COPY), &run);)
        OFZ_TRY(download_run(buffer, preferred, run, cause));
    return OFFZE_OK;
}

offze_status ofz_coherence_download(offze_buffer *buffer, ofz_stream *stream, ofz_cause cause)
{
    ofz_lease_revoke(buffer, OFFZE_READ, NULL);
    return download_stale(buffer, 0, stream, cause);
}

offze_status ofz_coherence_download_unless(offze_buffer *buffer, uint64_t copies, ofz_cause cause)
{
    return download_stale(buffer, copies, NULL, cause);
}

/* A replica among these that the device can copy from, or else the host's. */
static size_t find_peer(const ofz_storage *storage, const offze_device *device, uint64_t copies)
{
    for (size_t i = OFZ_HOST_COPY + 1; i < storage->replicas.count; i++)
        if (copies & ofz_copy_bit(i) &&
            ofz_device_reaches(device, storage->replicas.items[i].device))
            return i;
    return OFZ_HOST_COPY;
}

/* Fetches the bytes that the host lacks too, and that a device within reach has. */
static offze_status fetch_from_peers(offze_buffer *buffer, ofz_stream *stream, size_t replica,
                                     ofz_cause cause)
{
    const uint64_t near = ofz_copy_bit(replica) | ofz_copy_bit(OFZ_HOST_COPY);
    for (ofz_run run = {.end = buffer->bytes.begin}; find_stale(buffer, run.end, near, &run);) {
        const size_t peer = find_peer(buffer->storage, stream->device, run.current);
        if (peer == OFZ_HOST_COPY)
            continue;
        for (const ofz_lease *lease = NULL; (lease = ofz_lease_next(buffer, lease));)
            OFZ_TRY(ofz_order_after_point(stream, conflict(lease, OFFZE_READ, false), 0));
        OFZ_TRY(transfer(buffer, stream, run, peer, replica, cause));
    }
    return OFFZE_OK;
}

/* Nothing on the device needs waiting for: whatever made its copy stale followed all its uses. */
static offze_status upload_stale(offze_buffer *buffer, ofz_stream *stream, size_t replica,
                                 ofz_cause cause)
{
    ofz_run run;
    if (!find_stale(buffer, buffer->bytes.begin, ofz_copy_bit(replica), &run))
        return OFFZE_OK;
    ofz_lease_revoke(buffer, OFFZE_READ, stream);
    OFZ_TRY(fetch_from_peers(buffer, stream, replica, cause));
    OFZ_TRY(ofz_coherence_download_unless(buffer, ofz_copy_bit(replica), cause));

    /* A driver may read ordinary host memory as soon as the copy is appended. */
    for (const ofz_lease *lease = NULL; (lease = ofz_lease_next(buffer, lease));)
        OFZ_TRY(ofz_order_after_point(stream, (ofz_point){lease->stream, lease->last_host_write},
                                      OFZ_ORDER_ON_HOST));
    for (run.end = buffer->bytes.begin; find_stale(buffer, run.end, ofz_copy_bit(replica), &run);)
        OFZ_TRY(transfer(buffer, stream, run, OFZ_HOST_COPY, replica, cause));
    return OFFZE_OK;
}

offze_status ofz_coherence_upload(offze_buffer *buffer, ofz_stream *stream, ofz_cause cause)
{
    size_t replica;
    OFZ_TRY(ofz_storage_get_replica(buffer->storage, stream->device, &replica));
    return upload_stale(buffer, stream, replica, cause);
}

/* A grant shows that the bytes are current on the device, and that no other use conflicts. */
static bool is_granted(const ofz_use *use, bool on_host)
{
    return !on_host && ofz_lease_grants(use->lease, use->access);
}

offze_status ofz_coherence_prepare(const ofz_use *use, bool on_host, ofz_cause cause)
{
    if (is_granted(use, on_host))
        return OFFZE_OK;
    offze_buffer *buffer = use->lease->buffer;
    ofz_stream *stream = use->lease->stream;
    ofz_lease_revoke(buffer, use->access, on_host ? NULL : stream);
    if (on_host)
        OFZ_TRY(download_stale(buffer, 0, stream, cause));
    else if (!(use->access & OFZ_OVERWRITE))
        OFZ_TRY(upload_stale(buffer, stream,
                             ofz_storage_find_replica(buffer->storage, stream->device), cause));
    for (const ofz_lease *lease = NULL; (lease = ofz_lease_next(buffer, lease));)
        OFZ_TRY(ofz_order_after_point(stream, conflict(lease, use->access, on_host), 0));
    return OFFZE_OK;
}

void ofz_coherence_commit(const ofz_use *use, bool on_host, uint64_t sequence)
{
    ofz_lease *lease = use->lease;
    const offze_buffer *buffer = lease->buffer;
    if (is_granted(use, on_host))
        return;
    if (!on_host)
        lease->granted |=
            use->access & OFFZE_WRITE ? OFFZE_READ | OFFZE_WRITE | OFZ_OVERWRITE : OFFZE_READ;
    if (!(use->access & OFFZE_WRITE))
        return;
    ofz_lease_supersede(lease);
    if (on_host)
        lease->last_host_write = sequence;
    size_t replica =
        ofz_storage_find_replica(buffer->storage, on_host ? NULL : lease->stream->device);
    ofz_coherence_set_current(buffer, ofz_copy_bit(replica));
}

static ofz_point find_conflict(const offze_buffer *buffer, offze_access access, bool own_uses_only,
                               bool (*is_over)(ofz_point))
{
    for (const ofz_lease *lease = NULL; (lease = ofz_lease_next(buffer, lease));) {
        ofz_point point = conflict(lease, access, true);
        if ((!own_uses_only || lease->buffer == buffer) && !is_over(point))
            return point;
    }
    return (ofz_point){0};
}

offze_status ofz_coherence_wait_issued(const offze_buffer *buffer)
{
    offze_status status = OFFZE_OK;
    ofz_point point;
    while (status == OFFZE_OK &&
           (point = find_conflict(buffer, OFFZE_READ, false, ofz_point_is_issued)).stream) {
        ofz_stream_retain(point.stream);
        ofz_lock_release(&buffer->storage->lock);
        status = ofz_point_wait_issued(point, OFZ_FOREVER);
        ofz_stream_release(point.stream);
        ofz_lock_take(&buffer->storage->lock);
    }
    return status;
}

/* A steady launch takes no storage's lock, so one may come at any time. To wait for that with the
 * lock held could block a host task before it. */
static bool is_running_or_done(ofz_point point)
{
    return !ofz_point_is_reached(point) || !ofz_point_has_failed(point);
}

offze_status ofz_coherence_wait(const offze_buffer *buffer, offze_access access, bool own_uses_only)
{
    ofz_error failure; /* its queue may recover before the end */
    bool has_failed = false;
    ofz_point point;
    while ((point = find_conflict(buffer, access, own_uses_only, ofz_point_is_reached)).stream) {
        ofz_stream_retain(point.stream);
        ofz_lock_release(&buffer->storage->lock);
        offze_status status = ofz_point_wait(point, OFZ_FOREVER);
        bool reached = ofz_point_is_reached(point);
        ofz_stream_release(point.stream);
        ofz_lock_take(&buffer->storage->lock);
        if (!reached)
            return status;
        if (status != OFFZE_OK)
            ofz_error_save(&failure);
        has_failed |= status != OFFZE_OK;
    }
    if (has_failed)
        return ofz_error_raise(&failure);
    point = find_conflict(buffer, access, own_uses_only, is_running_or_done);
    return point.stream ? ofz_point_wait(point, OFZ_FOREVER) : OFFZE_OK;
}
