/* A private struct stays in memory if an array in it has a variable index. Intel's optimizer then
 * gives a load of a member the constant that the member started with, even in a loop that goes on
 * to change it. It does so only for a variable of a struct's type, so each that holds an array
 * becomes an array of one struct. */
#include "spirv/intel/faults.h"

enum { STORAGE = OFZ_FIRST_OPERAND, INITIALIZER };
enum { POINTEE = 3 };      /* of a pointer's type */
enum { FIRST_MEMBER = 2 }; /* of a struct's type */

static const ofz_definition *pointee_of(const ofz_spirv_index *index, const uint32_t *variable)
{
    return ofz_spirv_operand(index, ofz_spirv_operand(index, variable, OFZ_RESULT_TYPE)->code,
                             POINTEE);
}

/* `budget` bounds the search of a module whose structs nest without end. */
static bool holds_array(const ofz_spirv_index *index, const ofz_definition *type, int *budget)
{
    if (!ofz_spirv_is(type, SpvOpTypeStruct))
        return ofz_spirv_is(type, SpvOpTypeArray);
    for (uint32_t i = FIRST_MEMBER; i < ofz_spirv_length(type->code); i++)
        if (--*budget < 0 || holds_array(index, ofz_spirv_operand(index, type->code, i), budget))
            return true;
    return false;
}

static bool is_private_struct(const ofz_spirv_index *index, const uint32_t *code)
{
    return ofz_spirv_op(code) == SpvOpVariable && ofz_spirv_length(code) == INITIALIZER &&
           code[STORAGE] == SpvStorageClassFunction &&
           ofz_spirv_is(pointee_of(index, code), SpvOpTypeStruct) &&
           holds_array(index, pointee_of(index, code), &(int){256});
}

static void wrap_in_array(ofz_rewrite *self, const uint32_t *code)
{
    ofz_spirv_writer *out = &self->out;
    const uint32_t count_type = ofz_spirv_get_type(out, SpvOpTypeInt, (uint32_t[]){32, 0}, 2);
    const uint32_t one = OFZ_REWRITE_VALUE(self, SpvOpConstant, count_type, 1);
    const uint32_t array = ofz_spirv_new_id(out), pointer = ofz_spirv_new_id(out);
    OFZ_SPIRV_EMIT(out, SpvOpTypeArray, array, pointee_of(self->index, code)->code[1], one);
    OFZ_SPIRV_EMIT(out, SpvOpTypePointer, pointer, SpvStorageClassFunction, array);

    const uint32_t variable =
        OFZ_REWRITE_VALUE(self, SpvOpVariable, pointer, SpvStorageClassFunction);
    const uint32_t alignment = ofz_spirv_operand(self->index, code, OFZ_RESULT)->alignment;
    if (alignment)
        OFZ_SPIRV_EMIT(out, SpvOpDecorate, variable, SpvDecorationAlignment, alignment);
    const ofz_alias alias = {code[OFZ_RESULT_TYPE], code[OFZ_RESULT], variable};
    if (ofz_vector_push(&self->aliases, alias) != OFFZE_OK)
        out->status = OFFZE_ERROR_OUT_OF_MEMORY;
}

const ofz_intel_fault ofz_intel_private_struct = {is_private_struct, wrap_in_array};
