#include "spirv/intel/rewrite.h"

enum { TYPE_ID = 1, COMPONENT_TYPE, COMPONENT_COUNT };
enum { MAX_COMPONENTS = 16 };

static const ofz_definition *scalar_of(const ofz_spirv_index *index, const ofz_definition *type)
{
    return ofz_spirv_is(type, SpvOpTypeVector)
               ? ofz_spirv_operand(index, type->code, COMPONENT_TYPE)
               : type;
}

size_t ofz_scalar_size(const ofz_spirv_index *index, const ofz_definition *type)
{
    return scalar_of(index, type)->size;
}

bool ofz_calls_with_size(const ofz_spirv_index *index, const uint32_t *code, uint32_t function,
                         size_t size)
{
    return ofz_spirv_calls_library(index, code) &&
           ofz_spirv_word(code, OFZ_LIBRARY_FUNCTION) == function &&
           ofz_scalar_size(index, ofz_spirv_type_of(index, code, OFZ_FIRST_LIBRARY_ARGUMENT)) ==
               size;
}

uint32_t ofz_rewrite_value(ofz_rewrite *self, SpvOp op, uint32_t type, const uint32_t *operands,
                           size_t count)
{
    const uint32_t id = ofz_spirv_new_id(&self->out);
    OFZ_SPIRV_EMIT(&self->out, op, type, id);
    ofz_spirv_append(&self->out, operands, count);
    return id;
}

uint32_t ofz_rewrite_again(ofz_rewrite *self, const uint32_t *code)
{
    return ofz_rewrite_value(self, ofz_spirv_op(code), code[OFZ_RESULT_TYPE],
                             code + OFZ_FIRST_OPERAND, ofz_spirv_length(code) - OFZ_FIRST_OPERAND);
}

uint32_t ofz_rewrite_constant(ofz_rewrite *self, const ofz_definition *type, uint64_t bits)
{
    const ofz_definition *scalar = scalar_of(self->index, type);
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    const uint32_t each =
        ofz_rewrite_value(self, SpvOpConstant, ofz_spirv_word(scalar->code, TYPE_ID), words,
                          scalar->size == 8 ? 2 : 1);
    if (scalar == type)
        return each;
    uint32_t components[MAX_COMPONENTS];
    for (size_t i = 0; i < MAX_COMPONENTS; i++)
        components[i] = each;
    return ofz_rewrite_value(self, SpvOpConstantComposite, type->code[TYPE_ID], components,
                             OFZ_MIN(ofz_spirv_word(type->code, COMPONENT_COUNT), MAX_COMPONENTS));
}

uint32_t ofz_rewrite_condition_type(ofz_rewrite *self, const ofz_definition *compared)
{
    const uint32_t scalar = ofz_spirv_get_type(&self->out, SpvOpTypeBool, (uint32_t[1]){0}, 0);
    if (!ofz_spirv_is(compared, SpvOpTypeVector))
        return scalar;
    const uint32_t shape[] = {scalar, ofz_spirv_word(compared->code, COMPONENT_COUNT)};
    return ofz_spirv_get_type(&self->out, SpvOpTypeVector, shape, OFZ_COUNT(shape));
}

void ofz_rewrite_choose(ofz_rewrite *self, const uint32_t *code, uint32_t condition, uint32_t then,
                        uint32_t otherwise)
{
    OFZ_SPIRV_EMIT(&self->out, SpvOpSelect, code[OFZ_RESULT_TYPE], code[OFZ_RESULT], condition,
                   then, otherwise);
}
