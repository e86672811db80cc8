/* Calls of OpenCL's library, which SPIR-V knows as the instruction set OpenCL.std. */
#include <spirv/unified1/OpenCL.std.h>

#include "compile/translate/translator.h"

typedef struct function {
    const char *pattern;
    /* Only for a function whose code is long; see APART in ptx_math.h. */
    const char *name, *apart, *definition;
    const char *whole; /* for ofz_put_either, where a processor has vector instructions for it */
} function;

#define LONG(kind, name, arguments)                                                                \
    {                                                                                              \
#name arguments, #name, "APART(" #name ")" arguments, "LONG_" kind "(" #name ")", NULL     \
    }
#define UNARY(name) LONG("UNARY", name, "($0)")
#define BINARY(name) LONG("BINARY", name, "($0, $1)")
#define WITH_INTEGER(name) LONG("WITH_INTEGER", name, "($0, $s1)")
#define SHORT(text)                                                                                \
    {                                                                                              \
        .pattern = (text)                                                                          \
    }
#define WHOLE(text, of_vectors)                                                                    \
    {                                                                                              \
        .pattern = (text), .whole = (of_vectors)                                                   \
    }
#define EITHER(text) WHOLE(text, text)

/* Operand `out` points to a second result. */
#define WITH_OUTPUT(type, call, out, stored)                                                       \
    SHORT("({ " type " second; $Fr first = " call "; (($S" out " " stored " *)$p" out ")[$L] = "   \
          "STORED_" stored "(second); first; })")

