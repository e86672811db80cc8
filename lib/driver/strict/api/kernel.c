#include "driver/strict/api/kernel.h"

#include <string.h>

#include "driver/strict/api/entries.h"
#include "driver/strict/run/engine.h"
#include "driver/strict/state/allocation.h"
#include "driver/strict/state/profile.h"

static void dispose(void *object)
{
    strict_kernel *kernel = object;
    free(kernel->arguments);
    free(kernel->is_set);
    kernel->unprinted = 0;
    ofz_strict_finish();
    if (kernel->real)
        ofz_real.ze.Kernel.pfnDestroy(kernel->real);
}

static uint64_t volume(const uint32_t size[3])
{
    uint64_t area = (uint64_t)size[0] * size[1];
    return OFZ_MIN(area, UINT32_MAX) * size[2];
}

static ze_result_t describe(strict_kernel *kernel)
{
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    OFZ_ZE_TRY(ofz_real.ze.Kernel.pfnGetProperties(kernel->real, &properties));
    OFZ_EACH (signature, &kernel->module->image.kernels)
        if (strcmp(signature->name, kernel->name) == 0)
            kernel->signature = signature;
    if (!kernel->signature)
        return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;

    uint64_t limit = OFZ_MAX(volume(kernel->signature->required_local), STRICT_KERNEL_GROUP_SIZE);
    uint32_t real_limit = properties.maxSubgroupSize * properties.maxNumSubgroups;
    kernel->max_group_size = (uint32_t)OFZ_MIN(limit, real_limit);
    kernel->static_local_bytes = properties.localMemSize;
    const ofz_spirv_kernel *source = ofz_spirv_find_kernel(&kernel->module->spirv, kernel->name);
    kernel->reads_range = source && source->reads_range;
    kernel->uses_atomics = kernel->signature->uses_atomics;
    kernel->arguments = calloc(kernel->signature->argument_bytes + (size_t)1, 1);
    kernel->is_set = calloc(kernel->signature->parameters.count + 1, sizeof(bool));
    return kernel->arguments && kernel->is_set ? ZE_RESULT_SUCCESS
                                               : ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
}

