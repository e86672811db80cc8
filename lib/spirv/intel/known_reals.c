/* Some of Intel's built-in functions convert a real to an integer that cannot hold it, and rely on
 * what the GPU then gives. Where the optimizer knows the real, it takes the result as undefined,
 * and drops the stores and the loop conditions that use it. So such a result must never be chosen.
 *
 * convert_int_sat and convert_uint_sat clamp a float to the type's maximum, which as a float is one
 * too large. rint, and through it the conversions that round to even, take a double's parity from
 * an unsigned long. */
#include <spirv/unified1/OpenCL.std.h>

#include "spirv/intel/faults.h"

enum { FLOAT_2_TO_31 = 0x4f000000, FLOAT_2_TO_32 = 0x4f800000 };
#define DOUBLE_2_TO_52 UINT64_C(0x4330000000000000)
#define DOUBLE_SIGN (UINT64_C(1) << 63)

static bool saturates_real(const ofz_spirv_index *index, const uint32_t *code, size_t size)
{
    return (ofz_spirv_op(code) == SpvOpConvertFToS || ofz_spirv_op(code) == SpvOpConvertFToU) &&
           ofz_spirv_operand(index, code, OFZ_RESULT)->traits & OFZ_TRAIT_SATURATED &&
           ofz_scalar_size(index, ofz_spirv_type_of(index, code, OFZ_FIRST_OPERAND)) == size;
}

static uint32_t rounding_of(const ofz_spirv_index *index, const uint32_t *code)
{
    const ofz_definition *result = ofz_spirv_operand(index, code, OFZ_RESULT);
    return result->traits & OFZ_TRAIT_ROUNDED ? result->literal : SpvFPRoundingModeRTZ;
}

static uint32_t convert_again(ofz_rewrite *self, const uint32_t *code, uint32_t rounding)
{
    const uint32_t id =
        OFZ_REWRITE_VALUE(self, ofz_spirv_op(code), code[OFZ_RESULT_TYPE], code[OFZ_FIRST_OPERAND]);
    OFZ_SPIRV_EMIT(&self->out, SpvOpDecorate, id, SpvDecorationSaturatedConversion);
    OFZ_SPIRV_EMIT(&self->out, SpvOpDecorate, id, SpvDecorationFPRoundingMode, rounding);
    return id;
}

static uint32_t compare(ofz_rewrite *self, SpvOp op, const uint32_t *code, uint32_t position,
                        uint64_t limit)
{
    const ofz_definition *type = ofz_spirv_type_of(self->index, code, position);
    const uint32_t bound = ofz_rewrite_constant(self, type, limit);
    return OFZ_REWRITE_VALUE(self, op, ofz_rewrite_condition_type(self, type), code[position],
                             bound);
}

/* Any other double is whole, infinite or NaN, and needs no rounding. */
static uint32_t may_have_fraction(ofz_rewrite *self, const uint32_t *code, uint32_t position)
{
    const uint32_t below = compare(self, SpvOpFOrdLessThan, code, position, DOUBLE_2_TO_52);
    const uint32_t above =
        compare(self, SpvOpFOrdGreaterThan, code, position, DOUBLE_SIGN | DOUBLE_2_TO_52);
    const uint32_t condition =
        ofz_rewrite_condition_type(self, ofz_spirv_type_of(self->index, code, position));
    return OFZ_REWRITE_VALUE(self, SpvOpLogicalAnd, condition, below, above);
}

static bool saturates_float_to_int(const ofz_spirv_index *index, const uint32_t *code)
{
    return saturates_real(index, code, 4) &&
           ofz_scalar_size(index, ofz_spirv_operand(index, code, OFZ_RESULT_TYPE)) == 4;
}

static void choose_maximum(ofz_rewrite *self, const uint32_t *code)
{
    const bool has_sign = ofz_spirv_op(code) == SpvOpConvertFToS;
    const uint32_t is_over = compare(self, SpvOpFOrdGreaterThanEqual, code, OFZ_FIRST_OPERAND,
                                     has_sign ? FLOAT_2_TO_31 : FLOAT_2_TO_32);
    const uint32_t maximum =
        ofz_rewrite_constant(self, ofz_spirv_operand(self->index, code, OFZ_RESULT_TYPE),
                             has_sign ? INT32_MAX : UINT32_MAX);
    ofz_rewrite_choose(self, code, is_over, maximum,
                       convert_again(self, code, rounding_of(self->index, code)));
}

static bool converts_double_to_even(const ofz_spirv_index *index, const uint32_t *code)
{
    return saturates_real(index, code, 8) && rounding_of(index, code) == SpvFPRoundingModeRTE;
}

static void convert_large_without_rounding(ofz_rewrite *self, const uint32_t *code)
{
    const uint32_t is_small = may_have_fraction(self, code, OFZ_FIRST_OPERAND);
    const uint32_t rounded = convert_again(self, code, SpvFPRoundingModeRTE);
    ofz_rewrite_choose(self, code, is_small, rounded,
                       convert_again(self, code, SpvFPRoundingModeRTZ));
}

static bool is_rint_of_double(const ofz_spirv_index *index, const uint32_t *code)
{
    return ofz_calls_with_size(index, code, OpenCLstd_Rint, 8);
}

static void keep_large_as_it_is(ofz_rewrite *self, const uint32_t *code)
{
    const uint32_t is_small = may_have_fraction(self, code, OFZ_FIRST_LIBRARY_ARGUMENT);
    const uint32_t rounded = ofz_rewrite_again(self, code);
    ofz_rewrite_choose(self, code, is_small, rounded, code[OFZ_FIRST_LIBRARY_ARGUMENT]);
}

const ofz_intel_fault ofz_intel_float_saturation = {saturates_float_to_int, choose_maximum};
const ofz_intel_fault ofz_intel_double_conversion = {converts_double_to_even,
                                                     convert_large_without_rounding};
const ofz_intel_fault ofz_intel_double_rint = {is_rint_of_double, keep_large_as_it_is};
