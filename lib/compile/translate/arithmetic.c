/* Arithmetic, comparisons and conversions. */
#include "compile/translate/translator.h"

#define SIGNED_DIVISOR "SIGNED_DIVISOR($s0, $s1, ($Ir)(1ull << ($Nr - 1)))"

static const struct row {
    SpvOp op;
    enum { LANES, WHOLE } form; /* which of the writers of patterns it suits */
    const char *pattern;
    const char *without_wrapping; /* where the module promises that a signed result fits */
} rows[] = {
    {SpvOpSNegate, WHOLE, "NEGATED($w0)", "-$s0"},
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
    {SpvOpFRem, .pattern = "fmod_$Fr($0, $1)"},
    {SpvOpShiftLeftLogical, .pattern = "$w0 << $1"},
    {SpvOpShiftRightLogical, .pattern = "$0 >> $1"},
    {SpvOpShiftRightArithmetic, .pattern = "$s0 >> $1"},
    {SpvOpBitCount, .pattern = "count_ones_$W0($0)"},
    {SpvOpBitReverse, .pattern = "reversed_bits($0) >> (64 - $Nr)"},

    {SpvOpLogicalNot, .pattern = "!$0"},
    {SpvOpLogicalAnd, .pattern = "$0 & $1"},
    {SpvOpLogicalOr, .pattern = "$0 | $1"},
    {SpvOpLogicalEqual, .pattern = "$0 == $1"},
    {SpvOpLogicalNotEqual, .pattern = "$0 != $1"},
    {SpvOpIEqual, .pattern = "$0 == $1"},
    {SpvOpINotEqual, .pattern = "$0 != $1"},
    {SpvOpPtrEqual, .pattern = "$0 == $1"},
    {SpvOpPtrNotEqual, .pattern = "$0 != $1"},
    {SpvOpULessThan, .pattern = "$0 < $1"},
    {SpvOpULessThanEqual, .pattern = "$0 <= $1"},
    {SpvOpUGreaterThan, .pattern = "$0 > $1"},
    {SpvOpUGreaterThanEqual, .pattern = "$0 >= $1"},
    {SpvOpSLessThan, .pattern = "$s0 < $s1"},
    {SpvOpSLessThanEqual, .pattern = "$s0 <= $s1"},
    {SpvOpSGreaterThan, .pattern = "$s0 > $s1"},
    {SpvOpSGreaterThanEqual, .pattern = "$s0 >= $s1"},
    {SpvOpFOrdEqual, .pattern = "$0 == $1"},
    {SpvOpFOrdNotEqual, .pattern = "($0 < $1) | ($0 > $1)"},
    {SpvOpLessOrGreater, .pattern = "($0 < $1) | ($0 > $1)"},
    {SpvOpFOrdLessThan, .pattern = "$0 < $1"},
    {SpvOpFOrdLessThanEqual, .pattern = "$0 <= $1"},
    {SpvOpFOrdGreaterThan, .pattern = "$0 > $1"},
    {SpvOpFOrdGreaterThanEqual, .pattern = "$0 >= $1"},
    {SpvOpFUnordEqual, .pattern = "!($0 < $1) & !($0 > $1)"},
    {SpvOpFUnordNotEqual, .pattern = "$0 != $1"},
    {SpvOpFUnordLessThan, .pattern = "!($0 >= $1)"},
    {SpvOpFUnordLessThanEqual, .pattern = "!($0 > $1)"},
    {SpvOpFUnordGreaterThan, .pattern = "!($0 <= $1)"},
    {SpvOpFUnordGreaterThanEqual, .pattern = "!($0 < $1)"},
    {SpvOpOrdered, .pattern = "($0 == $0) & ($1 == $1)"},
    {SpvOpUnordered, .pattern = "($0 != $0) | ($1 != $1)"},
    {SpvOpIsNan, .pattern = "$0 != $0"},
    {SpvOpIsInf, .pattern = "fabs_$F0($0) == ENDLESS"},
    {SpvOpIsFinite, .pattern = "is_finite_$F0($0)"},
    {SpvOpIsNormal, .pattern = "is_finite_$F0($0) & (fabs_$F0($0) >= LEAST_NORMAL_$E0)"},
    {SpvOpSignBitSet, .pattern = "AS($I0, $b0) < 0"},

    {SpvOpSatConvertSToU, .pattern = "$Er_sat_s64($s0)"},
    {SpvOpSatConvertUToS, .pattern = "$Ir_sat_u64($0)"},
    {SpvOpConvertPtrToU, .pattern = "(u64)$0"},
    {SpvOpConvertUToPtr, .pattern = "(u64)$0"},
};

static const struct rounding {
    const char *suffix, *function;
} roundings[] = {
    [SpvFPRoundingModeRTE] = {"rte", "rint_$F0"},
    [SpvFPRoundingModeRTZ] = {"rtz", "trunc_$F0"},
    [SpvFPRoundingModeRTP] = {"rtp", "ceil_$F0"},
    [SpvFPRoundingModeRTN] = {"rtn", "floor_$F0"},
};

/* What is converted: its pattern, and the type in which the built-ins take it. */
typedef struct source {
    const char *value, *type;
    bool is_real;
} source;

static const source real = {"$0", "$F0", true}, natural = {"$0", "u64", false},
                    integer = {"$s0", "s64", false};

