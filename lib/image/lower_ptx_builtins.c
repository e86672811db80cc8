/* OpenCL's built-in functions: PTX instructions where libclc lacks one, emulates what the hardware
 * has, or gets it wrong; libclc otherwise. */
#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "image/lower_ptx.h"

typedef struct builtin {
    const ofz_ir_function *function;
    ofz_span name; /* as in the source */
    /* Of the first parameter: its mangled scalar type, and the space that it points into. */
    char type;
    const char *space;
} builtin;

/* PTX for one component: $0 is the result, and the arguments follow it. # stands for the first
 * argument's type, such as s32; ^ for its width; and ~ for its state space. */
typedef struct instruction {
    const char *name;
    const char *types; /* as they are mangled; NULL for all */
    const char *ptx;
} instruction;

#define WITH_T(ptx) "{.reg .# t; " ptx "}"
#define EXP_BY(log2_of_base) WITH_T("mul.f32 t, $1, " log2_of_base "; ex2.approx.f32 $0, t;")
#define LOG_BY(log_of_2) WITH_T("lg2.approx.f32 t, $1; mul.f32 $0, t, " log_of_2 ";")
#define MAD_HI_BYTE(sign)                                                                          \
    "{.reg .b16 a, b; cvt." sign "16.# a, $1; cvt." sign "16.# b, $2; mul.lo.s16 a, a, b;"         \
    "shr.b16 a, a, 8; add.s16 $0, a, $3;}"

/* The hardware misses the 8192 ulps of the half_ functions for logarithms near 1 and for sines of
 * large angles, so those stay with libclc. */
static const instruction arithmetic[] = {
    {"sqrt", "fd", "sqrt.rn.# $0, $1;"},
    {"rsqrt", "fd", "rsqrt.approx.# $0, $1;"},
    {"exp2", "f", "ex2.approx.f32 $0, $1;"},
    /* 2^n * 2^(x log2(e) - n) for a whole n, with log2(e) in two parts. */
    {"exp", "f",
     "{.reg .f32 n, t; mul.f32 n, $1, 0f3FB8AA3B; cvt.rni.f32.f32 n, n; max.f32 n, n, 0fC2FC0000;"
     "min.f32 n, n, 0f42FE0000; neg.f32 t, n; fma.rn.f32 t, $1, 0f3FB8AA3B, t;"
     "fma.rn.f32 t, $1, 0f32A57060, t; ex2.approx.ftz.f32 t, t; ex2.approx.ftz.f32 n, n;"
     "mul.rn.f32 $0, t, n;}"},
    {"native_sqrt", "f", "sqrt.approx.ftz.f32 $0, $1;"},
    {"native_rsqrt", "f", "rsqrt.approx.ftz.f32 $0, $1;"},
    {"native_recip", "f", "rcp.approx.ftz.f32 $0, $1;"},
    {"native_divide", "f", "div.approx.ftz.f32 $0, $1, $2;"},
    {"native_sin", "f", "sin.approx.f32 $0, $1;"},
    {"native_cos", "f", "cos.approx.f32 $0, $1;"},
    {"native_tan", "f",
     "{.reg .f32 s, c; sin.approx.f32 s, $1; cos.approx.f32 c, $1; div.approx.f32 $0, s, c;}"},
    {"native_exp2", "f", "ex2.approx.ftz.f32 $0, $1;"},
    {"native_exp", "f", EXP_BY("0f3FB8AA3B")},
    {"native_exp10", "f", EXP_BY("0f40549A78")},
    {"native_log2", "f", "lg2.approx.ftz.f32 $0, $1;"},
    {"native_log", "f", LOG_BY("0f3F317218")},
    {"native_log10", "f", LOG_BY("0f3E9A209B")},
    {"native_powr", "f", WITH_T("lg2.approx.f32 t, $1; mul.f32 t, t, $2; ex2.approx.f32 $0, t;")},
    {"half_sqrt", "f", "sqrt.approx.f32 $0, $1;"},
    {"half_rsqrt", "f", "rsqrt.approx.f32 $0, $1;"},
    {"half_recip", "f", "rcp.approx.f32 $0, $1;"},
    {"half_divide", "f", "div.full.f32 $0, $1, $2;"},
    {"half_exp2", "f", "ex2.approx.f32 $0, $1;"},
    {"half_exp", "f", EXP_BY("0f3FB8AA3B")},
    {"half_exp10", "f", EXP_BY("0f40549A78")},
    {"mul_hi", "lm", "mul.hi.# $0, $1, $2;"},
    {"mad_hi", "stijlm", "mad.hi.# $0, $1, $2, $3;"},
    {"mad_hi", "ac", MAD_HI_BYTE("s")},
    {"mad_hi", "h", MAD_HI_BYTE("u")},
};

/* By what follows atomic_ or atom_. */
static const instruction atomics[] = {
    {"add", "ijlm", "atom~.add.u^ $0, [$1], $2;"},
    {"add", "fd", "atom~.add.# $0, [$1], $2;"},
    {"sub", "ijlm", "{.reg .b^ t; neg.s^ t, $2; atom~.add.u^ $0, [$1], t;}"},
    {"inc", "ijlm", "atom~.add.u^ $0, [$1], 1;"},
    {"dec", "ijlm", "atom~.add.u^ $0, [$1], -1;"},
    {"min", "ijlm", "atom~.min.# $0, [$1], $2;"},
    {"max", "ijlm", "atom~.max.# $0, [$1], $2;"},
    {"and", "ijlm", "atom~.and.b^ $0, [$1], $2;"},
    {"or", "ijlm", "atom~.or.b^ $0, [$1], $2;"},
    {"xor", "ijlm", "atom~.xor.b^ $0, [$1], $2;"},
    {"xchg", "ijlmfd", "atom~.exch.b^ $0, [$1], $2;"},
    {"cmpxchg", "ijlm", "atom~.cas.b^ $0, [$1], $2, $3;"},
};

