#include "runtime/program/kernel.h"

#include <offze/trace.h>

#include "runtime/api_checks.h"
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

static ofz_parameter describe_parameter(const ofz_spirv_parameter *parameter)
{
    const offze_parameter *info = &parameter->info;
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
                            .misalignment = OFZ_MAX(parameter->alignment, 1) - 1,
                            .access = info->access ? info->access : OFFZE_READ}};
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
    kernel->prints = signature->prints;
    kernel->may_fail = signature->may_fail;
    kernel->reads_range = signature->reads_range;
    kernel->rounded_axes = signature->rounded_axes;
    kernel->required_sub_group_size = signature->required_sub_group_size;
    kernel->parameters = calloc(signature->parameters.count + 1, sizeof *kernel->parameters);
    if (!kernel->parameters)
        return ofz_out_of_memory();
    OFZ_EACH (parameter, &signature->parameters)
        kernel->parameters[kernel->info.parameter_count++] = describe_parameter(parameter);
    return OFFZE_OK;
}

void ofz_kernel_clear(offze_kernel *kernel)
{
    free((char *)kernel->info.name);
    free((char *)kernel->info.display_name);
    free(kernel->parameters);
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
