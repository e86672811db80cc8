#include "runtime/program/module.h"

#include <stdio.h>

#include "base/guest.h"
#include "runtime/program/table.h"
#include "spirv/fit.h"
#include "spirv/intel/accuracy.h"
#include "spirv/spirv.h"

static void append_build_log(const ofz_ze *ze, ze_module_build_log_handle_t log)
{
    size_t size = 0;
    if (ze->zeModuleBuildLogGetString(log, &size, NULL) != ZE_RESULT_SUCCESS || size <= 1)
        return;
    char *text = calloc(size + 1, 1);
    const offze_error *error = offze_last_error();
    if (text && ze->zeModuleBuildLogGetString(log, &size, text) == ZE_RESULT_SUCCESS)
        ofz_error_set(error->status, error->ze_result, "%s\n%s", error->message, text);
    free(text);
}

static offze_status create_from_desc(offze_device *device, const ze_module_desc_t *desc,
                                     ze_module_handle_t *module)
{
    const ofz_ze *ze = device->ze;
    ze_module_build_log_handle_t log = NULL;
    /* A loader that wraps handles forgets the log of a failed build, and then crashes on it. */
    bool is_wrapped = device->context->unwrapped_driver != device->context->driver;
    ofz_host_state host;
    ofz_guest_enter(&host);
    offze_status status = OFZ_ZE(ze, zeModuleCreate, device->context->handle, device->handle, desc,
                                 module, is_wrapped ? NULL : &log);
    ofz_guest_leave(&host);
    if (log && status != OFFZE_OK)
        append_build_log(ze, log);
    if (log)
        ze->zeModuleBuildLogDestroy(log);
    return status;
}

static offze_status create(const offze_program *program, offze_device *device,
                           ze_module_format_t format, const void *bytes, size_t size,
                           ze_module_handle_t *module)
{
    size_t count = 0;
    uint32_t *ids = calloc(program->constants.count + 1, sizeof *ids);
    const void **values = calloc(program->constants.count + 1, sizeof *values);
    offze_status status = ids && values ? OFFZE_OK : ofz_out_of_memory();
    OFZ_EACH (constant, &program->constants)
        if (ids && values && !(constant->features & ~device->info.features)) {
            ids[count] = constant->id;
            values[count++] = &constant->bits;
        }
    ze_module_constants_t constants = {(uint32_t)count, ids, values};
    char flags[2 * sizeof(ofz_build_flags)];
    snprintf(flags, sizeof flags, "%s%s",
             device->info.max_allocation_bytes > UINT32_MAX
                 ? "-ze-opt-greater-than-4GB-buffer-required"
                 : "",
             ofz_options_to_flags(program->bundle.spirv.options & OFZ_OPTIONS_OF_COMPILERS).text);
    ze_module_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
        .format = format,
        .inputSize = size,
        .pInputModule = bytes,
        .pBuildFlags = flags,
        .pConstants = count ? &constants : NULL,
    };
    if (status == OFFZE_OK)
        status = create_from_desc(device, &desc, module);
    free(ids);
    free(values);
    return status;
}

/* Whether a native image holds just the kernels that the device can run. */
static bool suits(const offze_image *image, const offze_program *program,
                  const offze_device *device)
{
    offze_features available = device->info.features;
    if (image->format != OFFZE_IMAGE_NATIVE || image->backend != device->info.backend ||
        (image->features & ~available) ||
        (program->constants.count && !device->context->specializes_native_images))
        return false;
    /* Intel's images for such a device reach only the first 4 GiB of an allocation. */
    if (device->info.has_large_allocations && image->backend == OFFZE_BACKEND_INTEL)
        return false;
    OFZ_EACH (kernel, &program->bundle.spirv.kernels) {
        offze_features needed = kernel->features & ~OFFZE_FEATURE_FPGA_MEMORY;
        if (!(needed & ~available) && (needed & ~image->features))
            return false;
    }
    return true;
}

static offze_status create_from_spirv(const offze_program *program, ofz_module *module)
{
    offze_device *device = module->device;
    ofz_spirv fitted = program->bundle.spirv;
    void *owned = NULL;
    const ofz_spirv_consumer consumer = {
        device->info.features,
        device->float_atomics,
        device->info.backend == OFFZE_BACKEND_INTEL,
        device->spirv_minor_version,
        device->info.max_argument_bytes,
        module->only_kernel ? module->only_kernel->info.name : NULL,
        .bounds_errors = ofz_context_intel_build(device->context) >= OFZ_FIRST_ACCURATE_BUILD};
    offze_status status = ofz_spirv_fit(consumer, &fitted, &owned);
    if (status == OFFZE_OK)
        status = create(program, device, ZE_MODULE_FORMAT_IL_SPIRV, fitted.words,
                        fitted.word_count * sizeof *fitted.words, &module->handle);
    free(owned);
    return status;
}

/* Another image would not cure a lost device or a lack of memory, and its error would hide them. */
static bool is_refusal(offze_status status)
{
    return status != OFFZE_OK && status != OFFZE_ERROR_OUT_OF_MEMORY &&
           status != OFFZE_ERROR_DEVICE_LOST;
}

