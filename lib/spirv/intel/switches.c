/* Intel's optimizer narrows a switch on 64 bits to as few as its cases need, such as 3 or 45. The
 * compiler then crashes if the selector was extended with its sign. A switch on 32 bits is left as
 * it is, so each becomes that. */
#include "spirv/intel/faults.h"

enum { SELECTOR = 1, DEFAULT, FIRST_CASE };
enum { LOW_WORD, HIGH_WORD, LABEL, CASE_WORDS };

#define EACH_CASE(at, code)                                                                        \
    for (uint32_t at = FIRST_CASE; (at) + CASE_WORDS <= ofz_spirv_length(code); (at) += CASE_WORDS)

/* A case below this keeps its value. The others are numbered from it on, after the default. */
enum { LARGE = 1 << 30 };

static bool is_long_switch(const ofz_spirv_index *index, const uint32_t *code)
{
    return ofz_spirv_op(code) == SpvOpSwitch && ofz_spirv_length(code) >= FIRST_CASE &&
           ofz_spirv_type_of(index, code, SELECTOR)->size == 8;
}

static uint64_t old_value(const uint32_t *code, uint32_t at)
{
    return (uint64_t)code[at + HIGH_WORD] << 32 | code[at + LOW_WORD];
}

static uint32_t new_value(const uint32_t *code, uint32_t at)
{
    return old_value(code, at) < LARGE ? code[at + LOW_WORD] : LARGE + at;
}

static uint32_t compare_selector(ofz_rewrite *self, const uint32_t *code, SpvOp op, uint64_t value)
{
    const ofz_definition *wide = ofz_spirv_type_of(self->index, code, SELECTOR);
    const uint32_t other = ofz_rewrite_constant(self, wide, value);
    return OFZ_REWRITE_VALUE(self, op, ofz_rewrite_condition_type(self, wide), code[SELECTOR],
                             other);
}

static void switch_on_32_bits(ofz_rewrite *self, const uint32_t *code)
{
    const uint32_t narrow = ofz_spirv_get_type(&self->out, SpvOpTypeInt, (uint32_t[]){32, 0}, 2);
    const uint32_t is_small = compare_selector(self, code, SpvOpULessThan, LARGE);
    const uint32_t low = OFZ_REWRITE_VALUE(self, SpvOpUConvert, narrow, code[SELECTOR]);
    const uint32_t no_case = OFZ_REWRITE_VALUE(self, SpvOpConstant, narrow, LARGE);
    uint32_t selector = OFZ_REWRITE_VALUE(self, SpvOpSelect, narrow, is_small, low, no_case);
    EACH_CASE (at, code) {
        if (old_value(code, at) < LARGE)
            continue;
        const uint32_t matches = compare_selector(self, code, SpvOpIEqual, old_value(code, at));
        const uint32_t number = OFZ_REWRITE_VALUE(self, SpvOpConstant, narrow, new_value(code, at));
        selector = OFZ_REWRITE_VALUE(self, SpvOpSelect, narrow, matches, number, selector);
    }
    OFZ_SPIRV_EMIT(&self->out, SpvOpSwitch, selector, code[DEFAULT]);
    EACH_CASE (at, code)
        ofz_spirv_append(&self->out, (uint32_t[]){new_value(code, at), code[at + LABEL]}, 2);
}

const ofz_intel_fault ofz_intel_long_switch = {is_long_switch, switch_on_32_bits};
