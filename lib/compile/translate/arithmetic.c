/* Arithmetic, comparisons and conversions. */
#include "compile/translate/translator.h"

#define SIGNED_DIVISOR "SIGNED_DIVISOR($s0, $s1, ($Ir)(1ul << ($Nr - 1)))"

static const struct row {
    SpvOp op;
    enum { LANES, WHOLE, EITHER } form; /* which of the writers of patterns it suits */
    const char *pattern;
    const char *without_wrapping; /* where the module promises that a signed result fits */
} rows[] = {
    {SpvOpSNegate, WHOLE, "-$w0", "-$s0"},
    {SpvOpIAdd, WHOLE, "$w0 + $w1", "$s0 + $s1"},
    {SpvOpISub, WHOLE, "$w0 - $w1", "$s0 - $s1"},
    {SpvOpIMul, WHOLE, "$w0 * $w1", "$s0 * $s1"},
    {SpvOpFNegate, WHOLE, .pattern = "-$0"},
    {SpvOpFAdd, WHOLE, .pattern = "$0 + $1"},
    {SpvOpFSub, WHOLE, .pattern = "$0 - $1"},
    {SpvOpFMul, WHOLE, .pattern = "$0 * $1"},
    {SpvOpFDiv, WHOLE, .pattern = "$0 / $1"},
    {SpvOpVectorTimesScalar, WHOLE, .pattern = "$0 * $1"},
    {SpvOpNot, WHOLE, .pattern = "~$0"},
    {SpvOpBitwiseAnd, WHOLE, .pattern = "$0 & $1"},
    {SpvOpBitwiseOr, WHOLE, .pattern = "$0 | $1"},
    {SpvOpBitwiseXor, WHOLE, .pattern = "$0 ^ $1"},
    {SpvOpUDiv, .pattern = "$0 / DIVISOR($1)"},
    {SpvOpUMod, .pattern = "$0 % DIVISOR($1)"},
    {SpvOpSDiv, .pattern = "$s0 / " SIGNED_DIVISOR},
    {SpvOpSRem, .pattern = "$s0 % " SIGNED_DIVISOR},
    {SpvOpFRem, .pattern = "fmod($0, $1)"},
    {SpvOpShiftLeftLogical, EITHER, .pattern = "$w0 << $1"},
    {SpvOpShiftRightLogical, EITHER, .pattern = "$0 >> $1"},
    {SpvOpShiftRightArithmetic, EITHER, .pattern = "$s0 >> $1"},
    {SpvOpBitCount, .pattern = "__builtin_popcountl($0)"},
    {SpvOpBitReverse, .pattern = "__builtin_bitreverse$Nr($0)"},

    {SpvOpLogicalNot, EITHER, .pattern = "!$0"},
    {SpvOpLogicalAnd, EITHER, .pattern = "$0 & $1"},
    {SpvOpLogicalOr, EITHER, .pattern = "$0 | $1"},
    {SpvOpLogicalEqual, EITHER, .pattern = "$0 == $1"},
    {SpvOpLogicalNotEqual, EITHER, .pattern = "$0 != $1"},
    {SpvOpIEqual, EITHER, .pattern = "$0 == $1"},
    {SpvOpINotEqual, EITHER, .pattern = "$0 != $1"},
    {SpvOpPtrEqual, .pattern = "$0 == $1"},
    {SpvOpPtrNotEqual, .pattern = "$0 != $1"},
    {SpvOpULessThan, EITHER, .pattern = "$0 < $1"},
    {SpvOpULessThanEqual, EITHER, .pattern = "$0 <= $1"},
    {SpvOpUGreaterThan, EITHER, .pattern = "$0 > $1"},
    {SpvOpUGreaterThanEqual, EITHER, .pattern = "$0 >= $1"},
    {SpvOpSLessThan, EITHER, .pattern = "$s0 < $s1"},
    {SpvOpSLessThanEqual, EITHER, .pattern = "$s0 <= $s1"},
    {SpvOpSGreaterThan, EITHER, .pattern = "$s0 > $s1"},
    {SpvOpSGreaterThanEqual, EITHER, .pattern = "$s0 >= $s1"},
    {SpvOpFOrdEqual, EITHER, .pattern = "$0 == $1"},
    {SpvOpFOrdNotEqual, EITHER, .pattern = "($0 < $1) | ($0 > $1)"},
    {SpvOpLessOrGreater, EITHER, .pattern = "($0 < $1) | ($0 > $1)"},
    {SpvOpFOrdLessThan, EITHER, .pattern = "$0 < $1"},
    {SpvOpFOrdLessThanEqual, EITHER, .pattern = "$0 <= $1"},
    {SpvOpFOrdGreaterThan, EITHER, .pattern = "$0 > $1"},
    {SpvOpFOrdGreaterThanEqual, EITHER, .pattern = "$0 >= $1"},
    {SpvOpFUnordEqual, EITHER, .pattern = "!($0 < $1) & !($0 > $1)"},
    {SpvOpFUnordNotEqual, EITHER, .pattern = "$0 != $1"},
    {SpvOpFUnordLessThan, EITHER, .pattern = "!($0 >= $1)"},
    {SpvOpFUnordLessThanEqual, EITHER, .pattern = "!($0 > $1)"},
    {SpvOpFUnordGreaterThan, EITHER, .pattern = "!($0 <= $1)"},
    {SpvOpFUnordGreaterThanEqual, EITHER, .pattern = "!($0 < $1)"},
    {SpvOpOrdered, .pattern = "!__builtin_isunordered($0, $1)"},
    {SpvOpUnordered, .pattern = "__builtin_isunordered($0, $1)"},
    {SpvOpIsNan, EITHER, .pattern = "$0 != $0"},
    {SpvOpIsInf, .pattern = "fabs($0) == INFINITY"},
    {SpvOpIsFinite, .pattern = "fabs($0) < INFINITY"},
    {SpvOpIsNormal, .pattern = "(fabs($0) < INFINITY) & (fabs($0) >= LEAST_NORMAL_$E0)"},
    {SpvOpSignBitSet, .pattern = "AS($I0, $b0) < 0"},

    {SpvOpSatConvertSToU, .pattern = "$Er_sat((s64)$s0)"},
    {SpvOpSatConvertUToS, .pattern = "$Ir_sat((u64)$0)"},
    {SpvOpConvertPtrToU, .pattern = "(u64)$0"},
    {SpvOpConvertUToPtr, .pattern = "(u64)$0"},
};

