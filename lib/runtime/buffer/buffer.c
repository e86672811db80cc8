/* Making and destroying buffers. */
#include "base/intern.h"
#include "runtime/api_checks.h"
#include "runtime/buffer/coherence.h"
#include "runtime/buffer/shadow.h"
#include "runtime/memory/memory.h"
#include "runtime/range.h"
#include "runtime/stream/open_streams.h"
#include "runtime/type.h"

static offze_status add_sub_buffer(const offze_buffer *buffer)
{
    ofz_storage *storage = buffer->storage;
    OFZ_TRY(ofz_view_check_alive(buffer->info.parent));
    OFZ_TRY(ofz_segments_keep_border(&storage->segments, buffer->bytes.begin));
    offze_status status = ofz_segments_keep_border(&storage->segments, buffer->bytes.end);
    if (status == OFFZE_OK)
        storage->sub_buffers++;
    else
        ofz_segments_drop_border(&storage->segments, buffer->bytes.begin);
    return status;
}

static offze_status set_up(offze_buffer *buffer, const offze_buffer_info *info)
{
    static _Atomic uint64_t last_id;
    OFZ_TRY(ofz_copy_name(info->name, &buffer->info.name));
    OFZ_TRY(ofz_copy_name(info->type.name ? info->type.name : "unknown", &buffer->info.type.name));
    for (size_t d = info->range.dims; d < OFZ_COUNT(info->range.extent); d++)
        buffer->info.range.extent[d] = 0;
    buffer->info.id = ++last_id;
    buffer->info.site.file = ofz_intern(info->site.file);
    if (!info->parent)
        return ofz_shadow_create(buffer);
    buffer->traced.parent_id = info->parent->info.id;
    ofz_lock_take(&buffer->storage->lock);
    offze_status status = add_sub_buffer(buffer);
    ofz_lock_release(&buffer->storage->lock);
    return status;
}

/* A root view owns the storage, even if this fails. */
static offze_status create_view(ofz_storage *storage, const offze_buffer_info *info,
                                offze_buffer **buffer)
{
    offze_buffer *created = malloc(sizeof *created);
    if (!created) {
        if (!info->parent)
            ofz_storage_destroy(storage);
        return ofz_out_of_memory();
    }
    size_t begin = info->offset * info->type.size;
    *created = (offze_buffer){
        .type_key = ofz_type_key(info->type.kind, info->type.size),
        .info = *info,
        .storage = storage,
        .bytes = {.begin = begin, .end = begin + info->bytes},
        .holders = 1,
    };
    created->info.name = created->info.type.name = NULL;
    if (info->parent) {
        info->parent->holders++;
    } else {
        storage->root = created;
        storage->traced_root = &created->traced;
    }
    offze_status status = set_up(created, info);
    ofz_check_note_made(created, "buffer", info->site);
    if (status != OFFZE_OK) {
        ofz_check_note_destroyed(created);
        ofz_view_release(created);
        return status;
    }
    if (ofz_tracing()) {
        offze_trace_record record =
            ofz_trace_record(OFFZE_TRACE_BUFFER_CONSTRUCT, NULL, &created->traced);
        record.site = info->site;
        ofz_trace_emit(&record);
    }
    *buffer = created;
    return OFFZE_OK;
}

static offze_status describe_memory(const offze_buffer_desc *desc, size_t bytes, ofz_replica *given)
{
    if (desc->host && desc->device_memory)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "give .host or .device_memory, not both");
    const void *memory = desc->host ? desc->host : desc->device_memory;
    *given = (ofz_replica){.memory = (char *)memory, .borrowed = memory != NULL};
    ofz_allocation allocation;
    bool known = memory && ofz_registry_note_users(memory, UINT64_MAX, &allocation);
    if (known && allocation.retired)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p was freed", memory);
    if (known)
        OFZ_TRY(ofz_allocation_check_span(&allocation, memory, bytes));
    if (desc->host && known && allocation.kind == OFFZE_MEMORY_DEVICE)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        ".host %p is device memory: give it as .device_memory", memory);
    if (desc->device_memory && !known)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        ".device_memory %p was not allocated or adopted by offze", memory);
    if (desc->device_memory)
        given->device = allocation.device;
    return OFFZE_OK;
}

