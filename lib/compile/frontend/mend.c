#include "compile/frontend/mend.h"

#include "compile/frontend/blocks.h"

typedef struct mender {
    const ofz_spirv_index *index;
    ofz_spirv_writer *out;
    bool *is_gone, *is_reached, *is_merge; /* by place in the index */
    bool *has_no_wrap;                     /* two for each place: of one sign and of the other */
    uint32_t conditions[17];               /* the types of vectors of bool, by their length */
    ofz_definitions labels;
} mender;

static size_t place_of(const mender *self, const uint32_t *code, uint32_t position)
{
    return (size_t)(ofz_spirv_operand(self->index, code, position) - self->index->definitions);
}

static bool is_cast_or_offset(SpvOp op)
{
    return op == SpvOpBitcast || op == SpvOpPtrCastToGeneric || op == SpvOpInBoundsPtrAccessChain ||
           (op >= SpvOpAccessChain && op <= SpvOpPtrAccessChain);
}

/* The strings of an annotation are left behind as function variables outside any function. */
static offze_status survey(mender *self)
{
    for (size_t i = 1; i < self->index->definition_count; i++) {
        const ofz_definition *each = &self->index->definitions[i];
        const uint32_t *code = each->code;
        SpvOp op = ofz_spirv_op(code);
        self->is_gone[i] = op == SpvOpVariable
                               ? each->owner == each && code[3] == SpvStorageClassFunction
                               : is_cast_or_offset(op) && self->is_gone[place_of(self, code, 3)];
        if (op == SpvOpTypeVector && code[3] < OFZ_COUNT(self->conditions) &&
            ofz_spirv_is(ofz_spirv_operand(self->index, code, 2), SpvOpTypeBool))
            self->conditions[code[3]] = code[1];
        /* Built-ins that a driver provides have reserved or dotted names. */
        if (each->traits & OFZ_TRAIT_IMPORTED && each->name[0] != '_' && !strchr(each->name, '.'))
            return ofz_fail(OFFZE_ERROR_NOT_FOUND, "%s is declared and used, but not defined",
                            each->name);
    }
    return OFFZE_OK;
}

/* clang passes a class with a copy constructor or a destructor by an address, which no host has. */
static offze_status check_parameters(const ofz_spirv_index *index)
{
    OFZ_EACH (entry, &index->entry_points)
        for (const ofz_definition *parameter = entry->function + 1;
             ofz_spirv_is(parameter, SpvOpFunctionParameter); parameter++) {
            const ofz_definition *type = ofz_spirv_operand(index, parameter->code, 1);
            if (ofz_spirv_is(type, SpvOpTypePointer) && type->code[2] == SpvStorageClassFunction &&
                !(parameter->traits & OFZ_TRAIT_BY_VALUE))
                return ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                                "a parameter of kernel %s is not trivially copyable", entry->name);
        }
    return OFFZE_OK;
}

/* Before SPIR-V 1.4, a choice between vectors needs a vector of conditions. It is built by
 * insertions, since older readers crash on an OpCompositeConstruct of what is not constant. */
static void put_select(mender *self, const uint32_t *code)
{
    const ofz_definition *type = ofz_spirv_operand(self->index, code, 1);
    const ofz_definition *condition_type = ofz_spirv_type_of(self->index, code, 3);
    uint32_t condition = code[3];
    if (ofz_spirv_is(type, SpvOpTypeVector) && ofz_spirv_is(condition_type, SpvOpTypeBool)) {
        uint32_t count = type->code[3], *vector = &self->conditions[count];
        if (!*vector)
            OFZ_SPIRV_EMIT(self->out, SpvOpTypeVector, *vector = ofz_spirv_new_id(self->out),
                           condition_type->code[1], count);
        OFZ_SPIRV_EMIT(self->out, SpvOpUndef, *vector, condition = ofz_spirv_new_id(self->out));
        for (uint32_t i = 0; i < count; i++) {
            uint32_t next = ofz_spirv_new_id(self->out);
            OFZ_SPIRV_EMIT(self->out, SpvOpCompositeInsert, *vector, next, code[3], condition, i);
            condition = next;
        }
    }
    OFZ_SPIRV_EMIT(self->out, SpvOpSelect, code[1], code[2], condition, code[4], code[5]);
}

/* LLVM lists a block once for each case of a switch that it comes by, and SPIR-V once in all. */
static void put_phi(mender *self, const uint32_t *code)
{
    ofz_spirv_emit(self->out, SpvOpPhi, code + 1, 2);
    for (uint32_t i = 3; i + 1 < ofz_spirv_length(code); i += 2) {
        uint32_t first = 3;
        while (code[first + 1] != code[i + 1])
            first += 2;
        if (first == i)
            ofz_spirv_append(self->out, code + i, 2);
    }
}

/* OpLoopMerge must come just before a branch, and its merge block must have no other role. In a
 * kernel it carries only a hint to unroll. */
static void put_loop_merge(mender *self, const uint32_t *code)
{
    SpvOp next = ofz_spirv_op(code + ofz_spirv_length(code));
    bool *is_merge = &self->is_merge[place_of(self, code, 1)];
    if ((next != SpvOpBranch && next != SpvOpBranchConditional) || code[1] == code[2] || *is_merge)
        return;
    *is_merge = true;
    ofz_spirv_copy(self->out, code);
}