static const function functions[] = {
    [OpenCLstd_Acos] = UNARY(acos),
    [OpenCLstd_Acosh] = UNARY(acosh),
    [OpenCLstd_Acospi] = UNARY(acospi),
    [OpenCLstd_Asin] = UNARY(asin),
    [OpenCLstd_Asinh] = UNARY(asinh),
    [OpenCLstd_Asinpi] = UNARY(asinpi),
    [OpenCLstd_Atan] = UNARY(atan),
    [OpenCLstd_Atan2] = BINARY(atan2),
    [OpenCLstd_Atanh] = UNARY(atanh),
    [OpenCLstd_Atanpi] = UNARY(atanpi),
    [OpenCLstd_Atan2pi] = BINARY(atan2pi),
    [OpenCLstd_Cbrt] = UNARY(cbrt),
    [OpenCLstd_Ceil] = WHOLE("ceil($0)", "EACH(ceil)($0)"),
    [OpenCLstd_Copysign] = WHOLE("copysign($0, $1)", "OF_VECTORS(copysign)($0, $1)"),
    [OpenCLstd_Cos] = UNARY(cos),
    [OpenCLstd_Cosh] = UNARY(cosh),
    [OpenCLstd_Cospi] = UNARY(cospi),
    [OpenCLstd_Erfc] = UNARY(erfc),
    [OpenCLstd_Erf] = UNARY(erf),
    [OpenCLstd_Exp] = UNARY(exp),
    [OpenCLstd_Exp2] = UNARY(exp2),
    [OpenCLstd_Exp10] = UNARY(exp10),
    [OpenCLstd_Expm1] = UNARY(expm1),
    [OpenCLstd_Fabs] = WHOLE("fabs($0)", "EACH(abs)($0)"),
    [OpenCLstd_Fdim] = SHORT("$0 <= $1 ? 0 : $0 - $1"),
    [OpenCLstd_Floor] = WHOLE("floor($0)", "EACH(floor)($0)"),
    [OpenCLstd_Fma] = WHOLE("fma($0, $1, $2)", "OF_VECTORS(fma)($0, $1, $2)"),
    [OpenCLstd_Fmax] = WHOLE("fmax($0, $1)", "EACH(max)($0, $1)"),
    [OpenCLstd_Fmin] = WHOLE("fmin($0, $1)", "EACH(min)($0, $1)"),
    [OpenCLstd_Fmod] = BINARY(fmod),
    [OpenCLstd_Fract] = WITH_OUTPUT("$Fr", "fract($0, &second)", "1", "$Er"),
    [OpenCLstd_Frexp] = WITH_OUTPUT("s32", "frexp($0, &second)", "1", "s32"),
    [OpenCLstd_Hypot] = BINARY(hypot),
    [OpenCLstd_Ilogb] = SHORT("ilogb($0)"),
    [OpenCLstd_Ldexp] = WITH_INTEGER(ldexp),
    [OpenCLstd_Lgamma] = UNARY(lgamma),
    [OpenCLstd_Lgamma_r] = WITH_OUTPUT("s32", "lgamma_r($0, &second)", "1", "s32"),
    [OpenCLstd_Log] = UNARY(log),
    [OpenCLstd_Log2] = UNARY(log2),
    [OpenCLstd_Log10] = UNARY(log10),
    [OpenCLstd_Log1p] = UNARY(log1p),
    [OpenCLstd_Logb] = SHORT("logb($0)"),
    [OpenCLstd_Mad] = SHORT("$0 * $1 + $2"),
    [OpenCLstd_Maxmag] = SHORT("maxmag($0, $1)"),
    [OpenCLstd_Minmag] = SHORT("minmag($0, $1)"),
    [OpenCLstd_Modf] = WITH_OUTPUT("$Fr", "modf($0, &second)", "1", "$Er"),
    [OpenCLstd_Nan] = SHORT("NAN"),
    [OpenCLstd_Nextafter] = SHORT("NEXT_$Er($0, $1)"),
    [OpenCLstd_Pow] = BINARY(pow),
    [OpenCLstd_Pown] = WITH_INTEGER(pown),
    [OpenCLstd_Powr] = BINARY(powr),
    [OpenCLstd_Remainder] = BINARY(remainder),
    [OpenCLstd_Remquo] = WITH_OUTPUT("s32", "remquo($0, $1, &second)", "2", "s32"),
    [OpenCLstd_Rint] = SHORT("rint($0)"),
    [OpenCLstd_Rootn] = WITH_INTEGER(rootn),
    [OpenCLstd_Round] = SHORT("round($0)"),
    [OpenCLstd_Rsqrt] = EITHER("rsqrt($0)"),
    [OpenCLstd_Sin] = UNARY(sin),
    [OpenCLstd_Sincos] = WITH_OUTPUT("$Fr", "sincos($0, &second)", "1", "$Er"),
    [OpenCLstd_Sinh] = UNARY(sinh),
    [OpenCLstd_Sinpi] = UNARY(sinpi),
    [OpenCLstd_Sqrt] = WHOLE("sqrt($0)", "OF_VECTORS(sqrt)($0)"),
    [OpenCLstd_Tan] = UNARY(tan),
    [OpenCLstd_Tanh] = UNARY(tanh),
    [OpenCLstd_Tanpi] = UNARY(tanpi),
    [OpenCLstd_Tgamma] = UNARY(tgamma),
    [OpenCLstd_Trunc] = WHOLE("trunc($0)", "EACH(trunc)($0)"),

    /* The native functions miss the 8192 ulps of these for large angles and near a logarithm's 0.
     */
    [OpenCLstd_Half_cos] = UNARY(cos),
    [OpenCLstd_Half_sin] = UNARY(sin),
    [OpenCLstd_Half_tan] = UNARY(tan),
    [OpenCLstd_Half_log] = UNARY(log),
    [OpenCLstd_Half_log2] = UNARY(log2),
    [OpenCLstd_Half_log10] = UNARY(log10),
    [OpenCLstd_Half_powr] = BINARY(powr),
    [OpenCLstd_Half_divide] = EITHER("$0 / $1"),
    [OpenCLstd_Half_recip] = EITHER("1 / $0"),
    [OpenCLstd_Half_exp] = SHORT("native_exp($0)"),
    [OpenCLstd_Half_exp2] = SHORT("native_exp2($0)"),
    [OpenCLstd_Half_exp10] = SHORT("native_exp10($0)"),
    [OpenCLstd_Half_rsqrt] = EITHER("native_rsqrt($0)"),
    [OpenCLstd_Half_sqrt] = EITHER("native_sqrt($0)"),
    [OpenCLstd_Native_cos] = SHORT("native_cos((f32)$0)"),
    [OpenCLstd_Native_divide] = WHOLE("native_divide((f32)$0, (f32)$1)", "$0 / $1"),
    [OpenCLstd_Native_exp] = SHORT("native_exp((f32)$0)"),
    [OpenCLstd_Native_exp2] = SHORT("native_exp2((f32)$0)"),
    [OpenCLstd_Native_exp10] = SHORT("native_exp10((f32)$0)"),
    [OpenCLstd_Native_log] = SHORT("native_log((f32)$0)"),
    [OpenCLstd_Native_log2] = SHORT("native_log2((f32)$0)"),
    [OpenCLstd_Native_log10] = SHORT("native_log10((f32)$0)"),
    [OpenCLstd_Native_powr] = SHORT("native_powr((f32)$0, (f32)$1)"),
    [OpenCLstd_Native_recip] = WHOLE("native_recip((f32)$0)", "1 / $0"),
    [OpenCLstd_Native_rsqrt] = WHOLE("native_rsqrt((f32)$0)", "rsqrt($0)"),
    [OpenCLstd_Native_sin] = SHORT("native_sin((f32)$0)"),
    [OpenCLstd_Native_sqrt] = WHOLE("native_sqrt((f32)$0)", "OF_VECTORS(sqrt)($0)"),
    [OpenCLstd_Native_tan] = SHORT("native_tan((f32)$0)"),

    [OpenCLstd_FClamp] = WHOLE("fmin(fmax($0, $1), $2)", "EACH(min)(EACH(max)($0, $1), $2)"),
    [OpenCLstd_Degrees] = SHORT("degrees($0)"),
    [OpenCLstd_FMax_common] = WHOLE("fmax($0, $1)", "EACH(max)($0, $1)"),
    [OpenCLstd_FMin_common] = WHOLE("fmin($0, $1)", "EACH(min)($0, $1)"),
    [OpenCLstd_Mix] = EITHER("$0 + ($1 - $0) * $2"),
    [OpenCLstd_Radians] = SHORT("radians($0)"),
    [OpenCLstd_Step] = SHORT("($Fr)!($1 < $0)"),
    [OpenCLstd_Smoothstep] = SHORT("smoothstep($0, $1, $2)"),
    [OpenCLstd_Sign] = SHORT("sign($0)"),
    [OpenCLstd_Cross] = SHORT("cross($f0, $f1)[$L]"),
    [OpenCLstd_Distance] = SHORT("distance($f0, $f1)"),
    [OpenCLstd_Length] = SHORT("length($f0)"),
    [OpenCLstd_Normalize] = SHORT("LANE($Fr, normalize($f0), $L)"),
    [OpenCLstd_Fast_distance] = SHORT("fast_distance($f0, $f1)"),
    [OpenCLstd_Fast_length] = SHORT("fast_length($f0)"),
    [OpenCLstd_Fast_normalize] = SHORT("LANE($Fr, fast_normalize($f0), $L)"),

    [OpenCLstd_SAbs] = EITHER("$s0 < ($Ir)0 ? -$w0 : $w0"),
    [OpenCLstd_UAbs] = SHORT("$0"),
    [OpenCLstd_SAbs_diff] = EITHER("$s0 > $s1 ? $w0 - $w1 : $w1 - $w0"),
    [OpenCLstd_UAbs_diff] = EITHER("$0 > $1 ? $w0 - $w1 : $w1 - $w0"),
    [OpenCLstd_SAdd_sat] = SHORT("saturated_sum($s0, $s1)"),
    [OpenCLstd_UAdd_sat] = SHORT("saturated_sum($0, $1)"),
    [OpenCLstd_SSub_sat] = SHORT("saturated_difference($s0, $s1)"),
    [OpenCLstd_USub_sat] = SHORT("saturated_difference($0, $1)"),
    [OpenCLstd_SHadd] = SHORT("($s0 >> 1) + ($s1 >> 1) + ($0 & $1 & 1)"),
    [OpenCLstd_UHadd] = SHORT("($0 >> 1) + ($1 >> 1) + ($0 & $1 & 1)"),
    [OpenCLstd_SRhadd] = SHORT("($s0 >> 1) + ($s1 >> 1) + (($0 | $1) & 1)"),
    [OpenCLstd_URhadd] = SHORT("($0 >> 1) + ($1 >> 1) + (($0 | $1) & 1)"),
    [OpenCLstd_SMax] = EITHER("$s0 < $s1 ? $1 : $0"),
    [OpenCLstd_UMax] = EITHER("$0 < $1 ? $1 : $0"),
    [OpenCLstd_SMin] = EITHER("$s1 < $s0 ? $1 : $0"),
    [OpenCLstd_UMin] = EITHER("$1 < $0 ? $1 : $0"),
    [OpenCLstd_SClamp] = EITHER("$s0 < $s1 ? $1 : $s0 > $s2 ? $2 : $0"),
    [OpenCLstd_UClamp] = EITHER("$0 < $1 ? $1 : $0 > $2 ? $2 : $0"),
    [OpenCLstd_Clz] = SHORT("$0 ? LEADING_ZEROS($w0, $Nr) : $Nr"),
    [OpenCLstd_Ctz] = SHORT("$0 ? __builtin_ctzl($0) : $Nr"),
    [OpenCLstd_Popcount] = SHORT("__builtin_popcountl($0)"),
    [OpenCLstd_SMul_hi] = SHORT("high_product($s0, $s1)"),
    [OpenCLstd_UMul_hi] = SHORT("high_product($0, $1)"),
    [OpenCLstd_SMad_hi] = SHORT("high_product($s0, $s1) + $w2"),
    [OpenCLstd_UMad_hi] = SHORT("high_product($0, $1) + $w2"),
    [OpenCLstd_SMad_sat] = SHORT("saturated_mad($s0, $s1, $s2)"),
    [OpenCLstd_UMad_sat] = SHORT("saturated_mad($0, $1, $2)"),
    [OpenCLstd_Rotate] = SHORT("__builtin_rotateleft$Nr($0, $1)"),
    [OpenCLstd_S_Upsample] = SHORT("(u64)$0 << $N1 | $1"),
    [OpenCLstd_U_Upsample] = SHORT("(u64)$0 << $N1 | $1"),
    [OpenCLstd_SMul24] = EITHER("$0 * $1"),
    [OpenCLstd_UMul24] = EITHER("$0 * $1"),
    [OpenCLstd_SMad24] = EITHER("$0 * $1 + $2"),
    [OpenCLstd_UMad24] = EITHER("$0 * $1 + $2"),
    [OpenCLstd_Bitselect] =
        SHORT("=AS($Er, ($Ur)(AS($Ur, $b0) & ~AS($Ur, $b2) | AS($Ur, $b1) & AS($Ur, $b2)))"),
    [OpenCLstd_Shuffle] = SHORT("=$v0[$1 % vec_step($T0)]"),
    [OpenCLstd_Shuffle2] = SHORT("=($2 & vec_step($T0) ? $v1 : $v0)[$2 % vec_step($T0)]"),
};

