/* Functions: their variables, their blocks, and the branches between those. */
#include "compile/translate/translator.h"

enum { MOST_INLINED_LONG_CALLS = 64 };

typedef struct writer {
    ofz_translator *translator;
    const ofz_definition *label; /* of the present block */
    const ofz_masks *masks;      /* NULL unless the function keeps them */
    size_t debugged_bytes;       /* see DEBUGGED in cpu.h */
} writer;

/* The present block's place in the flow of the masks, or OFZ_NO_BLOCK. */
static uint32_t block_with_masks(const writer *self)
{
    return self->masks ? ofz_note_of(self->translator, self->label)->number : OFZ_NO_BLOCK;
}

/* A phi takes the value that the branch to its block left in pID, so all change at once. */
static void put_moves(ofz_translator *self, const ofz_definition *from, const ofz_definition *to)
{
    for (const uint32_t *code = to->code + ofz_spirv_length(to->code);
         ofz_spirv_op(code) == SpvOpPhi || ofz_is_remark(&self->index, code);
         code += ofz_spirv_length(code)) {
        for (uint32_t i = 3; ofz_spirv_op(code) == SpvOpPhi && i < ofz_spirv_length(code); i += 2) {
            if (ofz_spirv_word(code, i + 1) != ofz_id(from))
                continue;
            fprintf(self->out, "p%u = ", code[2]);
            ofz_put_value(self, ofz_spirv_operand(&self->index, code, i));
            fputs("; ", self->out);
        }
    }
}

/* `edge` is the number of the jump among its block's. A NULL label is the function's end. */
static void put_jump(const writer *job, uint32_t edge, const ofz_definition *label)
{
    ofz_translator *self = job->translator;
    if (label && !ofz_spirv_is(label, SpvOpLabel)) {
        ofz_refuse(self, "it branches to %u, which is no label", ofz_id(label));
        return;
    }
    fputs("{ ", self->out);
    if (label)
        put_moves(self, job->label, label);
    if (block_with_masks(job) != OFZ_NO_BLOCK)
        ofz_put_way(self, job->masks, block_with_masks(job), edge);
    else if (label)
        fprintf(self->out, "goto %s%u; ", ofz_note_of(self, label)->has_hint ? "again" : "l",
                ofz_id(label));
    else
        fputs("goto done; ", self->out);
    fputs("} ", self->out);
}

static void put_switch(const writer *job)
{
    ofz_translator *self = job->translator;
    const uint32_t step = ofz_type(self, ofz_operand(self, 0))->size > sizeof(uint32_t) ? 3 : 2;
    ofz_put(self, "switch ($0) { ");
    for (uint32_t number = 0; 1 + (number + 1) * step < ofz_operand_count(self); number++) {
        ofz_put_case(self, self->code, number);
        fputs(": ", self->out);
        put_jump(job, 1 + number, ofz_operand(self, 1 + (number + 1) * step));
    }
    fputs("default: ", self->out);
    put_jump(job, 0, ofz_operand(self, 1));
    fputs("} ", self->out);
}

static bool put_branch(const writer *job)
{
    ofz_translator *self = job->translator;
    const SpvOp op = ofz_spirv_op(self->code);
    if (op < SpvOpBranch || op > SpvOpUnreachable || op == SpvOpKill)
        return false;
    if (block_with_masks(job) != OFZ_NO_BLOCK)
        ofz_put_parting(self, job->masks, block_with_masks(job));
    if (op == SpvOpSwitch) {
        put_switch(job);
    } else if (op == SpvOpBranchConditional) {
        ofz_put(self, "if ($0) ");
        put_jump(job, 0, ofz_operand(self, 1));
        put_jump(job, 1, ofz_operand(self, 2));
    } else {
        ofz_put(self, op == SpvOpReturnValue ? "result = $v0; " : "");
        put_jump(job, 0, op == SpvOpBranch ? ofz_operand(self, 0) : NULL);
    }
    return true;
}

/* The count that a hint gives follows the other hints' operands. */
static void put_unrolling(ofz_translator *self, const uint32_t *merge)
{
    const uint32_t earlier = SpvLoopControlDependencyLengthMask | SpvLoopControlMinIterationsMask |
                             SpvLoopControlMaxIterationsMask | SpvLoopControlIterationMultipleMask |
                             SpvLoopControlPeelCountMask;
    uint32_t hints = merge[3];
    uint32_t count = ofz_spirv_word(merge, 4 + (uint32_t)__builtin_popcount(hints & earlier));
    if (hints & SpvLoopControlDontUnrollMask)
        fputs("UNROLL(1)", self->out);
    else if (hints & SpvLoopControlPartialCountMask && count > 0 && count <= INT32_MAX)
        fprintf(self->out, "UNROLL(%u)", count);
    else if (hints & SpvLoopControlUnrollMask)
        fputs("UNROLL()", self->out);
}

