/* Making and describing buffers. */
#include "runtime/buffer/buffer.h"

#include <inttypes.h>
#include <stdio.h>

#include "runtime/api_checks.h"
#include "runtime/memory/memory.h"
#include "runtime/range.h"
#include "runtime/stream/trace_hooks.h"
#include "runtime/type.h"

ofz_buffer_text ofz_buffer_format(const offze_buffer *buffer)
{
    const offze_buffer_info *info = &buffer->info;
    ofz_buffer_text out;
    int length = info->name ? snprintf(out.text, sizeof out.text, "buffer \"%.100s\"", info->name)
                            : snprintf(out.text, sizeof out.text, "buffer %" PRIu64, info->id);
    if (info->site.file)
        snprintf(out.text + length, sizeof out.text - (size_t)length, " (%s:%d)", info->site.file,
                 info->site.line);
    return out;
}

void ofz_buffer_release(offze_buffer *buffer)
{
    if (--buffer->holders != 0)
        return;
    for (ofz_lease *lease = buffer->leases, *next; lease; lease = next) {
        next = lease->next;
        ofz_stream_release(lease->stream);
        free(lease);
    }
    ofz_storage_release(buffer->storage);
    if (buffer->info.parent)
        ofz_buffer_release(buffer->info.parent);
    free((char *)buffer->info.name);
    free((char *)buffer->info.type.name);
    free(buffer);
}

static offze_status set_up(offze_buffer *buffer, const offze_buffer_info *info)
{
    static _Atomic uint64_t last_id;
    OFZ_TRY(ofz_copy_name(info->name, &buffer->info.name));
    OFZ_TRY(ofz_copy_name(info->type.name ? info->type.name : "unknown", &buffer->info.type.name));
    for (size_t d = info->range.dims; d < OFZ_COUNT(info->range.extent); d++)
        buffer->info.range.extent[d] = 0;
    buffer->info.id = ++last_id;
    pthread_mutex_lock(&buffer->storage->lock);
    offze_status status = ofz_storage_add_view(buffer->storage, buffer);
    pthread_mutex_unlock(&buffer->storage->lock);
    return status;
}

static offze_status create_view(ofz_storage *storage, const offze_buffer_info *info,
                                offze_buffer **buffer)
{
    offze_buffer *created = malloc(sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    size_t begin = info->offset * info->type.size;
    *created = (offze_buffer){
        .type_key = ofz_type_key(info->type.kind, info->type.size),
        .info = *info,
        .storage = storage,
        .begin = begin,
        .end = begin + info->bytes,
        .holders = 1,
    };
    created->info.name = created->info.type.name = NULL;
    storage->holders++;
    if (info->parent)
        info->parent->holders++;
    offze_status status = set_up(created, info);
    if (status != OFFZE_OK) {
        ofz_buffer_release(created);
        return status;
    }
    if (ofz_tracing()) {
        offze_trace_record record = ofz_record(OFFZE_TRACE_BUFFER_CONSTRUCT, NULL, created);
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
    bool known = memory && ofz_memory_find(memory, &allocation);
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
                              .host = (void *)desc->host};
    ofz_replica given;
    ofz_storage *storage;
    OFZ_TRY(ofz_trace_start());
    OFZ_TRY(ofz_range_bytes("buffer's range", desc->range, desc->type.size, &info.bytes));
    OFZ_TRY(describe_memory(desc, info.bytes, &given));
    OFZ_TRY(ofz_storage_create(info.bytes, given, &storage));
    offze_status status = create_view(storage, &info, buffer);
    ofz_storage_release(storage);
    return status;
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
        return ofz_range_check_inside(OFFZE_RANGE(count), desc->offset,
                                      OFFZE_RANGE(offze_range_count(whole)));
    }
    offze_range start =
        desc->offset.dims == 1 ? offze_range_id(whole, desc->offset.extent[0]) : desc->offset;
    if (desc->offset.dims == 1)
        OFZ_TRY(ofz_range_check_inside(OFFZE_RANGE(count), desc->offset,
                                       OFFZE_RANGE(offze_range_count(whole))));
    OFZ_TRY(ofz_range_check_inside(part, start, whole));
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
    OFZ_TRY(ofz_range_bytes("sub-buffer's range", desc->range, info.type.size, &info.bytes));
    OFZ_TRY(locate_part(parent->info.range, desc, &info.offset));
    if (parent->info.host)
        info.host = (char *)parent->info.host + info.offset * info.type.size;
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
    return buffer ? &buffer->info : NULL;
}