static void put_block(mender *self, const ofz_definition *label)
{
    const uint32_t *end = ofz_end_of_block(label);
    for (const uint32_t *code = label->code + ofz_spirv_length(label->code); code < end;
         code += ofz_spirv_length(code)) {
        SpvOp op = ofz_spirv_op(code);
        if (op == SpvOpSelect)
            put_select(self, code);
        else if (op == SpvOpPhi)
            put_phi(self, code);
        else if (op == SpvOpLoopMerge)
            put_loop_merge(self, code);
        else if (op != SpvOpVariable &&
                 !(is_cast_or_offset(op) && self->is_gone[place_of(self, code, 2)]))
            ofz_spirv_copy(self->out, code);
    }
}

static offze_status put_function(mender *self, const ofz_definition *function)
{
    OFZ_TRY(ofz_order_blocks(self->index, function, self->is_reached, &self->labels));
    ofz_spirv_copy(self->out, function->code);
    for (size_t i = 1; ofz_spirv_is(&function[i], SpvOpFunctionParameter); i++)
        ofz_spirv_copy(self->out, function[i].code);
    OFZ_EACH (label, &self->labels) {
        ofz_spirv_copy(self->out, (*label)->code);
        /* The variables must come first. */
        for (size_t i = 1; label == self->labels.items && function[i].owner == function; i++)
            if (ofz_spirv_is(&function[i], SpvOpVariable))
                ofz_spirv_copy(self->out, function[i].code);
        put_block(self, *label);
    }
    ofz_spirv_emit(self->out, SpvOpFunctionEnd, NULL, 0);
    return OFFZE_OK;
}

/* The names of labels and temporaries would be a quarter of the module. */
static bool deserves_name(const ofz_definition *named)
{
    return named->owner == named || ofz_spirv_is(named, SpvOpFunctionParameter) ||
           ofz_spirv_is(named, SpvOpVariable);
}

/* From SPIR-V 1.4 on, an entry point lists variables of every storage class. */
static void put_entry_point(const mender *self, const uint32_t *code)
{
    uint32_t first = 4 + (uint32_t)(strlen(ofz_spirv_text(code, 3)) / sizeof *code);
    ofz_spirv_emit(self->out, SpvOpEntryPoint, code + 1, first - 1);
    for (uint32_t i = first; i < ofz_spirv_length(code); i++)
        if (!self->is_gone[place_of(self, code, i)])
            ofz_spirv_append(self->out, &code[i], 1);
}

/* With opaque pointers, a constant offset in bytes may be applied to a pointer of another type. */
static bool lacks_cast(const mender *self, const uint32_t *code)
{
    return ofz_spirv_op(code) == SpvOpSpecConstantOp && ofz_spirv_length(code) == 6 &&
           (code[3] == SpvOpPtrAccessChain || code[3] == SpvOpInBoundsPtrAccessChain) &&
           ofz_spirv_type_of(self->index, code, 4)->code[1] != code[1];
}

static void put_cast_and_offset(const mender *self, const uint32_t *code)
{
    uint32_t cast = ofz_spirv_new_id(self->out);
    OFZ_SPIRV_EMIT(self->out, SpvOpSpecConstantOp, code[1], cast, SpvOpBitcast, code[4]);
    OFZ_SPIRV_EMIT(self->out, SpvOpSpecConstantOp, code[1], code[2], code[3], cast, code[5]);
}

/* A value that an earlier phi uses is said twice not to wrap. */
static bool is_repeated(const mender *self, const uint32_t *code)
{
    if (code[2] != SpvDecorationNoSignedWrap && code[2] != SpvDecorationNoUnsignedWrap)
        return false;
    bool *was_said = &self->has_no_wrap[2 * place_of(self, code, 1) + (code[2] & 1)];
    const bool is_repeat = *was_said;
    *was_said = true;
    return is_repeat;
}

static bool keeps(const mender *self, const uint32_t *code)
{
    SpvOp op = ofz_spirv_op(code);
    if (op == SpvOpDecorate && is_repeated(self, code))
        return false;
    uint32_t subject = op == SpvOpName || op == SpvOpDecorate ? 1 : ofz_spirv_result_position(code);
    if (op == SpvOpName && !deserves_name(ofz_spirv_operand(self->index, code, 1)))
        return false;
    return !subject || !self->is_gone[place_of(self, code, subject)];
}

static offze_status mend(mender *self)
{
    bool in_functions = false;
    OFZ_TRY(check_parameters(self->index));
    OFZ_TRY(survey(self));
    OFZ_EACH_INSTRUCTION (code, self->index->module) {
        SpvOp op = ofz_spirv_op(code);
        in_functions |= op == SpvOpFunction;
        if (op == SpvOpFunction)
            OFZ_TRY(put_function(self, ofz_spirv_operand(self->index, code, 2)));
        else if (op == SpvOpEntryPoint)
            put_entry_point(self, code);
        else if (lacks_cast(self, code))
            put_cast_and_offset(self, code);
        else if (!in_functions && keeps(self, code))
            ofz_spirv_copy(self->out, code);
    }
    return OFFZE_OK;
}

offze_status ofz_mend(const ofz_spirv_index *index, ofz_spirv_writer *out)
{
    size_t count = index->definition_count;
    bool *marks = calloc(5 * count, sizeof *marks);
    if (!marks)
        return ofz_out_of_memory();
    mender self = {index,
                   out,
                   .is_gone = marks,
                   .is_reached = marks + count,
                   .is_merge = marks + 2 * count,
                   .has_no_wrap = marks + 3 * count};
    offze_status status = mend(&self);
    ofz_vector_free(&self.labels);
    free(marks);
    return status;
}