/* Only a statement can carry a hint, so the branches back to a hinted loop go through a `for`. */
static void put_label(ofz_translator *self, const ofz_definition *label)
{
    const uint32_t *code = label->code + ofz_spirv_length(label->code);
    uint32_t id = ofz_id(label);
    while (ofz_spirv_op(code) != SpvOpLoopMerge && ofz_spirv_op(code) != SpvOpLabel &&
           ofz_spirv_op(code) != SpvOpFunctionEnd)
        code += ofz_spirv_length(code);
    fprintf(self->out, "l%u:; ", id);
    if (ofz_spirv_op(code) != SpvOpLoopMerge || !ofz_spirv_word(code, 3))
        return;
    ofz_note_of(self, label)->has_hint = true;
    put_unrolling(self, code);
    fprintf(self->out, " for (;;) { goto body%u; again%u:; } body%u:; ", id, id, id);
}

static void put_instruction(writer *job, const uint32_t *code)
{
    ofz_translator *self = job->translator;
    const SpvOp op = ofz_spirv_op(code);
    ofz_start_instruction(self, code);
    if (op == SpvOpLabel)
        put_label(self, job->label = ofz_spirv_operand(&self->index, code, 1));
    else if (op == SpvOpPhi)
        fprintf(self->out, "v%u = p%u; ", code[2], code[2]);
    else if (op != SpvOpFunction && op != SpvOpFunctionParameter && op != SpvOpUndef &&
             !ofz_is_remark(&self->index, code) && !(job->label && put_branch(job)))
        ofz_put_operation(self, code);
}

/* All that belongs to one line of the user's stays on one line here. */
static void put_blocks(writer *job, const ofz_definition *function)
{
    bool follows_source = false;
    OFZ_EACH_IN_FUNCTION (code, function) {
        if (ofz_spirv_op(code) == SpvOpLine)
            follows_source |= ofz_put_line(job->translator, code);
        put_instruction(job, code);
        if (!follows_source)
            fputc('\n', job->translator->out);
    }
}

/* Declares `prefix` and the id as a variable of the definition's type, or for the prefix m of the
 * type that it points to. */
static void declare(writer *job, char prefix, const ofz_definition *value)
{
    ofz_translator *self = job->translator;
    const ofz_definition *type = ofz_type(self, value);
    if (self->names_variables) {
        const uint32_t scale = ofz_spirv_is(ofz_component(self, type), SpvOpTypeBool) ? 4 : 1;
        const size_t size =
            prefix == 'm' ? ofz_pointee(&self->index, value)->size : scale * type->size;
        const size_t alignment = prefix == 'm' ? ofz_variable_alignment(&self->index, value)
                                               : OFZ_MAX(scale * type->alignment, 1);
        const size_t offset = (job->debugged_bytes + alignment - 1) / alignment * alignment;
        job->debugged_bytes = offset + OFZ_MAX(size, 1);
        fprintf(self->out, "#define %c%u DEBUGGED(", prefix, ofz_id(value));
        if (prefix == 'm')
            fputs("u8", self->out);
        else
            ofz_put_type(self, type);
        fprintf(self->out, ", %zu)\n", offset);
        return;
    }
    if (prefix == 'm')
        ofz_put_storage(self, value);
    else
        ofz_put_type(self, type);
    fprintf(self->out, " %c%u;\n", prefix, ofz_id(value));
}

static bool has_storage(const ofz_translator *self, const ofz_definition *value)
{
    return ofz_spirv_is(value, SpvOpVariable) ||
           (ofz_spirv_is(value, SpvOpFunctionParameter) && value->traits & OFZ_TRAIT_BY_VALUE &&
            ofz_spirv_is(ofz_type(self, value), SpvOpTypePointer));
}