/* The list is synchronous, so the kernel has run once it is appended. This is a part of building
 * the module, and like the rest of that it happens under the program's lock. */
static offze_status launch_alone(offze_device *device, ze_kernel_handle_t kernel)
{
    ofz_list list;
    OFZ_TRY(OFZ_ZE(device->ze, zeKernelSetGroupSize, kernel, 1, 1, 1));
    OFZ_TRY(ofz_list_create_synchronous(&list, device));
    const offze_status status = ofz_list_launch(&list, kernel, &(ze_group_count_t){1, 1, 1}, NULL);
    ofz_list_destroy(&list);
    return status;
}

offze_status ofz_module_initialize(offze_device *device, ze_module_handle_t module)
{
    const ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                                   .pKernelName = OFZ_INITIALIZER};
    ze_kernel_handle_t kernel;
    OFZ_TRY(OFZ_ZE(device->ze, zeKernelCreate, module, &desc, &kernel));
    const offze_status status = launch_alone(device, kernel);
    device->ze->zeKernelDestroy(kernel);
    return status;
}

static offze_status initialize(const offze_program *program, offze_device *device,
                               ze_module_handle_t module)
{
    const ofz_spirv_kernel *initializer =
        ofz_spirv_find_internal(&program->bundle.spirv, OFZ_INITIALIZER);
    if (!initializer)
        return OFFZE_OK;
    const offze_features missing =
        initializer->features & ~device->info.features & ~OFFZE_FEATURE_FPGA_MEMORY;
    const offze_status status =
        missing ? ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                           "the constructors of its variables need %s, which it lacks",
                           ofz_feature_name(missing & -missing))
                : ofz_module_initialize(device, module);
    if (status != OFFZE_OK)
        device->ze->zeModuleDestroy(module);
    return status;
}

/* Kernels that could share a variable must share a module. */
static bool is_built_by_kernel(const ofz_spirv *spirv)
{
    return spirv->options & OFZ_OPTION_SEPARATE_KERNELS && !spirv->has_global_variables &&
           spirv->tables.count == 0 && !ofz_spirv_find_internal(spirv, OFZ_INITIALIZER);
}

/* The module has `wanted`, or every kernel if that is NULL. */
static offze_status build(const offze_program *program, const offze_kernel *wanted,
                          ofz_module *module)
{
    offze_device *device = module->device;
    if (program->only_device)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "it runs only on the device it was adopted for");
    OFZ_TRY(ofz_context_open(device->context));
    ofz_error before; /* a refused native image is not the caller's failure */
    ofz_error_save(&before);
    offze_status status = OFFZE_ERROR_BUILD;
    OFZ_EACH (image, &program->bundle.images)
        if (is_refusal(status) && suits(image, program, device))
            status = create(program, device, ZE_MODULE_FORMAT_NATIVE, image->bytes, image->size,
                            &module->handle);
    if (is_refusal(status)) {
        module->only_kernel = is_built_by_kernel(&program->bundle.spirv) ? wanted : NULL;
        status = create_from_spirv(program, module);
    }
    OFZ_TRY(status);
    OFZ_TRY(initialize(program, device, module->handle));
    ofz_error_raise(&before);
    return OFFZE_OK;
}

/* By name, since the library's own kernels are copies. NULL stands for all. */
static bool has_kernel(const ofz_module *module, const offze_kernel *wanted)
{
    return !module->only_kernel ||
           (wanted && strcmp(module->only_kernel->info.name, wanted->info.name) == 0);
}

static ofz_module *find(offze_program *program, const offze_device *device,
                        const offze_kernel *wanted)
{
    OFZ_EACH (module, &program->modules)
        if (module->device == device && has_kernel(module, wanted))
            return module;
    return NULL;
}

static offze_status find_or_build(offze_program *program, offze_device *device,
                                  const offze_kernel *wanted, ze_module_handle_t *handle)
{
    const ofz_module *built = find(program, device, wanted);
    if (built) {
        *handle = built->handle;
        return OFFZE_OK;
    }
    ofz_module module = {.device = device};
    OFZ_TRY(ofz_vector_reserve(&program->modules, 1));
    OFZ_TRY(build(program, wanted, &module));
    const offze_status status = ofz_tables_restore(program, &module);
    if (status != OFFZE_OK) {
        device->ze->zeModuleDestroy(module.handle);
        return status;
    }
    program->modules.items[program->modules.count++] = module;
    *handle = module.handle;
    return OFFZE_OK;
}

static offze_status get_with(offze_program *program, offze_device *device,
                             const offze_kernel *wanted, ze_module_handle_t *module)
{
    OFZ_ASSERT_HELD(&program->lock);
    offze_status status = find_or_build(program, device, wanted, module);
    if (status != OFFZE_OK)
        ofz_error_prefix("building %s for %s", program->info.name, device->name);
    return status;
}

offze_status ofz_module_get(offze_program *program, offze_device *device,
                            ze_module_handle_t *module)
{
    return get_with(program, device, NULL, module);
}

