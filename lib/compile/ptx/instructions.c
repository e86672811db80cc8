/* The built-in functions that are written in PTX, because libclc lacks them, emulates what the
 * hardware has, or gets them wrong. */
#include <string.h>

#include "base/vector.h"
#include "compile/ptx/lower.h"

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

/* libclc's exp(lgamma(x)) is far over the 16 ulps allowed. With x = n + t for the nearest whole n,
 * this multiplies or divides gamma(1 + t) by the t + k between them. Their product is p + e, scaled
 * by s to stay finite; q is Taylor's series for 1 / gamma(1 + t). The result replaces x. */
#define GAMMA_TERM(coefficient) "fma.rn.f64 q, q, t, " #coefficient ";"
/* clang-format off */
#define GAMMA(load, store)                                                                         \
    "{.reg .f64 x, n, t, k, last, s, p, e, f, h, q; .reg .pred low, is, pole;" load                \
    "min.f64 t, x, 200.0; max.f64 t, t, -200.5; cvt.rni.f64.f64 n, t; sub.rn.f64 t, t, n;"         \
    "setp.lt.f64 low, n, 1.0; selp.f64 k, n, 1.0, low; selp.f64 last, 1.0, n, low;"                \
    "abs.f64 s, n; setp.gt.f64 is, s, 100.0; selp.f64 s, 0d26F0000000000000, 1.0, is;"             \
    "mov.f64 p, s; mov.f64 e, 0.0;"                                                                \
    "next: setp.ge.f64 is, k, last; @is bra done; add.rn.f64 f, t, k; add.rn.f64 k, k, 1.0;"       \
    "mul.rn.f64 h, p, f; neg.f64 q, h; fma.rn.f64 q, p, f, q; fma.rn.f64 e, e, f, q;"              \
    "mov.f64 p, h; bra next;"                                                                      \
    "done: add.rn.f64 p, p, e; mov.f64 q, -3.696805618642206e-12;"                                 \
    GAMMA_TERM(7.782263439905071e-12) GAMMA_TERM(1.0434267116911005e-10)                           \
    GAMMA_TERM(-1.18127457048702e-09) GAMMA_TERM(5.002007644469223e-09)                            \
    GAMMA_TERM(6.116095104481416e-09) GAMMA_TERM(-2.056338416977607e-07)                           \
    GAMMA_TERM(1.133027231981696e-06) GAMMA_TERM(-1.2504934821426706e-06)                          \
    GAMMA_TERM(-2.013485478078824e-05) GAMMA_TERM(0.0001280502823881162)                           \
    GAMMA_TERM(-0.00021524167411495098) GAMMA_TERM(-0.0011651675918590652)                         \
    GAMMA_TERM(0.0072189432466631) GAMMA_TERM(-0.009621971527876973)                               \
    GAMMA_TERM(-0.04219773455554433) GAMMA_TERM(0.16653861138229148)                               \
    GAMMA_TERM(-0.04200263503409524) GAMMA_TERM(-0.6558780715202539)                               \
    GAMMA_TERM(0.5772156649015329) GAMMA_TERM(1.0)                                                 \
    "@low mul.rn.f64 p, p, q; @low div.rn.f64 p, s, p;"                                            \
    "@!low div.rn.f64 p, p, q; @!low div.rn.f64 p, p, s;"                                          \
    "cvt.rni.f64.f64 n, x; setp.equ.f64 pole, n, x; setp.ltu.and.f64 pole, x, 0.0, pole;"          \
    "setp.eq.f64 is, x, 0.0; @is rcp.rn.f64 p, x; selp.f64 x, 0d7FF8000000000000, p, pole;"        \
    store "}"
/* clang-format on */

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
    {"tgamma", "f", GAMMA("cvt.f64.f32 x, $1;", "cvt.rn.f32.f64 $0, x;")},
    {"tgamma", "d", GAMMA("mov.f64 x, $1;", "mov.f64 $0, x;")},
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

const char *ofz_ptx_type_of(char mangled)
{
    for (size_t i = 0; i < OFZ_COUNT(scalars); i++)
        if (scalars[i].mangled == mangled)
            return scalars[i].ptx;
    return "";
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

const char *ofz_ptx_find_effect(ofz_span name, char type)
{
    if (take_prefix(&name, "atomic_") || take_prefix(&name, "atom_"))
        return find_ptx(atomics, OFZ_COUNT(atomics), name, type);
    return find_ptx(orderings, OFZ_COUNT(orderings), name, type);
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

/* cvt rounds in every mode and saturates, where libclc is slow and wrong at the edges. */
static const char *find_conversion(ofz_span name, char type, char ptx[OFZ_PTX_CAPACITY])
{
    if (!take_prefix(&name, "convert_"))
        return NULL;
    const char *from = ofz_ptx_type_of(type);
    const char *to = "";
    for (size_t i = 0; i < OFZ_COUNT(scalars); i++)
        if (ofz_span_starts_with(name, scalars[i].name))
            to = scalars[i].ptx;
    if (!*from || !*to)
        return NULL;
    if (*from == 'f' && *to != 'f')
        snprintf(ptx, OFZ_PTX_CAPACITY,
                 "{.reg .pred p; setp.nan.# p, $1, $1; cvt.%si.%s.# $0, $1; @p mov.b%s $0, 0;}",
                 rounding_of(name, "rz"), to, to[1] == '8' ? "16" : to + 1);
    else if (*to == 'f' && (*from != 'f' || strcmp(from, to) > 0))
        snprintf(ptx, OFZ_PTX_CAPACITY, "cvt.%s.%s.# $0, $1;", rounding_of(name, "rn"), to);
    else
        return NULL;
    return ptx;
}

const char *ofz_ptx_find_pure(ofz_span name, char type, char storage[OFZ_PTX_CAPACITY])
{
    const char *ptx = find_ptx(arithmetic, OFZ_COUNT(arithmetic), name, type);
    return ptx ? ptx : find_conversion(name, type, storage);
}
