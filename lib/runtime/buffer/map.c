/* The host's dealings with a buffer: mapping it, and discarding its contents. */
#include "runtime/api_checks.h"
#include "runtime/buffer/coherence.h"
#include "runtime/buffer/shadow.h"

#undef offze_buffer_map

static void end_map(offze_buffer *buffer)
{
    if (--buffer->maps != 0)
        return;
    ofz_shadow_save(buffer);
    buffer->mapped_for = 0;
    ofz_intervals_remove(&buffer->storage->maps, &buffer->bytes);
    ofz_shadow_hide(buffer);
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
    bool writes = access & OFFZE_WRITE;
    OFZ_TRY(ofz_view_check_alive(buffer));
    OFZ_TRY(ofz_shadow_check(buffer));
    OFZ_TRY(ofz_storage_get_replica(buffer->storage, NULL, &replica));
    ofz_lease_revoke(buffer, access, NULL);

    /* Marked first, so that no conflicting use starts while the lock is given up. */
    if (buffer->maps++ == 0)
        ofz_intervals_add(&buffer->storage->maps, &buffer->bytes);
    buffer->starting_write_maps += writes;
    offze_status status = bring_to_host(buffer, access, site);
    buffer->starting_write_maps -= writes;
    if (status != OFFZE_OK) {
        end_map(buffer);
        return status;
    }
    *host = buffer->storage->replicas.items[replica].memory + buffer->bytes.begin;
    ofz_shadow_show(buffer, host);
    buffer->mapped_for |= access;
    if (writes)
        ofz_coherence_set_current(buffer, ofz_copy_bit(OFZ_HOST_COPY));
    return OFFZE_OK;
}

offze_status offze_buffer_map_at(offze_buffer *buffer, offze_access access, void **host,
                                 offze_site site)
{
    OFZ_ENTER(buffer);
    OFZ_REQUIRE(host);
    OFZ_TRY(ofz_at(site, ofz_check_access_mode(access)));
    OFZ_TRY(ofz_at(site, ofz_view_check_access(buffer, access)));
    uint64_t start = ofz_trace_time();
    ofz_lock_take(&buffer->storage->lock);
    offze_status status = map(buffer, access, host, site);
    ofz_lock_release(&buffer->storage->lock);
    if (status != OFFZE_OK) {
        ofz_error_prefix("mapping %s", OFZ_BUFFER_TEXT(buffer));
        return ofz_at(site, status);
    }
    if (start) {
        ofz_trace_wait("map", NULL, &buffer->traced, start);
        offze_trace_record record =
            ofz_trace_record(OFFZE_TRACE_BUFFER_ACCESS, NULL, &buffer->traced);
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
    ofz_lock_take(&buffer->storage->lock);
    bool mapped = buffer->maps != 0;
    if (mapped)
        end_map(buffer);
    ofz_lock_release(&buffer->storage->lock);
    return mapped ? OFFZE_OK
                  : ofz_fail(OFFZE_ERROR_NOT_MAPPED, "%s is not mapped", OFZ_BUFFER_TEXT(buffer));
}

offze_status offze_buffer_discard(offze_buffer *buffer)
{
    OFZ_ENTER(buffer);
    OFZ_TRY(ofz_view_check_access(buffer, OFFZE_WRITE));
    ofz_lock_take(&buffer->storage->lock);
    offze_status status = ofz_view_check_usable(buffer, OFFZE_WRITE);
    if (status == OFFZE_OK) {
        ofz_lease_revoke(buffer, OFFZE_WRITE, NULL);
        ofz_coherence_set_current(buffer, 0);
    }
    ofz_lock_release(&buffer->storage->lock);
    return status;
}
