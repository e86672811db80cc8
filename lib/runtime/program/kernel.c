/* Kernels' names and signatures. */
#include <offze/trace.h>

#include "runtime/api_checks.h"
#include "runtime/program/program.h"
#include "runtime/type.h"

static unsigned kinds_of_value(const offze_parameter *info)
{
    unsigned other = 1U << OFFZE_TYPE_OTHER, floating = 1U << OFFZE_TYPE_FLOAT;
    unsigned integers = 1U << OFFZE_TYPE_SIGNED | 1U << OFFZE_TYPE_UNSIGNED;
    if (info->component_size != info->type.size)
        return other;
    if (info->type.kind == OFFZE_TYPE_OTHER)
        return other | integers | floating;
    return other | (info->type.kind == OFFZE_TYPE_FLOAT ? floating : integers);
}

static ofz_parameter describe_parameter(const offze_parameter *info)
{
    if (info->kind == OFFZE_PARAMETER_LOCAL)
        return (ofz_parameter){*info, .takes = OFFZE_ARG_LOCAL};
    if (info->kind == OFFZE_PARAMETER_VALUE)
        return (ofz_parameter){
            *info,
            OFFZE_ARG_VALUE,
            {.value_size = info->type.size, .value_kinds = kinds_of_value(info)}};
    return (ofz_parameter){*info,
                           OFFZE_ARG_BUFFER,
                           {.buffer_key = ofz_type_key(info->type.kind, info->component_size),
                            .access = info->access}};
}

offze_status ofz_kernel_describe(offze_kernel *kernel, const char *name,
                                 const ofz_spirv_kernel *signature)
{
    char *readable;
    OFZ_TRY(ofz_copy_name(name, &kernel->info.name));
    OFZ_TRY(offze_demangle(name, &readable));
    kernel->info.display_name = readable;
    kernel->follows_pointers = !signature || signature->follows_pointers;
    if (!signature)
        return OFFZE_OK;

    const uint32_t *local = signature->required_local;
    if (local[0])
        kernel->info.required_local = OFFZE_RANGE(local[0], local[1], local[2]);
    kernel->info.features = signature->features;
    kernel->parameters = calloc(signature->parameters.count + 1, sizeof *kernel->parameters);
    if (!kernel->parameters)
        return ofz_out_of_memory();
    OFZ_EACH (parameter, &signature->parameters)
        kernel->parameters[kernel->info.parameter_count++] = describe_parameter(&parameter->info);
    return OFFZE_OK;
}

void ofz_kernel_clear(offze_kernel *kernel)
{
    free((char *)kernel->info.name);
    free((char *)kernel->info.display_name);
    free(kernel->parameters);
}

offze_status offze_program_get_kernel(offze_program *program, size_t index, offze_kernel **kernel)
{
    OFZ_REQUIRE(program);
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
    OFZ_REQUIRE(program);
    OFZ_REQUIRE(name);
    OFZ_REQUIRE(kernel);
    offze_kernel *found = NULL;
    for (size_t i = program->info.kernel_count; i-- > 0;) {
        const offze_kernel_info *info = &program->kernels[i].info;
        bool exact = strcmp(info->name, name) == 0;
        if (exact || strcmp(info->display_name, name) == 0)
            found = &program->kernels[i];
        if (exact)
            break;
    }
    if (!found)
        return list_kernels(program, name);
    *kernel = found;
    return OFFZE_OK;
}

const offze_kernel_info *offze_kernel_get_info(const offze_kernel *kernel)
{
    return kernel ? &kernel->info : NULL;
}

const offze_parameter *offze_kernel_get_parameter(const offze_kernel *kernel, size_t index)
{
    if (!kernel || !kernel->parameters || index >= kernel->info.parameter_count)
        return NULL;
    return &kernel->parameters[index].info;
}
