/* Where a private integer is also used through narrower types, as in a union with an array of
 * bytes, Intel's optimizer cuts its stores into pieces such as 24 or 56 bits. The compiler then
 * crashes on a piece of a sign-extended value. It cuts only stores of scalar integers, so the same
 * bits are stored as a float or a vector. The optimizer removes those casts afterwards. */
#include "spirv/intel/faults.h"

enum { SOURCE = OFZ_FIRST_OPERAND };           /* of a cast or an access chain */
enum { POINTER = 1, OBJECT, MEMORY_OPERANDS }; /* of a store */
enum { STORAGE = 2, POINTEE };                 /* of a pointer's type */
enum { FIRST_PART = 2 };                       /* of a struct, an array or a vector */

/* It ends the walks in a damaged module, whose definitions may form a circle. */
enum { MAX_DEPTH = 64 };

typedef struct overlaps {
    const ofz_spirv_index *index;
    bool *origins;
    bool in_any, in_unknown; /* the second is for an origin that is not a variable */
} overlaps;

static bool is_composite(const ofz_definition *type)
{
    return ofz_spirv_is(type, SpvOpTypeStruct) || ofz_spirv_is(type, SpvOpTypeArray) ||
           ofz_spirv_is(type, SpvOpTypeVector);
}

static const ofz_definition *pointee_of(const ofz_spirv_index *index, const ofz_definition *type)
{
    return ofz_spirv_operand(index, type->code, POINTEE);
}

static bool may_be_private(const ofz_definition *type)
{
    const uint32_t storage = ofz_spirv_word(type->code, STORAGE);
    return ofz_spirv_is(type, SpvOpTypePointer) &&
           (storage == SpvStorageClassFunction || storage == SpvStorageClassGeneric);
}

static bool derives_pointer(SpvOp op)
{
    return op == SpvOpBitcast || op == SpvOpPtrCastToGeneric || op == SpvOpGenericCastToPtr ||
           op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || op == SpvOpPtrAccessChain ||
           op == SpvOpInBoundsPtrAccessChain;
}

/* Whether a cast does more than go to the first member of what the pointer points to. */
static bool reinterprets(const ofz_spirv_index *index, const ofz_definition *cast)
{
    const ofz_definition *from = pointee_of(index, ofz_spirv_type_of(index, cast->code, SOURCE));
    const ofz_definition *to =
        pointee_of(index, ofz_spirv_operand(index, cast->code, OFZ_RESULT_TYPE));
    for (int depth = 0; from != to && is_composite(from) && depth < MAX_DEPTH; depth++)
        from = ofz_spirv_operand(index, from->code, FIRST_PART);
    return from != to && (from->size != to->size || is_composite(to));
}

/* Follows a pointer back as far as it can, and gives NULL if it is not into private memory. */
static const ofz_definition *origin_of(const ofz_spirv_index *index, const ofz_definition *pointer,
                                       bool *is_reinterpreted)
{
    for (int depth = 0; derives_pointer(ofz_spirv_op(pointer->code)) && depth < MAX_DEPTH;
         depth++) {
        *is_reinterpreted |= ofz_spirv_is(pointer, SpvOpBitcast) && reinterprets(index, pointer);
        pointer = ofz_spirv_operand(index, pointer->code, SOURCE);
    }
    return may_be_private(ofz_spirv_operand(index, pointer->code, OFZ_RESULT_TYPE)) ? pointer
                                                                                    : NULL;
}

static void note_use(overlaps *found, const uint32_t *code, uint32_t position)
{
    const ofz_spirv_index *index = found->index;
    bool is_reinterpreted = false;
    const ofz_definition *origin =
        origin_of(index, ofz_spirv_operand(index, code, position), &is_reinterpreted);
    if (!origin || !is_reinterpreted)
        return;
    found->origins[origin - index->definitions] = found->in_any = true;
    found->in_unknown |= !ofz_spirv_is(origin, SpvOpVariable);
}

/* The casts for a copy, or for the start and end of a variable's life, do not count. */
static void find_overlaps(overlaps *found)
{
    enum { LOADED = 3, FIRST_ARGUMENT = 4 };
    OFZ_EACH_INSTRUCTION (code, found->index->module) {
        if (ofz_spirv_op(code) == SpvOpLoad)
            note_use(found, code, LOADED);
        else if (ofz_spirv_op(code) == SpvOpStore)
            note_use(found, code, POINTER);
        else if (ofz_spirv_op(code) == SpvOpFunctionCall)
            for (uint32_t i = FIRST_ARGUMENT; i < ofz_spirv_length(code); i++)
                note_use(found, code, i);
    }
}

offze_status ofz_intel_find_cut_origins(const ofz_spirv_index *index, bool **origins)
{
    *origins = calloc(index->definition_count, sizeof **origins);
    if (!*origins)
        return ofz_out_of_memory();
    overlaps found = {index, *origins, false, false};
    find_overlaps(&found);
    /* A pointer from elsewhere, such as a parameter, may be into any variable. */
    for (size_t i = 0; i < index->definition_count; i++)
        (*origins)[i] |=
            ofz_spirv_is(&index->definitions[i], SpvOpVariable) ? found.in_unknown : found.in_any;
    return OFFZE_OK;
}

bool ofz_intel_is_cut_store(const ofz_spirv_index *index, const bool *origins, const uint32_t *code)
{
    if (ofz_spirv_op(code) != SpvOpStore)
        return false;
    const ofz_definition *stored = ofz_spirv_type_of(index, code, OBJECT);
    const ofz_definition *origin =
        origin_of(index, ofz_spirv_operand(index, code, POINTER), &(bool){false});
    return ofz_spirv_is(stored, SpvOpTypeInt) && (stored->size == 4 || stored->size == 8) &&
           origin && origins[origin - index->definitions];
}

void ofz_intel_store_whole(ofz_rewrite *self, const uint32_t *code)
{
    ofz_spirv_writer *out = &self->out;
    uint32_t type = ofz_spirv_get_type(out, SpvOpTypeFloat, (uint32_t[]){32}, 1);
    if (ofz_spirv_type_of(self->index, code, OBJECT)->size == 8) /* not every device has doubles */
        type = ofz_spirv_get_type(out, SpvOpTypeVector, (uint32_t[]){type, 2}, 2);
    const uint32_t storage =
        ofz_spirv_word(ofz_spirv_type_of(self->index, code, POINTER)->code, STORAGE);
    const uint32_t pointer_type =
        ofz_spirv_get_type(out, SpvOpTypePointer, (uint32_t[]){storage, type}, 2);
    const uint32_t pointer = OFZ_REWRITE_VALUE(self, SpvOpBitcast, pointer_type, code[POINTER]);
    const uint32_t object = OFZ_REWRITE_VALUE(self, SpvOpBitcast, type, code[OBJECT]);
    OFZ_SPIRV_EMIT(out, SpvOpStore, pointer, object);
    ofz_spirv_append(out, code + MEMORY_OPERANDS, ofz_spirv_length(code) - MEMORY_OPERANDS);
}
