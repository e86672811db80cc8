/* Calls of OpenCL's library, which SPIR-V knows as the instruction set OpenCL.std. */
#include <spirv/unified1/OpenCL.std.h>

#include "compile/translate/translator.h"

typedef struct function {
    const char *pattern;
    ofz_call_cost cost;
    const char *apart;  /* the pattern of a long one, with CALL_APART */
    const char *in_c;   /* see ofz_cost_of_call */
    const char *output; /* the type of a second result, which the last operand points to */
} function;

/* clang-format off */
#define PLAIN(text) {.pattern = (text)}
#define IRREGULAR(text) {.pattern = (text), .cost = OFZ_CALL_IRREGULAR}
#define LONG(name, operands, c) \
    {#name "_$Fr" operands, OFZ_CALL_LONG, "CALL_APART(" #name "_$Fr)" operands, c, NULL}
#define UNARY(name) LONG(name, "($0)", NULL)
#define BINARY(name) LONG(name, "($0, $1)", NULL)
#define WITH_INTEGER(name) LONG(name, "($0, $s1)", NULL)
#define UNARY_OF_C(name) LONG(name, "($0)", #name)
#define BINARY_OF_C(name) LONG(name, "($0, $1)", #name)
#define NATIVE(name) {"NATIVE(" #name ")((f32)$0)", OFZ_CALL_LONG, NULL, #name, NULL}
#define WITH_OUTPUT(type, text) {.pattern = (text), .cost = OFZ_CALL_IRREGULAR, .output = (type)}
/* clang-format on */

static const function functions[] = {
    [OpenCLstd_Acos] = UNARY_OF_C(acos),
    [OpenCLstd_Acosh] = UNARY_OF_C(acosh),
    [OpenCLstd_Acospi] = UNARY(acospi),
    [OpenCLstd_Asin] = UNARY_OF_C(asin),
    [OpenCLstd_Asinh] = UNARY_OF_C(asinh),
    [OpenCLstd_Asinpi] = UNARY(asinpi),
    [OpenCLstd_Atan] = UNARY_OF_C(atan),
    [OpenCLstd_Atan2] = BINARY_OF_C(atan2),
    [OpenCLstd_Atan2pi] = BINARY(atan2pi),
    [OpenCLstd_Atanh] = UNARY_OF_C(atanh),
    [OpenCLstd_Atanpi] = UNARY(atanpi),
    [OpenCLstd_Cbrt] = UNARY(cbrt),
    [OpenCLstd_Ceil] = PLAIN("ceil_$Fr($0)"),
    [OpenCLstd_Copysign] = PLAIN("copysign_$Fr($0, $1)"),
    [OpenCLstd_Cos] = UNARY_OF_C(cos),
    [OpenCLstd_Cosh] = UNARY_OF_C(cosh),
    [OpenCLstd_Cospi] = UNARY(cospi),
    [OpenCLstd_Erf] = UNARY_OF_C(erf),
    [OpenCLstd_Erfc] = UNARY_OF_C(erfc),
    [OpenCLstd_Exp] = UNARY_OF_C(exp),
    [OpenCLstd_Exp10] = UNARY_OF_C(exp10),
    [OpenCLstd_Exp2] = UNARY_OF_C(exp2),
    [OpenCLstd_Expm1] = UNARY_OF_C(expm1),
    [OpenCLstd_Fabs] = PLAIN("fabs_$Fr($0)"),
    [OpenCLstd_Fdim] = PLAIN("fdim_$Fr($0, $1)"),
    [OpenCLstd_Floor] = PLAIN("floor_$Fr($0)"),
    [OpenCLstd_Fma] = PLAIN("fma_$Er($0, $1, $2)"),
    [OpenCLstd_Fmax] = PLAIN("fmax_$Fr($0, $1)"),
    [OpenCLstd_Fmin] = PLAIN("fmin_$Fr($0, $1)"),
    [OpenCLstd_Fmod] = BINARY(fmod),
    [OpenCLstd_Fract] = WITH_OUTPUT("$Er", "fract_$Fr($0, BELOW_ONE_$Er, &second)"),
    [OpenCLstd_Frexp] = WITH_OUTPUT("s32", "frexp_$Fr($0, &second)"),
    [OpenCLstd_Hypot] = BINARY_OF_C(hypot),
    [OpenCLstd_Ilogb] = IRREGULAR("ilogb_$F0($0)"),
    [OpenCLstd_Ldexp] = WITH_INTEGER(ldexp),
    [OpenCLstd_Lgamma] = UNARY(lgamma),
    [OpenCLstd_Lgamma_r] = WITH_OUTPUT("s32", "lgamma_r_$Fr($0, &second)"),
    [OpenCLstd_Log] = UNARY_OF_C(log),
    [OpenCLstd_Log10] = UNARY_OF_C(log10),
    [OpenCLstd_Log1p] = UNARY(log1p),
    [OpenCLstd_Log2] = UNARY_OF_C(log2),
    [OpenCLstd_Logb] = IRREGULAR("logb_$Fr($0)"),
    [OpenCLstd_Mad] = PLAIN("mad_$Fr($0, $1, $2)"),
    [OpenCLstd_Maxmag] = PLAIN("maxmag_$Fr($0, $1)"),
    [OpenCLstd_Minmag] = PLAIN("minmag_$Fr($0, $1)"),
    [OpenCLstd_Modf] = WITH_OUTPUT("$Er", "modf_$Fr($0, &second)"),
    [OpenCLstd_Nan] = PLAIN("NOT_A_NUMBER"),
    [OpenCLstd_Nextafter] = IRREGULAR("nextafter_$Er($0, $1)"),
    [OpenCLstd_Pow] = BINARY_OF_C(pow),
    [OpenCLstd_Pown] = WITH_INTEGER(pown),
    [OpenCLstd_Powr] = BINARY(powr),
    [OpenCLstd_Remainder] = BINARY(remainder),
    [OpenCLstd_Remquo] = WITH_OUTPUT("s32", "remquo_$Fr($0, $1, &second)"),
    [OpenCLstd_Rint] = PLAIN("rint_$Fr($0)"),
    [OpenCLstd_Rootn] = WITH_INTEGER(rootn),
    [OpenCLstd_Round] = PLAIN("round_$Fr($0)"),
    [OpenCLstd_Rsqrt] = PLAIN("rsqrt_$Fr($0)"),
    [OpenCLstd_Sin] = UNARY_OF_C(sin),
    [OpenCLstd_Sincos] = WITH_OUTPUT("$Er", "sincos_$Fr($0, &second)"),
    [OpenCLstd_Sinh] = UNARY_OF_C(sinh),
    [OpenCLstd_Sinpi] = UNARY(sinpi),
    [OpenCLstd_Sqrt] = PLAIN("sqrt_$Fr($0)"),
    [OpenCLstd_Tan] = UNARY_OF_C(tan),
    [OpenCLstd_Tanh] = UNARY_OF_C(tanh),
    [OpenCLstd_Tanpi] = UNARY(tanpi),
    [OpenCLstd_Tgamma] = UNARY(tgamma),
    [OpenCLstd_Trunc] = PLAIN("trunc_$Fr($0)"),

    /* The native functions miss the 8192 ulps of the first seven of these. */
    [OpenCLstd_Half_cos] = UNARY_OF_C(cos),
    [OpenCLstd_Half_sin] = UNARY_OF_C(sin),
    [OpenCLstd_Half_tan] = UNARY_OF_C(tan),
    [OpenCLstd_Half_log] = UNARY_OF_C(log),
    [OpenCLstd_Half_log2] = UNARY_OF_C(log2),
    [OpenCLstd_Half_log10] = UNARY_OF_C(log10),
    [OpenCLstd_Half_powr] = BINARY(powr),
    [OpenCLstd_Half_divide] = PLAIN("$0 / $1"),
    [OpenCLstd_Half_recip] = PLAIN("1 / $0"),
    [OpenCLstd_Half_exp] = NATIVE(exp),
    [OpenCLstd_Half_exp2] = NATIVE(exp2),
    [OpenCLstd_Half_exp10] = NATIVE(exp10),
    [OpenCLstd_Half_rsqrt] = PLAIN("NATIVE(rsqrt)((f32)$0)"),
    [OpenCLstd_Half_sqrt] = PLAIN("NATIVE(sqrt)((f32)$0)"),
    [OpenCLstd_Native_cos] = NATIVE(cos),
    [OpenCLstd_Native_exp] = NATIVE(exp),
    [OpenCLstd_Native_exp2] = NATIVE(exp2),
    [OpenCLstd_Native_exp10] = NATIVE(exp10),
    [OpenCLstd_Native_log] = NATIVE(log),
    [OpenCLstd_Native_log2] = NATIVE(log2),
    [OpenCLstd_Native_log10] = NATIVE(log10),
    [OpenCLstd_Native_sin] = NATIVE(sin),
    [OpenCLstd_Native_tan] = NATIVE(tan),
    [OpenCLstd_Native_powr] = {"NATIVE(pow)((f32)$0, (f32)$1)", OFZ_CALL_LONG, .in_c = "pow"},
    [OpenCLstd_Native_divide] = PLAIN("native_divide((f32)$0, (f32)$1)"),
    [OpenCLstd_Native_recip] = PLAIN("native_divide(1.0f, (f32)$0)"),
    [OpenCLstd_Native_rsqrt] = PLAIN("NATIVE(rsqrt)((f32)$0)"),
    [OpenCLstd_Native_sqrt] = PLAIN("NATIVE(sqrt)((f32)$0)"),

    [OpenCLstd_FClamp] = PLAIN("fmin_$Fr(fmax_$Fr($0, $1), $2)"),
    [OpenCLstd_Degrees] = PLAIN("degrees_$Fr($0)"),
    [OpenCLstd_FMax_common] = PLAIN("fmax_$Fr($0, $1)"),
    [OpenCLstd_FMin_common] = PLAIN("fmin_$Fr($0, $1)"),
    [OpenCLstd_Mix] = PLAIN("mad_$Fr($1 - $0, $2, $0)"),
    [OpenCLstd_Radians] = PLAIN("radians_$Fr($0)"),
    [OpenCLstd_Step] = PLAIN("($Fr)!($1 < $0)"),
    [OpenCLstd_Smoothstep] = PLAIN("smoothstep_$Fr($0, $1, $2)"),
    [OpenCLstd_Sign] = PLAIN("sign_$Fr($0)"),
    [OpenCLstd_Cross] = PLAIN("cross_$Fr($L, $f0, $f1)"),
    [OpenCLstd_Distance] = PLAIN("distance_$Fr($f0, $f1)"),
    [OpenCLstd_Length] = PLAIN("length_$Fr($f0)"),
    [OpenCLstd_Normalize] = PLAIN("normalize_$Fr($0, $f0)"),
    [OpenCLstd_Fast_distance] = PLAIN("fast_distance_$Fr($f0, $f1)"),
    [OpenCLstd_Fast_length] = PLAIN("fast_length_$Fr($f0)"),
    [OpenCLstd_Fast_normalize] = PLAIN("fast_normalize_$Fr($0, $f0)"),

    [OpenCLstd_SAbs] = PLAIN("$s0 < 0 ? NEGATED($w0) : $w0"),
    [OpenCLstd_UAbs] = PLAIN("$0"),
    [OpenCLstd_SAbs_diff] = PLAIN("$s0 > $s1 ? $w0 - $w1 : $w1 - $w0"),
    [OpenCLstd_UAbs_diff] = PLAIN("$0 > $1 ? $w0 - $w1 : $w1 - $w0"),
    [OpenCLstd_SAdd_sat] = IRREGULAR("saturated_sum_$Ir($s0, $s1)"),
    [OpenCLstd_UAdd_sat] = IRREGULAR("saturated_sum_$Er($0, $1)"),
    [OpenCLstd_SSub_sat] = IRREGULAR("saturated_difference_$Ir($s0, $s1)"),
    [OpenCLstd_USub_sat] = IRREGULAR("saturated_difference_$Er($0, $1)"),
    [OpenCLstd_SHadd] = PLAIN("($s0 >> 1) + ($s1 >> 1) + ($0 & $1 & 1)"),
    [OpenCLstd_UHadd] = PLAIN("($0 >> 1) + ($1 >> 1) + ($0 & $1 & 1)"),
    [OpenCLstd_SRhadd] = PLAIN("($s0 >> 1) + ($s1 >> 1) + (($0 | $1) & 1)"),
    [OpenCLstd_URhadd] = PLAIN("($0 >> 1) + ($1 >> 1) + (($0 | $1) & 1)"),
    [OpenCLstd_SMax] = PLAIN("$s0 < $s1 ? $s1 : $s0"),
    [OpenCLstd_UMax] = PLAIN("$0 < $1 ? $1 : $0"),
    [OpenCLstd_SMin] = PLAIN("$s1 < $s0 ? $s1 : $s0"),
    [OpenCLstd_UMin] = PLAIN("$1 < $0 ? $1 : $0"),
    [OpenCLstd_SClamp] = PLAIN("COMBINE_min(COMBINE_max($s0, $s1), $s2)"),
    [OpenCLstd_UClamp] = PLAIN("COMBINE_min(COMBINE_max($0, $1), $2)"),
    [OpenCLstd_Clz] = IRREGULAR("$0 ? leading_zeros_$Wr($0) - (8 * sizeof $w0 - $Nr) : $Nr"),
    [OpenCLstd_Ctz] = IRREGULAR("$0 ? trailing_zeros_$Wr($0) : $Nr"),
    [OpenCLstd_Popcount] = IRREGULAR("count_ones_$Wr($0)"),
    [OpenCLstd_SMul_hi] = IRREGULAR("high_product_$Ir($s0, $s1)"),
    [OpenCLstd_UMul_hi] = IRREGULAR("high_product_$Er($0, $1)"),
    [OpenCLstd_SMad_hi] = IRREGULAR("high_product_$Ir($s0, $s1) + $w2"),
    [OpenCLstd_UMad_hi] = IRREGULAR("high_product_$Er($0, $1) + $w2"),
    [OpenCLstd_SMad_sat] = IRREGULAR("saturated_mad_$Ir($s0, $s1, $s2)"),
    [OpenCLstd_UMad_sat] = IRREGULAR("saturated_mad_$Er($0, $1, $2)"),
    [OpenCLstd_Rotate] = PLAIN("$w0 << ($w1 & ($Nr - 1)) | $w0 >> (-$w1 & ($Nr - 1))"),
    [OpenCLstd_S_Upsample] = PLAIN("($Wr)$0 << $N1 | $1"),
    [OpenCLstd_U_Upsample] = PLAIN("($Wr)$0 << $N1 | $1"),
    [OpenCLstd_SMul24] = PLAIN("$0 * $1"),
    [OpenCLstd_UMul24] = PLAIN("$0 * $1"),
    [OpenCLstd_SMad24] = PLAIN("$0 * $1 + $2"),
    [OpenCLstd_UMad24] = PLAIN("$0 * $1 + $2"),
    [OpenCLstd_Bitselect] =
        PLAIN("=AS($Er, ($Ur)(AS($Ur, $b0) & ~AS($Ur, $b2) | AS($Ur, $b1) & AS($Ur, $b2)))"),
    /* For a vector, select looks at the top bits only. */
    [OpenCLstd_Select] = PLAIN("=($Cr > 1 ? $s2 < 0 : $2 != 0) ? $b1 : $b0"),
    [OpenCLstd_Shuffle] = IRREGULAR("=$v0[$1 % $C0]"),
    [OpenCLstd_Shuffle2] = IRREGULAR("=$2 & $C0 ? $v1[$2 % $C0] : $v0[$2 % $C0]"),
};

static const function *find_function(uint32_t number)
{
    return number < OFZ_COUNT(functions) && functions[number].pattern ? &functions[number] : NULL;
}

ofz_call_cost ofz_cost_of_call(const uint32_t *code, const char **name)
{
    const function *called = find_function(ofz_spirv_word(code, 4));
    if (name)
        *name = called ? called->in_c : NULL;
    return called ? called->cost : OFZ_CALL_IRREGULAR;
}

/* The elements between vectors of `lanes`; those of vloada_half3 and vstorea_half3 have four. */
static uint32_t stride_of(uint32_t number, uint32_t lanes)
{
    return lanes + (lanes == 3 && number >= OpenCLstd_Vloada_halfn);
}

/* The operands are an offset in vectors, and a pointer. */
static void put_load(ofz_translator *self, uint32_t number)
{
    const bool is_plain = number == OpenCLstd_Vloadn;
    const uint32_t lanes = ofz_lanes(ofz_type(self, ofz_result(self)));
    char pattern[64];
    if (is_plain && lanes != 3) {
        ofz_put(self, "$vr = LOAD($Tr, $Nr / 8, $p1 + $0 * sizeof($Tr)); ");
        return;
    }
    snprintf(pattern, sizeof pattern,
             is_plain ? "=(($Er *)$p1)[$0 * %u + $L]" : "from_half(((f16 *)$p1)[$0 * %u + $L])",
             stride_of(number, lanes));
    ofz_put_lanes(self, pattern);
}

/* The operands are the data, an offset in vectors, a pointer, and perhaps a rounding mode. */
static void put_store(ofz_translator *self, uint32_t number)
{
    static const char *const roundings[] = {"rte", "rtz", "rtp", "rtn"};
    const bool is_plain = number == OpenCLstd_Vstoren;
    const uint32_t lanes = ofz_lanes(ofz_type(self, ofz_operand(self, 0)));
    if (is_plain && lanes != 3) {
        ofz_put(self, "STORE($T0, $N0 / 8, $p2 + $1 * sizeof($T0), $v0); ");
        return;
    }
    for (self->lane = 0; self->lane < lanes; self->lane++) {
        ofz_put(self, is_plain ? "(($E0 *)$p2)[$1 * " : "((f16 *)$p2)[$1 * ");
        fprintf(self->out, "%u + %u] = ", stride_of(number, lanes), self->lane);
        if (!is_plain)
            fprintf(self->out, "half_%s", roundings[ofz_literal(self, 3) % OFZ_COUNT(roundings)]);
        ofz_put(self, is_plain ? "$b0; " : "(before_half_$F0($0)); ");
    }
}

static void put_with_output(ofz_translator *self, const function *called)
{
    const bool is_real = *called->output == '$';
    const char pointer = ofz_operand_count(self) > 2 ? '2' : '1';
    char pattern[256];
    snprintf(pattern, sizeof pattern,
             "{ %s second; $br = STORED_$Er(%s); ((%s *)$p%c)[$L] = STORED_%s(second); } ",
             is_real ? "$Fr" : called->output, called->pattern, called->output, pointer,
             called->output);
    for (self->lane = 0; self->lane < ofz_lanes(ofz_type(self, ofz_result(self))); self->lane++)
        ofz_put(self, pattern);
}

bool ofz_put_library_call(ofz_translator *self)
{
    if (!ofz_spirv_calls_library(&self->index, self->code))
        return false;
    const uint32_t number = ofz_spirv_word(self->code, 4);
    const function *called = find_function(number);
    self->first = 5;
    if (called && called->output)
        put_with_output(self, called);
    else if (called)
        ofz_put_lanes(self, self->calls_apart && called->apart ? called->apart : called->pattern);
    else if (number == OpenCLstd_Vloadn || number == OpenCLstd_Vload_half ||
             number == OpenCLstd_Vload_halfn || number == OpenCLstd_Vloada_halfn)
        put_load(self, number);
    else if (number >= OpenCLstd_Vstoren && number <= OpenCLstd_Vstorea_halfn_r)
        put_store(self, number);
    else if (number == OpenCLstd_Printf)
        ofz_put_printf(self);
    else if (number == OpenCLstd_Prefetch)
        ofz_put(self, "PREFETCH($p0); ");
    else
        ofz_refuse(self, "it calls function %u of OpenCL.std", number);
    return true;
}
