/* Defining OpenCL's built-in functions, around PTX or as calls of libclc. */
#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "compile/ptx/lower.h"

typedef struct builtin {
    const ofz_ir_function *function;
    ofz_span name; /* as in the source */
    /* Of the first parameter: its mangled scalar type, and the space that it points into. */
    char type;
    const char *space;
} builtin;

/* Reads a name like _Z10atomic_addPU3AS1Vii as far as its first parameter. */
static builtin demangle(const ofz_ir_function *function)
{
    builtin result = {function, ofz_ir_source_name(function->name), '\0', ""};
    ofz_span rest = {result.name.end, function->name.end};
    if (ofz_span_starts_with(rest, "PU3AS1"))
        result.space = ".global";
    else if (ofz_span_starts_with(rest, "PU3AS3"))
        result.space = ".shared";
    result.type = rest.start[strspn(rest.start, "PUASVKDv_0123456789")];
    if (ofz_span_find(rest, "Dh"))
        result.type = '\0'; /* half, not uchar */
    return result;
}

static char constraint_of(ofz_span type)
{
    ofz_ir_split_vector(&type);
    if (ofz_span_is(type, "float") || ofz_span_is(type, "double"))
        return *type.start;
    if (ofz_span_is(type, "i8") || ofz_span_is(type, "i16"))
        return 'h';
    return ofz_span_is(type, "i32") ? 'r' : 'l';
}

static void write_assembly(FILE *out, const builtin *called, const char *ptx)
{
    const char *type = ofz_ptx_type_of(called->type);
    fputc('"', out);
    for (; *ptx; ptx++) {
        if (*ptx == '#' || *ptx == '^')
            fputs(type + (*ptx == '^'), out);
        else if (*ptx == '~')
            fputs(called->space, out);
        else
            fputc(*ptx, out);
    }
    fputs("\", \"", out);
    if (!ofz_span_is(called->function->result, "void"))
        fprintf(out, "=%c,", constraint_of(called->function->result));
    const char *separator = "";
    for (ofz_span parameter, list = called->function->parameters;
         ofz_ir_next_parameter(&list, &parameter); separator = ",")
        fprintf(out, "%s%c", separator, constraint_of(ofz_ir_type_of(parameter)));
    fputc('"', out);
}

/* Writes "(T %a0, T %a1)" after `first`; or with `lane`, the same of those components. */
static void write_arguments(FILE *out, const char *first, ofz_span list, const unsigned *lane)
{
    ofz_span parameter;
    fprintf(out, "(%s", first);
    for (unsigned i = 0; ofz_ir_next_parameter(&list, &parameter); i++) {
        ofz_span type = ofz_ir_type_of(parameter);
        if (lane)
            ofz_ir_split_vector(&type);
        fputs(i || *first ? ", " : "", out);
        ofz_ir_copy(out, type);
        fprintf(out, " %%a%u", i);
        if (lane)
            fprintf(out, ".%u", *lane);
    }
    fputc(')', out);
}

static void write_call_start(FILE *out, ofz_span result)
{
    fputs(ofz_span_is(result, "void") ? "call " : "%result = call ", out);
    ofz_ir_copy(out, result);
}

static void write_return(FILE *out, ofz_span result)
{
    fputs("\nret ", out);
    ofz_ir_copy(out, result);
    fputs(ofz_span_is(result, "void") ? "\n" : " %result\n", out);
}

#define PURE " nounwind readnone willreturn"

static void write_scalar_body(FILE *out, const builtin *called, const char *ptx, bool is_pure)
{
    write_call_start(out, called->function->result);
    fputs(is_pure ? " asm " : " asm sideeffect ", out);
    write_assembly(out, called, ptx);
    write_arguments(out, "", called->function->parameters, NULL);
    fputs(is_pure ? PURE : " convergent nounwind", out);
    write_return(out, called->function->result);
}

static void write_lane(FILE *out, const builtin *called, const char *ptx, unsigned lane)
{
    ofz_span parameter;
    ofz_span list = called->function->parameters;
    for (unsigned i = 0; ofz_ir_next_parameter(&list, &parameter); i++)
        fprintf(out, "%%a%u.%u = extractelement %.*s %%a%u, i32 %u\n", i, lane,
                OFZ_SPAN(ofz_ir_type_of(parameter)), i, lane);
    ofz_span vector = called->function->result;
    ofz_span component = vector;
    ofz_ir_split_vector(&component);
    fprintf(out, "%%r%u = call %.*s asm ", lane, OFZ_SPAN(component));
    write_assembly(out, called, ptx);
    write_arguments(out, "", called->function->parameters, &lane);
    fprintf(out, PURE "\n%%v%u = insertelement %.*s %%v%u, %.*s %%r%u, i32 %u\n", lane + 1,
            OFZ_SPAN(vector), lane, OFZ_SPAN(component), lane, lane);
}

