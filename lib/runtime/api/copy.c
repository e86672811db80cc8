/* Copies that the user asks for. */
#include "runtime/api_checks.h"
#include "runtime/memory/memory.h"
#include "runtime/queue/submit.h"
#include "runtime/range.h"
#include "runtime/stream/staged_copy.h"
#include "runtime/type.h"

/* A copy as its two ends are worked out. */
typedef struct plan {
    offze_queue *queue;
    ofz_staged_copy command; /* each end's device is the one that can reach it */
    ofz_submission submission;
    ofz_use uses[2];
    size_t bytes;
    struct place_in_space {
        const void *space; /* a storage whose address is not yet known, or NULL for all addresses */
        uintptr_t start;
    } to, from;
} plan;

static void begin(plan *p, offze_queue *queue, ofz_copy copy, offze_site site)
{
    offze_device *device = queue->stream->device;
    *p = (plan){
        .queue = queue,
        .command = {{.copy = copy}, device, device},
        .submission = {&p->command.plain.command, p->uses, .site = site},
        .bytes = ofz_copy_bytes(&copy),
    };
}

static struct ofz_copy_end *end_of(plan *p, bool is_target)
{
    return is_target ? &p->command.plain.copy.to : &p->command.plain.copy.from;
}

static offze_status set_buffer(plan *p, bool is_target, offze_buffer *buffer, size_t offset)
{
    offze_access access = OFFZE_READ;
    if (is_target)
        access = OFFZE_WRITE | (p->bytes == buffer->info.bytes ? OFZ_OVERWRITE : 0);
    OFZ_TRY(ofz_view_check_access(buffer, access));
    p->uses[p->submission.use_count++] =
        (ofz_use){buffer, access, &end_of(p, is_target)->start, .offset = offset};
    const char *given = buffer->storage->given_device_memory;
    *(is_target ? &p->to : &p->from) = (struct place_in_space){
        given ? NULL : buffer->storage, (uintptr_t)given + buffer->bytes.begin + offset};
    return OFFZE_OK;
}

static offze_status set_pointer(plan *p, bool is_target, const void *pointer, size_t offset)
{
    offze_device *device = p->queue->stream->device;
    struct ofz_copy_end *end = end_of(p, is_target);
    size_t span = ofz_copy_span(&p->command.plain.copy, end);
    ofz_allocation allocation;
    bool registered;
    if (!pointer)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the %s is NULL",
                        is_target ? "target" : "source");
    OFZ_TRY(ofz_memory_identify(device, pointer, &allocation, &registered));
    if (allocation.start)
        OFZ_TRY(ofz_allocation_check_span(&allocation, pointer, offset + span));
    end->start = (char *)pointer + offset;
    (is_target ? &p->to : &p->from)->start = (uintptr_t)end->start;
    if (ofz_allocation_is_reachable(&allocation, device))
        return OFFZE_OK;
    bool is_on_device = allocation.start && allocation.kind != OFFZE_MEMORY_PINNED;
    *(is_target ? &p->command.to : &p->command.from) = is_on_device ? allocation.device : NULL;
    if (!is_on_device)
        *(is_target ? &p->submission.host_written : &p->submission.host_read) =
            (struct ofz_span){(uintptr_t)end->start, (uintptr_t)end->start + span};
    return OFFZE_OK;
}

/* Strided ends may interleave, as a halo and its source do, so only solid ones are checked. */
static offze_status check_apart(const plan *p)
{
    const ofz_copy *copy = &p->command.plain.copy;
    uintptr_t to = p->to.start, from = p->from.start;
    size_t bytes = p->bytes, distance = OFZ_MAX(to, from) - OFZ_MIN(to, from);
    if (distance < bytes && p->to.space == p->from.space && p->command.to == p->command.from &&
        ofz_copy_span(copy, &copy->to) == bytes && ofz_copy_span(copy, &copy->from) == bytes)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "the ends of a copy of %zu bytes overlap: they are %zu apart", bytes,
                        distance);
    return OFFZE_OK;
}

static bool needs_host(const plan *p, const offze_device *owner, const struct ofz_copy_end *end)
{
    const offze_device *near = p->queue->stream->device;
    if (owner)
        return owner != near;
    return ofz_copy_span(&p->command.plain.copy, end) != p->bytes &&
           !ofz_context_copies_strided_host_memory(near->context);
}

static const ofz_command_type *choose_type(const plan *p)
{
    const ofz_staged_copy *command = &p->command;
    if (needs_host(p, command->to, &command->plain.copy.to) ||
        needs_host(p, command->from, &command->plain.copy.from))
        return &ofz_staged_copy_type;
    return command->from ? &ofz_copy_type
                         : ofz_copy_type_for_upload(p->queue->stream->device, p->bytes);
}

static offze_status submit(plan *p)
{
    OFZ_TRY(check_apart(p));
    p->command.plain.command.type = choose_type(p);
    return ofz_submit(p->queue, &p->submission);
}

static offze_status copy_bytes(offze_queue *queue, void *to, const void *from, size_t bytes,
                               offze_site site)
{
    if (bytes == 0)
        return OFFZE_OK;
    plan p;
    begin(&p, queue, ofz_copy_of_bytes(NULL, NULL, bytes), site);
    OFZ_TRY(set_pointer(&p, false, from, 0));
    OFZ_TRY(set_pointer(&p, true, to, 0));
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
    plan p;
    begin(&p, queue, ofz_copy_of_bytes(NULL, NULL, to->info.bytes), site);
    OFZ_TRY(set_buffer(&p, false, from, 0));
    OFZ_TRY(set_buffer(&p, true, to, 0));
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
    offze_range shape = place->shape.dims ? place->shape
                        : place->buffer   ? place->buffer->info.range
                                          : region->range;
    size_t bytes;
    OFZ_TRY(ofz_range_bytes("shape", shape, region->type.size, &bytes));
    OFZ_TRY(ofz_range_check_inside(region->range, place->offset, shape));
    if (place->buffer)
        OFZ_TRY(check_buffer_place(region, place, bytes));
    if (p->bytes == 0)
        return OFFZE_OK;

    struct ofz_copy_end *end = end_of(p, is_target);
    end->row_pitch = shape.extent[0] * region->type.size;
    end->plane_pitch = end->row_pitch * ofz_extent(&shape, 1, 1);
    size_t offset = offze_range_linear_id(shape, place->offset) * region->type.size;
    return place->buffer ? set_buffer(p, is_target, place->buffer, offset)
                         : set_pointer(p, is_target, place->pointer, offset);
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
    OFZ_TRY(ofz_range_bytes("region's range", region->range, region->type.size, &bytes));
    ofz_copy copy = {.width = region->range.extent[0] * region->type.size,
                     .height = ofz_extent(&region->range, 1, 1),
                     .depth = ofz_extent(&region->range, 2, 1)};
    plan p;
    begin(&p, queue, copy, region->site);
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
