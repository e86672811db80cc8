#include "runtime/program/program.h"

#include "runtime/api_checks.h"
#include "runtime/program/binding.h"
#include "runtime/program/kernel.h"
#include "runtime/program/module.h"
#include "runtime/program/table.h"
#include "runtime/stream/wait.h"

offze_status ofz_program_allocate(const char *name, size_t kernel_count, offze_program **program)
{
    offze_program *created = calloc(1, sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    created->holders = 1;
    created->lock = (ofz_lock)OFZ_LOCK(PROGRAM);
    created->info.name = strdup(name);
    created->kernels = calloc(kernel_count + 1, sizeof *created->kernels);
    if (!created->info.name || !created->kernels) {
        ofz_program_release(created);
        return ofz_out_of_memory();
    }
    created->info.kernel_count = kernel_count;
    for (size_t i = 0; i < kernel_count; i++)
        created->kernels[i].program = created;
    *program = created;
    return OFFZE_OK;
}

/* Destroys the kernels' handles and the modules, once their launches are done. */
static void unbuild(offze_program *program)
{
    for (size_t i = 0; i < program->info.kernel_count; i++) {
        offze_kernel *kernel = &program->kernels[i];
        ofz_binding_destroy_all(kernel);
        if (kernel->adopted_handle && !kernel->borrows_handle)
            program->only_device->ze->zeKernelDestroy(kernel->adopted_handle);
    }
    ofz_module_destroy_all(program);
}

void ofz_program_release(offze_program *program)
{
    if (!program || --program->holders != 0)
        return;
    unbuild(program);
    for (size_t i = 0; i < program->info.kernel_count; i++)
        ofz_kernel_clear(&program->kernels[i]);
    OFZ_EACH (image, &program->native_images)
        free(*image);
    ofz_vector_free(&program->native_images);
    ofz_vector_free(&program->modules);
    ofz_vector_free(&program->constants);
    ofz_tables_free(program);
    ofz_points_clear(&program->table_writes);
    ofz_program_release(program->source);
    ofz_bundle_free(&program->bundle);
    free((char *)program->info.name);
    ofz_check_free(program->kernels);
    free(program->bytes);
    ofz_check_free(program);
}

static offze_status describe_kernels(offze_program *program)
{
    offze_kernel *kernel = program->kernels;
    OFZ_EACH (signature, &program->bundle.spirv.kernels)
        OFZ_TRY(ofz_kernel_describe(kernel++, signature->name, signature));
    return OFFZE_OK;
}

offze_status ofz_program_read(const char *name, const void *bytes, size_t size,
                              offze_program **program)
{
    ofz_bundle bundle;
    offze_program *created = NULL;
    offze_status status = ofz_bundle_read(bytes, size, &bundle);
    if (status != OFFZE_OK) {
        ofz_error_prefix("%s", name);
        return status;
    }
    status = ofz_program_allocate(name, bundle.spirv.kernels.count, &created);
    if (status != OFFZE_OK) {
        ofz_bundle_free(&bundle);
        return status;
    }
    created->bundle = bundle;
    created->info.image_count = bundle.images.count;
    status = describe_kernels(created);
    if (status == OFFZE_OK)
        ofz_check_note_made(*program = created, "program", (offze_site){0});
    else
        ofz_program_release(created);
    return status;
}

static offze_status take_bytes(const char *name, void *bytes, size_t size, offze_program **program)
{
    offze_status status = ofz_program_read(name, bytes, size, program);
    if (status == OFFZE_OK)
        (*program)->bytes = bytes;
    else
        free(bytes);
    return status;
}

offze_status offze_program_load(const char *path, offze_program **program)
{
    OFZ_ENTER(path);
    OFZ_REQUIRE(program);
    void *bytes;
    size_t size;
    OFZ_TRY(ofz_bundle_load_file(path, &bytes, &size));
    return take_bytes(path, bytes, size, program);
}

offze_status offze_program_create(const void *bytes, size_t size, offze_program **program)
{
    OFZ_ENTER(bytes);
    OFZ_REQUIRE(program);
    if (size > OFZ_BUNDLE_MAX_BYTES)
        return ofz_fail(OFFZE_ERROR_TOO_LARGE, "a program of %zu bytes is over the limit of %zu",
                        size, (size_t)OFZ_BUNDLE_MAX_BYTES);
    void *copy = malloc(OFZ_MAX(size, 1));
    if (!copy)
        return ofz_out_of_memory();
    return take_bytes("the program in memory", memcpy(copy, bytes, size), size, program);
}

/* The stream is to be released, and is NULL if there is no such binding. */
static ofz_point last_use_of(offze_kernel *kernel, size_t index)
{
    ofz_point last = {0};
    ofz_lock_take(&kernel->program->lock);
    const ofz_binding *binding = ofz_stream_table_get(&kernel->bindings, index);
    if (binding)
        last = (ofz_point){ofz_stream_retain(binding->stream), binding->last_use};
    ofz_lock_release(&kernel->program->lock);
    return last;
}

/* It takes a point without a stream too, and releases the stream. */
static offze_status outlast(ofz_point last, uint64_t deadline)
{
    offze_status status = last.stream ? ofz_point_wait_issued(last, deadline) : OFFZE_OK;
    if (status == OFFZE_OK && last.stream && !ofz_point_reach(last, deadline))
        status = OFFZE_ERROR_TIMEOUT;
    ofz_stream_release(last.stream);
    return status;
}

offze_status ofz_program_wait(offze_program *program, uint64_t deadline)
{
    offze_kernel *end = program->kernels + program->info.kernel_count;
    for (offze_kernel *kernel = program->kernels; kernel < end; kernel++)
        for (size_t i = 0; i < ofz_stream_table_count(&kernel->bindings); i++)
            OFZ_TRY(outlast(last_use_of(kernel, i), deadline));
    OFZ_EACH (write, &program->table_writes)
        OFZ_TRY(outlast((ofz_point){ofz_stream_retain(write->stream), write->sequence}, deadline));
    return OFFZE_OK;
}

offze_status ofz_program_note_table_write(offze_program *program, ofz_stream *stream)
{
    ofz_points *writes = &program->table_writes;
    size_t kept = 0;
    ofz_lock_take(&program->lock);
    OFZ_EACH (write, writes)
        if (write->stream == stream || ofz_point_is_reached(*write))
            ofz_stream_release(write->stream);
        else
            writes->items[kept++] = *write;
    writes->count = kept;
    const offze_status status = ofz_vector_reserve(writes, 1);
    ofz_points_add(writes, ofz_stream_end(stream));
    ofz_lock_release(&program->lock);
    return status;
}

offze_status offze_program_destroy(offze_program *program)
{
    if (!program)
        return OFFZE_OK;
    OFZ_ENTER(program);
    if (program->embedded)
        return ofz_fail(OFFZE_ERROR_IN_USE, "%s is embedded, and its stubs need it",
                        program->info.name);
    OFZ_TRY(ofz_program_wait(program, OFZ_FOREVER));
    ofz_check_note_destroyed(program);
    ofz_program_release(program);
    return OFFZE_OK;
}

const offze_program_info *offze_program_get_info(const offze_program *program)
{
    return program ? &program->info : NULL;
}

offze_status offze_program_get_image(offze_program *program, size_t index,
                                     const offze_image **image)
{
    OFZ_REQUIRE(program);
    OFZ_REQUIRE(image);
    if (index >= program->info.image_count)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND, "%s has no image %zu: its count is %zu",
                        program->info.name, index, program->info.image_count);
    *image = &program->bundle.images.items[index];
    return OFFZE_OK;
}