static void declare_values(writer *job, const ofz_definition *function)
{
    ofz_translator *self = job->translator;
    size_t long_calls = 0;
    for (const ofz_definition *each = function + 1; each->owner == function; each++) {
        ofz_note_of(self, each)->has_hint = ofz_note_of(self, each)->is_named = false;
        if (ofz_spirv_result_position(each->code) != 2 || ofz_is_void(self, each))
            continue;
        if (!ofz_spirv_is(each, SpvOpFunctionParameter))
            declare(job, 'v', each);
        if (ofz_spirv_is(each, SpvOpPhi))
            declare(job, 'p', each);
        if (has_storage(self, each))
            declare(job, 'm', each);
        if (ofz_spirv_calls_library(&self->index, each->code) &&
            ofz_cost_of_call(each->code, NULL) == OFZ_CALL_LONG)
            long_calls += ofz_lanes(ofz_type(self, each));
    }
    self->calls_apart = long_calls > MOST_INLINED_LONG_CALLS;
    if (self->names_variables)
        fprintf(self->out, "DEBUGGED_VALUES(%zu);\n", job->debugged_bytes + 1);
    if (!ofz_is_void(self, function)) {
        ofz_put_type(self, ofz_type(self, function));
        fputs(" result;\n", self->out);
    }
}

/* A function has a copy of its own of each struct that it takes by value. */
static void point_to_storage(ofz_translator *self, const ofz_definition *function)
{
    for (const ofz_definition *each = function + 1; each->owner == function; each++) {
        if (!has_storage(self, each))
            continue;
        const uint32_t id = ofz_id(each);
        const ofz_memory_access copy = ofz_describe_own_copy(&self->index, each);
        if (ofz_spirv_is(each, SpvOpFunctionParameter) && copy.size > 0)
            fprintf(self->out, "COPY(%llu, %u, &m%u, v%u); ", (unsigned long long)copy.size,
                    copy.alignment, id, id);
        fprintf(self->out, "v%u = (pointer)&m%u;\n", id, id);
    }
}

static void put_head(ofz_translator *self, const ofz_definition *function)
{
    fputs(ofz_is_apart(self, function) ? "APART " : "INLINE ", self->out);
    ofz_put_type(self, ofz_type(self, function));
    fputc(' ', self->out);
    ofz_put_function_name(self, function);
    fprintf(self->out, "(const context *ctx%s",
            ofz_takes_mask(self, function) ? ", u32 lanes" : "");
    for (const ofz_definition *each = function + 1; ofz_spirv_is(each, SpvOpFunctionParameter);
         each++) {
        fputs(", ", self->out);
        ofz_put_type(self, ofz_type(self, each));
        const bool is_restricted = each->traits & OFZ_TRAIT_NO_ALIAS && !has_storage(self, each) &&
                                   ofz_spirv_is(ofz_type(self, each), SpvOpTypePointer);
        fprintf(self->out, " %sv%u", is_restricted ? "RESTRICT " : "", ofz_id(each));
    }
    fputc(')', self->out);
}

static void open_function(ofz_translator *self, const ofz_definition *function)
{
    self->out = self->declarations;
    put_head(self, function);
    fputs(";\n", self->out);
    self->out = self->definitions;
    put_head(self, function);
    fputs("\n{\n", self->out);
}

void ofz_define_function(ofz_translator *self, const ofz_definition *function)
{
    writer job = {.translator = self};
    ofz_masks masks = {0};
    open_function(self, function);
    declare_values(&job, function);
    if (ofz_takes_mask(self, function)) {
        ofz_masks_start(self, function, &masks);
        job.masks = self->status == OFFZE_OK ? &masks : NULL;
    }
    point_to_storage(self, function);
    if (self->names_variables)
        ofz_declare_named_variables(self, function);
    put_blocks(&job, function);
    if (job.masks)
        ofz_put_meetings(self, job.masks);
    fprintf(self->out, "done: return%s;\n}\n", ofz_is_void(self, function) ? "" : " result");
    ofz_masks_free(&masks);
    self->calls_apart = false;
}

void ofz_define_constant(ofz_translator *self, const ofz_definition *constant)
{
    /* The operation of an OpSpecConstantOp is as an instruction of its own would be. */
    uint32_t words[OFZ_MAX_NESTING] = {0}, length = ofz_spirv_length(constant->code);
    const uint32_t *code = constant->code;
    if (ofz_spirv_is(constant, SpvOpSpecConstantOp) && length > 3 && length <= OFZ_COUNT(words)) {
        words[0] = (length - 1) << SpvWordCountShift | (code[3] & SpvOpCodeMask);
        memcpy(&words[1], &code[1], 2 * sizeof *code);
        memcpy(&words[3], &code[4], (length - 4) * sizeof *code);
        code = words;
    }
    open_function(self, constant);
    ofz_start_instruction(self, code);
    self->computed = constant;
    ofz_put(self, "$Tr $vr; ");
    ofz_put_operation(self, code);
    ofz_put(self, "return $vr;\n}\n");
    self->computed = NULL;
}
