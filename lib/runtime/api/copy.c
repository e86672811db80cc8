/* Copies that the user asks for. */
#include "runtime/api/region.h"
#include "runtime/api_checks.h"
#include "runtime/memory/memory.h"
#include "runtime/range.h"
#include "runtime/stream/staged_copy.h"
#include "runtime/type.h"

/* Where one end of a copy is. */
typedef struct home {
    offze_buffer *buffer;
    offze_device *device; /* the queue's if that reaches it, or another; NULL for ordinary memory */
    bool is_pinned, is_foreign;
} home;

typedef struct plan {
    offze_queue *queue;
    offze_site site;
    ofz_copy copy;
    home to, from;
} plan;

static offze_status set_buffer(plan *p, bool is_target, offze_buffer *buffer)
{
    OFZ_TRY(ofz_view_check_access(buffer, is_target ? OFFZE_WRITE : OFFZE_READ));
    *(is_target ? &p->to : &p->from) = (home){buffer, .device = p->queue->stream->device};
    return OFFZE_OK;
}

static offze_status set_pointer(plan *p, bool is_target, const void *pointer)
{
    offze_device *device = p->queue->stream->device;
    struct ofz_copy_end *end = is_target ? &p->copy.to : &p->copy.from;
    ofz_allocation allocation;
    bool registered;
    if (!pointer)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the %s is NULL",
                        is_target ? "target" : "source");
    OFZ_TRY(ofz_memory_identify(device, p->queue->stream, pointer, &allocation, &registered));
    if (allocation.start)
        OFZ_TRY(ofz_allocation_check_span(&allocation, pointer,
                                          end->offset + ofz_copy_span(&p->copy, end)));
    end->base = (char *)pointer;
    home found = {.device = device,
                  .is_pinned = allocation.start && allocation.kind == OFFZE_MEMORY_PINNED,
                  .is_foreign = !registered || allocation.device->context != device->context};
    if (!ofz_allocation_is_reachable(&allocation, device))
        found = (home){.device = allocation.start && !found.is_pinned ? allocation.device : NULL};
    *(is_target ? &p->to : &p->from) = found;
    return OFFZE_OK;
}

/* An end's address; or else its offset in a storage, which is then the `space`. */
static uintptr_t locate(const struct ofz_copy_end *end, const offze_buffer *buffer,
                        const void **space)
{
    const char *base = buffer ? buffer->storage->given_device_memory : end->base;
    *space = buffer && !base ? buffer->storage : NULL;
    return (uintptr_t)base + (buffer ? buffer->bytes.begin : 0) + end->offset;
}

static offze_status check_apart(const plan *p)
{
    const void *spaces[2];
    uintptr_t to = locate(&p->copy.to, p->to.buffer, &spaces[0]);
    uintptr_t from = locate(&p->copy.from, p->from.buffer, &spaces[1]);
    size_t bytes = ofz_copy_bytes(&p->copy), distance = OFZ_MAX(to, from) - OFZ_MIN(to, from);
    if (spaces[0] == spaces[1] && p->to.device == p->from.device &&
        ofz_copy_overlaps_itself(&p->copy, to, from))
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "the ends of a copy of %zu bytes overlap: they are %zu apart", bytes,
                        distance);
    return OFFZE_OK;
}

static offze_access access_to_target(const plan *p)
{
    bool is_whole = p->to.buffer && ofz_copy_bytes(&p->copy) == p->to.buffer->info.bytes;
    return OFFZE_WRITE | (is_whole ? OFZ_OVERWRITE : 0);
}

static bool is_near(const plan *p, const home *end)
{
    return end->device == p->queue->stream->device;
}

static bool needs_host(const plan *p, const home *where, const struct ofz_copy_end *end)
{
    return where->device ? !is_near(p, where) : !ofz_copy_is_solid(&p->copy, end);
}

static const ofz_command_type *choose_type(const plan *p)
{
    const offze_device *device = p->queue->stream->device;
    if (needs_host(p, &p->to, &p->copy.to) || needs_host(p, &p->from, &p->copy.from))
        return &ofz_staged_copy_type;
    if (!p->from.device)
        return ofz_copy_type_for_upload(device, ofz_copy_bytes(&p->copy));
    if (p->to.device && p->to.is_pinned != p->from.is_pinned)
        return ofz_copy_type_for_pinned(device, ofz_copy_bytes(&p->copy));
    return &ofz_copy_type;
}

static const char *direction_of(const plan *p)
{
    static const char *const names[2][2] = {{"on the device", "to the host"},
                                            {"to the device", "on the host"}};
    bool is_from_host = !p->from.device || p->from.is_pinned,
         is_to_host = !p->to.device || p->to.is_pinned;
    return !is_from_host && !is_to_host && p->from.device != p->to.device
               ? "between devices"
               : names[is_from_host][is_to_host];
}

static struct ofz_span host_span(const plan *p, const home *where, const struct ofz_copy_end *end)
{
    uintptr_t start = (uintptr_t)end->base + end->offset;
    return where->device ? (struct ofz_span){0}
                         : (struct ofz_span){start, start + ofz_copy_span(&p->copy, end)};
}

