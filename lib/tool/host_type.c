#include "tool/host_type.h"

#include <stdio.h>
#include <string.h>

/* gcc prints a note about the ABI wherever a more strictly aligned type is passed by value. */
enum { MAX_PROTOTYPE_SIZE = 16 };

static const struct scalar {
    offze_type_kind kind;
    size_t size;
    const char *device_name, *host_name, *like;
} scalars[] = {
    /* Whether the host's plain char has a sign depends on the processor. */
    {OFFZE_TYPE_SIGNED, 1, "char", "int8_t", "INTEGER"},
    {OFFZE_TYPE_SIGNED, 2, "short", "int16_t", "SIGNED"},
    {OFFZE_TYPE_SIGNED, 4, "int", "int32_t", "SIGNED"},
    {OFFZE_TYPE_SIGNED, 8, "long", "int64_t", "SIGNED"},
    {OFFZE_TYPE_UNSIGNED, 1, "uchar", "uint8_t", "INTEGER"},
    {OFFZE_TYPE_UNSIGNED, 2, "ushort", "uint16_t", "UNSIGNED"},
    {OFFZE_TYPE_UNSIGNED, 4, "uint", "uint32_t", "UNSIGNED"},
    {OFFZE_TYPE_UNSIGNED, 8, "ulong", "uint64_t", "UNSIGNED"},
    {OFFZE_TYPE_FLOAT, 2, "half", "offze_half", "SIZE"},
    {OFFZE_TYPE_FLOAT, 4, "float", "float", "FLOAT"},
    {OFFZE_TYPE_FLOAT, 8, "double", "double", "FLOAT"},
};

static const struct scalar *find_scalar(const offze_parameter *info)
{
    for (size_t i = 0; i < OFZ_COUNT(scalars); i++)
        if (scalars[i].kind == info->type.kind && scalars[i].size == info->component_size)
            return &scalars[i];
    return NULL;
}

/* A vector of 3 is as large as one of 4: only one that has its OpenCL name is known exactly. */
static bool is_named(const offze_parameter *info, const struct scalar *scalar, size_t components)
{
    char name[32];
    snprintf(name, sizeof name, "%s%zu", scalar->device_name, components);
    return strcmp(info->type.name, name) == 0;
}

static void describe_scalar(const struct scalar *scalar, bool sign_is_unknown, ofz_host_type *type)
{
    type->like = sign_is_unknown ? "INTEGER" : scalar->like;
    snprintf(type->name, sizeof type->name, "%s", scalar->host_name);
    type->may_be_literal = false;
}

static bool describe_vector(const offze_parameter *info, const struct scalar *scalar,
                            ofz_host_type *type)
{
    size_t components = is_named(info, scalar, 3) ? 3 : info->type.size / scalar->size;
    if (!is_named(info, scalar, components) || strcmp(scalar->device_name, "half") == 0)
        return false;
    type->like = "EXACTLY";
    snprintf(type->name, sizeof type->name, "offze_%s%u", scalar->device_name,
             (unsigned)components);
    return true;
}

static bool describe_built_in(const ofz_spirv_parameter *parameter, ofz_host_type *type)
{
    const offze_parameter *info = &parameter->info;
    const struct scalar *scalar = find_scalar(info);
    if (!scalar)
        return false;
    if (info->type.size == scalar->size)
        describe_scalar(scalar, parameter->sign_is_unknown, type);
    else if (!describe_vector(info, scalar, type))
        return false;
    snprintf(type->wanted, sizeof type->wanted, "%s", type->name);
    return true;
}

static void describe_by_size(size_t size, ofz_host_type *type)
{
    type->like = size ? "STRUCT" : "ANYTHING";
    snprintf(type->name, sizeof type->name, "char[%zu]", OFZ_MAX(size, 1));
    if (size)
        snprintf(type->wanted, sizeof type->wanted, "struct of %zu bytes", size);
    else
        snprintf(type->wanted, sizeof type->wanted, "data");
}

ofz_host_type ofz_host_type_of(const ofz_spirv_parameter *parameter)
{
    const offze_parameter *info = &parameter->info;
    if (info->kind == OFFZE_PARAMETER_LOCAL)
        return (ofz_host_type){.passing = OFZ_PASS_ARG};

    bool is_value = info->kind == OFFZE_PARAMETER_VALUE;
    ofz_host_type type = {
        .passing = is_value ? OFZ_PASS_CHECKED : OFZ_PASS_POINTER,
        .may_be_literal = is_value,
        .writes = info->kind == OFFZE_PARAMETER_GLOBAL && !info->type.is_const,
    };
    if (!describe_built_in(parameter, &type))
        describe_by_size(info->type.size, &type);
    else if (is_value && info->type.size <= MAX_PROTOTYPE_SIZE)
        type.passing = OFZ_PASS_PROTOTYPE;
    return type;
}
