/* Reductions over a region. */
#include "algorithms/shares.h"
#include "region.offze.h"

_Static_assert(OFZ_SUM == (int)OFFZE_SUM && OFZ_MIN == (int)OFFZE_MIN &&
                   OFZ_MAX == (int)OFFZE_MAX && OFZ_DOT == (int)OFFZE_DOT,
               "the kernel takes an offze_operation");

typedef struct findings {
    offze_arg values, locations;
} findings;

static size_t extent_of(offze_range range, size_t dimension, size_t otherwise)
{
    return dimension < range.dims ? range.extent[dimension] : otherwise;
}

/* `y` is null for all but the first pass. */
static offze_status launch(const ofz_call *call, const char *variant, ofz_region_plan plan,
                           findings from, offze_arg y, findings to)
{
    const offze_nd_range range = ofz_call_range_of_chunks(call, plan.chunks);
    return (reduce_region_launch)(call->queue, &range, variant, from.values, y, from.locations,
                                  ofz_or_null(to.values), ofz_or_null(to.locations),
                                  OFFZE_VALUE(ofz_region_plan, plan));
}

static offze_status give_to_host(const ofz_call *call, const offze_region_reduction *asked,
                                 findings found)
{
    if (asked->result)
        TRY(offze_queue_copy_at(call->queue, asked->result, found.values.data, asked->type.size,
                                call->site));
    if (asked->location)
        TRY(offze_queue_copy_at(call->queue, asked->location, found.locations.data,
                                sizeof(uint64_t), call->site));
    return asked->result || asked->location ? offze_queue_wait(call->queue) : OFFZE_OK;
}

/* Each pass leaves a value for each of its chunks, until there is one. A last pass over that one
 * takes it to the caller's arrays. */
static offze_status enqueue(ofz_call *call, const offze_region_reduction *asked,
                            const char *variant)
{
    size_t row = asked->shape.extent[0];
    ofz_region_plan plan = {ofz_call_cut_chunks(call, offze_range_count(asked->range)),
                            .first = offze_range_linear_id(asked->shape, asked->offset),
                            .width = asked->range.extent[0],
                            .height = extent_of(asked->range, 1, 1),
                            .row_pitch = row,
                            .plane_pitch = row * extent_of(asked->shape, 1, 1),
                            .operation = asked->operation};
    findings from = {asked->x, OFFZE_POINTER(NULL)}, to;
    offze_arg y = ofz_or_null(asked->y);
    do {
        size_t count = plan.chunks.number;
        TRY(ofz_call_take_scratch(call, count * asked->type.size, &to.values));
        TRY(ofz_call_take_scratch(call, count * sizeof(uint64_t), &to.locations));
        TRY(launch(call, variant, plan, from, y, to));
        plan = (ofz_region_plan){ofz_call_cut_chunks(call, count), .width = count, .height = 1,
                                 .operation =
                                     asked->operation == OFFZE_DOT ? OFFZE_SUM : asked->operation};
        from = to;
        y = OFFZE_POINTER(NULL);
    } while (plan.chunks.count > 1);

    if (asked->device_result.kind != OFFZE_ARG_NONE ||
        asked->device_location.kind != OFFZE_ARG_NONE)
        TRY(launch(call, variant, plan, from, y,
                   (findings){asked->device_result, asked->device_location}));
    return give_to_host(call, asked, from);
}

static offze_status check_region(const ofz_call *call, offze_region_reduction *asked)
{
    if (!asked->shape.dims)
        asked->shape = ofz_buffer_of(asked->x) ? ofz_buffer_of(asked->x)->range : asked->range;
    const size_t dims = asked->shape.dims;
    asked->range = asked->range.dims ? asked->range : asked->shape;
    asked->offset = asked->offset.dims ? asked->offset : (offze_range){.dims = dims};
    if (dims < 1 || dims > 3 || asked->range.dims != dims || asked->offset.dims != dims)
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_RANGE,
                             "'s shape, range and offset have %zu, %zu and %zu dimensions, and "
                             "need the same number, from 1 to 3",
                             dims, asked->range.dims, asked->offset.dims);
    for (size_t d = 0; d < dims; d++) {
        size_t whole = asked->shape.extent[d], part = asked->range.extent[d],
               offset = asked->offset.extent[d];
        if (offset > whole || part > whole - offset)
            return ofz_call_fail(call, OFFZE_ERROR_OUT_OF_BOUNDS,
                                 "'s %td elements at offset %td leave an extent of %zu",
                                 (ptrdiff_t)part, (ptrdiff_t)offset, whole);
    }
    return OFFZE_OK;
}

static offze_status check_outputs(const ofz_call *call, const offze_region_reduction *asked)
{
    bool has_device_result = asked->device_result.kind != OFFZE_ARG_NONE;
    bool has_location = asked->location || asked->device_location.kind != OFFZE_ARG_NONE;
    if (!asked->result && !has_device_result && !has_location)
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_ARGUMENT,
                             " has nowhere to put a result or a location");
    if (has_location && asked->operation != OFFZE_MIN && asked->operation != OFFZE_MAX)
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_ARGUMENT,
                             " asks for a location, which only a min or a max has");
    if (has_device_result)
        TRY(ofz_call_check_array(call, "device_result", asked->device_result, asked->type, 1));
    TRY(ofz_call_check_index(call, "device_location", asked->device_location));
    TRY(ofz_call_check_apart(
        call, (ofz_operand){"device_result", asked->device_result, asked->type.size},
        (ofz_operand){"device_location", asked->device_location, sizeof(uint64_t)}));
    return ofz_call_check_host_result(call, asked->result || asked->location);
}

static offze_status check_and_reduce(ofz_call *call, const void *desc)
{
    offze_region_reduction asked = *(const offze_region_reduction *)desc;
    const char *variant;
    TRY(ofz_call_check_operation(call, asked.operation, asked.y));
    TRY(ofz_call_check_number(call, asked.type, &variant));
    TRY(check_region(call, &asked));
    TRY(ofz_call_check_array(call, "x", asked.x, asked.type, offze_range_count(asked.shape)));
    if (asked.operation == OFFZE_DOT)
        TRY(ofz_call_check_array(call, "y", asked.y, asked.type, offze_range_count(asked.shape)));
    TRY(check_outputs(call, &asked));
    return enqueue(call, &asked, variant);
}

offze_status offze_queue_reduce_region(offze_queue *queue, const offze_region_reduction *reduction)
{
    return ofz_call_run("reduction", queue, reduction, sizeof *reduction, check_and_reduce);
}
