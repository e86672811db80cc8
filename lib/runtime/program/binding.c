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
    created->value_count = kernel->info.parameter_count;
    for (size_t i = 0; i < created->value_count; i++)
        created->slots[i] =
            (ofz_slot){OFZ_NO_VALUE, .filter = kernel->parameters ? kernel->parameters[i].filter
                                                                  : (ofz_filter){0}};
    offze_status status = take_handle(created, stream->device);
    if (status == OFFZE_OK)
        status = read_limits(created, stream->device);
    created->can_be_steady = kernel->parameters && created->value_count <= OFZ_MAX_ARGS &&
                             !kernel->prints && (created->takes_hidden || !kernel->may_fail) &&
                             created->static_local_bytes <= stream->device->info.local_memory_bytes;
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
    if ((*binding = ofz_binding_find(kernel, stream)))
        return OFFZE_OK;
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