static const char *const roundings[][2] = {
    [SpvFPRoundingModeRTE] = {"rte", "rint"},
    [SpvFPRoundingModeRTZ] = {"rtz", "trunc"},
    [SpvFPRoundingModeRTP] = {"rtp", "ceil"},
    [SpvFPRoundingModeRTN] = {"rtn", "floor"},
};

/* `whole` is the pattern for a vector that is neither rounded nor saturated. */
static void put_to_integer(ofz_translator *self, const char *type, const char *source,
                           const char *whole)
{
    const ofz_definition *result = ofz_result(self);
    const char *rounding = "";
    char pattern[64];
    if (result->traits & OFZ_TRAIT_ROUNDED && *source == '$')
        rounding = roundings[result->literal % OFZ_COUNT(roundings)][1];
    snprintf(pattern, sizeof pattern,
             result->traits & OFZ_TRAIT_SATURATED ? "%s_sat(%s(%s))" : "(%s)%s(%s)", type, rounding,
             source);
    ofz_put_either(self, *rounding || result->traits & OFZ_TRAIT_SATURATED ? NULL : whole, pattern);
}

/* `exact` is the source in a type that the directed conversions take, or NULL if none rounds. */
static void put_to_float(ofz_translator *self, const char *source, const char *exact)
{
    const ofz_definition *result = ofz_result(self);
    uint32_t mode = result->traits & OFZ_TRAIT_ROUNDED ? result->literal % OFZ_COUNT(roundings) : 0;
    char pattern[64];
    if (ofz_is_half(self,
                    ofz_type(self, result))) /* a float holds every integer that a half does */
        snprintf(pattern, sizeof pattern, "=f16_%s(%s%s)", roundings[mode][0],
                 ofz_spirv_op(self->code) == SpvOpFConvert ? "" : "(f32)", source);
    else if (exact && mode != SpvFPRoundingModeRTE)
        snprintf(pattern, sizeof pattern, "$Er_%s(%s)", roundings[mode][0], exact);
    else
        snprintf(pattern, sizeof pattern, "%s", source);
    ofz_put_either(self, mode == SpvFPRoundingModeRTE ? source : NULL, pattern);
}

static bool put_conversion(ofz_translator *self)
{
    const ofz_definition *from = ofz_component(self, ofz_type(self, ofz_operand(self, 0)));
    switch (ofz_spirv_op(self->code)) {
    case SpvOpConvertFToU:
        put_to_integer(self, "$Er", "$0", "$0");
        break;
    case SpvOpConvertFToS:
        put_to_integer(self, "$Ir", "$0", "CONVERT($Ir, $0)");
        break;
    case SpvOpUConvert:
        put_to_integer(self, "$Er", "(u64)$0", "$0");
        break;
    case SpvOpSConvert:
        put_to_integer(self, "$Ir", "(s64)$s0", "$s0");
        break;
    case SpvOpConvertUToF:
        put_to_float(self, "$0", "(u64)$0");
        break;
    case SpvOpConvertSToF:
        put_to_float(self, "$s0", "(s64)$s0");
        break;
    case SpvOpFConvert:
        put_to_float(self, "$0", from->size == sizeof(double) ? "$0" : NULL);
        break;
    default:
        return false;
    }
    return true;
}

/* Folds the lanes of operand 0 into the result, with `step`. */
static bool put_fold(ofz_translator *self, const char *start, const char *step)
{
    ofz_put(self, start);
    for (self->lane = 1; self->lane < ofz_lanes(ofz_type(self, ofz_operand(self, 0))); self->lane++)
        ofz_put(self, step);
    self->lane = 0;
    ofz_put_lanes(self, "folded");
    fputs("} ", self->out);
    return true;
}

bool ofz_put_arithmetic(ofz_translator *self)
{
    SpvOp op = ofz_spirv_op(self->code);
    if (op == SpvOpAny || op == SpvOpAll)
        return put_fold(self, "{ u8 folded = $0; ",
                        op == SpvOpAny ? "folded |= $0; " : "folded &= $0; ");
    if (op == SpvOpDot)
        return put_fold(self, "{ $Fr folded = $0 * $1; ", "folded = $0 * $1 + folded; ");
    for (const struct row *row = rows; row < rows + OFZ_COUNT(rows); row++) {
        if (row->op != op)
            continue;
        const ofz_definition *result = ofz_result(self);
        if (row->without_wrapping && result->traits & OFZ_TRAIT_NO_SIGNED_WRAP &&
            ofz_lanes(ofz_type(self, result)) == 1)
            ofz_put_lanes(self, row->without_wrapping);
        else if (row->form == WHOLE)
            ofz_put_whole(self, row->pattern);
        else
            ofz_put_either(self, row->form == EITHER ? row->pattern : NULL, row->pattern);
        return true;
    }
    return put_conversion(self);
}
