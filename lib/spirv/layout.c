/* Sizes and alignments of types, as OpenCL lays them out. */
#include "spirv/definition.h"

enum { POINTER_SIZE = 8, MAX_VECTOR_SIZE = 128 };
enum { INHERITED_TRAITS = OFZ_TRAIT_HOLDS_POINTER | OFZ_TRAIT_HOLDS_HALF };

/* Small enough that no sum over a struct's members or a module's variables overflows. */
#define MAX_TYPE_SIZE ((size_t)1 << 40)

static size_t round_up(size_t size, size_t alignment)
{
    return alignment ? (size + alignment - 1) / alignment * alignment : size;
}

static void align_naturally(ofz_definition *type, size_t size)
{
    type->size = size <= MAX_VECTOR_SIZE ? size : 0;
    type->alignment = (uint32_t)type->size;
}

static void lay_out_sequence(const ofz_spirv_index *index, ofz_definition *type)
{
    const ofz_definition *element = ofz_spirv_operand(index, type->code, 2);
    type->traits |= element->traits & INHERITED_TRAITS;
    bool is_vector = ofz_spirv_is(type, SpvOpTypeVector);
    uint64_t count = is_vector ? ofz_spirv_word(type->code, 3)
                               : ofz_spirv_integer(ofz_spirv_operand(index, type->code, 3));
    size_t size;
    if (__builtin_mul_overflow(element->size, is_vector && count == 3 ? 4 : count, &size))
        size = SIZE_MAX;
    type->size = size;
    type->alignment = element->alignment;
    if (is_vector)
        align_naturally(type, size);
}

size_t ofz_spirv_place_member(const ofz_definition *type, const ofz_definition *member, size_t end)
{
    return type->traits & OFZ_TRAIT_PACKED ? end : round_up(end, member->alignment);
}

static void lay_out_struct(const ofz_spirv_index *index, ofz_definition *type)
{
    size_t size = 0;
    uint32_t widest = 1;
    for (uint32_t i = 2; i < ofz_spirv_length(type->code); i++) {
        const ofz_definition *member = ofz_spirv_operand(index, type->code, i);
        uint32_t alignment = type->traits & OFZ_TRAIT_PACKED ? 1 : member->alignment;
        size = ofz_spirv_place_member(type, member, size) + member->size;
        widest = OFZ_MAX(widest, alignment);
        type->traits |= member->traits & INHERITED_TRAITS;
    }
    type->size = round_up(size, widest);
    type->alignment = widest;
}

static void lay_out_pointer(ofz_definition *type)
{
    uint32_t storage = ofz_spirv_word(type->code, 2);
    align_naturally(type, POINTER_SIZE);
    if (storage != SpvStorageClassFunction && storage != SpvStorageClassWorkgroup)
        type->traits |= OFZ_TRAIT_HOLDS_POINTER;
}

static void lay_out(const ofz_spirv_index *index, ofz_definition *type)
{
    switch (ofz_spirv_op(type->code)) {
    case SpvOpTypeBool:
        align_naturally(type, 1);
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        align_naturally(type, ofz_spirv_word(type->code, 2) / 8);
        if (ofz_spirv_is(type, SpvOpTypeFloat) && type->size == 2)
            type->traits |= OFZ_TRAIT_HOLDS_HALF;
        break;
    case SpvOpTypeVector:
    case SpvOpTypeArray:
        lay_out_sequence(index, type);
        break;
    case SpvOpTypeStruct:
        lay_out_struct(index, type);
        break;
    default:
        break;
    }
}

offze_status ofz_spirv_lay_out_types(ofz_spirv_index *index)
{
    ofz_definition *end = index->definitions + index->definition_count;
    /* Only a pointer type may be used before it is defined. */
    for (ofz_definition *type = index->definitions; type < end; type++)
        if (ofz_spirv_is(type, SpvOpTypePointer))
            lay_out_pointer(type);
    for (ofz_definition *type = index->definitions; type < end; type++) {
        lay_out(index, type);
        if (type->size > MAX_TYPE_SIZE)
            return ofz_spirv_too_large("type %u is over the limit of %zu bytes", type->code[1],
                                       MAX_TYPE_SIZE);
    }
    return OFFZE_OK;
}
