#include "runtime/program/binding.h"

#include "runtime/api_checks.h"
#include "runtime/program/program.h"
#include "runtime/stream/stream.h"
#include "spirv/spirv.h"

static offze_status check_device(const offze_kernel *kernel, const offze_device *device)
{
    offze_features missing =
        kernel->info.features & ~device->info.features & ~OFFZE_FEATURE_FPGA_MEMORY;
    if (missing)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "it needs %s, which %s lacks",
                        ofz_feature_name(missing & -missing), device->name);
    size_t bytes = 0;
    for (size_t i = 0; kernel->parameters && i < kernel->info.parameter_count; i++) {
        const offze_parameter *parameter = &kernel->parameters[i].info;
        if (parameter->kind == OFFZE_PARAMETER_OPAQUE)
            return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "parameter %s is an image, sampler or pipe",
                            parameter->name);
        bytes += parameter->kind == OFFZE_PARAMETER_VALUE ? parameter->type.size : sizeof(void *);
    }
    if (bytes > device->info.max_argument_bytes)
        return ofz_fail(OFFZE_ERROR_TOO_LARGE, "its arguments take %zu bytes, and %s allows %zu",
                        bytes, device->name, device->info.max_argument_bytes);
    return OFFZE_OK;
}

static offze_status allow_indirect_access(const offze_kernel *kernel, const ofz_ze *ze,
                                          ze_kernel_handle_t handle)
{
    if (!kernel->follows_pointers) /* it makes every allocation resident for every launch */
        return OFFZE_OK;
    return OFZ_ZE(ze, zeKernelSetIndirectAccess, handle,
                  ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                      ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);
}

offze_status ofz_kernel_create_handle(offze_kernel *kernel, offze_device *device,
                                      ze_kernel_handle_t *handle)
{
    ze_module_handle_t module;
    ze_kernel_handle_t created;
    ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                             .pKernelName = kernel->info.name};
    OFZ_TRY(check_device(kernel, device));
    OFZ_TRY(ofz_program_get_module(kernel->program, device, &module));
    OFZ_TRY(OFZ_ZE(device->ze, zeKernelCreate, module, &desc, &created));
    offze_status status = allow_indirect_access(kernel, device->ze, created);
    if (status == OFFZE_OK)
        *handle = created;
    else
        device->ze->zeKernelDestroy(created);
    return status;
}

static offze_status read_limits(ofz_binding *binding, const offze_device *device)
{
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    OFZ_TRY(OFZ_ZE(device->ze, zeKernelGetProperties, binding->handle, &properties));
    size_t limit = (size_t)properties.maxSubgroupSize * properties.maxNumSubgroups;
    binding->max_group_size = OFZ_MIN(limit ? limit : SIZE_MAX, device->info.max_group_size);
    binding->static_local_bytes = properties.localMemSize;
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

offze_status offze_kernel_get_max_group_size(offze_kernel *kernel, offze_device *device,
                                             size_t *size)
{
    OFZ_ENTER(kernel);
    OFZ_REQUIRE(device);
    OFZ_REQUIRE(size);
    for (const ofz_binding *known = kernel->bindings; known; known = known->next)
        if (known->device == device) {
            *size = largest_group(known);
            return OFFZE_OK;
        }
    ofz_binding probe = {.kernel = kernel};
    OFZ_TRY(ofz_kernel_blame(kernel, ofz_kernel_create_handle(kernel, device, &probe.handle)));
    offze_status status = read_limits(&probe, device);
    device->ze->zeKernelDestroy(probe.handle);
    if (status == OFFZE_OK)
        *size = largest_group(&probe);
    return status;
}

static offze_status take_handle(ofz_binding *binding, offze_device *device)
{
    offze_kernel *kernel = binding->kernel;
    if (!kernel->adopted_handle || device != kernel->program->only_device)
        return ofz_kernel_create_handle(kernel, device, &binding->handle);
    OFZ_TRY(check_device(kernel, device));
    OFZ_TRY(allow_indirect_access(kernel, device->ze, kernel->adopted_handle));
    /* Its owner may have left an offset on it. A driver without offsets refuses, and has none. */
    device->ze->zeKernelSetGlobalOffsetExp(kernel->adopted_handle, 0, 0, 0);
    binding->handle = kernel->adopted_handle;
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
    if (status != OFFZE_OK) {
        destroy(created);
        return status;
    }
    created->stream = ofz_stream_retain(stream);
    created->next = kernel->bindings;
    kernel->bindings = *binding = created;
    return OFFZE_OK;
}

/* Launches walk the list without a lock, so a binding is never unlinked: it passes from a closed
 * stream to a new one. */
static offze_status find_or_create(offze_kernel *kernel, ofz_stream *stream, ofz_binding **binding)
{
    *binding = ofz_kernel_find_binding(kernel, stream);
    for (ofz_binding *old = kernel->bindings; old && !*binding; old = old->next) {
        ofz_stream *owner = old->stream;
        if (owner->closed && old->device == stream->device) {
            old->stream = ofz_stream_retain(stream);
            ofz_stream_release(owner);
            *binding = old;
        }
    }
    return *binding ? OFFZE_OK : create(kernel, stream, binding);
}

offze_status ofz_binding_get(offze_kernel *kernel, ofz_stream *stream, ofz_binding **binding)
{
    pthread_mutex_lock(&kernel->program->bindings_lock);
    offze_status status = find_or_create(kernel, stream, binding);
    pthread_mutex_unlock(&kernel->program->bindings_lock);
    return status;
}

void ofz_bindings_destroy(offze_kernel *kernel)
{
    for (ofz_binding *binding = kernel->bindings, *next; binding; binding = next) {
        next = binding->next;
        destroy(binding);
    }
    kernel->bindings = NULL;
}
