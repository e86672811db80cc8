/* The host's dealings with a buffer: map, discard, explicit transfers, and the last write-back. */
#include "runtime/api_checks.h"
#include "runtime/buffer/coherence.h"
#include "runtime/queue/queue.h"
#include "runtime/stream/trace_hooks.h"

#undef offze_buffer_map

static void set_current(const offze_buffer *buffer, uint64_t copies)
{
    ofz_storage_set_current(buffer->storage, (ofz_run){buffer->begin, buffer->end, copies});
}

static void end_map(offze_buffer *buffer)
{
    if (--buffer->maps == 0)
        buffer->mapped_for = 0;
}

static offze_status bring_to_host(offze_buffer *buffer, offze_access access, offze_site site)
{
    OFZ_TRY(ofz_coherence_wait_issued(buffer));
    OFZ_TRY(ofz_coherence_download(buffer, NULL, (ofz_cause){"map", site}));
    return ofz_coherence_wait(buffer, access, false);
}

static offze_status map(offze_buffer *buffer, offze_access access, void **host, offze_site site)
{
    size_t replica;
    OFZ_TRY(ofz_storage_get_replica(buffer->storage, NULL, &replica));
    ofz_coherence_revoke(buffer, access);

    /* Marked first, so that no conflicting use starts while the lock is given up. */
    buffer->maps++;
    buffer->mapped_for |= access;
    offze_status status = bring_to_host(buffer, access, site);
    if (status != OFFZE_OK) {
        end_map(buffer);
        return status;
    }
    if (access & OFFZE_WRITE)
        set_current(buffer, UINT64_C(1) << OFZ_HOST_COPY);
    *host = buffer->storage->replicas.items[replica].memory + buffer->begin;
    return OFFZE_OK;
}

offze_status offze_buffer_map_at(offze_buffer *buffer, offze_access access, void **host,
                                 offze_site site)
{
    OFZ_ENTER(buffer);
    OFZ_REQUIRE(host);
    OFZ_TRY(ofz_at(site, ofz_check_access_mode(access)));
    OFZ_TRY(ofz_at(site, ofz_buffer_check_access(buffer, access)));
    uint64_t start = ofz_wait_start();
    pthread_mutex_lock(&buffer->storage->lock);
    offze_status status = map(buffer, access, host, site);
    pthread_mutex_unlock(&buffer->storage->lock);
    if (status != OFFZE_OK) {
        ofz_error_prefix("mapping %s", OFZ_BUFFER_TEXT(buffer));
        return ofz_at(site, status);
    }
    if (start) {
        ofz_notify_wait("map", NULL, buffer, start);
        offze_trace_record record = ofz_record(OFFZE_TRACE_BUFFER_ACCESS, NULL, buffer);
        record.site = site;
        record.access = access;
        record.on_host = true;
        ofz_trace_emit(&record);
    }
    return OFFZE_OK;
}

offze_status offze_buffer_map(offze_buffer *buffer, offze_access access, void **host)
{
    return offze_buffer_map_at(buffer, access, host, (offze_site){0});
}

offze_status offze_buffer_unmap(offze_buffer *buffer)
{
    OFZ_ENTER(buffer);
    pthread_mutex_lock(&buffer->storage->lock);
    bool mapped = buffer->maps != 0;
    if (mapped)
        end_map(buffer);
    pthread_mutex_unlock(&buffer->storage->lock);
    return mapped ? OFFZE_OK
                  : ofz_fail(OFFZE_ERROR_NOT_MAPPED, "%s is not mapped", OFZ_BUFFER_TEXT(buffer));
}

offze_status offze_buffer_discard(offze_buffer *buffer)
{
    OFZ_ENTER(buffer);
    OFZ_TRY(ofz_buffer_check_access(buffer, OFFZE_WRITE));
    pthread_mutex_lock(&buffer->storage->lock);
    offze_status status = ofz_coherence_check(buffer, OFFZE_WRITE);
    if (status == OFFZE_OK) {
        ofz_coherence_revoke(buffer, OFFZE_WRITE);
        set_current(buffer, 0);
    }
    pthread_mutex_unlock(&buffer->storage->lock);
    return status;
}

