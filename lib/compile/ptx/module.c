/* Turning a module of SPIR's IR into one for NVPTX, with an entry around each kernel. */
#include <stdlib.h>
#include <string.h>

#include "compile/ptx/lower.h"
#include "image/ptx.h"

typedef struct module_writer {
    FILE *out;
    ofz_span module;
    unsigned entry_count;
    bool prints;
} module_writer;

/* Far above the numbers of the module's own metadata. */
enum { FIRST_ANNOTATION = 1000000000 };

static void write_preamble(FILE *out)
{
    /* Those of libclc, or llvm-link would warn. */
    fputs("target datalayout = \"e-i64:64-i128:128-v16:16-v32:32-n16:32:64\"\n"
          "target triple = \"nvptx64-unknown-nvidiacl\"\n"
          "%ofz.Launch = type {[3 x i64], [3 x i32], [3 x i32], [3 x i32], i32}\n"
          "declare i32 @vprintf(ptr, ptr)\n",
          out);
    fprintf(out, "@ofz$$shared = external addrspace(3) global [0 x i8], align %d\n",
            OFZ_PTX_LOCAL_ALIGNMENT);
    ofz_ir_write_work_item_declarations(out);
}

static bool is_local_pointer(ofz_span parameter)
{
    return ofz_span_starts_with(parameter, "ptr addrspace(3)");
}

/* Its type and attributes, with the space after them. */
static ofz_span without_name(ofz_span parameter)
{
    const char *name = ofz_span_find(parameter, " %");
    return (ofz_span){parameter.start, name ? name + 1 : parameter.end};
}

static void write_entry_parameters(FILE *out, ofz_span list)
{
    ofz_span parameter;
    for (unsigned i = 0; ofz_ir_next_parameter(&list, &parameter); i++) {
        if (is_local_pointer(parameter))
            fputs("i32 ", out);
        else if (ofz_span_starts_with(parameter, "ptr addrspace(2)"))
            fputs("ptr addrspace(1) noalias readonly ", out); /* gives non-coherent loads */
        else
            ofz_ir_copy(out, without_name(parameter));
        fprintf(out, "%%a%u, ", i);
    }
    fputs(OFZ_IR_LAUNCH, out);
}

static void write_entry_body(FILE *out, const ofz_ir_function *kernel)
{
    ofz_span parameter;
    ofz_span list = kernel->parameters;
    for (unsigned i = 0; ofz_ir_next_parameter(&list, &parameter); i++)
        if (is_local_pointer(parameter))
            fprintf(out, "%%l%u = getelementptr i8, ptr addrspace(3) @ofz$$shared, i32 %%a%u\n", i,
                    i);
    fputs("call void ", out);
    ofz_ir_write_symbol(out, kernel->name);
    fprintf(out, "(%s", OFZ_IR_LAUNCH);
    list = kernel->parameters;
    for (unsigned i = 0; ofz_ir_next_parameter(&list, &parameter); i++) {
        fputs(", ", out);
        ofz_ir_copy(out, without_name(parameter));
        fprintf(out, "%%%c%u", is_local_pointer(parameter) ? 'l' : 'a', i);
    }
    fputs(")\nret void\n", out);
}

/* Knowing the group's size, ptxas never takes more registers than it leaves room for. */
static void write_required_size(const module_writer *writer, ofz_span line)
{
    static const char marker[] = "!reqd_work_group_size ";
    const char *found = ofz_span_find(line, marker);
    if (!found)
        return;
    ofz_span node = ofz_ir_type_of((ofz_span){found + strlen(marker), line.end});
    node = ofz_ir_find_definition(writer->module, node);
    const char *first = ofz_span_find(node, "i32");
    if (!first)
        return;
    ofz_span size;
    ofz_span sizes = {first, node.end - 1};
    for (char axis = 'x'; ofz_ir_next_parameter(&sizes, &size); axis++)
        fprintf(writer->out, ", !\"reqntid%c\", %.*s", axis, OFZ_SPAN(size));
}

/* LLVM writes unusual bytes of a name as \XX. */
static char *entry_name_of(ofz_span name)
{
    char *plain = calloc((size_t)(name.end - name.start) + 1, 1);
    if (!plain)
        return NULL;
    for (char *end = plain; name.start < name.end; end++) {
        *end = *name.start++;
        if (*end == '\\' && *name.start == '\\') {
            name.start++;
        } else if (*end == '\\') {
            *end = (char)strtoul((char[]){name.start[0], name.start[1], '\0'}, NULL, 16);
            name.start += 2;
        }
    }
    char *entry = ofz_ptx_entry_name(plain);
    free(plain);
    return entry;
}

