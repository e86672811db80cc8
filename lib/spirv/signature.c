/* A kernel's parameters. SPIR-V's types give sizes. Signs, `const` and the source's own type names
 * come from the translator's lists, where it left them. */
#include <stdarg.h>
#include <stdio.h>

#include "spirv/definition.h"

/* Part of a string. */
typedef struct span {
    const char *start;
    size_t length;
} span;

/* What the lists say of one parameter. */
typedef struct declaration {
    span type, base_type, qualifiers;
    span layout; /* "SIZE:ALIGNMENT" of a struct that it is or points to */
} declaration;

static const struct scalar {
    char name[7];
    uint8_t size, kind;
} scalars[] = {
    {"char", 1, OFFZE_TYPE_SIGNED},  {"uchar", 1, OFFZE_TYPE_UNSIGNED},
    {"short", 2, OFFZE_TYPE_SIGNED}, {"ushort", 2, OFFZE_TYPE_UNSIGNED},
    {"int", 4, OFFZE_TYPE_SIGNED},   {"uint", 4, OFFZE_TYPE_UNSIGNED},
    {"long", 8, OFFZE_TYPE_SIGNED},  {"ulong", 8, OFFZE_TYPE_UNSIGNED},
    {"half", 2, OFFZE_TYPE_FLOAT},   {"float", 4, OFFZE_TYPE_FLOAT},
    {"double", 8, OFFZE_TYPE_FLOAT}, {"void", 0, OFFZE_TYPE_OTHER},
};

OFZ_PRINTF(3)
static offze_status keep_name(ofz_spirv *module, const char **name, const char *format, ...)
{
    OFZ_TRY(ofz_vector_reserve(&module->strings, 1));
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = malloc(size);
    if (!text)
        return ofz_out_of_memory();
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    *name = module->strings.items[module->strings.count++] = text;
    return OFFZE_OK;
}

/* Each item ends in a comma, and a C++ type may hold more inside its brackets. */
static span take_item(const char **list)
{
    if (!*list)
        return (span){"", 0};
    const char *start = *list, *end = start;
    for (int depth = 0; *end && (*end != ',' || depth > 0); end++)
        depth += (*end == '<' || *end == '(') - (*end == '>' || *end == ')');
    *list = *end ? end + 1 : NULL;
    return (span){start, (size_t)(end - start)};
}

static span without_star(span type)
{
    if (type.length > 0 && type.start[type.length - 1] == '*')
        type.length--;
    while (type.length > 0 && type.start[type.length - 1] == ' ')
        type.length--;
    return type;
}

static bool span_is(span text, const char *word)
{
    return text.length == strlen(word) && memcmp(text.start, word, text.length) == 0;
}

static bool span_starts(span text, const char *word)
{
    return text.length >= strlen(word) && ofz_starts_with(text.start, word);
}