/* For a copy that has no strided end within the reach of the queue's device. */
static offze_status submit_without_kernel(const plan *p)
{
    ofz_staged_copy command = {{{.type = choose_type(p)}, p->copy}, p->to.device, p->from.device};
    ofz_use uses[] = {{p->from.buffer, OFFZE_READ, .target = &command.plain.copy.from.base},
                      {p->to.buffer, access_to_target(p), .target = &command.plain.copy.to.base}};
    return ofz_submit(p->queue, &(ofz_submission){&command.plain.command, uses + !p->from.buffer,
                                                  (size_t)(!!p->from.buffer + !!p->to.buffer),
                                                  host_span(p, &p->from, &p->copy.from),
                                                  host_span(p, &p->to, &p->copy.to),
                                                  .site = p->site, .direction = direction_of(p)});
}

static offze_status submit_directly(const plan *p)
{
    if (!is_near(p, &p->to) || !is_near(p, &p->from) ||
        (ofz_copy_is_solid(&p->copy, &p->copy.to) && ofz_copy_is_solid(&p->copy, &p->copy.from)))
        return submit_without_kernel(p);
    const ofz_region_end to = {p->to.buffer, access_to_target(p), p->to.is_foreign};
    const ofz_region_end from = {p->from.buffer, OFFZE_READ, p->from.is_foreign};
    return ofz_region_submit(p->queue, &p->copy, &to, &from, p->site, direction_of(p));
}

/* The kernel reaches only one end, so the rows lie side by side in `scratch` on their way. */
static offze_status submit_through(const plan *p, char *scratch)
{
    plan first = *p, second = *p;
    if (ofz_copy_bytes(&p->copy) > OFZ_MAX_PIECE_BYTES) {
        ofz_copy halves[2];
        ofz_copy_split(&p->copy, halves);
        first.copy = halves[0];
        second.copy = halves[1];
        OFZ_TRY(submit_through(&first, scratch));
        return submit_through(&second, scratch);
    }
    first.copy.to = second.copy.from = ofz_copy_packed_end(&p->copy, scratch);
    first.to = second.from = (home){.device = p->queue->stream->device};
    OFZ_TRY(submit_directly(&first));
    return submit_directly(&second);
}

/* So that the first of two commands is not left to run when the second is refused. */
static offze_status check_target(const plan *p)
{
    offze_buffer *buffer = p->to.buffer;
    if (!buffer || p->queue->is_recording)
        return OFFZE_OK;
    ofz_lock_take(&buffer->storage->lock);
    offze_status status = ofz_view_check_usable(buffer, OFFZE_WRITE);
    ofz_lock_release(&buffer->storage->lock);
    return status;
}

static offze_status submit(const plan *p)
{
    OFZ_TRY(check_apart(p));
    bool is_to_near = is_near(p, &p->to);
    if (is_to_near == is_near(p, &p->from) ||
        ofz_copy_is_solid(&p->copy, is_to_near ? &p->copy.to : &p->copy.from))
        return submit_directly(p);
    void *scratch;
    OFZ_TRY(check_target(p));
    OFZ_TRY(offze_queue_alloc_scratch(
        p->queue, OFZ_MIN(ofz_copy_bytes(&p->copy), OFZ_MAX_PIECE_BYTES), &scratch));
    offze_status status = submit_through(p, scratch);
    offze_status freed = offze_queue_free(p->queue, scratch);
    return status != OFFZE_OK ? status : freed;
}

static offze_status copy_bytes(offze_queue *queue, void *to, const void *from, size_t bytes,
                               offze_site site)
{
    if (bytes == 0)
        return OFFZE_OK;
    plan p = {queue, site, .copy = ofz_copy_of_bytes(NULL, NULL, bytes)};
    OFZ_TRY(set_pointer(&p, false, from));
    OFZ_TRY(set_pointer(&p, true, to));
    return submit(&p);
}

offze_status offze_queue_copy_at(offze_queue *queue, void *to, const void *from, size_t bytes,
                                 offze_site site)
{
    OFZ_ENTER(queue);
    return ofz_at(site, copy_bytes(queue, to, from, bytes, site));
}

offze_status(offze_queue_copy)(offze_queue *queue, void *to, const void *from, size_t bytes)
{
    return offze_queue_copy_at(queue, to, from, bytes, (offze_site){0});
}

/* A queue that has failed refuses the copy, and only the wait lets it work again. */
static offze_status copy_and_wait(offze_queue *queue, void *to, const void *from, size_t bytes,
                                  offze_site site)
{
    if (queue->is_recording)
        return offze_queue_wait(queue);
    const offze_status copied = copy_bytes(queue, to, from, bytes, site);
    if (copied != OFFZE_OK && !ofz_stream_has_failed(queue->stream))
        return copied;
    const offze_status waited = offze_queue_wait(queue);
    return waited != OFFZE_OK ? waited : copied;
}

