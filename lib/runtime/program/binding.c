#include "runtime/program/binding.h"

#include "runtime/program/module.h"

static offze_status read_limits(ofz_binding *binding, const offze_device *device)
{
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    OFZ_TRY(OFZ_ZE(device->ze, zeKernelGetProperties, binding->handle, &properties));
    size_t limit = (size_t)properties.maxSubgroupSize * properties.maxNumSubgroups;
    binding->max_group_size = OFZ_MIN(limit ? limit : SIZE_MAX, device->info.max_group_size);
    binding->static_local_bytes = properties.localMemSize;
    binding->takes_hidden = properties.numKernelArgs > binding->kernel->info.parameter_count;
    binding->spill_bytes = properties.spillMemSize;
    binding->required_local = binding->kernel->info.required_local;
    if (properties.requiredGroupSizeX)
        binding->required_local =
            OFFZE_RANGE(properties.requiredGroupSizeX, OFZ_MAX(properties.requiredGroupSizeY, 1),
                        OFZ_MAX(properties.requiredGroupSizeZ, 1));
    return OFFZE_OK;
}

static size_t largest_group(const ofz_binding *binding)
{
    return binding->required_local.dims ? offze_range_count(binding->required_local)
                                        : binding->max_group_size;
}

static offze_status probe(offze_kernel *kernel, offze_device *device, size_t *size)
{
    for (size_t i = 0; i < ofz_stream_table_count(&kernel->bindings); i++) {
        const ofz_binding *known = ofz_stream_table_get(&kernel->bindings, i);
        if (known && known->device == device) {
            *size = largest_group(known);
            return OFFZE_OK;
        }
    }
    ofz_binding passing = {.kernel = kernel};
    OFZ_TRY(ofz_module_create_kernel(kernel, device, NULL, &passing.handle));
    offze_status status = read_limits(&passing, device);
    device->ze->zeKernelDestroy(passing.handle);
    if (status == OFFZE_OK)
        *size = largest_group(&passing);
    return status;
}

offze_status ofz_binding_probe_group_size(offze_kernel *kernel, offze_device *device, size_t *size)
{
    ofz_lock_take(&kernel->program->lock);
    offze_status status = probe(kernel, device, size);
    ofz_lock_release(&kernel->program->lock);
    return status;
}

static offze_status take_handle(ofz_binding *binding, offze_device *device)
{
    offze_kernel *kernel = binding->kernel;
    if (!kernel->adopted_handle || device != kernel->program->only_device)
        return ofz_module_create_kernel(kernel, device, NULL, &binding->handle);
    OFZ_TRY(ofz_module_create_kernel(kernel, device, kernel->adopted_handle, &binding->handle));
    /* Its owner may have left an offset on it. A driver without offsets refuses, and has none. */
    device->ze->zeKernelSetGlobalOffsetExp(kernel->adopted_handle, 0, 0, 0);
    binding->borrows_handle = kernel->borrows_handle;
    kernel->adopted_handle = NULL;
    return OFFZE_OK;
}

static void destroy(ofz_binding *binding)
{
    if (binding->handle && !binding->borrows_handle)
        binding->ze->zeKernelDestroy(binding->handle);
    ofz_stream_release(binding->stream);
    free(binding);
}

static offze_status create(offze_kernel *kernel, ofz_stream *stream, ofz_binding **binding)
{
    ofz_binding *created =
        calloc(1, sizeof *created + kernel->info.parameter_count * sizeof *created->slots);
    if (!created)
        return ofz_out_of_memory();
    created->kernel = kernel;
    created->device = stream->device;
    created->context = stream->device->context;
    created->ze = stream->device->ze;
    created->steady_count = SIZE_MAX;
    for (uint32_t i = 0; i < kernel->info.parameter_count; i++)
        created->slots[i] = (ofz_slot){.filter = kernel->parameters ? kernel->parameters[i].filter
                                                                    : (ofz_filter){0},
                                       .index = i};
    offze_status status = take_handle(created, stream->device);
    if (status == OFFZE_OK)
        status = read_limits(created, stream->device);
    if (status == OFFZE_OK)
        status = ofz_stream_table_set(&kernel->bindings, stream->index, created);
    if (status != OFFZE_OK) {
        destroy(created);
        return status;
    }
    created->stream = ofz_stream_retain(stream);
    *binding = created;
    return OFFZE_OK;
}

static offze_status find_or_create(offze_kernel *kernel, ofz_stream *stream, ofz_binding **binding)
{
    *binding = ofz_stream_table_get(&kernel->bindings, stream->index);
    if (!*binding)
        return create(kernel, stream, binding);
    if ((*binding)->stream != stream) { /* it was a closed stream's */
        (*binding)->last_use = 0;
        ofz_stream_release(atomic_exchange(&(*binding)->stream, ofz_stream_retain(stream)));
    }
    return OFFZE_OK;
}

offze_status ofz_binding_get(offze_kernel *kernel, ofz_stream *stream, ofz_binding **binding)
{
    if (kernel->follows_pointers)
        stream->may_use_any_memory = true;
    ofz_lock_take(&kernel->program->lock);
    offze_status status = find_or_create(kernel, stream, binding);
    ofz_lock_release(&kernel->program->lock);
    return status;
}

void ofz_binding_destroy_all(offze_kernel *kernel)
{
    for (size_t i = 0; i < ofz_stream_table_count(&kernel->bindings); i++) {
        ofz_binding *binding = ofz_stream_table_get(&kernel->bindings, i);
        if (binding)
            destroy(binding);
    }
    ofz_stream_table_clear(&kernel->bindings);
}

offze_status ofz_binding_set_value(ofz_binding *binding, ofz_slot *slot, ofz_value value)
{
    slot->held = value;
    const void *data = value.form == OFZ_VALUE_NULL    ? NULL
                       : value.form == OFZ_VALUE_LARGE ? value.pointer
                                                       : &slot->held.bits;
    offze_status status = OFZ_ZE(binding->ze, zeKernelSetArgumentValue, binding->handle,
                                 slot->index, value.size, data);
    if (status != OFFZE_OK) {
        slot->held.form = OFZ_VALUE_UNSET;
        binding->steady_count = SIZE_MAX;
    }
    return status;
}

offze_status ofz_binding_set_hidden(const ofz_binding *binding, uint32_t which, size_t size,
                                    const void *value)
{
    return OFZ_ZE(binding->ze, zeKernelSetArgumentValue, binding->handle,
                  (uint32_t)binding->kernel->info.parameter_count + which, size, value);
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
    if (memcmp(held->surplus, wanted->surplus, sizeof held->surplus) != 0)
        OFZ_TRY(ofz_binding_set_hidden(binding, OFZ_HIDDEN_SURPLUS, sizeof held->surplus,
                                       wanted->surplus));
    *held = *wanted;
    return OFFZE_OK;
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

offze_status ofz_binding_launch(ofz_binding *binding, const ofz_value *values, size_t count,
                                const ofz_geometry *wanted, ofz_list *list,
                                ze_event_handle_t signal)
{
    OFZ_ASSERT_HELD(&binding->stream->lock);
    binding->steady_count = SIZE_MAX;
    OFZ_TRY(set_values(binding, values, count));
    const ofz_geometry geometry = signal && wanted->can_rejoin ? rejoin(*wanted) : *wanted;
    if (geometry.rest)
        OFZ_TRY(append_rest(binding, &geometry, list));
    OFZ_TRY(set_grouping(binding, &geometry.grouping));
    return ofz_binding_append(binding, &geometry.groups, list, signal);
}
