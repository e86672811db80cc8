/* OpenCL's printf on CUDA's vprintf, which takes its arguments in a struct and knows no vectors. */
#include <stdlib.h>
#include <string.h>

#include "compile/ptx/lower.h"

enum { MAX_VALUES = 32 /* that CUDA prints */ };

/* CUDA misreads hh, so the kernel cuts such values to a byte itself. */
typedef struct conversions {
    size_t count;
    const char *byte_shift[MAX_VALUES]; /* by value: "ashr" or "lshr" for hh, or else NULL */
} conversions;

/* A call is known by its place in the module. */
static long id_of(ofz_span module, const ofz_ir_function *call)
{
    return call->name.start - module.start;
}

void ofz_ir_write_printf_call(FILE *out, ofz_span module, ofz_span line,
                              const ofz_ir_function *call)
{
    const char *assignment = ofz_span_find((ofz_span){line.start, call->name.start}, " = ");
    if (assignment)
        fprintf(out, "%.*s = ", (int)(assignment - line.start), line.start);
    fprintf(out, "call i32 @ofz$$printf%ld(", id_of(module, call));
    ofz_ir_copy(out, call->parameters);
    fputc(')', out);
}

/* Returns the number of bytes that the text of an IR string stands for. `out` may be NULL. */
static size_t write_string(FILE *out, ofz_span text)
{
    if (out)
        fprintf(out, "%.*s", OFZ_SPAN(text));
    size_t size = 0;
    for (; text.start < text.end; size++)
        text.start += *text.start != '\\' ? 1 : text.start[1] == '\\' ? 2 : 3;
    return size;
}

/* Takes a conversion such as %5.2v4hlf off `format`, and writes it as %5.2f,%5.2f,%5.2f,%5.2f. */
static size_t write_conversion(FILE *out, ofz_span *format, conversions *seen)
{
    static const char comma[] = ",";
    ofz_span flags = {format->start, format->start + 1};
    flags.end += strspn(flags.end, "-+ #0123456789.");
    char *next = (char *)flags.end;
    unsigned long count = *next == 'v' ? strtoul(next + 1, &next, 10) : 1;
    ofz_span length = {next, next + strspn(next, "hl")};
    ofz_span letter = {length.end, length.end + (*length.end != '\\' && *length.end != '"')};
    const char *shift = strchr("di", *letter.start) ? "ashr" : "lshr";
    bool is_byte = ofz_span_is(length, "hh");
    if (is_byte || ofz_span_is(length, "hl") || !strchr("diouxX", *letter.start))
        length.end = length.start;
    format->start = letter.end;
    size_t size = 0;
    for (unsigned long i = 0; i < count && i < 16; i++) {
        size += write_string(out, (ofz_span){comma, comma + (i > 0)});
        size += write_string(out, flags);
        size += write_string(out, length);
        size += write_string(out, letter);
        if (*letter.start != '%' && seen->count < MAX_VALUES)
            seen->byte_shift[seen->count++] = is_byte ? shift : NULL;
    }
    return size;
}

static size_t write_format(FILE *out, ofz_span format, conversions *seen)
{
    seen->count = 0;
    size_t size = 0;
    for (const char *percent; (percent = ofz_span_find(format, "%"));) {
        size += write_string(out, (ofz_span){format.start, percent});
        format.start = percent;
        size += write_conversion(out, &format, seen);
    }
    return size + write_string(out, format);
}

/* False unless the argument is a string constant, as OpenCL C requires. */
static bool write_format_constant(FILE *out, ofz_span module, ofz_span argument, long id,
                                  conversions *seen)
{
    const char *symbol = ofz_span_find(argument, "@");
    if (!symbol)
        return false;
    ofz_span definition = ofz_ir_find_definition(module, (ofz_span){symbol, argument.end});
    const char *string = ofz_span_find(definition, " c\"");
    if (!string)
        return false;
    ofz_span format = {string + 3, strchr(string + 3, '"')};
    fprintf(out, "@ofz$$format%ld = internal addrspace(1) constant [%zu x i8] c\"", id,
            write_format(NULL, format, seen));
    write_format(out, format, seen);
    fputs("\"\n", out);
    return true;
}