static offze_status start_transfer(offze_queue *queue, offze_buffer *buffer, const char *name,
                                   offze_status (*move)(offze_buffer *, ofz_stream *, ofz_cause))
{
    ofz_stream *stream;
    OFZ_TRY(ofz_queue_check_live(queue, name));
    OFZ_TRY(ofz_queue_get_copy_stream(queue, &stream));
    pthread_mutex_lock(&buffer->storage->lock);
    offze_status status = ofz_coherence_check(buffer, OFFZE_READ);
    if (status == OFFZE_OK)
        status = move(buffer, stream, (ofz_cause){.name = name});
    pthread_mutex_unlock(&buffer->storage->lock);
    return status;
}

offze_status offze_queue_prefetch(offze_queue *queue, offze_buffer *buffer)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(buffer);
    return start_transfer(queue, buffer, "prefetch", ofz_coherence_upload);
}

offze_status offze_queue_write_back(offze_queue *queue, offze_buffer *buffer)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(buffer);
    return start_transfer(queue, buffer, "write-back", ofz_coherence_download);
}

static offze_status write_back_to_device(offze_buffer *buffer, offze_device *device,
                                         ofz_cause cause)
{
    /* Finish the downloads first: the service stream is shared, and must not wait for the host. */
    ofz_stream *stream;
    OFZ_TRY(ofz_coherence_download_for(buffer, device, cause));
    OFZ_TRY(ofz_coherence_wait(buffer, OFFZE_WRITE, false));
    OFZ_TRY(ofz_stream_get_service(device, &stream));
    offze_status status = ofz_coherence_upload(buffer, stream, cause);
    ofz_stream_release(stream);
    return status;
}

static offze_status start_write_back(offze_buffer *buffer)
{
    ofz_cause cause = {"write-back", buffer->info.site};
    if (buffer->info.parent)
        return OFFZE_OK;
    OFZ_TRY(ofz_coherence_wait_issued(buffer));
    if (buffer->info.host)
        return ofz_coherence_download(buffer, NULL, cause);
    OFZ_EACH (replica, &buffer->storage->replicas)
        if (replica->borrowed)
            return write_back_to_device(buffer, replica->device, cause);
    return OFFZE_OK;
}

static offze_status check_unused(const offze_buffer *buffer)
{
    size_t parts = buffer->info.parent ? 0 : buffer->storage->views.count - 1;
    if (buffer->maps)
        return ofz_fail(OFFZE_ERROR_MAPPED, "it is mapped: unmap it first");
    if (parts)
        return ofz_fail(OFFZE_ERROR_IN_USE, "it still has %zu sub-buffer%s", parts,
                        parts == 1 ? "" : "s");
    return OFFZE_OK;
}

static offze_status finish(offze_buffer *buffer)
{
    OFZ_TRY(check_unused(buffer));
    ofz_coherence_revoke(buffer, OFFZE_WRITE);
    ofz_error failure;
    offze_status started = start_write_back(buffer);
    if (started == OFFZE_ERROR_DEADLOCK)
        return started;
    if (started != OFFZE_OK)
        ofz_error_save(&failure);
    offze_status status = ofz_coherence_wait(buffer, OFFZE_WRITE, true);
    if (status == OFFZE_ERROR_DEADLOCK)
        return status;

    buffer->destroyed = true;
    if (!buffer->info.parent)
        ofz_storage_free_replicas(buffer->storage);
    ofz_storage_remove_view(buffer->storage, buffer);
    return started == OFFZE_OK ? status : ofz_error_raise(&failure);
}

offze_status offze_buffer_destroy(offze_buffer *buffer)
{
    if (!buffer)
        return OFFZE_OK;
    OFZ_TRY(ofz_check_process());
    uint64_t start = ofz_wait_start();
    pthread_mutex_lock(&buffer->storage->lock);
    offze_status status = finish(buffer);
    bool destroyed = buffer->destroyed;
    pthread_mutex_unlock(&buffer->storage->lock);
    if (status != OFFZE_OK)
        ofz_error_prefix("%s %s", destroyed && buffer->info.host ? "writing back" : "destroying",
                         OFZ_BUFFER_TEXT(buffer));
    if (!destroyed)
        return status;
    if (start) {
        ofz_notify_wait("destroy", NULL, buffer, start);
        offze_trace_record record = ofz_record(OFFZE_TRACE_BUFFER_DESTRUCT, NULL, buffer);
        ofz_trace_emit(&record);
    }
    ofz_buffer_release(buffer);
    return status;
}
