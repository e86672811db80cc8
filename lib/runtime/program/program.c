/* Loading and freeing programs. */
#include "runtime/program/program.h"

#include "runtime/api_checks.h"
#include "runtime/stream/stream.h"

offze_status ofz_program_allocate(const char *name, size_t kernel_count, offze_program **program)
{
    offze_program *created = calloc(1, sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    created->holders = 1;
    pthread_mutex_init(&created->bindings_lock, NULL);
    pthread_mutex_init(&created->modules_lock, NULL);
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

void ofz_program_release(offze_program *program)
{
    if (!program || --program->holders != 0)
        return;
    ofz_program_unbuild(program);
    for (size_t i = 0; i < program->info.kernel_count; i++)
        ofz_kernel_clear(&program->kernels[i]);
    OFZ_EACH (image, &program->native_images)
        free(*image);
    ofz_vector_free(&program->native_images);
    ofz_vector_free(&program->modules);
    ofz_vector_free(&program->constants);
    ofz_program_release(program->source);
    ofz_bundle_free(&program->bundle);
    pthread_mutex_destroy(&program->bindings_lock);
    pthread_mutex_destroy(&program->modules_lock);
    free((char *)program->info.name);
    free(program->kernels);
    free(program->bytes);
    free(program);
}

static offze_status describe_kernels(offze_program *program)
{
    offze_kernel *kernel = program->kernels;
    OFZ_EACH (signature, &program->bundle.spirv.kernels)
        OFZ_TRY(ofz_kernel_describe(kernel++, signature->name, signature));
    return OFFZE_OK;
}

/* The program keeps pointing into `bytes`. */
static offze_status read_program(const char *name, const void *bytes, size_t size,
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
        *program = created;
    else
        ofz_program_release(created);
    return status;
}

static offze_status take_bytes(const char *name, void *bytes, size_t size, offze_program **program)
{
    offze_status status = read_program(name, bytes, size, program);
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

offze_status offze_program_get_embedded(offze_embedded_program *embedded, offze_program **program)
{
    OFZ_ENTER(embedded);
    OFZ_REQUIRE(embedded->name);
    OFZ_REQUIRE(embedded->bytes);
    OFZ_REQUIRE(program);
    offze_program *known = __atomic_load_n(&embedded->program, __ATOMIC_ACQUIRE), *created;
    if (!known) {
        OFZ_TRY(read_program(embedded->name, embedded->bytes, embedded->size, &created));
        created->embedded = true;
        if (__atomic_compare_exchange_n(&embedded->program, &known, created, false,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            known = created;
        else
            ofz_program_release(created);
    }
    *program = known;
    return OFFZE_OK;
}

offze_status ofz_program_quiesce(offze_program *program)
{
    for (size_t i = 0; i < program->info.kernel_count; i++)
        for (ofz_binding *binding = program->kernels[i].bindings; binding; binding = binding->next)
            OFZ_TRY(ofz_stream_quiesce(binding->stream));
    return OFFZE_OK;
}

offze_status offze_program_destroy(offze_program *program)
{
    if (!program)
        return OFFZE_OK;
    OFZ_TRY(ofz_check_process());
    if (program->embedded)
        return ofz_fail(OFFZE_ERROR_IN_USE, "%s is embedded, and its stubs need it",
                        program->info.name);
    OFZ_TRY(ofz_program_quiesce(program));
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