static const function *find_function(uint32_t number)
{
    return number < OFZ_COUNT(functions) && functions[number].pattern ? &functions[number] : NULL;
}

bool ofz_calls_long_function(const ofz_translator *self, const uint32_t *code)
{
    const function *called = find_function(ofz_spirv_word(code, 4));
    return ofz_spirv_calls_library(&self->index, code) && called && called->apart;
}

/* The elements between vectors of `lanes`; those of vloada_half3 and vstorea_half3 have four. */
static uint32_t stride_of(uint32_t number, uint32_t lanes)
{
    return lanes + (lanes == 3 && number >= OpenCLstd_Vloada_halfn);
}

/* The operands are an offset in vectors, and a pointer. */
static void put_load(ofz_translator *self, uint32_t number)
{
    bool is_plain = number == OpenCLstd_Vloadn;
    uint32_t lanes = ofz_lanes(ofz_type(self, ofz_result(self)));
    char pattern[64];
    snprintf(pattern, sizeof pattern,
             is_plain ? "=(($S1 $Er *)$p1)[$0 * %u + $L]"
                      : "from_half((($S1 f16 *)$p1)[$0 * %u + $L])",
             stride_of(number, lanes));
    ofz_put_either(self,
                   is_plain && lanes != 3 ? "ALIGNED($S1, $Tr, 1, $p1 + $0 * sizeof($Tr))" : NULL,
                   pattern);
}

