#include "driver/common/kernel.h"

#include <string.h>

#include "driver/common/entry_points.h"
#include "driver/common/group_size.h"
#include "driver/common/module.h"
#include "driver/common/result.h"

/* Kernels cast local memory to wider types than they declare. */
enum { MIN_LOCAL_ALIGNMENT = 16 };

typedef struct _ze_kernel_handle_t {
    ofz_core_module *module;
    ofz_kernel_limits limits;
    ze_kernel_indirect_access_flags_t indirect_access;
    ofz_launch_command launch; /* but for its group count */
    uint64_t dynamic_local_bytes;
    size_t unset_count;
    bool *is_set; /* for each parameter; after the arguments */
    _Alignas(max_align_t) unsigned char arguments[];
} ofz_core_kernel;

static const ofz_native_kernel *find_signature(const ofz_core_module *module, const char *name)
{
    OFZ_EACH (signature, &module->image.kernels)
        if (strcmp(signature->name, name) == 0)
            return signature;
    return NULL;
}

static ze_result_t check_signature(const ofz_native_kernel *signature,
                                   const ofz_core_device *device)
{
    OFZ_ZE_CHECK(signature, INVALID_KERNEL_NAME);
    OFZ_ZE_CHECK(signature->argument_bytes <= device->is.argument_bytes,
                 INVALID_KERNEL_ARGUMENT_SIZE);
    OFZ_EACH (parameter, &signature->parameters)
        OFZ_ZE_CHECK(parameter->kind != OFFZE_PARAMETER_OPAQUE, UNSUPPORTED_FEATURE);
    bool has_size = !signature->required_sub_group_size;
    for (uint32_t i = 0; i < device->is.sub_group_size_count; i++)
        has_size |= device->is.sub_group_sizes[i] == signature->required_sub_group_size;
    OFZ_ZE_CHECK(has_size, INVALID_KERNEL_ATTRIBUTE_VALUE);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create(ofz_core_module *module, const ze_kernel_desc_t *desc,
                          ofz_core_kernel **kernel)
{
    OFZ_ZE_REQUIRE(module, desc && desc->pKernelName && kernel);
    const ofz_native_kernel *signature = find_signature(module, desc->pKernelName);
    OFZ_ZE_TRY(check_signature(signature, module->device));
    ofz_core_kernel *made =
        calloc(1, sizeof *made + signature->argument_bytes + signature->parameters.count);
    OFZ_ZE_CHECK(made, OUT_OF_HOST_MEMORY);
    made->module = module;
    made->limits.max_group_size = module->device->is.max_group_size;
    made->limits.static_local_bytes = signature->static_local_bytes;
    made->limits.private_bytes = signature->private_bytes;
    made->limits.sub_group_size = signature->required_sub_group_size
                                      ? signature->required_sub_group_size
                                      : module->device->is.sub_group_sizes[0];
    made->launch.signature = signature;
    made->launch.arguments = made->arguments;
    for (int axis = 0; axis < 3; axis++)
        made->launch.group_size[axis] = OFZ_MAX(signature->required_local[axis], 1);
    made->unset_count = ofz_native_own_parameters(&module->image, signature);
    made->is_set = (bool *)(made->arguments + signature->argument_bytes);
    memset(made->is_set + made->unset_count, true, signature->parameters.count - made->unset_count);
    ze_result_t result = ofz_driver_backend.kernel_create(module->backend, signature,
                                                          &made->launch.kernel, &made->limits);
    if (result != ZE_RESULT_SUCCESS) {
        free(made);
        return result;
    }
    module->references++;
    *kernel = made;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy(ofz_core_kernel *kernel)
{
    OFZ_ZE_CHECK(kernel, INVALID_NULL_HANDLE);
    ofz_driver_backend.kernel_destroy(kernel->launch.kernel);
    ofz_core_module_release(kernel->module);
    free(kernel);
    return ZE_RESULT_SUCCESS;
}

/* Gives one local argument its size, and all of them their offsets. */
static void lay_out_local(ofz_core_kernel *kernel, const ofz_native_parameter *changed,
                          uint32_t size)
{
    uint64_t end = 0;
    OFZ_EACH (parameter, &kernel->launch.signature->parameters) {
        if (parameter->kind != OFFZE_PARAMETER_LOCAL)
            continue;
        ofz_local_argument *slot = (ofz_local_argument *)(kernel->arguments + parameter->offset);
        uint64_t mask = OFZ_MAX(parameter->alignment, MIN_LOCAL_ALIGNMENT) - 1;
        end = (end + mask) & ~mask;
        *slot = (ofz_local_argument){(uint32_t)end, parameter == changed ? size : slot->size};
        end += slot->size;
    }
    kernel->dynamic_local_bytes = end;
    kernel->launch.dynamic_local_bytes = (uint32_t)end;
}

static ze_result_t store_argument(ofz_core_kernel *kernel, const ofz_native_parameter *parameter,
                                  size_t size, const void *value)
{
    unsigned char *slot = kernel->arguments + parameter->offset;
    if (parameter->kind == OFFZE_PARAMETER_LOCAL) {
        OFZ_ZE_CHECK(!value, INVALID_ARGUMENT);
        lay_out_local(kernel, parameter, (uint32_t)OFZ_MIN(size, UINT32_MAX));
    } else if (value) {
        OFZ_ZE_CHECK(size == parameter->size, INVALID_KERNEL_ARGUMENT_SIZE);
        memcpy(slot, value, size);
    } else {
        memset(slot, 0, parameter->size);
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_argument(ofz_core_kernel *kernel, uint32_t index, size_t size,
                                const void *value)
{
    OFZ_ZE_CHECK(kernel, INVALID_NULL_HANDLE);
    const ofz_native_kernel *signature = kernel->launch.signature;
    OFZ_ZE_CHECK(index < signature->parameters.count, INVALID_KERNEL_ARGUMENT_INDEX);
    OFZ_ZE_TRY(store_argument(kernel, &signature->parameters.items[index], size, value));
    kernel->unset_count -= !kernel->is_set[index];
    kernel->is_set[index] = true;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t check_group_size(const ofz_core_kernel *kernel, const uint32_t size[3])
{
    const uint32_t *required = kernel->launch.signature->required_local;
    for (int axis = 0; axis < 3; axis++)
        OFZ_ZE_CHECK(size[axis] > 0 &&
                         size[axis] <= kernel->module->device->is.max_group_extent[axis] &&
                         (!required[axis] || size[axis] == required[axis]),
                     INVALID_GROUP_SIZE_DIMENSION);
    OFZ_ZE_CHECK((uint64_t)size[0] * size[1] * size[2] <= kernel->limits.max_group_size,
                 INVALID_GROUP_SIZE_DIMENSION);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_group_size(ofz_core_kernel *kernel, uint32_t x, uint32_t y, uint32_t z)
{
    const uint32_t size[3] = {x, y, z};
    OFZ_ZE_CHECK(kernel, INVALID_NULL_HANDLE);
    OFZ_ZE_TRY(check_group_size(kernel, size));
    memcpy(kernel->launch.group_size, size, sizeof size);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t suggest_group_size(ofz_core_kernel *kernel, uint32_t global_x, uint32_t global_y,
                                      uint32_t global_z, uint32_t *x, uint32_t *y, uint32_t *z)
{
    uint32_t size[3];
    OFZ_ZE_REQUIRE(kernel, x && y && z);
    OFZ_ZE_CHECK(global_x && global_y && global_z, INVALID_GLOBAL_WIDTH_DIMENSION);
    memcpy(size, kernel->launch.signature->required_local, sizeof size);
    if (size[0] == 0)
        ofz_core_choose_group_size(&kernel->module->device->is, kernel->limits.max_group_size,
                                   (const uint32_t[]){global_x, global_y, global_z}, size);
    *x = size[0];
    *y = size[1];
    *z = size[2];
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_global_offset(ofz_core_kernel *kernel, uint32_t x, uint32_t y, uint32_t z)
{
    OFZ_ZE_CHECK(kernel, INVALID_NULL_HANDLE);
    memcpy(kernel->launch.global_offset, (const uint32_t[]){x, y, z},
           sizeof kernel->launch.global_offset);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_core_kernel_describe_launch(ofz_core_kernel *kernel, const ofz_core_device *device,
                                            const ze_group_count_t *groups,
                                            ofz_launch_command *launch)
{
    OFZ_ZE_CHECK(kernel->module->device == device && kernel->unset_count == 0, INVALID_ARGUMENT);
    OFZ_ZE_CHECK(kernel->limits.static_local_bytes + kernel->dynamic_local_bytes <=
                     device->is.local_bytes,
                 OUT_OF_DEVICE_MEMORY);
    OFZ_ZE_TRY(check_group_size(kernel, kernel->launch.group_size));
    *launch = kernel->launch;
    return ofz_core_launch_set_groups(launch, device, groups);
}

ze_result_t ofz_core_launch_set_groups(ofz_launch_command *launch, const ofz_core_device *device,
                                       const ze_group_count_t *groups)
{
    launch->group_count[0] = groups->groupCountX;
    launch->group_count[1] = groups->groupCountY;
    launch->group_count[2] = groups->groupCountZ;
    for (int axis = 0; axis < 3; axis++)
        OFZ_ZE_CHECK(launch->group_count[axis] <= device->is.max_group_count[axis],
                     INVALID_GLOBAL_WIDTH_DIMENSION);
    return ZE_RESULT_SUCCESS;
}

/* Level Zero states a kernel's group limit only as a number of sub-groups and their size. */
static ze_result_t get_properties(ofz_core_kernel *kernel, ze_kernel_properties_t *properties)
{
    OFZ_ZE_REQUIRE(kernel, properties);
    const ofz_native_kernel *signature = kernel->launch.signature;
    const ofz_device_description *is = &kernel->module->device->is;
    const uint32_t limit = kernel->limits.max_group_size;
    const uint32_t subgroup =
        limit % kernel->limits.sub_group_size == 0 ? kernel->limits.sub_group_size : 1;
    OFZ_ZE_ANSWER(
        properties, .numKernelArgs = (uint32_t)signature->parameters.count,
        .requiredGroupSizeX = signature->required_local[0],
        .requiredGroupSizeY = signature->required_local[1],
        .requiredGroupSizeZ = signature->required_local[2], .maxSubgroupSize = subgroup,
        .requiredSubgroupSize = signature->required_sub_group_size,
        .maxNumSubgroups = limit / subgroup, .localMemSize = kernel->limits.static_local_bytes,
        .privateMemSize = kernel->limits.private_bytes, .spillMemSize = kernel->limits.spill_bytes);
    ofz_ze_register_file *registers =
        ofz_find_extension(properties->pNext, OFZ_ZE_STYPE_REGISTER_FILE);
    if (registers)
        registers->registerFileSize = kernel->limits.registers;
    ze_kernel_preferred_group_size_properties_t *preferred = ofz_find_extension(
        properties->pNext, ZE_STRUCTURE_TYPE_KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES);
    if (preferred)
        preferred->preferredMultiple = is->simd_width;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_name(ofz_core_kernel *kernel, size_t *size, char *name)
{
    OFZ_ZE_REQUIRE(kernel, size);
    ofz_give_text(kernel->launch.signature->name, size, name);
    return ZE_RESULT_SUCCESS;
}

/* Kernels can always reach every allocation, so the flags are only remembered. */
static ze_result_t set_indirect_access(ofz_core_kernel *kernel,
                                       ze_kernel_indirect_access_flags_t flags)
{
    OFZ_ZE_CHECK(kernel, INVALID_NULL_HANDLE);
    kernel->indirect_access = flags;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_indirect_access(ofz_core_kernel *kernel,
                                       ze_kernel_indirect_access_flags_t *flags)
{
    OFZ_ZE_REQUIRE(kernel, flags);
    *flags = kernel->indirect_access;
    return ZE_RESULT_SUCCESS;
}

void ofz_add_kernel_entries(ofz_entry_points *table)
{
    ze_kernel_dditable_t *entries = &table->ze.Kernel;
    entries->pfnCreate = create;
    entries->pfnDestroy = destroy;
    entries->pfnSetArgumentValue = set_argument;
    entries->pfnSetGroupSize = set_group_size;
    entries->pfnSuggestGroupSize = suggest_group_size;
    entries->pfnGetProperties = get_properties;
    entries->pfnGetName = get_name;
    entries->pfnSetIndirectAccess = set_indirect_access;
    entries->pfnGetIndirectAccess = get_indirect_access;
    table->ze.KernelExp.pfnSetGlobalOffsetExp = set_global_offset;
}