/* The components that a suffix such as the 4 of float4 takes room for, or 0. */
static size_t suffix_width(span suffix)
{
    static const struct {
        char suffix[3];
        uint8_t width;
    } widths[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
    for (size_t i = 0; i < OFZ_COUNT(widths); i++)
        if (span_is(suffix, widths[i].suffix))
            return widths[i].width;
    return 0;
}

static bool describe_by_name(span name, ofz_spirv_parameter *parameter)
{
    for (const struct scalar *scalar = scalars; scalar < scalars + OFZ_COUNT(scalars); scalar++) {
        size_t length = strlen(scalar->name);
        if (!span_starts(name, scalar->name))
            continue;
        size_t width = suffix_width((span){name.start + length, name.length - length});
        if (width == 0)
            continue;
        parameter->info.type.kind = (offze_type_kind)scalar->kind;
        parameter->info.component_size = scalar->size;
        parameter->info.type.size = scalar->size * width;
        parameter->alignment = OFZ_MAX(parameter->info.type.size, 1);
        return true;
    }
    return false;
}

static void find_sign(const ofz_definition *value, const declaration *declared,
                      ofz_spirv_parameter *parameter)
{
    span name = declared->base_type.length ? declared->base_type : declared->type;
    bool is_stdint = name.length > 2 && ofz_starts_with(name.start + name.length - 2, "_t");
    bool is_unsigned = value->traits & OFZ_TRAIT_ZERO_EXTENDED || span_starts(name, "unsigned ") ||
                       (is_stdint && span_starts(name, "uint"));
    bool is_signed = value->traits & OFZ_TRAIT_SIGN_EXTENDED || span_starts(name, "signed ") ||
                     (is_stdint && span_starts(name, "int"));
    parameter->info.type.kind = is_unsigned ? OFFZE_TYPE_UNSIGNED : OFFZE_TYPE_SIGNED;
    parameter->sign_is_unknown = !is_unsigned && !is_signed;
}

static void describe_by_type(const ofz_spirv_index *index, const ofz_definition *value,
                             const ofz_definition *type, const declaration *declared,
                             ofz_spirv_parameter *parameter)
{
    const ofz_definition *component =
        ofz_spirv_is(type, SpvOpTypeVector) ? ofz_spirv_operand(index, type->code, 2) : type;
    parameter->info.type.size = type->size;
    parameter->info.component_size = component->size;
    parameter->alignment = OFZ_MAX(OFZ_MAX(type->alignment, value->alignment), 1);
    if (ofz_spirv_is(component, SpvOpTypeFloat))
        parameter->info.type.kind = OFFZE_TYPE_FLOAT;
    else if (ofz_spirv_is(component, SpvOpTypeInt))
        find_sign(value, declared, parameter);
}

/* LLVM calls the source's "struct tag" "struct.tag", or "struct.tag.7" if that is taken. */
static bool has_tag(const ofz_definition *type, span declared)
{
    const char *own = strchr(type->name, '.');
    const char *tag = (const char *)memchr(declared.start, ' ', declared.length) + 1;
    size_t length = (size_t)(declared.start + declared.length - tag);
    return own && strncmp(own + 1, tag, length) == 0 && strcspn(own + 1, ".") == length;
}

/* A translator writes a pointer to bytes for void, and for whatever an opaque pointer hid from
 * it. It may also take the first field that the code touches for the whole. */
static bool is_guessed(const ofz_definition *pointer, const ofz_definition *pointee,
                       const declaration *declared)
{
    span name = declared->base_type.length ? declared->base_type : declared->type;
    if (span_starts(name, "struct ") || span_starts(name, "union "))
        return !ofz_spirv_is(pointee, SpvOpTypeStruct) ||
               (pointee->name && !has_tag(pointee, name));
    if (ofz_spirv_is(pointee, SpvOpTypeInt) && pointee->size == 1)
        return declared->type.length == 0 || pointer->alignment != 1;
    return !ofz_spirv_is(pointee, SpvOpTypeStruct) && pointer->alignment > pointee->size;
}

static offze_parameter_kind kind_of(const ofz_definition *type)
{
    if (!ofz_spirv_is(type, SpvOpTypePointer))
        return type->size ? OFFZE_PARAMETER_VALUE : OFFZE_PARAMETER_OPAQUE;
    switch (ofz_spirv_word(type->code, 2)) {
    case SpvStorageClassFunction: /* how a struct is passed by value */
        return OFFZE_PARAMETER_VALUE;
    case SpvStorageClassUniformConstant:
        return OFFZE_PARAMETER_CONSTANT;
    case SpvStorageClassWorkgroup:
        return OFFZE_PARAMETER_LOCAL;
    default:
        return OFFZE_PARAMETER_GLOBAL;
    }
}

static offze_status name_type(ofz_spirv *module, const ofz_definition *type, offze_parameter *info)
{
    const char **name = &info->type.name;
    for (const struct scalar *scalar = scalars; scalar < scalars + OFZ_COUNT(scalars); scalar++) {
        if (scalar->kind != info->type.kind || scalar->size != info->component_size)
            continue;
        if (info->type.size != info->component_size)
            return keep_name(module, name, "%s%u", scalar->name, ofz_spirv_word(type->code, 3));
        *name = info->kind == OFFZE_PARAMETER_OPAQUE ? "opaque" : scalar->name;
        return OFFZE_OK;
    }
    *name = type->name ? ofz_spirv_struct_name(type) : "struct";
    return OFFZE_OK;
}

static void find_access(const ofz_definition *value, span qualifiers, offze_parameter *info)
{
    if (info->kind != OFFZE_PARAMETER_GLOBAL && info->kind != OFFZE_PARAMETER_CONSTANT)
        return;
    info->type.is_const = info->kind == OFFZE_PARAMETER_CONSTANT ||
                          memmem(qualifiers.start, qualifiers.length, "const", strlen("const"));
    bool only_reads = info->type.is_const || value->traits & OFZ_TRAIT_NO_WRITE;
    info->access = only_reads ? OFFZE_READ : OFFZE_READ | OFFZE_WRITE;
}

/* A module with opaque pointers need not have the struct's type, and no type shows an alignment
 * that an attribute gave. */
static void describe_by_layout(span layout, ofz_spirv_parameter *parameter)
{
    char *end;
    size_t size = strtoul(layout.start, &end, 10);
    size_t alignment = *end == ':' ? strtoul(end + 1, NULL, 10) : 0;
    if (size > UINT32_MAX || __builtin_popcountl(alignment) != 1 || (size & (alignment - 1)) ||
        (parameter->info.kind == OFFZE_PARAMETER_VALUE && size != parameter->info.type.size))
        return;
    parameter->info.type.kind = OFFZE_TYPE_OTHER;
    parameter->info.type.size = parameter->info.component_size = size;
    parameter->alignment = size ? alignment : 1;
    parameter->sign_is_unknown = false;
}

static offze_status describe(const ofz_spirv_index *index, const ofz_definition *value,
                             const declaration *declared, ofz_spirv *module,
                             ofz_spirv_kernel *kernel, ofz_spirv_parameter *parameter)
{
    offze_parameter *info = &parameter->info;
    const ofz_definition *type = ofz_spirv_operand(index, value->code, 1);
    info->kind = kind_of(type);
    bool is_pointer = ofz_spirv_is(type, SpvOpTypePointer);
    if (is_pointer)
        type = ofz_spirv_operand(index, type->code, 3);
    if (info->kind == OFFZE_PARAMETER_VALUE && type->traits & OFZ_TRAIT_HOLDS_POINTER)
        kernel->follows_pointers = true;
    find_access(value, declared->qualifiers, info);

    bool is_unknown =
        is_pointer && info->kind != OFFZE_PARAMETER_VALUE && is_guessed(value, type, declared);
    bool is_built_in = describe_by_name(declared->base_type, parameter) ||
                       describe_by_name(declared->type, parameter);
    if (is_built_in && info->kind == OFFZE_PARAMETER_VALUE && info->type.size != type->size)
        return ofz_spirv_damaged("a parameter of kernel %.200s has %zu bytes, but its type's name "
                                 "says %zu",
                                 kernel->name, type->size, info->type.size);
    parameter->is_void = is_built_in && info->type.size == 0;
    if (!is_built_in)
        describe_by_type(index, value, is_unknown ? index->definitions : type, declared, parameter);
    if (!is_built_in && declared->layout.length > 0)
        describe_by_layout(declared->layout, parameter);
    if (declared->type.length == 0)
        return name_type(module, type, info);
    return keep_name(module, &info->type.name, "%.*s", (int)declared->type.length,
                     declared->type.start);
}

/* It stops at one more than `most`. */
static size_t count_parameters(const ofz_definition *function, size_t most)
{
    size_t count = 0;
    while (count <= most && ofz_spirv_is(&function[count + 1], SpvOpFunctionParameter))
        count++;
    return count;
}

/* llvm-spirv may make the entry point a wrapper, and leave the names on the function it calls. */
static const ofz_definition *find_wrapped(const ofz_spirv_index *index,
                                          const ofz_definition *function, size_t count)
{
    const ofz_definition *label = &function[count + 1];
    if (!ofz_spirv_is(label, SpvOpLabel) || !ofz_spirv_is(&label[1], SpvOpFunctionCall))
        return function;
    const uint32_t *call = label[1].code;
    for (uint32_t i = 0; i < count; i++)
        if (ofz_spirv_operand(index, call, 4 + i) != &function[i + 1])
            return function;
    const ofz_definition *callee = ofz_spirv_operand(index, call, 3);
    return count > 0 && count_parameters(callee, count) == count ? callee : function;
}

offze_status ofz_spirv_read_signature(const ofz_spirv_index *index, const ofz_entry_point *entry,
                                      ofz_spirv *module, ofz_spirv_kernel *kernel)
{
    size_t count = count_parameters(entry->function, OFZ_SPIRV_MAX_PARAMETERS);
    if (count > OFZ_SPIRV_MAX_PARAMETERS)
        return ofz_spirv_too_large("kernel %.200s has over %d parameters", entry->name,
                                   OFZ_SPIRV_MAX_PARAMETERS);
    const ofz_definition *wrapped = find_wrapped(index, entry->function, count);
    ofz_entry_point lists = *entry;
    for (size_t i = 0; i < OFZ_COUNT(kernel->launch_bounds); i++)
        kernel->launch_bounds[i] = (uint32_t)strtoul(take_item(&lists.bounds).start, NULL, 10);
    OFZ_TRY(ofz_vector_reserve(&kernel->parameters, count));
    for (size_t i = 0; i < count; i++) {
        const ofz_definition *value = &entry->function[i + 1];
        declaration declared = {.type = without_star(take_item(&lists.types)),
                                .base_type = without_star(take_item(&lists.base_types)),
                                .qualifiers = take_item(&lists.qualifiers),
                                .layout = take_item(&lists.layouts)};
        ofz_spirv_parameter parameter = {.info.name =
                                             value->name ? value->name : wrapped[i + 1].name};
        if (!parameter.info.name)
            OFZ_TRY(keep_name(module, &parameter.info.name, "arg%zu", i));
        OFZ_TRY(describe(index, value, &declared, module, kernel, &parameter));
        OFZ_TRY(ofz_vector_push(&kernel->parameters, parameter));
    }
    return OFFZE_OK;
}