/* Promotes %v<slot> as C does, and stores it at the next offset that suits it. */
static void write_packing(FILE *out, ofz_span type, unsigned slot, const char *byte_shift,
                          unsigned *offset)
{
    const char *cast = "bitcast";
    const char *promoted = "i64";
    if (ofz_span_starts_with(type, "ptr")) {
        cast = "ptrtoint"; /* a global address is its own generic one */
    } else if (*type.start != 'i') {
        cast = ofz_span_is(type, "double") ? cast : "fpext";
        promoted = "double";
    } else if (!ofz_span_is(type, "i64")) {
        cast = ofz_span_is(type, "i32") ? cast : "sext";
        promoted = "i32";
    }
    unsigned size = strcmp(promoted, "i32") == 0 ? 4 : 8;
    *offset += *offset % size;
    fprintf(out, "%%p%u = %s ", slot, cast);
    ofz_ir_copy(out, type);
    fprintf(out, " %%v%u to %s\n", slot, promoted);
    fprintf(out, "%%at%u = getelementptr i8, ptr %%pack, i32 %u\n", slot, *offset);
    bool is_cut = byte_shift && size == 4;
    if (is_cut)
        fprintf(out, "%%high%u = shl i32 %%p%u, 24\n%%cut%u = %s i32 %%high%u, 24\n", slot, slot,
                slot, byte_shift, slot);
    fprintf(out, "store %s %%%s%u, ptr %%at%u\n", promoted, is_cut ? "cut" : "p", slot, slot);
    *offset += size;
}

static void write_packings(FILE *out, ofz_span values, const conversions *seen)
{
    unsigned slot = 0;
    unsigned offset = 0;
    ofz_span argument;
    for (unsigned i = 1; ofz_ir_next_parameter(&values, &argument); i++) {
        ofz_span type = ofz_ir_type_of(argument);
        ofz_span component = type;
        unsigned count = ofz_ir_split_vector(&component);
        for (unsigned lane = 0; lane == 0 || lane < count; lane++, slot++) {
            fprintf(out, "%%v%u = %s ", slot, count ? "extractelement" : "freeze");
            ofz_ir_copy(out, type);
            fprintf(out, count ? " %%a%u, i32 %u\n" : " %%a%u\n", i, lane);
            write_packing(out, component, slot, slot < seen->count ? seen->byte_shift[slot] : NULL,
                          &offset);
        }
    }
}

void ofz_ir_write_printf(FILE *out, ofz_span module, const ofz_ir_function *call)
{
    long id = id_of(module, call);
    ofz_span format;
    ofz_span values = call->parameters;
    if (!ofz_ir_next_parameter(&values, &format))
        return;
    conversions seen = {0};
    bool is_constant = write_format_constant(out, module, format, id, &seen);

    unsigned slots = 1;
    fprintf(out, "define internal i32 @ofz$$printf%ld(ptr addrspace(1) %%a0", id);
    ofz_span argument;
    ofz_span list = values;
    for (unsigned i = 1; ofz_ir_next_parameter(&list, &argument); i++) {
        ofz_span type = ofz_ir_type_of(argument);
        fputs(", ", out);
        ofz_ir_copy(out, type);
        fprintf(out, " %%a%u", i);
        slots += 1 + ofz_ir_split_vector(&type);
    }
    fprintf(out, ") alwaysinline nounwind {\n%%pack = alloca [%u x i64]\n", slots);
    write_packings(out, values, &seen);
    fputs("%format = addrspacecast ptr addrspace(1) ", out);
    fprintf(out, is_constant ? "@ofz$$format%ld" : "%%a0", id);
    fputs(" to ptr\n%count = call i32 @vprintf(ptr %format, ptr %pack)\n"
          "%status = ashr i32 %count, 31\nret i32 %status\n}\n",
          out);
}