offze_status offze_image_copy(const offze_image *image, void **bytes)
{
    OFZ_REQUIRE(image);
    OFZ_REQUIRE(bytes);
    void *copy = malloc(OFZ_MAX(image->size, 1));
    if (!copy)
        return ofz_out_of_memory();
    *bytes = memcpy(copy, image->bytes, image->size);
    return OFFZE_OK;
}

offze_status offze_program_get_kernel(offze_program *program, size_t index, offze_kernel **kernel)
{
    OFZ_ENTER(program);
    OFZ_REQUIRE(kernel);
    if (index >= program->info.kernel_count)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND, "%s has no kernel %zu: its count is %zu",
                        program->info.name, index, program->info.kernel_count);
    *kernel = &program->kernels[index];
    return OFFZE_OK;
}

static offze_status list_kernels(const offze_program *program, const char *missing)
{
    enum { MAX_LISTED = 16 };
    size_t count = program->info.kernel_count;
    ofz_error_set(OFFZE_ERROR_NOT_FOUND, 0, "%s has no kernel \"%s\"; it has%s", program->info.name,
                  missing, count ? "" : " none");
    for (size_t i = 0; i < count && i <= MAX_LISTED; i++)
        ofz_error_set(OFFZE_ERROR_NOT_FOUND, 0, "%s%s %s", offze_last_error()->message,
                      i ? "," : "", i < MAX_LISTED ? program->kernels[i].info.display_name : "...");
    return OFFZE_ERROR_NOT_FOUND;
}

offze_status offze_program_find_kernel(offze_program *program, const char *name,
                                       offze_kernel **kernel)
{
    OFZ_ENTER(program);
    OFZ_REQUIRE(name);
    OFZ_REQUIRE(kernel);
    /* A kernel in a namespace has only its own name in the module, as if it were extern "C". */
    const char *unscoped = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    offze_kernel *found = NULL;
    for (size_t i = program->info.kernel_count; i-- > 0;) {
        const offze_kernel_info *info = &program->kernels[i].info;
        bool exact = strcmp(info->name, name) == 0;
        if (exact || strcmp(info->display_name, name) == 0 ||
            (!found && strcmp(info->name, unscoped) == 0))
            found = &program->kernels[i];
        if (exact)
            break;
    }
    if (!found)
        return list_kernels(program, name);
    *kernel = found;
    return OFFZE_OK;
}

offze_status offze_program_get_native_image(offze_program *program, offze_device *device,
                                            const offze_image **image)
{
    OFZ_ENTER(program);
    OFZ_REQUIRE(device);
    OFZ_REQUIRE(image);
    ofz_lock_take(&program->lock);
    offze_status status = ofz_module_get_native_image(program, device, image);
    ofz_lock_release(&program->lock);
    return status;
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
    OFZ_TRY(ofz_program_wait(program, OFZ_FOREVER));
    OFZ_TRY(ofz_tables_save(program));
    unbuild(program);
    program->constants.items[index] = wanted;
    program->constants.count = OFZ_MAX(program->constants.count, index + 1);
    return OFFZE_OK;
}
