/* Intel's optimizer turns the tests a * b / a != b and ULONG_MAX / a < b into an intrinsic that
 * gives a pair. The compiler then crashes if the optimizer has also frozen that pair. So the
 * dividend is disguised, with the lowest bit of a * (a + 1), which is always 0. */
#include "spirv/intel/faults.h"

enum { DIVIDEND = OFZ_FIRST_OPERAND, DIVISOR };
enum { FACTOR = OFZ_FIRST_OPERAND, OTHER_FACTOR };

/* C promotes a narrow type, and may cut the product back to it. */
enum { MAX_CONVERSIONS = 4 };

static const ofz_definition *unconverted(const ofz_spirv_index *index, const uint32_t *code,
                                         uint32_t position)
{
    const ofz_definition *value = ofz_spirv_operand(index, code, position);
    for (int i = 0; i < MAX_CONVERSIONS; i++)
        if (ofz_spirv_is(value, SpvOpUConvert) || ofz_spirv_is(value, SpvOpSConvert))
            value = ofz_spirv_operand(index, value->code, OFZ_FIRST_OPERAND);
    return value;
}

static bool tests_product(const ofz_spirv_index *index, const uint32_t *code)
{
    if (ofz_spirv_op(code) != SpvOpUDiv && ofz_spirv_op(code) != SpvOpSDiv)
        return false;
    const ofz_definition *dividend = unconverted(index, code, DIVIDEND);
    const ofz_definition *divisor = unconverted(index, code, DIVISOR);
    if (!ofz_spirv_is(ofz_spirv_type_of(index, code, DIVISOR), SpvOpTypeInt) ||
        ofz_spirv_is(divisor, SpvOpConstant))
        return false;
    if (ofz_spirv_is(dividend, SpvOpConstant))
        return ofz_spirv_op(code) == SpvOpUDiv && ofz_spirv_signed(index, dividend) == -1;
    return ofz_spirv_is(dividend, SpvOpIMul) &&
           (unconverted(index, dividend->code, FACTOR) == divisor ||
            unconverted(index, dividend->code, OTHER_FACTOR) == divisor);
}

static void disguise_dividend(ofz_rewrite *self, const uint32_t *code)
{
    const uint32_t type = code[OFZ_RESULT_TYPE], divisor = code[DIVISOR];
    const uint32_t one =
        ofz_rewrite_constant(self, ofz_spirv_type_of(self->index, code, DIVISOR), 1);
    const uint32_t next = OFZ_REWRITE_VALUE(self, SpvOpIAdd, type, divisor, one);
    const uint32_t even = OFZ_REWRITE_VALUE(self, SpvOpIMul, type, divisor, next);
    const uint32_t zero = OFZ_REWRITE_VALUE(self, SpvOpBitwiseAnd, type, even, one);
    const uint32_t dividend = OFZ_REWRITE_VALUE(self, SpvOpBitwiseXor, type, code[DIVIDEND], zero);
    OFZ_SPIRV_EMIT(&self->out, ofz_spirv_op(code), type, code[OFZ_RESULT], dividend, divisor);
}

const ofz_intel_fault ofz_intel_overflow_check = {tests_product, disguise_dividend};
