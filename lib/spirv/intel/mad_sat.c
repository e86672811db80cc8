/* Intel's mad_sat of signed longs takes 0 times a negative number for an overflow. So the sum is
 * made here, in 128 bits: it fits if its high half only repeats the sign of its low half. */
#include <spirv/unified1/OpenCL.std.h>

#include "spirv/intel/faults.h"

enum { LIBRARY = OFZ_FIRST_OPERAND, FACTOR = OFZ_FIRST_LIBRARY_ARGUMENT, OTHER_FACTOR, ADDEND };

static bool is_long_mad_sat(const ofz_spirv_index *index, const uint32_t *code)
{
    return ofz_spirv_calls_library(index, code) &&
           ofz_spirv_word(code, OFZ_LIBRARY_FUNCTION) == OpenCLstd_SMad_sat &&
           ofz_scalar_size(index, ofz_spirv_type_of(index, code, ADDEND)) == 8;
}

static void add_in_128_bits(ofz_rewrite *self, const uint32_t *code)
{
    const ofz_definition *longs = ofz_spirv_type_of(self->index, code, ADDEND);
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
        LONG(SpvOpExtInst, code[LIBRARY], OpenCLstd_SMul_hi, code[FACTOR], code[OTHER_FACTOR]);
    high = LONG(SpvOpIAdd, high, addend_high);
    high = LONG(SpvOpIAdd, high, carry);

    const uint32_t low_sign = LONG(SpvOpShiftRightArithmetic, low, to_sign);
    const uint32_t high_sign = LONG(SpvOpShiftRightArithmetic, high, to_sign);
    const uint32_t fits = OFZ_REWRITE_VALUE(self, SpvOpIEqual, condition, high, low_sign);
    ofz_rewrite_choose(self, code, fits, low, LONG(SpvOpBitwiseXor, high_sign, maximum));
#undef LONG
}

const ofz_intel_fault ofz_intel_long_mad_sat = {is_long_mad_sat, add_in_128_bits};
