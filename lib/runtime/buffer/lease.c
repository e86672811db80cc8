#include "runtime/buffer/lease.h"

static void deactivate(ofz_lease *lease)
{
    if (lease->is_active)
        ofz_intervals_remove(&lease->buffer->storage->leases, &lease->bytes);
    lease->is_active = false;
}

void ofz_lease_activate(ofz_lease *lease)
{
    OFZ_ASSERT_HELD(&lease->buffer->storage->lock);
    if (!lease->is_active)
        ofz_intervals_add(&lease->buffer->storage->leases, &lease->bytes);
    lease->is_active = true;
}

static offze_status add(offze_buffer *buffer, ofz_stream *stream, ofz_lease **lease)
{
    ofz_lease *added = malloc(sizeof *added);
    if (!added)
        return ofz_out_of_memory();
    *added = (ofz_lease){{.begin = buffer->bytes.begin, .end = buffer->bytes.end},
                         .stream = stream,
                         .buffer = buffer,
                         .displaced = ofz_stream_table_get(&buffer->leases, stream->index)};
    offze_status status = ofz_stream_table_set(&buffer->leases, stream->index, added);
    if (status != OFFZE_OK) {
        free(added);
        return status;
    }
    ofz_stream_retain(stream);
    *lease = added;
    return OFFZE_OK;
}

offze_status ofz_lease_get(offze_buffer *buffer, ofz_stream *stream, ofz_lease **lease)
{
    OFZ_ASSERT_HELD(&buffer->storage->lock);
    ofz_lease *found = *lease = ofz_stream_table_get(&buffer->leases, stream->index);
    if (found && found->stream == stream)
        return OFFZE_OK;
    if (!found || ofz_point_has_failed((ofz_point){found->stream, found->last_use}))
        return add(buffer, stream, lease);
    deactivate(found); /* it was a closed stream's */
    found->granted = 0;
    found->last_use = found->last_write = found->last_host_write = 0;
    ofz_stream_release(atomic_exchange(&found->stream, ofz_stream_retain(stream)));
    return OFFZE_OK;
}

ofz_lease *ofz_lease_next(const offze_buffer *buffer, const ofz_lease *after)
{
    OFZ_ASSERT_HELD(&buffer->storage->lock);
    return ofz_intervals_find(&buffer->storage->leases, buffer->bytes.begin, buffer->bytes.end,
                              after);
}

/* Only a holder of the storage's lock changes a grant, so it can be read without the stream's. */
static void narrow(ofz_lease *lease, offze_access kept)
{
    ofz_stream *stream = lease->stream;
    if (!(lease->granted & ~kept))
        return;
    ofz_lock_take(&stream->lock);
    lease->granted &= kept;
    ofz_lock_release(&stream->lock);
}

void ofz_lease_revoke(const offze_buffer *buffer, offze_access access, const ofz_stream *spared)
{
    for (ofz_lease *lease = NULL; (lease = ofz_lease_next(buffer, lease));) {
        ofz_stream *stream = lease->stream;
        if (stream != spared)
            narrow(lease, (access & OFFZE_WRITE) || stream->closed ? 0 : OFFZE_READ);
        if (!lease->granted && ofz_point_is_done((ofz_point){stream, lease->last_use}))
            deactivate(lease);
    }
}

void ofz_lease_supersede(const ofz_lease *writer)
{
    for (ofz_lease *lease = NULL; (lease = ofz_lease_next(writer->buffer, lease));)
        if (lease != writer && lease->buffer == writer->buffer && !lease->granted &&
            ofz_point_is_reached((ofz_point){lease->stream, lease->last_host_write}))
            deactivate(lease);
}

void ofz_lease_forget_all(offze_buffer *buffer)
{
    for (size_t i = 0; i < ofz_stream_table_count(&buffer->leases); i++)
        for (ofz_lease *lease = ofz_stream_table_get(&buffer->leases, i); lease;
             lease = lease->displaced) {
            narrow(lease, 0);
            deactivate(lease);
        }
}