static offze_status write_entry(module_writer *writer, ofz_span line, const ofz_ir_function *kernel)
{
    char *entry = entry_name_of(kernel->name);
    if (!entry)
        return ofz_out_of_memory();
    FILE *out = writer->out;
    fprintf(out, "define ptx_kernel void @%s(", entry);
    write_entry_parameters(out, kernel->parameters);
    fputs(") convergent nounwind \"no-builtins\" {\n", out);
    write_entry_body(out, kernel);
    unsigned annotation = FIRST_ANNOTATION + writer->entry_count++;
    fprintf(out, "}\n!nvvm.annotations = !{!%u}\n!%u = !{ptr @%s, !\"kernel\", i32 1", annotation,
            annotation, entry);
    write_required_size(writer, line);
    fputs("}\n", out);
    free(entry);
    return OFFZE_OK;
}

/* Every function is inlined, so that barriers and kernel parameters are seen where they are used.
 * Its own attributes could only forbid that. */
static void write_definition(FILE *out, ofz_span line, const ofz_ir_function *function)
{
    ofz_ir_copy(out, (ofz_span){line.start, function->parameters.end + 1});
    fputs(" alwaysinline convergent nounwind {", out);
}

/* Private and generic pointers become the same, and LLVM allows no cast that changes nothing. */
static void write_instruction(FILE *out, ofz_span line)
{
    static const char cast[] = "= addrspacecast ";
    const char *found = ofz_span_find(line, cast);
    if (found && !ofz_span_find(line, "addrspace(1)") && !ofz_span_find(line, "addrspace(2)") &&
        !ofz_span_find(line, "addrspace(3)")) {
        fprintf(out, "%.*s= bitcast ", (int)(found - line.start), line.start);
        line.start = found + strlen(cast);
    }
    ofz_ir_copy(out, line);
}

/* A call that is marked `noinline` stays a call, whatever its target says. */
static void write_attributes(FILE *out, ofz_span line)
{
    const char *set = ofz_span_find(line, "{");
    if (set && ofz_span_find(line, " noinline"))
        fprintf(out, "%.*s{ nounwind }", (int)(set - line.start), line.start);
    else
        fprintf(out, "%.*s", OFZ_SPAN(line));
}

static offze_status write_function_line(module_writer *writer, ofz_span line,
                                        const ofz_ir_function *function)
{
    bool is_printf = ofz_span_is(function->name, "printf");
    if (ofz_span_starts_with(line, "define ")) {
        if (ofz_span_find((ofz_span){line.start, function->name.start}, " spir_kernel "))
            OFZ_TRY(write_entry(writer, line, function));
        write_definition(writer->out, line, function);
    } else if (ofz_span_starts_with(line, "declare ")) {
        writer->prints |= is_printf;
        if (!is_printf)
            ofz_ir_write_builtin(writer->out, writer->module, function);
    } else if (is_printf) {
        ofz_ir_write_printf_call(writer->out, writer->module, line, function);
    } else {
        ofz_ir_copy(writer->out, line);
    }
    return OFFZE_OK;
}

static offze_status write_line(module_writer *writer, ofz_span line)
{
    ofz_ir_function function;
    if (ofz_span_starts_with(line, "target ") || ofz_span_starts_with(line, ";"))
        return OFFZE_OK;
    if (ofz_span_starts_with(line, "@" OFZ_IR_CONSTANT)) /* weak, for it may be zero */
        fprintf(writer->out, "%.*s = extern_weak addrspace(1) global i8, align 1",
                OFZ_SPAN(ofz_ir_type_of(line)));
    else if (ofz_span_starts_with(line, "attributes "))
        write_attributes(writer->out, line);
    else if (ofz_ir_parse_function(line, &function) &&
             !ofz_span_starts_with(function.name, "llvm."))
        OFZ_TRY(write_function_line(writer, line, &function));
    else
        write_instruction(writer->out, line);
    fputc('\n', writer->out);
    return OFFZE_OK;
}

static void write_printfs(const module_writer *writer)
{
    ofz_ir_function call;
    for (ofz_span line, rest = writer->module; ofz_span_next_line(&rest, &line);)
        if (ofz_span_starts_with(line, " ") && ofz_ir_parse_function(line, &call) &&
            ofz_span_is(call.name, "printf"))
            ofz_ir_write_printf(writer->out, writer->module, &call);
}

offze_status ofz_ir_write_module(FILE *out, ofz_span module)
{
    module_writer writer = {.out = out, .module = module};
    write_preamble(out);
    for (ofz_span line; ofz_span_next_line(&module, &line);)
        OFZ_TRY(write_line(&writer, line));
    if (writer.prints)
        write_printfs(&writer);
    return OFFZE_OK;
}