static bool has_sub_group_size(const offze_device_info *device, uint32_t size)
{
    for (uint32_t i = 0; i < device->sub_group_size_count; i++)
        if (device->sub_group_sizes[i] == size)
            return true;
    return false;
}

static offze_status check_device(const offze_kernel *kernel, const offze_device *device)
{
    offze_features missing =
        kernel->info.features & ~device->info.features & ~OFFZE_FEATURE_FPGA_MEMORY;
    if (missing)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "it needs %s, which %s lacks",
                        ofz_feature_name(missing & -missing), device->name);
    uint32_t required = kernel->required_sub_group_size;
    if (required && !has_sub_group_size(&device->info, required))
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "it requires sub-groups of %u, which %s lacks",
                        required, device->name);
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

/* Whoever gets the handle then needs to set only the kernel's own arguments. */
static offze_status clear_hidden(const offze_kernel *kernel, const ofz_ze *ze,
                                 ze_kernel_handle_t handle)
{
    static const uint32_t surplus[4];
    const uint32_t first = (uint32_t)kernel->info.parameter_count;
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    OFZ_TRY(OFZ_ZE(ze, zeKernelGetProperties, handle, &properties));
    if (properties.numKernelArgs != first + OFZ_HIDDEN_COUNT)
        return OFFZE_OK;
    OFZ_TRY(OFZ_ZE(ze, zeKernelSetArgumentValue, handle, first + OFZ_HIDDEN_RECORD, sizeof(void *),
                   NULL));
    return OFZ_ZE(ze, zeKernelSetArgumentValue, handle, first + OFZ_HIDDEN_SURPLUS, sizeof surplus,
                  surplus);
}

static offze_status create_kernel(offze_kernel *kernel, offze_device *device,
                                  ze_kernel_handle_t *handle)
{
    ze_module_handle_t module;
    ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                             .pKernelName = kernel->info.name};
    fenv_t host;
    OFZ_TRY(get_with(kernel->program, device, kernel, &module));
    ofz_guest_hold_traps(&host);
    offze_status status = OFZ_ZE(device->ze, zeKernelCreate, module, &desc, handle);
    ofz_guest_restore_traps(&host);
    if (status != OFFZE_OK && offze_last_error()->ze_result == ZE_RESULT_ERROR_INVALID_KERNEL_NAME)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                        "it uses what %s lacks; `offze compile` says what, in a warning",
                        device->name);
    return status;
}

offze_status ofz_module_create_kernel(offze_kernel *kernel, offze_device *device,
                                      ze_kernel_handle_t adopted, ze_kernel_handle_t *handle)
{
    ze_kernel_handle_t created = adopted;
    OFZ_TRY(check_device(kernel, device));
    if (!adopted)
        OFZ_TRY(create_kernel(kernel, device, &created));
    offze_status status = allow_indirect_access(kernel, device->ze, created);
    if (status == OFFZE_OK)
        status = clear_hidden(kernel, device->ze, created);
    if (status == OFFZE_OK)
        *handle = created;
    else if (!adopted)
        device->ze->zeKernelDestroy(created);
    return status;
}

void ofz_module_destroy_all(offze_program *program)
{
    OFZ_EACH (module, &program->modules) {
        module->device->context->frees++; /* the lists of steps may refer to its kernels */
        if (!module->borrowed)
            module->device->ze->zeModuleDestroy(module->handle);
    }
    program->modules.count = 0;
}

static offze_status read_native_image(offze_program *program, ofz_module *module)
{
    const offze_device *device = module->device;
    size_t size = 0;
    OFZ_TRY(ofz_vector_reserve(&program->native_images, 1));
    OFZ_TRY(OFZ_ZE(device->ze, zeModuleGetNativeBinary, module->handle, &size, NULL));
    offze_image *image = malloc(sizeof *image + size);
    if (!image)
        return ofz_out_of_memory();
    offze_status status =
        OFZ_ZE(device->ze, zeModuleGetNativeBinary, module->handle, &size, (uint8_t *)(image + 1));
    if (status != OFFZE_OK) {
        free(image);
        return status;
    }
    *image = (offze_image){
        .backend = device->info.backend,
        .format = OFFZE_IMAGE_NATIVE,
        .target = device->name,
        .features = program->bundle.spirv.features & device->info.features,
        .bytes = image + 1,
        .size = size,
    };
    program->native_images.items[program->native_images.count++] = module->native = image;
    return OFFZE_OK;
}

offze_status ofz_module_get_native_image(offze_program *program, const offze_device *device,
                                         const offze_image **image)
{
    OFZ_ASSERT_HELD(&program->lock);
    ofz_module *module = find(program, device, NULL);
    if (!module)
        return ofz_fail(OFFZE_ERROR_NOT_BUILT, "%s is not built for %s: call offze_program_build",
                        program->info.name, device->name);
    if (!module->native)
        OFZ_TRY(read_native_image(program, module));
    *image = module->native;
    return OFFZE_OK;
}