static offze_status create(const offze_buffer_desc *desc, offze_buffer **buffer)
{
    offze_buffer_info info = {.name = desc->name,
                              .site = desc->site,
                              .type = desc->type,
                              .range = desc->range,
                              .host = (void *)desc->host,
                              .device_memory = (void *)desc->device_memory};
    ofz_replica given;
    ofz_storage *storage;
    OFZ_TRY(ofz_trace_start());
    OFZ_TRY(ofz_range_bytes("buffer's range", &desc->range, desc->type.size, &info.bytes));
    OFZ_TRY(describe_memory(desc, info.bytes, &given));
    OFZ_TRY(ofz_storage_create(info.bytes, given, &storage));
    return create_view(storage, &info, buffer);
}

offze_status offze_buffer_create(const offze_buffer_desc *desc, offze_buffer **buffer)
{
    OFZ_ENTER(buffer);
    OFZ_REQUIRE_DESC(desc);
    return ofz_at(desc->site, create(desc, buffer));
}

/* The linear offset of a part, which must be one unbroken run of its parent's elements. */
static offze_status locate_part(offze_range whole, const offze_sub_buffer_desc *desc,
                                size_t *offset)
{
    offze_range part = desc->range;
    size_t count = offze_range_count(part);
    if (desc->offset.dims <= 1 && (part.dims == 1 || whole.dims == 1)) {
        *offset = ofz_extent(&desc->offset, 0, 0);
        return ofz_range_check_inside(&OFFZE_RANGE(count), &desc->offset,
                                      &OFFZE_RANGE(offze_range_count(whole)));
    }
    offze_range start =
        desc->offset.dims == 1 ? offze_range_id(whole, desc->offset.extent[0]) : desc->offset;
    if (desc->offset.dims == 1)
        OFZ_TRY(ofz_range_check_inside(&OFFZE_RANGE(count), &desc->offset,
                                       &OFFZE_RANGE(offze_range_count(whole))));
    OFZ_TRY(ofz_range_check_inside(&part, &start, &whole));
    bool partial = false;
    for (size_t d = 0; d < whole.dims && count; d++) {
        size_t extent = ofz_extent(&part, d, 1);
        if (partial && extent > 1)
            return ofz_fail(OFFZE_ERROR_INVALID_RANGE,
                            "range %s is not contiguous in %s: use offze_queue_copy_region",
                            OFZ_RANGE_TEXT(part), OFZ_RANGE_TEXT(whole));
        partial |= extent != whole.extent[d];
    }
    *offset = OFZ_MIN(offze_range_linear_id(whole, start), offze_range_count(whole));
    return OFFZE_OK;
}

static offze_status create_sub(offze_buffer *parent, const offze_sub_buffer_desc *desc,
                               offze_buffer **buffer)
{
    offze_buffer_info info = {.name = desc->name,
                              .site = desc->site,
                              .type = parent->info.type,
                              .range = desc->range,
                              .parent = parent->info.parent ? parent->info.parent : parent};
    OFZ_TRY(ofz_range_bytes("sub-buffer's range", &desc->range, info.type.size, &info.bytes));
    OFZ_TRY(locate_part(parent->info.range, desc, &info.offset));
    if (parent->info.host)
        info.host = (char *)parent->info.host + info.offset * info.type.size;
    if (parent->info.device_memory)
        info.device_memory = (char *)parent->info.device_memory + info.offset * info.type.size;
    info.offset += parent->info.offset;
    return create_view(parent->storage, &info, buffer);
}

offze_status offze_buffer_create_sub(offze_buffer *parent, const offze_sub_buffer_desc *desc,
                                     offze_buffer **buffer)
{
    OFZ_ENTER(parent);
    OFZ_REQUIRE_DESC(desc);
    OFZ_REQUIRE(buffer);
    return ofz_at(desc->site, create_sub(parent, desc, buffer));
}