/* These have no result, so $0 is the first argument. Programs that pass data between groups rely on
 * a global fence reaching the whole device, as it does on other GPUs. */
#define FENCE                                                                                      \
    "{.reg .b32 t; .reg .pred p; and.b32 t, $0, 2; setp.ne.b32 p, t, 0; @p membar.gl;"             \
    "@!p membar.cta;}"

static const instruction orderings[] = {
    {"mem_fence", NULL, FENCE},
    {"read_mem_fence", NULL, FENCE},
    {"write_mem_fence", NULL, FENCE},
    {"wait_group_events", NULL, "bar.sync 0;"},
    {"prefetch", NULL, "prefetch~.L2 [$0];"},
};

typedef struct scalar {
    const char *name, *ptx;
    char mangled;
} scalar;

static const scalar scalars[] = {
    {"char", "s8", 'c'},    {"char", "s8", 'a'},   {"uchar", "u8", 'h'},   {"short", "s16", 's'},
    {"ushort", "u16", 't'}, {"int", "s32", 'i'},   {"uint", "u32", 'j'},   {"long", "s64", 'l'},
    {"ulong", "u64", 'm'},  {"float", "f32", 'f'}, {"double", "f64", 'd'},
};

/* The empty string for a type that is none of the scalars. */
static const char *ptx_type_of(char mangled)
{
    for (size_t i = 0; i < OFZ_COUNT(scalars); i++)
        if (scalars[i].mangled == mangled)
            return scalars[i].ptx;
    return "";
}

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

static const char *find_ptx(const instruction *table, size_t count, ofz_span name, char type)
{
    for (const instruction *row = table; row < table + count; row++)
        if (ofz_span_is(name, row->name) && (!row->types || (type && strchr(row->types, type))))
            return row->ptx;
    return NULL;
}

static bool take_prefix(ofz_span *name, const char *prefix)
{
    bool present = ofz_span_starts_with(*name, prefix);
    if (present)
        name->start += strlen(prefix);
    return present;
}

static const char *find_effect(const builtin *called)
{
    ofz_span name = called->name;
    if (take_prefix(&name, "atomic_") || take_prefix(&name, "atom_"))
        return find_ptx(atomics, OFZ_COUNT(atomics), name, called->type);
    return find_ptx(orderings, OFZ_COUNT(orderings), name, called->type);
}

static const char *rounding_of(ofz_span name, const char *otherwise)
{
    static const char *const modes[][2] = {
        {"_rte", "rn"}, {"_rtz", "rz"}, {"_rtp", "rp"}, {"_rtn", "rm"}};
    for (size_t i = 0; i < OFZ_COUNT(modes); i++)
        if (ofz_span_find(name, modes[i][0]))
            return modes[i][1];
    return otherwise;
}

enum { CONVERSION_CAPACITY = 128 };

/* cvt rounds in every mode and saturates, where libclc is slow and wrong at the edges. */
static const char *find_conversion(const builtin *called, char ptx[CONVERSION_CAPACITY])
{
    ofz_span name = called->name;
    if (!take_prefix(&name, "convert_"))
        return NULL;
    const char *from = ptx_type_of(called->type);
    const char *to = "";
    for (size_t i = 0; i < OFZ_COUNT(scalars); i++)
        if (ofz_span_starts_with(name, scalars[i].name))
            to = scalars[i].ptx;
    if (!*from || !*to)
        return NULL;
    if (*from == 'f' && *to != 'f')
        snprintf(ptx, CONVERSION_CAPACITY,
                 "{.reg .pred p; setp.nan.# p, $1, $1; cvt.%si.%s.# $0, $1; @p mov.b%s $0, 0;}",
                 rounding_of(name, "rz"), to, to[1] == '8' ? "16" : to + 1);
    else if (*to == 'f' && (*from != 'f' || strcmp(from, to) > 0))
        snprintf(ptx, CONVERSION_CAPACITY, "cvt.%s.%s.# $0, $1;", rounding_of(name, "rn"), to);
    else
        return NULL;
    return ptx;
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
    const char *type = ptx_type_of(called->type);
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
    char conversion[CONVERSION_CAPACITY];
    const char *effect = find_effect(called);
    const char *pure = find_ptx(arithmetic, OFZ_COUNT(arithmetic), called->name, called->type);
    if (!pure)
        pure = find_conversion(called, conversion);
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

/* Ends the definition, and declares what it calls unless another definition does. */
static void write_libclc_body(FILE *out, ofz_span module, const builtin *called)
{
    const ofz_ir_function *function = called->function;
    char symbol[NAME_CAPACITY];
    find_libclc_symbol(called, symbol);
    ofz_span name = {symbol + 1, symbol + strlen(symbol) - 1};
    write_call_start(out, function->result);
    fprintf(out, " @\"%.*s\"", OFZ_SPAN(name));
    write_arguments(out, "", function->parameters, NULL);
    write_return(out, function->result);
    fputs("}\n", out);
    bool is_renamed = strncmp(symbol, function->name.start - 1, strlen(symbol)) != 0;
    if (is_renamed && ofz_span_find(module, symbol))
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
    if (write_own_body(out, &called))
        fputc('}', out);
    else
        write_libclc_body(out, module, &called);
}
