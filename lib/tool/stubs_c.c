/* The header of stubs for C and C++, and the source that embeds the bundle. The macros that they
 * use are in offze/stub.h. */
#include <ctype.h>
#include <string.h>

#include "tool/host_type.h"
#include "tool/stubs.h"

enum { BYTES_PER_LINE = 32 };

typedef struct kernel_stub {
    FILE *out;
    const ofz_spirv_kernel *kernel;
    const char *name;
    const ofz_stub *entry;
    const ofz_stubs *all;
} kernel_stub;

static void print_literal(FILE *out, const unsigned char *bytes, size_t size)
{
    fputc('"', out);
    for (size_t i = 0; i < size; i++)
        fprintf(out, isprint(bytes[i]) && !strchr("\"\\?", bytes[i]) ? "%c" : "\\%03o", bytes[i]);
    fputc('"', out);
}

static void print_string(FILE *out, const char *text)
{
    print_literal(out, (const unsigned char *)text, strlen(text));
}

static ofz_host_type type_at(const kernel_stub *stub, size_t index)
{
    const ofz_spirv_parameter *parameter = &stub->kernel->parameters.items[index];
    if (!ofz_stub_parameter_varies(stub->entry, index))
        return ofz_host_type_of(parameter);
    if (parameter->info.kind == OFFZE_PARAMETER_GLOBAL ||
        parameter->info.kind == OFFZE_PARAMETER_CONSTANT)
        return (ofz_host_type){OFZ_PASS_POINTER, .like = "ANYTHING", .name = "char",
                               .wanted = "anything"};
    return (ofz_host_type){.passing = OFZ_PASS_ARG};
}

/* The parameters that come before the kernel's own, in a macro. */
static const char *lead_of(const kernel_stub *stub)
{
    return stub->entry->choices.count ? "queue, range, variant" : "queue, range";
}

/* The number keeps a name apart from keywords, from macros and from the stub's own names. */
static void print_name(const kernel_stub *stub, size_t index)
{
    const char *name = stub->kernel->parameters.items[index].info.name;
    fprintf(stub->out, "%s_%zu", ofz_stubs_is_identifier(name) ? name : "arg", index + 1);
}

static void print_names(const kernel_stub *stub, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++) {
        print_name(stub, i);
        fputs(", ", stub->out);
    }
}

/* The text of the error for a wrong argument, as a string. */
static void print_complaint(const kernel_stub *stub, size_t index)
{
    const char *name = stub->kernel->parameters.items[index].info.name;
    ofz_host_type type = type_at(stub, index);
    fprintf(stub->out, "\"kernel %s, parameter %s: argument %zu after the range must be ",
            stub->name, ofz_stubs_is_identifier(name) ? name : "without a name", index + 1);
    if (type.passing == OFZ_PASS_POINTER)
        fprintf(stub->out, "an offze_buffer * or a pointer to %s%s\"",
                type.writes ? "non-const " : "", type.wanted);
    else if (type.passing == OFZ_PASS_ARG)
        fputs("an offze_arg, such as OFFZE_LOCAL(bytes)\"", stub->out);
    else
        fprintf(stub->out, "of type %s\"", type.wanted);
}

static void print_parameter_type(const kernel_stub *stub, size_t index)
{
    ofz_host_type type = type_at(stub, index);
    if (type.passing == OFZ_PASS_POINTER)
        fprintf(stub->out,
                "OFFZE_DETAIL_POINTER_TYPE(offze_detail_%s_type%zu, %s, OFFZE_DETAIL_LIKE_%s, "
                "%d,\n    ",
                stub->name, index + 1, type.name, type.like, type.writes);
    else if (type.passing == OFZ_PASS_CHECKED)
        fprintf(stub->out,
                "OFFZE_DETAIL_VALUE_TYPE(offze_detail_%s_type%zu, %s, OFFZE_DETAIL_LIKE_%s,\n    ",
                stub->name, index + 1, type.name, type.like);
    else
        return;
    print_complaint(stub, index);
    fputs(")\n", stub->out);
}

static void print_parameter(const kernel_stub *stub, size_t index)
{
    ofz_host_type type = type_at(stub, index);
    if (type.passing == OFZ_PASS_POINTER || type.passing == OFZ_PASS_CHECKED)
        fprintf(stub->out, ",\n    offze_detail_%s_type%zu ", stub->name, index + 1);
    else
        fprintf(stub->out, ",\n    %s ", type.passing == OFZ_PASS_ARG ? "offze_arg" : type.name);
    print_name(stub, index);
}

static void print_array_item(const kernel_stub *stub, size_t index)
{
    const offze_parameter *info = &stub->kernel->parameters.items[index].info;
    ofz_host_type type = type_at(stub, index);
    bool is_value = type.passing == OFZ_PASS_PROTOTYPE;
    fputs("        ", stub->out);
    if (is_value)
        fprintf(stub->out, "{OFFZE_ARG_VALUE, %d, 0, %zu, &",
                (int)(type.may_be_literal ? OFFZE_TYPE_OTHER : info->type.kind), info->type.size);
    print_name(stub, index);
    fputs(is_value ? "},\n" : ",\n", stub->out);
}

