/* Giving a stream its record of a buffer. */
#include "runtime/buffer/buffer.h"

offze_status ofz_buffer_check_access(const offze_buffer *buffer, offze_access access)
{
    if ((access & OFFZE_WRITE) && buffer->info.type.is_const)
        return ofz_fail(OFFZE_ERROR_READ_ONLY, "%s holds %s, and cannot be written",
                        OFZ_BUFFER_TEXT(buffer), buffer->info.type.name);
    return OFFZE_OK;
}

/* Launches walk the list without a lock, so a lease passes from a closed stream to a new one. That
 * of a failed stream stays, to tell later users of the buffer. */
static ofz_lease *recycle(offze_buffer *buffer, ofz_stream *stream)
{
    for (ofz_lease *lease = buffer->leases; lease; lease = lease->next) {
        ofz_stream *owner = lease->stream;
        if (!owner->closed || ofz_stream_has_failed(owner))
            continue;
        lease->memory = NULL;
        lease->granted = 0;
        lease->last_use = lease->last_write = lease->last_host_write = 0;
        lease->stream = ofz_stream_retain(stream);
        ofz_stream_release(owner);
        return lease;
    }
    return NULL;
}

offze_status ofz_buffer_add_lease(offze_buffer *buffer, ofz_stream *stream, ofz_lease **lease)
{
    if ((*lease = ofz_buffer_find_lease(buffer, stream)) || (*lease = recycle(buffer, stream)))
        return OFFZE_OK;
    *lease = malloc(sizeof **lease);
    if (!*lease)
        return ofz_out_of_memory();
    **lease = (ofz_lease){ofz_stream_retain(stream), buffer->leases, .buffer = buffer};
    buffer->leases = *lease;
    return OFFZE_OK;
}

static offze_status place(offze_buffer *buffer, ofz_stream *stream, bool on_host, ofz_lease **lease,
                          char **address)
{
    size_t replica;
    OFZ_TRY(ofz_buffer_add_lease(buffer, stream, lease));
    OFZ_TRY(ofz_storage_get_replica(buffer->storage, on_host ? NULL : stream->device, &replica));
    char *memory = buffer->storage->replicas.items[replica].memory;
    /* An empty view may start at the end of the allocation, which is no address of it. */
    *address = memory && (buffer->info.bytes || on_host) ? memory + buffer->begin : NULL;
    if (!on_host)
        (*lease)->memory = *address;
    return OFFZE_OK;
}

offze_status ofz_buffer_use(offze_buffer *buffer, ofz_stream *stream, offze_access access,
                            bool on_host, ofz_use *use, char **address)
{
    OFZ_TRY(ofz_buffer_check_access(buffer, access));
    *use = (ofz_use){ofz_buffer_find_lease(buffer, stream), access};
    if (use->lease && !on_host && (*address = use->lease->memory))
        return OFFZE_OK;
    pthread_mutex_lock(&buffer->storage->lock);
    offze_status status = place(buffer, stream, on_host, &use->lease, address);
    pthread_mutex_unlock(&buffer->storage->lock);
    if (status != OFFZE_OK)
        ofz_error_prefix("%s", OFZ_BUFFER_TEXT(buffer));
    return status;
}