/* The operands are the data, an offset in vectors, a pointer, and perhaps a rounding mode. */
static void put_store(ofz_translator *self, uint32_t number)
{
    static const char *const halves[] = {"f16_rte($0); ", "f16_rtz($0); ", "f16_rtp($0); ",
                                         "f16_rtn($0); "};
    bool is_plain = number == OpenCLstd_Vstoren;
    uint32_t lanes = ofz_lanes(ofz_type(self, ofz_operand(self, 0)));
    if (is_plain && lanes != 3 && self->target->keeps_vectors_whole) {
        ofz_put(self, "ALIGNED($S2, $T0, 1, $p2 + $1 * sizeof($T0)) = $v0; ");
        return;
    }
    for (self->lane = 0; self->lane < lanes; self->lane++) {
        ofz_put(self, is_plain ? "(($S2 $E0 *)$p2)[$1 * " : "(($S2 f16 *)$p2)[$1 * ");
        fprintf(self->out, "%u + %u] = ", stride_of(number, lanes), self->lane);
        ofz_put(self, is_plain ? "$b0; " : halves[ofz_literal(self, 3) % OFZ_COUNT(halves)]);
    }
}

static void put_listed(ofz_translator *self, uint32_t number, const function *called)
{
    if (number == OpenCLstd_Mad) {
        ofz_put_whole(self, called->pattern);
    } else if (self->calls_apart && called->apart) {
        fprintf(self->declarations, "#ifndef HAS_%s\n#define HAS_%s\n%s\n#endif\n", called->name,
                called->name, called->definition);
        ofz_put_lanes(self, called->apart);
    } else {
        ofz_put_either(self, called->whole, called->pattern);
    }
}

bool ofz_put_library_call(ofz_translator *self)
{
    if (!ofz_spirv_calls_library(&self->index, self->code))
        return false;
    uint32_t number = ofz_spirv_word(self->code, 4);
    self->first = 5;
    if (find_function(number))
        put_listed(self, number, find_function(number));
    else if (number == OpenCLstd_Select) /* a vector's looks at the top bits, a scalar's at all */
        ofz_put_either(self, "$s2 ? $1 : $0",
                       ofz_lanes(ofz_type(self, ofz_result(self))) > 1 ? "=$s2 < 0 ? $b1 : $b0"
                                                                       : "=$2 ? $b1 : $b0");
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
