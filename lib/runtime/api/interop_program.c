/* Sharing modules and kernels with raw Level Zero. */
#include <offze/interop.h>

#include "runtime/api_checks.h"
#include "runtime/program/kernel.h"
#include "runtime/program/module.h"
#include "runtime/program/program.h"
#include "spirv/spirv.h"

offze_status offze_program_get_ze(offze_program *program, offze_device *device,
                                  ze_module_handle_t *module)
{
    OFZ_ENTER(program);
    OFZ_REQUIRE(device);
    OFZ_REQUIRE(module);
    OFZ_TRY(offze_program_build(program, device)); /* which makes room */
    ofz_lock_take(&program->lock);
    offze_status status = ofz_module_get(program, device, module);
    ofz_lock_release(&program->lock);
    return status;
}

offze_status offze_kernel_create_ze(offze_kernel *kernel, offze_device *device,
                                    ze_kernel_handle_t *handle)
{
    OFZ_ENTER(kernel);
    OFZ_REQUIRE(device);
    OFZ_REQUIRE(handle);
    ofz_lock_take(&kernel->program->lock);
    offze_status status = ofz_module_create_kernel(kernel, device, NULL, handle);
    ofz_lock_release(&kernel->program->lock);
    return ofz_kernel_blame(kernel, status);
}

static offze_status count_parameters(offze_kernel *kernel, const ofz_ze *ze,
                                     ze_module_handle_t module, uint32_t hidden_count)
{
    ze_kernel_handle_t handle;
    const ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                                   .pKernelName = kernel->info.name};
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    OFZ_TRY(OFZ_ZE(ze, zeKernelCreate, module, &desc, &handle));
    offze_status status = OFZ_ZE(ze, zeKernelGetProperties, handle, &properties);
    ze->zeKernelDestroy(handle);
    kernel->info.parameter_count =
        properties.numKernelArgs - OFZ_MIN(hidden_count, properties.numKernelArgs);
    return status;
}

static offze_status describe_adopted(offze_program *program, ze_module_handle_t module,
                                     const char **names, uint32_t hidden_count)
{
    offze_device *device = program->only_device;
    OFZ_TRY(ofz_vector_push(&program->modules, (ofz_module){device, module, .borrowed = true}));
    for (size_t i = 0; i < program->info.kernel_count; i++) {
        const ofz_spirv_kernel *signature =
            program->source ? ofz_spirv_find_kernel(&program->source->bundle.spirv, names[i])
                            : NULL;
        OFZ_TRY(ofz_kernel_describe(&program->kernels[i], names[i], signature));
        if (!signature)
            OFZ_TRY(count_parameters(&program->kernels[i], device->ze, module, hidden_count));
    }
    return OFFZE_OK;
}

static offze_status adopt(offze_device *device, ze_module_handle_t module, offze_program *source,
                          const char **names, uint32_t count, offze_program **program)
{
    offze_program *created;
    OFZ_TRY(OFZ_ZE(device->ze, zeModuleGetKernelNames, module, &count, names));
    uint32_t hidden_count = 0;
    for (uint32_t i = count; i-- > 0;) {
        if (strcmp(names[i], OFZ_HIDDEN_MARK) == 0)
            hidden_count = OFZ_HIDDEN_COUNT;
        if (strcmp(names[i], OFZ_INITIALIZER) == 0)
            OFZ_TRY(ofz_module_initialize(device, module));
        if (ofz_spirv_is_internal(names[i]))
            memmove(&names[i], &names[i + 1], (--count - i) * sizeof *names);
    }
    OFZ_TRY(ofz_program_allocate("the adopted module", count, &created));
    created->only_device = device;
    created->source = source;
    if (source)
        source->holders++;
    offze_status status = describe_adopted(created, module, names, hidden_count);
    if (status == OFFZE_OK)
        ofz_check_note_made(*program = created, "program", (offze_site){0});
    else
        ofz_program_release(created);
    return status;
}

offze_status offze_program_adopt(offze_device *device, ze_module_handle_t module,
                                 offze_program *source, offze_ownership ownership,
                                 offze_program **program)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(module);
    OFZ_REQUIRE(program);
    uint32_t count = 0;
    OFZ_TRY(OFZ_ZE(device->ze, zeModuleGetKernelNames, module, &count, NULL));
    const char **names = calloc((size_t)count + 1, sizeof *names);
    if (!names)
        return ofz_out_of_memory();
    offze_status status = adopt(device, module, source, names, count, program);
    free(names);
    if (status == OFFZE_OK)
        (*program)->modules.items[0].borrowed = ownership != OFFZE_TAKE;
    return status;
}

static offze_status find_by_handle(offze_program *program, ze_kernel_handle_t handle,
                                   offze_kernel **kernel)
{
    const ofz_ze *ze = program->only_device->ze;
    size_t size = 0;
    OFZ_TRY(OFZ_ZE(ze, zeKernelGetName, handle, &size, NULL));
    char *name = calloc(size + 1, 1);
    if (!name)
        return ofz_out_of_memory();
    offze_status status = OFZ_ZE(ze, zeKernelGetName, handle, &size, name);
    if (status == OFFZE_OK)
        status = offze_program_find_kernel(program, name, kernel);
    free(name);
    return status;
}

offze_status offze_kernel_adopt(offze_program *program, ze_kernel_handle_t handle,
                                offze_ownership ownership, offze_kernel **kernel)
{
    OFZ_ENTER(program);
    OFZ_REQUIRE(handle);
    OFZ_REQUIRE(kernel);
    if (!program->only_device)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "%s did not come from offze_program_adopt",
                        program->info.name);
    offze_kernel *found;
    OFZ_TRY(find_by_handle(program, handle, &found));
    ofz_lock_take(&program->lock);
    bool is_free = !found->adopted_handle && !found->bindings;
    if (is_free) {
        found->adopted_handle = handle;
        found->borrows_handle = ownership != OFFZE_TAKE;
        *kernel = found;
    }
    ofz_lock_release(&program->lock);
    return is_free ? OFFZE_OK
                   : ofz_fail(OFFZE_ERROR_IN_USE, "kernel %s has a handle already",
                              found->info.display_name);
}
