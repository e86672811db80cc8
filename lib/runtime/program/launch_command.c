#include "runtime/program/launch_command.h"

static void choose_handle(ofz_binding *binding, const ofz_grouping *wanted)
{
    ze_kernel_handle_t handle = wanted->true_size[0] ? binding->twin_handle : binding->own_handle;
    if (handle == binding->handle)
        return;
    const ofz_grouping held = binding->grouping;
    binding->handle = handle;
    binding->grouping = binding->grouping_of_other_handle;
    binding->grouping_of_other_handle = held;
    for (size_t i = 0; i < binding->kernel->info.parameter_count; i++)
        binding->slots[i].held.form = OFZ_VALUE_UNSET;
}

static offze_status set_values(ofz_binding *binding, const ofz_value *values, size_t count)
{
    uint64_t frees = binding->context->frees;
    for (size_t i = 0; i < count; i++)
        if (frees != binding->frees_seen || values[i].form >= OFZ_VALUE_LARGE ||
            memcmp(&binding->slots[i].held, &values[i], sizeof *values) != 0)
            OFZ_TRY(ofz_binding_set_value(binding, &binding->slots[i], values[i]));
    binding->frees_seen = frees;
    return OFFZE_OK;
}

static offze_status set_grouping(ofz_binding *binding, const ofz_grouping *wanted)
{
    ofz_grouping *held = &binding->grouping;
    const uint32_t *local = wanted->local, *offset = wanted->offset;
    if (memcmp(held->local, local, sizeof held->local) != 0)
        OFZ_TRY(OFZ_ZE(binding->ze, zeKernelSetGroupSize, binding->handle, local[0], local[1],
                       local[2]));
    memcpy(held->local, local, sizeof held->local);
    if (memcmp(held->offset, offset, sizeof held->offset) != 0)
        OFZ_TRY(OFZ_ZE(binding->ze, zeKernelSetGlobalOffsetExp, binding->handle, offset[0],
                       offset[1], offset[2]));
    memcpy(held->offset, offset, sizeof held->offset);
    if (memcmp(held->true_size, wanted->true_size, sizeof held->true_size) != 0)
        OFZ_TRY(OFZ_ZE(binding->ze, zeKernelSetArgumentValue, binding->handle,
                       (uint32_t)binding->kernel->info.parameter_count, sizeof held->true_size,
                       wanted->true_size));
    *held = *wanted;
    return OFFZE_OK;
}

/* A steady launch skips an address that the handle holds. A foreign one may by then have been
 * freed, and belong to another allocation. */
static bool has_foreign_pointer(const ofz_launch *launch)
{
    for (size_t i = 0; i < launch->count; i++)
        if (launch->values[i].form == OFZ_VALUE_FOREIGN)
            return true;
    return false;
}

/* It goes first, so that the launch's event is that of the large part. */
static offze_status append_rest(ofz_binding *binding, const ofz_geometry *geometry, ofz_list *list)
{
    uint32_t groups[] = {geometry->groups.groupCountX, geometry->groups.groupCountY,
                         geometry->groups.groupCountZ};
    uint32_t axis = geometry->rest_axis;
    ofz_grouping grouping = geometry->grouping;
    grouping.offset[axis] += groups[axis] * grouping.local[axis];
    grouping.local[axis] = geometry->rest;
    groups[axis] = 1;
    OFZ_TRY(set_grouping(binding, &grouping));
    return ofz_binding_append(binding, &(ze_group_count_t){groups[0], groups[1], groups[2]}, list,
                              NULL);
}

/* An event can time only one launch, so a range that was cut becomes one again if it can. */
static ofz_geometry rejoin(ofz_geometry geometry)
{
    uint32_t *groups[] = {&geometry.groups.groupCountX, &geometry.groups.groupCountY,
                          &geometry.groups.groupCountZ};
    uint32_t *size = &geometry.grouping.local[geometry.rest_axis];
    *size = *groups[geometry.rest_axis] * *size + geometry.rest;
    *groups[geometry.rest_axis] = 1;
    geometry.rest = 0;
    return geometry;
}

/* Sets what differs on the handle, and appends the launch. */
static offze_status append(const ofz_command *command, ofz_list *list, ze_event_handle_t signal)
{
    const ofz_launch *launch = (const ofz_launch *)command;
    ofz_binding *binding = launch->binding;
    OFZ_ASSERT_HELD(&binding->stream->lock);
    binding->steady_count = SIZE_MAX;
    choose_handle(binding, &launch->geometry.grouping);
    OFZ_TRY(set_values(binding, launch->values, launch->count));
    const ofz_geometry geometry =
        signal && launch->geometry.can_rejoin ? rejoin(launch->geometry) : launch->geometry;
    if (geometry.rest)
        OFZ_TRY(append_rest(binding, &geometry, list));
    OFZ_TRY(set_grouping(binding, &geometry.grouping));
    OFZ_TRY(ofz_binding_append(binding, &geometry.groups, list, signal));
    if (binding->kernel->parameters && !command->prints && !binding->kernel->may_fail &&
        !has_foreign_pointer(launch) && !geometry.rest &&
        memcmp(&geometry, &binding->geometry, sizeof binding->geometry) == 0)
        binding->steady_count = launch->count;
    return OFFZE_OK;
}

static size_t attached_bytes(const ofz_command *command)
{
    const ofz_launch *launch = (const ofz_launch *)command;
    size_t bytes = launch->count * sizeof *launch->values;
    for (size_t i = 0; i < launch->count; i++)
        bytes += launch->values[i].form == OFZ_VALUE_LARGE ? launch->values[i].size : 0;
    return bytes;
}

static void attach_values(ofz_command *clone, void *room)
{
    ofz_launch *launch = (ofz_launch *)clone;
    launch->values = memcpy(room, launch->values, launch->count * sizeof *launch->values);
    char *bytes = (char *)(launch->values + launch->count);
    for (ofz_value *value = launch->values; value < launch->values + launch->count; value++)
        if (value->form == OFZ_VALUE_LARGE) {
            value->pointer = memcpy(bytes, value->pointer, value->size);
            bytes += value->size;
        }
}

static void describe(const ofz_command *command, offze_trace_record *record)
{
    const ofz_launch *launch = (const ofz_launch *)command;
    record->spill_bytes = launch->binding->spill_bytes;
    record->global.dims = record->local.dims = launch->global.dims;
    for (size_t d = 0; d < launch->global.dims; d++) {
        record->global.extent[d] = launch->global.extent[d];
        record->local.extent[d] = launch->geometry.grouping.local[d];
    }
}

const ofz_command_type ofz_launch_type = {
    .name = "launch",
    .size = sizeof(ofz_launch),
    .flags = OFZ_COMMAND_RUNS_USER_CODE | OFZ_COMMAND_RECORDS,
    .traced_as = OFFZE_TRACE_LAUNCH,
    .append = append,
    .attached_bytes = attached_bytes,
    .attach = attach_values,
    .describe = describe,
};

static void describe_copy(const ofz_command *command, offze_trace_record *record)
{
    record->bytes = ((const ofz_launch *)command)->global.extent[0];
}

const ofz_command_type ofz_copying_launch_type = {
    .name = "copy",
    .size = sizeof(ofz_launch),
    .flags = OFZ_COMMAND_RECORDS,
    .traced_as = OFFZE_TRACE_COPY,
    .append = append,
    .attached_bytes = attached_bytes,
    .attach = attach_values,
    .describe = describe_copy,
};
