/* Intel's optimizer turns x + a < b into x < b - a if a and b are constants, although the sum is
 * rounded and the result may differ. It leaves a constant minus x alone, so both sides are negated.
 * That is exact, and costs a GPU nothing. */
#include "spirv/intel/faults.h"

enum { LEFT = OFZ_FIRST_OPERAND, RIGHT };

enum { MAX_CONVERSIONS = 4 };

static bool is_known(const ofz_spirv_index *index, const uint32_t *code, uint32_t position)
{
    const ofz_definition *value = ofz_spirv_operand(index, code, position);
    for (int i = 0; i < MAX_CONVERSIONS; i++)
        if (ofz_spirv_is(value, SpvOpFConvert) || ofz_spirv_is(value, SpvOpConvertSToF) ||
            ofz_spirv_is(value, SpvOpConvertUToF))
            value = ofz_spirv_operand(index, value->code, OFZ_FIRST_OPERAND);
    return ofz_spirv_is(value, SpvOpConstant) || ofz_spirv_is(value, SpvOpConstantComposite) ||
           ofz_spirv_is(value, SpvOpConstantNull) || ofz_spirv_is(value, SpvOpSpecConstant);
}

static bool is_offset(const ofz_spirv_index *index, const uint32_t *code, uint32_t position)
{
    const ofz_definition *sum = ofz_spirv_operand(index, code, position);
    if (ofz_spirv_length(sum->code) <= RIGHT)
        return false;
    if (ofz_spirv_is(sum, SpvOpFAdd))
        return is_known(index, sum->code, LEFT) || is_known(index, sum->code, RIGHT);
    return ofz_spirv_is(sum, SpvOpFSub) && is_known(index, sum->code, RIGHT);
}

static bool compares_offset_with_constant(const ofz_spirv_index *index, const uint32_t *code)
{
    return ofz_spirv_op(code) >= SpvOpFOrdEqual &&
           ofz_spirv_op(code) <= SpvOpFUnordGreaterThanEqual &&
           ((is_offset(index, code, LEFT) && is_known(index, code, RIGHT)) ||
            (is_offset(index, code, RIGHT) && is_known(index, code, LEFT)));
}

static uint32_t negated(ofz_rewrite *self, const uint32_t *code, uint32_t position)
{
    const uint32_t *side = ofz_spirv_operand(self->index, code, position)->code;
    const uint32_t type = ofz_spirv_word(side, OFZ_RESULT_TYPE);
    if (!is_offset(self->index, code, position))
        return OFZ_REWRITE_VALUE(self, SpvOpFNegate, type, code[position]);
    if (ofz_spirv_op(side) == SpvOpFSub)
        return OFZ_REWRITE_VALUE(self, SpvOpFSub, type, side[RIGHT], side[LEFT]);
    const bool is_first = is_known(self->index, side, LEFT);
    const uint32_t offset =
        OFZ_REWRITE_VALUE(self, SpvOpFNegate, type, side[is_first ? LEFT : RIGHT]);
    return OFZ_REWRITE_VALUE(self, SpvOpFSub, type, offset, side[is_first ? RIGHT : LEFT]);
}

static void compare_negations(ofz_rewrite *self, const uint32_t *code)
{
    const uint32_t left = negated(self, code, LEFT), right = negated(self, code, RIGHT);
    OFZ_SPIRV_EMIT(&self->out, ofz_spirv_op(code), code[OFZ_RESULT_TYPE], code[OFZ_RESULT], right,
                   left);
}

const ofz_intel_fault ofz_intel_offset_comparison = {compares_offset_with_constant,
                                                     compare_negations};
