/* Building programs, and asking what a device has made of a kernel. Code takes device memory, so
 * these make room for it. */
#include "runtime/api_checks.h"
#include "runtime/buffer/eviction.h"
#include "runtime/program/binding.h"
#include "runtime/program/module.h"

static offze_status try_to_build(offze_program *program, offze_device *device)
{
    ze_module_handle_t module;
    ofz_lock_take(&program->lock);
    offze_status status = ofz_module_get(program, device, &module);
    ofz_lock_release(&program->lock);
    return status;
}

offze_status offze_program_build(offze_program *program, offze_device *device)
{
    OFZ_ENTER(program);
    OFZ_REQUIRE(device);
    offze_status status;
    do
        status = try_to_build(program, device);
    while (ofz_eviction_helps(status, device));
    return status;
}

offze_status offze_kernel_get_max_group_size(offze_kernel *kernel, offze_device *device,
                                             size_t *size)
{
    OFZ_ENTER(kernel);
    OFZ_REQUIRE(device);
    OFZ_REQUIRE(size);
    offze_status status;
    do
        status = ofz_binding_probe_group_size(kernel, device, size);
    while (ofz_eviction_helps(status, device));
    return ofz_kernel_blame(kernel, status);
}

static offze_status read_resources(const ofz_ze *ze, ze_kernel_handle_t handle,
                                   offze_kernel_resources *resources)
{
    enum { LARGE_RANGE = 1 << 24 };
    ofz_ze_register_file registers = {.stype = OFZ_ZE_STYPE_REGISTER_FILE};
    ze_kernel_properties_t properties = {ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES, .pNext = &registers};
    uint32_t group[3];
    OFZ_TRY(OFZ_ZE(ze, zeKernelGetProperties, handle, &properties));
    OFZ_TRY(OFZ_ZE(ze, zeKernelSuggestGroupSize, handle, LARGE_RANGE, 1, 1, group, group + 1,
                   group + 2));
    resources->sub_group_size = properties.maxSubgroupSize;
    resources->registers = registers.registerFileSize;
    resources->spill_bytes = properties.spillMemSize;
    resources->private_bytes = properties.privateMemSize;
    resources->local_bytes = properties.localMemSize;
    resources->preferred_group_size = properties.requiredGroupSizeX
                                          ? resources->max_group_size
                                          : OFZ_MIN(group[0], resources->max_group_size);
    return OFFZE_OK;
}

offze_status offze_kernel_get_resources(offze_kernel *kernel, offze_device *device,
                                        offze_kernel_resources *resources)
{
    OFZ_REQUIRE_DESC(resources);
    offze_kernel_resources found = {.struct_size = resources->struct_size};
    ze_kernel_handle_t handle;
    OFZ_TRY(offze_kernel_get_max_group_size(kernel, device, &found.max_group_size));
    ofz_lock_take(&kernel->program->lock);
    offze_status status = ofz_module_create_kernel(kernel, device, NULL, &handle);
    ofz_lock_release(&kernel->program->lock);
    OFZ_TRY(status);

    status = read_resources(device->ze, handle, &found);
    device->ze->zeKernelDestroy(handle);
    if (status == OFFZE_OK)
        *resources = found;
    return status;
}
