/* Copies that the user asks for. */
#include "runtime/api_checks.h"
#include "runtime/memory/memory.h"
#include "runtime/queue/queue.h"
#include "runtime/range.h"
#include "runtime/stream/staged_copy.h"
#include "runtime/type.h"

/* A copy as its two ends are worked out. */
typedef struct plan {
    offze_queue *queue;
    ofz_work work;
    ofz_use uses[2];
    offze_device *far_to, *far_from; /* the owners of memory that the queue cannot reach */
} plan;

static void begin(plan *p, offze_queue *queue, ofz_copy copy, offze_site site)
{
    *p = (plan){queue, .work = {.command = {OFZ_COMMAND_COPY, .name = "copy", .copy = copy},
                                .uses = p->uses,
                                .kind = OFFZE_TRACE_COPY,
                                .site = site,
                                .amount = copy.width * copy.height * copy.depth}};
}

static struct ofz_copy_end *end_of(plan *p, bool is_target)
{
    return is_target ? &p->work.command.copy.to : &p->work.command.copy.from;
}

static offze_status set_buffer(plan *p, bool is_target, offze_buffer *buffer, size_t offset)
{
    offze_access access = OFFZE_READ;
    if (is_target)
        access = OFFZE_WRITE | (p->work.amount == buffer->info.bytes ? OFZ_OVERWRITE : 0);
    char *address;
    OFZ_TRY(ofz_buffer_use(buffer, p->queue->stream, access, false, &p->uses[p->work.use_count++],
                           &address));
    end_of(p, is_target)->start = address + offset;
    return OFFZE_OK;
}

static offze_status set_pointer(plan *p, bool is_target, const void *pointer, size_t offset)
{
    offze_device *device = p->queue->stream->device;
    struct ofz_copy_end *end = end_of(p, is_target);
    size_t span = ofz_copy_span(&p->work.command.copy, end);
    ofz_allocation allocation;
    bool registered;
    if (!pointer)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the %s is NULL",
                        is_target ? "target" : "source");
    OFZ_TRY(ofz_memory_identify(device, pointer, &allocation, &registered));
    if (allocation.start)
        OFZ_TRY(ofz_allocation_check_span(&allocation, pointer, offset + span));
    end->start = (char *)pointer + offset;
    if (ofz_allocation_is_reachable(&allocation, device))
        return OFFZE_OK;
    if (allocation.start && allocation.kind != OFFZE_MEMORY_PINNED)
        *(is_target ? &p->far_to : &p->far_from) = allocation.device;
    else
        *(is_target ? &p->work.host_written : &p->work.host_read) =
            (struct ofz_span){(uintptr_t)end->start, (uintptr_t)end->start + span};
    return OFFZE_OK;
}

/* Strided ends may interleave, as a halo and its source do, so only solid ones are checked. */
static offze_status check_apart(const plan *p)
{
    const ofz_copy *copy = &p->work.command.copy;
    uintptr_t to = (uintptr_t)copy->to.start, from = (uintptr_t)copy->from.start;
    size_t bytes = p->work.amount, distance = OFZ_MAX(to, from) - OFZ_MIN(to, from);
    if (distance < bytes && p->far_to == p->far_from && ofz_copy_span(copy, &copy->to) == bytes &&
        ofz_copy_span(copy, &copy->from) == bytes)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "the ends of a copy of %zu bytes overlap: they are %zu apart", bytes,
                        distance);
    return OFFZE_OK;
}

static offze_status submit(plan *p)
{
    ofz_command *command = &p->work.command;
    OFZ_TRY(check_apart(p));
    if (!p->far_to && !p->far_from)
        return ofz_queue_submit(p->queue, &p->work, NULL);

    offze_device *near = p->queue->stream->device;
    ofz_call *relay;
    OFZ_TRY(ofz_relay_create(&command->copy, p->far_to ? p->far_to : near,
                             p->far_from ? p->far_from : near, &relay));
    command->kind = OFZ_COMMAND_CALL;
    command->call = relay;
    for (size_t i = 0; i < p->work.use_count; i++) /* a failed queue drops calls */
        p->uses[i].access &= ~OFZ_OVERWRITE;
    offze_status status = ofz_queue_submit(p->queue, &p->work, NULL);
    ofz_call_release(relay);
    return status;
}

offze_status offze_queue_copy(offze_queue *queue, void *to, const void *from, size_t bytes)
{
    OFZ_ENTER(queue);
    if (bytes == 0)
        return OFFZE_OK;
    plan p;
    begin(&p, queue, ofz_linear_copy(NULL, NULL, bytes), (offze_site){0});
    OFZ_TRY(set_pointer(&p, false, from, 0));
    OFZ_TRY(set_pointer(&p, true, to, 0));
    return submit(&p);
}

offze_status offze_queue_copy_buffer(offze_queue *queue, offze_buffer *to, offze_buffer *from)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(to);
    OFZ_REQUIRE(from);
    if (to->info.bytes != from->info.bytes)
        return ofz_fail(OFFZE_ERROR_OUT_OF_BOUNDS,
                        "cannot copy the %zu bytes of %s to the %zu of %s", from->info.bytes,
                        OFZ_BUFFER_TEXT(from), to->info.bytes, OFZ_BUFFER_TEXT(to));
    if (to->info.bytes == 0)
        return OFFZE_OK;
    plan p;
    begin(&p, queue, ofz_linear_copy(NULL, NULL, to->info.bytes), (offze_site){0});
    OFZ_TRY(set_buffer(&p, false, from, 0));
    OFZ_TRY(set_buffer(&p, true, to, 0));
    return submit(&p);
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
    if (p->work.amount == 0)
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