static void print_launch(const kernel_stub *stub, const ofz_spirv_kernel *kernel, int indent)
{
    size_t count = kernel->parameters.count;
    fprintf(stub->out, "%*sstatic offze_embedded_kernel offze_self = {&%s, ", indent, "",
            stub->all->symbol);
    print_string(stub->out, kernel->name);
    fprintf(stub->out,
            ", NULL};\n%*sreturn offze_queue_launch_embedded(offze_on, &offze_self, offze_over, "
            "%s, %zu);\n",
            indent, "", count > 0 ? "offze_args" : "NULL", count);
}

/* The values are numbers and names, so they need no quoting. */
static void print_choices(const kernel_stub *stub)
{
    const ofz_variants *variants = stub->all->variants;
    for (size_t i = 0; i < variants->values.count; i++) {
        if (!stub->entry->choices.items[i])
            continue;
        fprintf(stub->out,
                stub->all->has_numbered_variants
                    ? "    if (offze_variant == %s) {\n"
                    : "    if (offze_variant && !__builtin_strcmp(offze_variant, \"%s\")) {\n",
                variants->values.items[i]);
        print_launch(stub, stub->entry->choices.items[i], 8);
        fputs("    }\n", stub->out);
    }
    fprintf(stub->out,
            "    return offze_set_last_error(OFFZE_ERROR_NOT_FOUND,\n        \"%s_launch has no "
            "such variant; %s may be",
            stub->name, variants->macro);
    for (size_t i = 0, listed = 0; i < variants->values.count; i++)
        if (stub->entry->choices.items[i])
            fprintf(stub->out, "%s %s", listed++ ? "," : "", variants->values.items[i]);
    fputs("\");\n", stub->out);
}

static void print_function(const kernel_stub *stub)
{
    size_t count = stub->kernel->parameters.count;
    for (size_t i = 0; i < count; i++)
        print_parameter_type(stub, i);
    fprintf(stub->out,
            "static inline offze_status %s_launch(\n"
            "    offze_queue *offze_on, const offze_nd_range *offze_over",
            stub->name);
    if (stub->entry->choices.count)
        fprintf(stub->out, ", %soffze_variant",
                stub->all->has_numbered_variants ? "int " : "const char *");
    for (size_t i = 0; i < count; i++)
        print_parameter(stub, i);
    fputs(")\n{\n", stub->out);

    if (count > 0) {
        fputs("    const offze_arg offze_args[] = {\n", stub->out);
        for (size_t i = 0; i < count; i++)
            print_array_item(stub, i);
        fputs("    };\n", stub->out);
    }
    if (stub->entry->choices.count)
        print_choices(stub);
    else
        print_launch(stub, stub->kernel, 4);
    fputs("}\n", stub->out);
}

static void print_conversion(const kernel_stub *stub, size_t index)
{
    ofz_host_type type = type_at(stub, index);
    fputs(", \\\n        ", stub->out);
    if (type.passing == OFZ_PASS_PROTOTYPE && type.may_be_literal) {
        fputs("OFFZE_DETAIL_UNPACK ", stub->out); /* a short vector, which the prototype checks */
        print_name(stub, index);
        return;
    }
    if (type.passing == OFZ_PASS_POINTER)
        fprintf(stub->out, "OFFZE_DETAIL_POINTER(%s, OFFZE_DETAIL_LIKE_%s, %d, ", type.name,
                type.like, type.writes);
    else if (type.passing == OFZ_PASS_CHECKED)
        fprintf(stub->out, "OFFZE_DETAIL_VALUE(%s, OFFZE_DETAIL_LIKE_%s, ", type.name, type.like);
    else if (type.passing == OFZ_PASS_ARG)
        fputs("OFFZE_DETAIL_EXACTLY(offze_arg, ", stub->out);
    else if (strcmp(type.name, "offze_half") == 0) /* a struct on the host */
        fputs("OFFZE_DETAIL_EXACTLY(offze_half, ", stub->out);
    else
        fputs("OFFZE_DETAIL_NUMBER(", stub->out);
    print_complaint(stub, index);
    /* Pieces are in parentheses already. */
    fputs(type.may_be_literal ? ", " : ", (", stub->out);
    print_name(stub, index);
    fputs(type.may_be_literal ? ")" : "))", stub->out);
}

static void print_macro_name(const kernel_stub *stub, size_t step)
{
    if (step == 0)
        fprintf(stub->out, "%s_launch", stub->name);
    else
        fprintf(stub->out, "offze_detail_%s_step%zu", stub->name, step);
}

