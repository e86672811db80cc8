/* Intel's optimizer narrows a switch on 64 bits to as few as its cases need, such as 3. The
 * compiler then crashes if the selector was extended from a truth value. A switch on 32 bits is
 * left as it is, so one whose cases allow it becomes that. */
#include "spirv/intel/faults.h"

enum { SELECTOR = 1, DEFAULT, FIRST_CASE };
enum { LOW_WORD, HIGH_WORD, LABEL, CASE_WORDS };

/* Every selector that does not fit becomes this, which is then no case. */
#define NO_CASE UINT32_MAX

static bool is_long_switch(const ofz_spirv_index *index, const uint32_t *code)
{
    if (ofz_spirv_op(code) != SpvOpSwitch || ofz_spirv_length(code) < FIRST_CASE ||
        ofz_spirv_type_of(index, code, SELECTOR)->size != 8)
        return false;
    for (uint32_t at = FIRST_CASE; at + CASE_WORDS <= ofz_spirv_length(code); at += CASE_WORDS)
        if (code[at + HIGH_WORD] != 0 || code[at + LOW_WORD] == NO_CASE)
            return false;
    return true;
}

static void switch_on_32_bits(ofz_rewrite *self, const uint32_t *code)
{
    const ofz_definition *wide = ofz_spirv_type_of(self->index, code, SELECTOR);
    const uint32_t narrow = ofz_spirv_get_type(&self->out, SpvOpTypeInt, (uint32_t[]){32, 0}, 2);
    const uint32_t limit = ofz_rewrite_constant(self, wide, NO_CASE);
    const uint32_t no_case = OFZ_REWRITE_VALUE(self, SpvOpConstant, narrow, NO_CASE);
    const uint32_t condition = ofz_rewrite_condition_type(self, wide);
    const uint32_t fits = OFZ_REWRITE_VALUE(self, SpvOpULessThan, condition, code[SELECTOR], limit);
    const uint32_t low = OFZ_REWRITE_VALUE(self, SpvOpUConvert, narrow, code[SELECTOR]);
    const uint32_t selector = OFZ_REWRITE_VALUE(self, SpvOpSelect, narrow, fits, low, no_case);
    OFZ_SPIRV_EMIT(&self->out, SpvOpSwitch, selector, code[DEFAULT]);
    for (uint32_t at = FIRST_CASE; at + CASE_WORDS <= ofz_spirv_length(code); at += CASE_WORDS)
        ofz_spirv_append(&self->out, (uint32_t[]){code[at + LOW_WORD], code[at + LABEL]}, 2);
}

const ofz_intel_fault ofz_intel_long_switch = {is_long_switch, switch_on_32_bits};
