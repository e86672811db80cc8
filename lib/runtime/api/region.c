#include "runtime/api/region.h"

#include "copy.offze.h"
#include "copy_shape.h"
#include "runtime/program/launch_command.h"
#include "runtime/program/own_kernel.h"
#include "runtime/range.h"

/* Every address and pitch of an end is a multiple of the lowest bit of this. */
static size_t alignment_bits(const struct ofz_copy_end *end, const offze_buffer *buffer)
{
    uintptr_t base = buffer ? ofz_view_device_offset(buffer) : (uintptr_t)end->base;
    return (base + end->offset) | end->row_pitch | end->plane_pitch;
}

static ofz_copy_plan plan_units(const ofz_copy *copy, const ofz_region_end *to,
                                const ofz_region_end *from)
{
    size_t bits = OFZ_COPY_MAX_UNIT | copy->width | alignment_bits(&copy->to, to->buffer) |
                  alignment_bits(&copy->from, from->buffer);
    size_t unit = bits & -bits;
    return (ofz_copy_plan){
        .unit_bytes = unit,
        .extent = {copy->width / unit, copy->height, copy->depth},
        .to_pitch = {copy->to.row_pitch / unit, copy->to.plane_pitch / unit},
        .from_pitch = {copy->from.row_pitch / unit, copy->from.plane_pitch / unit},
    };
}

/* On a GPU, neighbouring work-items take neighbouring units, and then rows. On a CPU, a work-item
 * takes whole rows, and enough of them to be worth a thread. */
static ofz_geometry plan_items(const ofz_binding *binding, ofz_copy_plan *plan)
{
    enum { GPU_GROUP_SIZE = 256, GPU_GROUPS = 1 << 16, CPU_UNITS_PER_GROUP = 1 << 14 };
    const offze_device_info *device = &binding->device->info;
    size_t units = plan->extent[0] * plan->extent[1] * plan->extent[2];
    size_t room = device->is_gpu ? OFZ_MIN(GPU_GROUP_SIZE, binding->max_group_size) : 1;
    size_t groups_left = OFZ_MIN(
        device->is_gpu ? GPU_GROUPS : ofz_divide_up(units, CPU_UNITS_PER_GROUP), GPU_GROUPS);
    ofz_geometry geometry = {0};
    uint32_t groups[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t size =
            OFZ_MIN(ofz_power_of_two_up(plan->extent[axis]),
                    ofz_power_of_two_down(OFZ_MIN(room, device->max_group_extent[axis])));
        size_t most =
            axis == 0 && !device->is_gpu ? 1 : OFZ_MIN(groups_left, device->max_group_count[axis]);
        size_t count = OFZ_MAX(OFZ_MIN(ofz_divide_up(plan->extent[axis], size), most), 1);
        room /= size;
        groups_left /= count;
        plan->items[axis] = count * size;
        geometry.grouping.local[axis] = (uint32_t)size;
        groups[axis] = (uint32_t)count;
    }
    geometry.groups = (ze_group_count_t){groups[0], groups[1], groups[2]};
    return geometry;
}

static void set_end(ofz_submission *submission, ofz_value *value, const struct ofz_copy_end *end,
                    const ofz_region_end *given)
{
    *value = (ofz_value){.size = sizeof value->pointer,
                         .form = given->is_foreign ? OFZ_VALUE_FOREIGN : OFZ_VALUE_SMALL};
    if (given->buffer)
        submission->uses[submission->use_count++] =
            (ofz_use){given->buffer, given->access, &value->pointer, .offset = end->offset};
    else
        value->pointer = end->base + end->offset;
}

offze_status ofz_region_submit(offze_queue *queue, const ofz_copy *copy, const ofz_region_end *to,
                               const ofz_region_end *from, offze_site site, const char *direction)
{
    static ofz_own_kernel own = {copy_get_program, .name = "copy_region"};
    ofz_binding *binding;
    offze_kernel *kernel;
    OFZ_TRY(ofz_own_kernel_get(&own, &kernel));
    OFZ_TRY(ofz_queue_bind(queue, kernel, &binding));
    ofz_copy_plan plan = plan_units(copy, to, from);
    ofz_value values[3] = {[2] = {.pointer = &plan, .size = sizeof plan, .form = OFZ_VALUE_LARGE}};
    ofz_launch launch = {.command.type = &ofz_copying_launch_type,
                         .dispatch = {binding, values, .geometry = plan_items(binding, &plan)},
                         .global = OFFZE_RANGE(ofz_copy_bytes(copy))};
    ofz_use uses[2];
    ofz_submission submission = {&launch.command, uses, .site = site, .direction = direction};
    set_end(&submission, &values[1], &copy->from, from);
    set_end(&submission, &values[0], &copy->to, to);
    return ofz_submit(queue, &submission);
}