static ze_result_t create(ze_module_handle_t module_handle, const ze_kernel_desc_t *desc,
                          ze_kernel_handle_t *handle)
{
    STRICT_CALL(zeKernelCreate);
    STRICT_FIND(strict_module, module, module_handle, STRICT_MODULE);
    STRICT_STRUCT(desc, KERNEL_DESC);
    STRICT_REQUIRE(desc->pKernelName);
    STRICT_REQUIRE(handle);
    size_t name_size = strlen(desc->pKernelName) + 1;
    strict_kernel *kernel;
    STRICT_CREATE(kernel, STRICT_KERNEL, sizeof *kernel + name_size, &module->object, dispose);
    kernel->module = module;
    memcpy(kernel->name, desc->pKernelName, name_size);
    ze_result_t result = ofz_real.ze.Kernel.pfnCreate(module->real, desc, &kernel->real);
    if (result == ZE_RESULT_SUCCESS)
        result = describe(kernel);
    OFZ_ZE_TRY(ofz_strict_keep_if(result, &kernel->object));
    *handle = (ze_kernel_handle_t)kernel;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy(ze_kernel_handle_t handle)
{
    STRICT_CALL_ALONE(zeKernelDestroy, handle);
    return ofz_strict_destroy(handle, STRICT_KERNEL);
}

static ze_result_t set_group_size(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z)
{
    STRICT_CALL_ALONE(zeKernelSetGroupSize, handle);
    STRICT_FIND(strict_kernel, kernel, handle, STRICT_KERNEL);
    const uint32_t size[3] = {x, y, z}, *required = kernel->signature->required_local;
    STRICT_RULE(volume(size) > 0 && volume(size) <= kernel->max_group_size,
                INVALID_GROUP_SIZE_DIMENSION,
                "kernel '%s' takes groups of 1 to %u work-items, not %u x %u x %u", kernel->name,
                kernel->max_group_size, x, y, z);
    STRICT_RULE(!required[0] || memcmp(size, required, sizeof size) == 0,
                INVALID_GROUP_SIZE_DIMENSION,
                "kernel '%s' requires groups of %u x %u x %u, not %u x %u x %u", kernel->name,
                required[0], required[1], required[2], x, y, z);
    memcpy(kernel->state.group_size, size, sizeof size);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t suggest_group_size(ze_kernel_handle_t handle, uint32_t global_x,
                                      uint32_t global_y, uint32_t global_z, uint32_t *x,
                                      uint32_t *y, uint32_t *z)
{
    STRICT_CALL(zeKernelSuggestGroupSize);
    STRICT_FIND(strict_kernel, kernel, handle, STRICT_KERNEL);
    OFZ_ZE_TRY(ofz_real.ze.Kernel.pfnSuggestGroupSize(kernel->real, global_x, global_y, global_z, x,
                                                      y, z));
    const uint32_t global[3] = {global_x, global_y, global_z};
    kernel->suggestions += memcmp(kernel->suggested_for, global, sizeof global) != 0;
    memcpy(kernel->suggested_for, global, sizeof global);
    STRICT_RULE(kernel->suggestions <= STRICT_SUGGESTED_SIZES, OUT_OF_HOST_MEMORY,
                "kernel '%s' has been asked about %d sizes, and each is kept in a list that every "
                "call searches",
                kernel->name, STRICT_SUGGESTED_SIZES);
    uint32_t size[3] = {*x, *y, *z};
    for (int axis = 2; axis >= 0; axis--)
        while (size[axis] > 1 &&
               (volume(size) > kernel->max_group_size ||
                (!kernel->signature->required_local[0] && global[axis] % size[axis] != 0)))
            size[axis]--;
    *x = size[0];
    *y = size[1];
    *z = size[2];
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_find_argument(const strict_kernel *kernel, size_t index, const void *pointer,
                                     strict_allocation **allocation)
{
    *allocation = ofz_strict_allocation_at(pointer);
    STRICT_RULE(*allocation, INVALID_ARGUMENT,
                "argument %zu of kernel '%s' is %p, which is in no live allocation of Level Zero's",
                index, kernel->name, pointer);
    return ofz_strict_check_reach(*allocation, kernel->object.context, kernel->module->device);
}

static ze_result_t check_pointer(const strict_kernel *kernel, uint32_t index, const void *value)
{
    void *pointer;
    memcpy(&pointer, value, sizeof pointer);
    STRICT_RULE(pointer || !ofz_strict_profile.has_old_checks, INVALID_ARGUMENT,
                "argument %u of kernel '%s' points to NULL; a null pointer is pArgValue = NULL",
                index, kernel->name);
    strict_allocation *allocation;
    return pointer ? ofz_strict_find_argument(kernel, index, pointer, &allocation)
                   : ZE_RESULT_SUCCESS;
}

static ze_result_t check_argument(const strict_kernel *kernel, uint32_t index, size_t size,
                                  const void *value)
{
    const ofz_native_parameter *parameter = &kernel->signature->parameters.items[index];
    if (parameter->kind == OFFZE_PARAMETER_OPAQUE)
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    if (parameter->kind == OFFZE_PARAMETER_LOCAL) {
        STRICT_RULE(!value, INVALID_ARGUMENT,
                    "argument %u of kernel '%s' is local memory, which takes a size and no value",
                    index, kernel->name);
        return ZE_RESULT_SUCCESS;
    }
    if (strict_is_pointer(parameter) && !value)
        return ZE_RESULT_SUCCESS;
    STRICT_RULE(size == parameter->size, INVALID_KERNEL_ARGUMENT_SIZE,
                "argument %u of kernel '%s' has %u bytes, not %zu", index, kernel->name,
                parameter->size, size);
    STRICT_REQUIRE(value);
    return strict_is_pointer(parameter) ? check_pointer(kernel, index, value) : ZE_RESULT_SUCCESS;
}

static ze_result_t set_argument(ze_kernel_handle_t handle, uint32_t index, size_t size,
                                const void *value)
{
    STRICT_CALL_ALONE(zeKernelSetArgumentValue, handle);
    STRICT_FIND(strict_kernel, kernel, handle, STRICT_KERNEL);
    STRICT_RULE(index < kernel->signature->parameters.count, INVALID_KERNEL_ARGUMENT_INDEX,
                "kernel '%s' has no argument %u", kernel->name, index);
    OFZ_ZE_TRY(check_argument(kernel, index, size, value));
    const ofz_native_parameter *parameter = &kernel->signature->parameters.items[index];
    const uint64_t stand_in = parameter->kind == OFFZE_PARAMETER_LOCAL ? size : 0;
    memcpy(kernel->arguments + parameter->offset, value ? value : &stand_in, parameter->size);
    kernel->is_set[index] = true;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_global_offset(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z)
{
    STRICT_CALL_ALONE(zeKernelSetGlobalOffsetExp, handle);
    STRICT_FIND(strict_kernel, kernel, handle, STRICT_KERNEL);
    memcpy(kernel->state.global_offset, (uint32_t[]){x, y, z}, sizeof kernel->state.global_offset);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_indirect_access(ze_kernel_handle_t handle,
                                       ze_kernel_indirect_access_flags_t flags)
{
    STRICT_CALL_ALONE(zeKernelSetIndirectAccess, handle);
    STRICT_FIND(strict_kernel, kernel, handle, STRICT_KERNEL);
    OFZ_ZE_TRY(ofz_real.ze.Kernel.pfnSetIndirectAccess(kernel->real, flags));
    kernel->state.indirect_access = flags;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_indirect_access(ze_kernel_handle_t handle,
                                       ze_kernel_indirect_access_flags_t *flags)
{
    STRICT_CALL(zeKernelGetIndirectAccess);
    STRICT_FIND(strict_kernel, kernel, handle, STRICT_KERNEL);
    return ofz_real.ze.Kernel.pfnGetIndirectAccess(kernel->real, flags);
}

static ze_result_t get_properties(ze_kernel_handle_t handle, ze_kernel_properties_t *properties)
{
    STRICT_CALL(zeKernelGetProperties);
    STRICT_FIND(strict_kernel, kernel, handle, STRICT_KERNEL);
    STRICT_STRUCT(properties, KERNEL_PROPERTIES);
    OFZ_ZE_TRY(ofz_real.ze.Kernel.pfnGetProperties(kernel->real, properties));
    properties->maxNumSubgroups =
        (kernel->max_group_size + properties->maxSubgroupSize - 1) / properties->maxSubgroupSize;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_name(ze_kernel_handle_t handle, size_t *size, char *name)
{
    STRICT_CALL(zeKernelGetName);
    STRICT_FIND(strict_kernel, kernel, handle, STRICT_KERNEL);
    return ofz_real.ze.Kernel.pfnGetName(kernel->real, size, name);
}

void ofz_strict_wrap_kernels(ze_dditable_t *table)
{
    table->Kernel.pfnCreate = create;
    table->Kernel.pfnDestroy = destroy;
    table->Kernel.pfnSetGroupSize = set_group_size;
    table->Kernel.pfnSuggestGroupSize = suggest_group_size;
    table->Kernel.pfnSetArgumentValue = set_argument;
    table->Kernel.pfnSetIndirectAccess = set_indirect_access;
    table->Kernel.pfnGetIndirectAccess = get_indirect_access;
    table->Kernel.pfnGetProperties = get_properties;
    table->Kernel.pfnGetName = get_name;
    table->KernelExp.pfnSetGlobalOffsetExp = set_global_offset;
}
