/* Two of Intel's built-in functions for the high half of a product are wrong. */
#include <spirv/unified1/OpenCL.std.h>

#include "spirv/intel/faults.h"

enum { FACTOR = OFZ_FIRST_LIBRARY_ARGUMENT, OTHER_FACTOR, ADDEND };

/* mad_sat of signed longs takes 0 times a negative number for an overflow. */
static bool is_long_mad_sat(const ofz_spirv_index *index, const uint32_t *code)
{
    return ofz_calls_with_size(index, code, OpenCLstd_SMad_sat, 8) &&
           ofz_spirv_length(code) > ADDEND;
}

/* The sum fits if its high half only repeats the sign of its low half. */
static void add_in_128_bits(ofz_rewrite *self, const uint32_t *code)
{
    const ofz_definition *longs = ofz_spirv_type_of(self->index, code, FACTOR);
    const uint32_t type = code[OFZ_RESULT_TYPE],
                   condition = ofz_rewrite_condition_type(self, longs);
    const uint32_t zero = ofz_rewrite_constant(self, longs, 0);
    const uint32_t one = ofz_rewrite_constant(self, longs, 1);
    const uint32_t to_sign = ofz_rewrite_constant(self, longs, 63);
    const uint32_t maximum = ofz_rewrite_constant(self, longs, INT64_MAX);

#define LONG(op, ...) OFZ_REWRITE_VALUE(self, op, type, __VA_ARGS__)
    const uint32_t product = LONG(SpvOpIMul, code[FACTOR], code[OTHER_FACTOR]);
    const uint32_t low = LONG(SpvOpIAdd, product, code[ADDEND]);
    const uint32_t carries = OFZ_REWRITE_VALUE(self, SpvOpULessThan, condition, low, product);
    const uint32_t carry = LONG(SpvOpSelect, carries, one, zero);
    const uint32_t addend_high = LONG(SpvOpShiftRightArithmetic, code[ADDEND], to_sign);
    uint32_t high =
        LONG(SpvOpExtInst, code[OFZ_LIBRARY], OpenCLstd_SMul_hi, code[FACTOR], code[OTHER_FACTOR]);
    high = LONG(SpvOpIAdd, high, addend_high);
    high = LONG(SpvOpIAdd, high, carry);

    const uint32_t low_sign = LONG(SpvOpShiftRightArithmetic, low, to_sign);
    const uint32_t high_sign = LONG(SpvOpShiftRightArithmetic, high, to_sign);
    const uint32_t fits = OFZ_REWRITE_VALUE(self, SpvOpIEqual, condition, high, low_sign);
    ofz_rewrite_choose(self, code, fits, low, LONG(SpvOpBitwiseXor, high_sign, maximum));
#undef LONG
}

/* mul_hi and mad_hi of unsigned shorts multiply them as signed ints. So the optimizer takes the top
 * bit of the result to be 0. */
static bool is_short_mul_hi(const ofz_spirv_index *index, const uint32_t *code)
{
    return (ofz_calls_with_size(index, code, OpenCLstd_UMul_hi, 2) &&
            ofz_spirv_length(code) > OTHER_FACTOR) ||
           (ofz_calls_with_size(index, code, OpenCLstd_UMad_hi, 2) &&
            ofz_spirv_length(code) > ADDEND);
}

/* Read with a sign, a large factor is 2^16 less, which takes the other factor off the high half. */
static void correct_signed_product(ofz_rewrite *self, const uint32_t *code)
{
    const uint32_t type = code[OFZ_RESULT_TYPE], a = code[FACTOR], b = code[OTHER_FACTOR];
    const uint32_t to_sign =
        ofz_rewrite_constant(self, ofz_spirv_type_of(self->index, code, FACTOR), 15);
#define SHORT(op, ...) OFZ_REWRITE_VALUE(self, op, type, __VA_ARGS__)
    const uint32_t a_sign = SHORT(SpvOpShiftRightArithmetic, a, to_sign);
    const uint32_t b_sign = SHORT(SpvOpShiftRightArithmetic, b, to_sign);
    const uint32_t for_a = SHORT(SpvOpBitwiseAnd, a_sign, b);
    const uint32_t for_b = SHORT(SpvOpBitwiseAnd, b_sign, a);
    uint32_t rest = SHORT(SpvOpIAdd, for_a, for_b);
    if (code[OFZ_LIBRARY_FUNCTION] == OpenCLstd_UMad_hi)
        rest = SHORT(SpvOpIAdd, rest, code[ADDEND]);
    const uint32_t high = SHORT(SpvOpExtInst, code[OFZ_LIBRARY], OpenCLstd_SMul_hi, a, b);
#undef SHORT
    OFZ_SPIRV_EMIT(&self->out, SpvOpIAdd, type, code[OFZ_RESULT], high, rest);
}

const ofz_intel_fault ofz_intel_short_mul_hi = {is_short_mul_hi, correct_signed_product};
const ofz_intel_fault ofz_intel_long_mad_sat = {is_long_mad_sat, add_in_128_bits};