const offze_buffer_info *offze_buffer_get_info(const offze_buffer *buffer)
{
    return buffer && ofz_check_alive(buffer) == OFFZE_OK ? &buffer->info : NULL;
}

static offze_status write_back_to_device(offze_buffer *buffer, offze_device *device,
                                         ofz_cause cause)
{
    /* Finish the downloads first: the service stream is shared, and must not wait for the host. */
    ofz_stream *stream;
    size_t replica = ofz_storage_find_replica(buffer->storage, device);
    OFZ_TRY(ofz_coherence_download_unless(buffer, ofz_copy_bit(replica), cause));
    OFZ_TRY(ofz_coherence_wait(buffer, OFFZE_WRITE, false));
    OFZ_TRY(ofz_streams_get_service(device, &stream));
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
    size_t parts = buffer->info.parent ? 0 : buffer->storage->sub_buffers;
    if (buffer->destroyed)
        return ofz_fail(OFFZE_ERROR_DESTROYED, "it was destroyed already");
    if (buffer->maps)
        return ofz_fail(OFFZE_ERROR_MAPPED, "it is mapped: unmap it first");
    if (parts)
        return ofz_fail(OFFZE_ERROR_IN_USE, "it still has %zu sub-buffer%s", parts,
                        parts == 1 ? "" : "s");
    return OFFZE_OK;
}

static void leave_storage(offze_buffer *buffer)
{
    ofz_storage *storage = buffer->storage;
    ofz_lease_forget_all(buffer);
    if (buffer->info.parent) {
        ofz_segments_drop_border(&storage->segments, buffer->bytes.begin);
        ofz_segments_drop_border(&storage->segments, buffer->bytes.end);
        storage->sub_buffers--;
        return;
    }
    ofz_shadow_destroy(buffer);
    OFZ_EACH (replica, &storage->replicas)
        ofz_storage_free_replica(storage, replica);
}

static offze_status finish(offze_buffer *buffer)
{
    ofz_lease_revoke(buffer, OFFZE_WRITE, NULL);
    ofz_error failure;
    offze_status started = start_write_back(buffer);
    if (started == OFFZE_ERROR_DEADLOCK)
        return started;
    if (started != OFFZE_OK)
        ofz_error_save(&failure);
    offze_status status = ofz_coherence_wait(buffer, OFFZE_WRITE, true);
    if (status == OFFZE_ERROR_DEADLOCK)
        return status;

    if (status == OFFZE_OK)
        status = ofz_shadow_check(buffer);
    leave_storage(buffer);
    return started == OFFZE_OK ? status : ofz_error_raise(&failure);
}

offze_status offze_buffer_destroy(offze_buffer *buffer)
{
    if (!buffer)
        return OFFZE_OK;
    OFZ_ENTER(buffer);
    uint64_t start = ofz_trace_time();
    ofz_lock_take(&buffer->storage->lock);
    offze_status status = check_unused(buffer);
    bool destroyed = false;
    if (status == OFFZE_OK) {
        buffer->destroyed = true; /* first, so that no use starts while the lock is given up */
        status = finish(buffer);
        destroyed = buffer->destroyed = status != OFFZE_ERROR_DEADLOCK;
    }
    ofz_lock_release(&buffer->storage->lock);
    if (status != OFFZE_OK)
        ofz_error_prefix("%s %s", destroyed && buffer->info.host ? "writing back" : "destroying",
                         OFZ_BUFFER_TEXT(buffer));
    if (!destroyed)
        return status;
    ofz_check_note_destroyed(buffer);
    if (start) {
        ofz_trace_wait("destroy", NULL, &buffer->traced, start);
        offze_trace_record record =
            ofz_trace_record(OFFZE_TRACE_BUFFER_DESTRUCT, NULL, &buffer->traced);
        ofz_trace_emit(&record);
    }
    ofz_view_release(buffer);
    return status;
}