/* A macro that gathers the pieces of the struct or vector at `index`, and goes on to the next. */
static void print_gathering_step(const kernel_stub *stub, size_t index, size_t step)
{
    FILE *out = stub->out;
    fprintf(out, "#define offze_detail_%s_drop%zu(", stub->name, step);
    print_names(stub, index + 1, stub->kernel->parameters.count);
    fputs("...) OFFZE_DETAIL_COUNT(__VA_ARGS__)\n#define ", out);
    print_macro_name(stub, step);
    fprintf(out, "(%s, ", lead_of(stub));
    print_names(stub, 0, index);
    fprintf(out, "...) \\\n    offze_detail_%s_call%zu(%s, ", stub->name, step, lead_of(stub));
    print_names(stub, 0, index);
    fprintf(out, "OFFZE_DETAIL_GATHER(offze_detail_%s_drop%zu, __VA_ARGS__%s))\n", stub->name, step,
            step == 0 ? ", ~" : "");
    fprintf(out, "#define offze_detail_%s_call%zu(...) ", stub->name, step);
    print_macro_name(stub, step + 1);
    fputs("(__VA_ARGS__)\n", out);
}

static void print_macro(const kernel_stub *stub)
{
    size_t count = stub->kernel->parameters.count, steps = 0;
    fputs("#ifndef __cplusplus\n", stub->out);
    for (size_t i = 0; i < count; i++)
        if (type_at(stub, i).may_be_literal)
            print_gathering_step(stub, i, steps++);

    fputs("#define ", stub->out);
    print_macro_name(stub, steps);
    fprintf(stub->out, "(%s", lead_of(stub));
    for (size_t i = 0; i < count; i++) {
        fputs(", ", stub->out);
        print_name(stub, i);
    }
    fprintf(stub->out, "%s) \\\n    (%s_launch)(%s", steps ? ", end" : "", stub->name,
            lead_of(stub));
    for (size_t i = 0; i < count; i++)
        print_conversion(stub, i);
    fputs(")\n#endif\n", stub->out);
}

static void print_stub(const kernel_stub *stub)
{
    bool can_launch = ofz_stubs_can_launch(stub->kernel);
    fputs(stub->entry->choices.count ? "\n/* Chooses a variant of " : "\n/* ", stub->out);
    ofz_stubs_print_signature(stub->out, stub->kernel);
    fputs(can_launch ? " */\n" : " takes an image, sampler or pipe, so it has no stub. */\n",
          stub->out);
    if (can_launch) {
        print_function(stub);
        print_macro(stub);
    }
}

static void print_declaration(FILE *out, const ofz_stubs *stubs)
{
    fprintf(out,
            "#include <offze/stub.h>\n\n"
            "OFFZE_BEGIN_DECLARATIONS\n"
            "extern OFFZE_DETAIL_%s offze_embedded_program %s;\n"
            "OFFZE_END_DECLARATIONS\n",
            stubs->exports ? "EXPORTED" : "HIDDEN", stubs->symbol);
}

/* A compiler reads a string many times faster than a list of numbers. __extension__ lifts the
 * standard's limit on its length. */
static void print_bundle(FILE *out, const ofz_stubs *stubs)
{
    const unsigned char *bytes = stubs->bundle;
    fprintf(out,
            "\n__extension__ static const unsigned char %s_bytes[] __attribute__((aligned(16))) =",
            stubs->symbol);
    for (size_t done = 0; done < stubs->bundle_size; done += BYTES_PER_LINE) {
        fputc('\n', out);
        print_literal(out, bytes + done, OFZ_MIN(stubs->bundle_size - done, BYTES_PER_LINE));
    }
    fprintf(out, ";\nOFFZE_DETAIL_MERGED offze_embedded_program %s = {\n    ", stubs->symbol);
    print_string(out, stubs->file_name);
    fprintf(out, ", %s_bytes, %zu, NULL};\n", stubs->symbol, stubs->bundle_size);
}

static const char banner[] = "/* Written by offze compile. Do not edit. */\n";

void ofz_stubs_write_header(FILE *out, const ofz_stubs *stubs)
{
    fprintf(out, "%s#ifndef %s_included\n#define %s_included\n\n", banner, stubs->symbol,
            stubs->symbol);
    print_declaration(out, stubs);
    fprintf(out,
            "\n/* The program that holds these kernels. The library owns it. */\n"
            "static inline offze_status %s_get_program(offze_program **offze_result)\n"
            "{\n    return offze_program_get_embedded(&%s, offze_result);\n}\n",
            stubs->name, stubs->symbol);
    OFZ_EACH (stub, &stubs->list)
        print_stub(&(kernel_stub){out, stub->kernel, stub->name, stub, stubs});
    if (stubs->header_embeds)
        print_bundle(out, stubs);
    fputs("\n#endif\n", out);
}

void ofz_stubs_write_source(FILE *out, const ofz_stubs *stubs)
{
    fputs(banner, out);
    print_declaration(out, stubs);
    print_bundle(out, stubs);
}