static void write_pure_body(FILE *out, const builtin *called, const char *ptx)
{
    ofz_span vector = called->function->result;
    unsigned count = ofz_ir_split_vector(&(ofz_span){vector.start, vector.end});
    if (!count) {
        write_scalar_body(out, called, ptx, true);
        return;
    }
    fprintf(out, "%%v0 = freeze %.*s undef\n", OFZ_SPAN(vector));
    for (unsigned lane = 0; lane < count; lane++)
        write_lane(out, called, ptx, lane);
    fprintf(out, "ret %.*s %%v%u\n", OFZ_SPAN(vector), count);
}

static bool write_own_body(FILE *out, const builtin *called)
{
    char storage[OFZ_PTX_CAPACITY];
    const char *effect = ofz_ptx_find_effect(called->name, called->type);
    const char *pure = ofz_ptx_find_pure(called->name, called->type, storage);
    if (pure)
        write_pure_body(out, called, pure);
    else if (effect)
        write_scalar_body(out, called, effect, false);
    return pure || effect || ofz_ir_write_work_item_body(out, called->name);
}

enum { NAME_CAPACITY = 1024 };

static void replace_all(char *text, const char *old, const char *shorter)
{
    size_t kept = strlen(shorter);
    for (char *at = strstr(text, old); at; at = strstr(at + kept, old)) {
        const char *rest = at + strlen(old);
        memmove(at + kept, rest, strlen(rest) + 1);
        memcpy(at, shorter, kept); /* NOLINT(bugprone-not-null-terminated-result): inside text */
    }
}

/* The symbol of libclc's version, with its parenthesis. */
static void find_libclc_symbol(const builtin *called, char symbol[NAME_CAPACITY])
{
    /* A longer name is no built-in's, and the start of it will be reported as undefined. */
    ofz_span name = called->function->name;
    name.end = OFZ_MIN(name.end, name.start + NAME_CAPACITY / 2);
    snprintf(symbol, NAME_CAPACITY, "@%.*s(", OFZ_SPAN(name));
    replace_all(symbol, "U3AS2", "U3AS1");
    replace_all(symbol, "U3AS4", "");
    /* By the specification, these copy vectors of three as vectors of four. */
    if (ofz_span_starts_with(called->name, "async_work_group_"))
        replace_all(symbol, "Dv3_", "Dv4_");
}

/* False if the module has that function itself, so that its own definition declares libclc's. */
static bool must_declare(ofz_span module, const builtin *called, const char *symbol)
{
    bool is_renamed = strncmp(symbol, called->function->name.start - 1, strlen(symbol)) != 0;
    return !is_renamed || !ofz_span_find(module, symbol);
}

/* libclc's erfc misses its 16 ulps in float, so that is computed in double. */
static bool is_widened(const builtin *called)
{
    return called->type == 'f' && ofz_span_is(called->name, "erfc");
}

/* This and the next also end the definition. */
static void write_widened_body(FILE *out, ofz_span module, const builtin *called, char *symbol)
{
    ofz_span narrow = called->function->result;
    unsigned count = ofz_ir_split_vector(&(ofz_span){narrow.start, narrow.end});
    char wide[sizeof "<4294967295 x double>"];
    snprintf(wide, sizeof wide, count ? "<%u x double>" : "double", count);
    symbol[strlen(symbol) - strlen("f(")] = 'd';
    fprintf(out, "%%x = fpext %.*s %%a0 to %s\n%%y = call %s %s%s %%x)\n", OFZ_SPAN(narrow), wide,
            wide, symbol, wide);
    fprintf(out, "%%result = fptrunc %s %%y to %.*s", wide, OFZ_SPAN(narrow));
    write_return(out, narrow);
    fputs("}\n", out);
    if (must_declare(module, called, symbol))
        fprintf(out, "declare %s %s%s)", wide, symbol, wide);
}

static void write_libclc_body(FILE *out, ofz_span module, const builtin *called, const char *symbol)
{
    const ofz_ir_function *function = called->function;
    ofz_span name = {symbol + 1, symbol + strlen(symbol) - 1};
    write_call_start(out, function->result);
    fprintf(out, " @\"%.*s\"", OFZ_SPAN(name));
    write_arguments(out, "", function->parameters, NULL);
    write_return(out, function->result);
    fputs("}\n", out);
    if (!must_declare(module, called, symbol))
        return;
    fputs("declare ", out);
    ofz_ir_copy(out, function->result);
    fprintf(out, " @\"%.*s\"", OFZ_SPAN(name));
    write_arguments(out, "", function->parameters, NULL);
    fputs(" convergent nounwind", out);
}

void ofz_ir_write_builtin(FILE *out, ofz_span module, const ofz_ir_function *function)
{
    builtin called = demangle(function);
    fputs("define internal ", out);
    ofz_ir_copy(out, function->result);
    fputc(' ', out);
    ofz_ir_write_symbol(out, function->name);
    write_arguments(out, OFZ_IR_LAUNCH, function->parameters, NULL);
    fputs(" alwaysinline convergent nounwind {\n", out);
    char symbol[NAME_CAPACITY];
    find_libclc_symbol(&called, symbol);
    if (write_own_body(out, &called))
        fputc('}', out);
    else if (is_widened(&called))
        write_widened_body(out, module, &called, symbol);
    else
        write_libclc_body(out, module, &called, symbol);
}
