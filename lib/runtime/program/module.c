/* Building a program for a device, from the best image that the driver takes. */
#include "runtime/api_checks.h"
#include "runtime/program/program.h"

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
    offze_status status = OFZ_ZE(ze, zeModuleCreate, device->context->handle, device->handle, desc,
                                 module, device->context->wraps_handles ? NULL : &log);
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
    ze_module_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
        .format = format,
        .inputSize = size,
        .pInputModule = bytes,
        .pBuildFlags = device->info.max_allocation_bytes > UINT32_MAX
                           ? "-ze-opt-greater-than-4GB-buffer-required"
                           : "",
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
    OFZ_EACH (kernel, &program->bundle.spirv.kernels) {
        offze_features needed = kernel->features & ~OFFZE_FEATURE_FPGA_MEMORY;
        if (!(needed & ~available) && (needed & ~image->features))
            return false;
    }
    return true;
}

static offze_status create_from_spirv(const offze_program *program, offze_device *device,
                                      ze_module_handle_t *module)
{
    const ofz_spirv *spirv = &program->bundle.spirv;
    void *restricted = NULL;
    size_t size = spirv->word_count * sizeof *spirv->words;
    /* One kernel that the device cannot run would fail the whole module. */
    if (spirv->features & ~device->info.features)
        OFZ_TRY(ofz_spirv_restrict(spirv, device->info.features, &restricted, &size));
    offze_status status = create(program, device, ZE_MODULE_FORMAT_IL_SPIRV,
                                 restricted ? restricted : spirv->words, size, module);
    free(restricted);
    return status;
}

/* Another image would not cure a lost device or a lack of memory, and its error would hide them. */
static bool is_refusal(offze_status status)
{
    return status != OFFZE_OK && status != OFFZE_ERROR_OUT_OF_MEMORY &&
           status != OFFZE_ERROR_DEVICE_LOST;
}

static offze_status build(const offze_program *program, offze_device *device,
                          ze_module_handle_t *module)
{
    if (program->only_device)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "it runs only on the device it was adopted for");
    OFZ_TRY(ofz_context_open(device->context));
    ofz_error before; /* a refused native image is not the caller's failure */
    ofz_error_save(&before);
    offze_status status = OFFZE_ERROR_BUILD;
    OFZ_EACH (image, &program->bundle.images)
        if (is_refusal(status) && suits(image, program, device))
            status =
                create(program, device, ZE_MODULE_FORMAT_NATIVE, image->bytes, image->size, module);
    if (is_refusal(status))
        status = create_from_spirv(program, device, module);
    OFZ_TRY(status);
    ofz_error_raise(&before);
    return OFFZE_OK;
}

static ofz_module *find(offze_program *program, const offze_device *device)
{
    OFZ_EACH (module, &program->modules)
        if (module->device == device)
            return module;
    return NULL;
}

static offze_status find_or_build(offze_program *program, offze_device *device,
                                  ze_module_handle_t *handle)
{
    const ofz_module *built = find(program, device);
    if (built) {
        *handle = built->handle;
        return OFFZE_OK;
    }
    ofz_module module = {.device = device};
    OFZ_TRY(ofz_vector_reserve(&program->modules, 1));
    OFZ_TRY(build(program, device, &module.handle));
    program->modules.items[program->modules.count++] = module;
    *handle = module.handle;
    return OFFZE_OK;
}

offze_status ofz_program_get_module(offze_program *program, offze_device *device,
                                    ze_module_handle_t *module)
{
    pthread_mutex_lock(&program->modules_lock);
    offze_status status = find_or_build(program, device, module);
    pthread_mutex_unlock(&program->modules_lock);
    if (status != OFFZE_OK)
        ofz_error_prefix("building %s for %s", program->info.name, device->name);
    return status;
}

offze_status offze_program_build(offze_program *program, offze_device *device)
{
    OFZ_ENTER(program);
    OFZ_REQUIRE(device);
    ze_module_handle_t module;
    return ofz_program_get_module(program, device, &module);
}

void ofz_program_unbuild(offze_program *program)
{
    for (size_t i = 0; i < program->info.kernel_count; i++) {
        offze_kernel *kernel = &program->kernels[i];
        ofz_bindings_destroy(kernel);
        if (kernel->adopted_handle && !kernel->borrows_handle)
            program->only_device->ze->zeKernelDestroy(kernel->adopted_handle);
    }
    OFZ_EACH (module, &program->modules)
        if (!module->borrowed)
            module->device->ze->zeModuleDestroy(module->handle);
    program->modules.count = 0;
}

static offze_status check_constant(const offze_program *program, uint32_t id, size_t size,
                                   offze_features *features)
{
    if (program->graph_holders)
        return ofz_fail(OFFZE_ERROR_IN_USE, "a recorded graph launches kernels of %s",
                        program->info.name);
    OFZ_EACH (constant, &program->bundle.spirv.constants) {
        if (constant->id != id)
            continue;
        if (constant->size != size || size > sizeof(uint64_t))
            return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE, "constant %u of %s has %zu bytes, not %zu",
                            id, program->info.name, constant->size, size);
        *features = constant->features;
        return OFFZE_OK;
    }
    return ofz_fail(OFFZE_ERROR_NOT_FOUND, "%s has no specialization constant %u",
                    program->info.name, id);
}

offze_status offze_program_set_constant(offze_program *program, uint32_t id, const void *value,
                                        size_t size)
{
    OFZ_ENTER(program);
    OFZ_REQUIRE(value);
    ofz_constant wanted = {.id = id};
    OFZ_TRY(check_constant(program, id, size, &wanted.features));
    memcpy(&wanted.bits, value, size);
    size_t index = 0;
    while (index < program->constants.count && program->constants.items[index].id != id)
        index++;
    if (index < program->constants.count && program->constants.items[index].bits == wanted.bits)
        return OFFZE_OK;

    OFZ_TRY(ofz_vector_reserve(&program->constants, 1));
    OFZ_TRY(ofz_program_quiesce(program));
    ofz_program_unbuild(program);
    program->constants.items[index] = wanted;
    program->constants.count = OFZ_MAX(program->constants.count, index + 1);
    return OFFZE_OK;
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

offze_status offze_program_get_native_image(offze_program *program, offze_device *device,
                                            const offze_image **image)
{
    OFZ_ENTER(program);
    OFZ_REQUIRE(device);
    OFZ_REQUIRE(image);
    offze_status status = OFFZE_OK;
    pthread_mutex_lock(&program->modules_lock);
    ofz_module *module = find(program, device);
    if (!module)
        status = ofz_fail(OFFZE_ERROR_NOT_BUILT, "%s is not built for %s: call offze_program_build",
                          program->info.name, device->name);
    else if (!module->native)
        status = read_native_image(program, module);
    if (status == OFFZE_OK)
        *image = module->native;
    pthread_mutex_unlock(&program->modules_lock);
    return status;
}