offze_status offze_queue_copy_and_wait_at(offze_queue *queue, void *to, const void *from,
                                          size_t bytes, offze_site site)
{
    OFZ_ENTER(queue);
    return ofz_at(site, copy_and_wait(queue, to, from, bytes, site));
}

offze_status(offze_queue_copy_and_wait)(offze_queue *queue, void *to, const void *from,
                                        size_t bytes)
{
    return offze_queue_copy_and_wait_at(queue, to, from, bytes, (offze_site){0});
}

static offze_status copy_buffer(offze_queue *queue, offze_buffer *to, offze_buffer *from,
                                offze_site site)
{
    OFZ_ENTER(to);
    OFZ_ENTER(from);
    if (to->info.bytes != from->info.bytes)
        return ofz_fail(OFFZE_ERROR_OUT_OF_BOUNDS,
                        "cannot copy the %zu bytes of %s to the %zu of %s", from->info.bytes,
                        OFZ_BUFFER_TEXT(from), to->info.bytes, OFZ_BUFFER_TEXT(to));
    if (to->info.bytes == 0)
        return OFFZE_OK;
    plan p = {queue, site, .copy = ofz_copy_of_bytes(NULL, NULL, to->info.bytes)};
    OFZ_TRY(set_buffer(&p, false, from));
    OFZ_TRY(set_buffer(&p, true, to));
    return submit(&p);
}

offze_status offze_queue_copy_buffer_at(offze_queue *queue, offze_buffer *to, offze_buffer *from,
                                        offze_site site)
{
    OFZ_ENTER(queue);
    return ofz_at(site, copy_buffer(queue, to, from, site));
}

offze_status(offze_queue_copy_buffer)(offze_queue *queue, offze_buffer *to, offze_buffer *from)
{
    return offze_queue_copy_buffer_at(queue, to, from, (offze_site){0});
}

static offze_status check_buffer_place(const offze_region *region, const offze_place *place,
                                       size_t bytes)
{
    const offze_buffer *buffer = place->buffer;
    if (place->pointer)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "give .buffer or .pointer, not both");
    if (buffer->type_key != ofz_type_key(region->type.kind, region->type.size))
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE,
                        "the region is of %s (%zu bytes), and %s holds %s",
                        region->type.name ? region->type.name : "a type", region->type.size,
                        OFZ_BUFFER_TEXT(buffer), buffer->info.type.name);
    if (bytes > buffer->info.bytes)
        return ofz_fail(OFFZE_ERROR_OUT_OF_BOUNDS, "shape %s takes %zu bytes, and %s has %zu",
                        OFZ_RANGE_TEXT(place->shape), bytes, OFZ_BUFFER_TEXT(buffer),
                        buffer->info.bytes);
    return OFFZE_OK;
}

static offze_status set_place(plan *p, bool is_target, const offze_region *region)
{
    const offze_place *place = is_target ? &region->to : &region->from;
    const offze_range *shape = place->shape.dims ? &place->shape
                               : place->buffer   ? &place->buffer->info.range
                                                 : &region->range;
    size_t bytes;
    OFZ_TRY(ofz_range_bytes("shape", shape, region->type.size, &bytes));
    OFZ_TRY(ofz_range_check_inside(&region->range, &place->offset, shape));
    if (place->buffer)
        OFZ_TRY(check_buffer_place(region, place, bytes));
    if (ofz_copy_bytes(&p->copy) == 0)
        return OFFZE_OK;

    struct ofz_copy_end *end = is_target ? &p->copy.to : &p->copy.from;
    end->row_pitch = shape->extent[0] * region->type.size;
    end->plane_pitch = end->row_pitch * ofz_extent(shape, 1, 1);
    end->offset = ofz_extent(&place->offset, 0, 0) * region->type.size +
                  ofz_extent(&place->offset, 1, 0) * end->row_pitch +
                  ofz_extent(&place->offset, 2, 0) * end->plane_pitch;
    return place->buffer ? set_buffer(p, is_target, place->buffer)
                         : set_pointer(p, is_target, place->pointer);
}

static offze_status blame(const char *end, offze_status status)
{
    if (status != OFFZE_OK)
        ofz_error_prefix("%s", end);
    return status;
}

static offze_status copy_region(offze_queue *queue, const offze_region *region)
{
    size_t bytes;
    OFZ_TRY(ofz_range_bytes("region's range", &region->range, region->type.size, &bytes));
    ofz_copy copy = {.width = region->range.extent[0] * region->type.size,
                     .height = ofz_extent(&region->range, 1, 1),
                     .depth = ofz_extent(&region->range, 2, 1)};
    plan p = {queue, region->site, .copy = copy};
    OFZ_TRY(blame(".from", set_place(&p, false, region)));
    OFZ_TRY(blame(".to", set_place(&p, true, region)));
    return bytes ? submit(&p) : OFFZE_OK;
}

offze_status offze_queue_copy_region(offze_queue *queue, const offze_region *region)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE_DESC(region);
    return ofz_at(region->site, copy_region(queue, region));
}