static const struct rounding *rounding_of(const ofz_definition *result)
{
    return &roundings[result->traits & OFZ_TRAIT_ROUNDED ? result->literal % OFZ_COUNT(roundings)
                                                         : SpvFPRoundingModeRTE];
}

static bool narrows_below_int(const ofz_translator *self)
{
    const ofz_definition *to = ofz_type(self, ofz_result(self));
    const size_t lanes = ofz_lanes(to), room = lanes == 3 ? 4 : lanes;
    return to->size < room * sizeof(uint32_t) &&
           to->size < ofz_type(self, ofz_operand(self, 0))->size;
}

static bool widens_from_below_int(const ofz_translator *self)
{
    const size_t from = ofz_component(self, ofz_type(self, ofz_operand(self, 0)))->size;
    return from < sizeof(uint32_t) &&
           from < ofz_component(self, ofz_type(self, ofz_result(self)))->size;
}

static void put_to_integer(ofz_translator *self, const char *type, source from)
{
    const ofz_definition *result = ofz_result(self);
    const char *rounding =
        result->traits & OFZ_TRAIT_ROUNDED && from.is_real ? rounding_of(result)->function : "";
    char pattern[64];
    /* A NaN is looked for before the rounding, which can then be part of the conversion. */
    if (result->traits & OFZ_TRAIT_SATURATED)
        snprintf(pattern, sizeof pattern, "%s%s_sat_%s(%s(%s))",
                 from.is_real ? "$0 != $0 ? 0 : " : "", type, from.type, rounding, from.value);
    else if (!from.is_real && narrows_below_int(self))
        snprintf(pattern, sizeof pattern, "(%s)TO_BE_NARROWED(%s)", type, from.value);
    else if (!from.is_real && widens_from_below_int(self))
        snprintf(pattern, sizeof pattern, "(%s)TO_BE_WIDENED(%s)", type, from.value);
    else
        snprintf(pattern, sizeof pattern, "(%s)%s(%s)", type, rounding, from.value);
    ofz_put_lanes(self, pattern);
}

static void put_to_real(ofz_translator *self, source from)
{
    const ofz_definition *result = ofz_result(self);
    const struct rounding *rounding = rounding_of(result);
    const bool widens =
        from.is_real && ofz_type(self, ofz_operand(self, 0))->size <= ofz_type(self, result)->size;
    char pattern[64];
    /* A float holds every integer that a half does. */
    if (ofz_is_half(self, ofz_type(self, result)))
        snprintf(pattern, sizeof pattern, "=half_%s(%s(%s))", rounding->suffix,
                 from.is_real ? "before_half_$F0" : "(f32)", from.value);
    else if (!widens && rounding != &roundings[SpvFPRoundingModeRTE])
        snprintf(pattern, sizeof pattern, "$Er_%s_%s(%s)", rounding->suffix, from.type, from.value);
    else
        snprintf(pattern, sizeof pattern, "%s", from.value);
    ofz_put_lanes(self, pattern);
}

static bool put_conversion(ofz_translator *self)
{
    const SpvOp op = ofz_spirv_op(self->code);
    switch (op) {
    case SpvOpConvertFToU:
    case SpvOpUConvert:
        put_to_integer(self, "$Er", op == SpvOpUConvert ? natural : real);
        break;
    case SpvOpConvertFToS:
    case SpvOpSConvert:
        put_to_integer(self, "$Ir", op == SpvOpSConvert ? integer : real);
        break;
    case SpvOpConvertUToF:
    case SpvOpConvertSToF:
        put_to_real(self, op == SpvOpConvertSToF ? integer : natural);
        break;
    case SpvOpFConvert:
        put_to_real(self, real);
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

static bool is_zero(const ofz_definition *value)
{
    return ofz_spirv_is(value, SpvOpConstantNull) ||
           (ofz_spirv_is(value, SpvOpConstant) && ofz_spirv_integer(value) == 0);
}

bool ofz_put_arithmetic(ofz_translator *self)
{
    SpvOp op = ofz_spirv_op(self->code);
    if (op == SpvOpAny || op == SpvOpAll)
        return put_fold(self, "{ u32 folded = $0; ",
                        op == SpvOpAny ? "folded |= $0; " : "folded &= $0; ");
    if (op == SpvOpDot)
        return put_fold(self, "{ $Fr folded = $0 * $1; ", "folded = mad_$Fr($0, $1, folded); ");
    for (const struct row *row = rows; row < rows + OFZ_COUNT(rows); row++) {
        if (row->op != op)
            continue;
        const ofz_definition *result = ofz_result(self);
        /* The promise does not hold for the lanes of a gang that are not active. */
        if (row->without_wrapping && result->traits & OFZ_TRAIT_NO_SIGNED_WRAP &&
            ofz_lanes(ofz_type(self, result)) == 1 && !self->values)
            ofz_put_lanes(self, row->without_wrapping);
        else if (op == SpvOpISub && is_zero(ofz_operand(self, 0)))
            ofz_put_whole(self, "NEGATED($w1)");
        else if (row->form == WHOLE)
            ofz_put_whole(self, row->pattern);
        else
            ofz_put_lanes(self, row->pattern);
        return true;
    }
    return put_conversion(self);
}
