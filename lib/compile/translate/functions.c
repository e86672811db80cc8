/* Functions: their variables, their blocks, and the branches between those. */
#include "compile/translate/translator.h"

enum { MOST_INLINED_LONG_CALLS = 64 };

/* Where variables have their names, `c` may be one of them, so the parameter is c$. */
#define CONTEXT_BY_ITS_NAME "HIDDEN PRIVATE const context *c = c$;\n"

static void start_instruction(ofz_translator *self, const uint32_t *code)
{
    self->code = code;
    self->first = ofz_spirv_result_position(code) + 1;
    self->lane = 0;
}

static bool is_void(const ofz_translator *self, const ofz_definition *value)
{
    return ofz_spirv_is(ofz_type(self, value), SpvOpTypeVoid);
}

static bool has_body(const ofz_definition *function)
{
    while (ofz_spirv_is(++function, SpvOpFunctionParameter))
        continue;
    return ofz_spirv_is(function, SpvOpLabel);
}

static void put_call(ofz_translator *self)
{
    const ofz_definition *function = ofz_operand(self, 0);
    if (!has_body(function))
        ofz_refuse(self, "it calls %s, which is not defined",
                   function->name ? function->name : "?");
    ofz_want(self, function);
    ofz_put(self, is_void(self, ofz_result(self)) ? "" : "$vr = ");
    ofz_put_function_name(self, function);
    fputs("(c", self->out);
    for (uint32_t i = 1; i < ofz_operand_count(self); i++) {
        fputs(", ", self->out);
        ofz_put_value(self, ofz_operand(self, i));
    }
    fputs("); ", self->out);
}

static bool is_remark(const ofz_translator *self, const uint32_t *code)
{
    SpvOp op = ofz_spirv_op(code);
    return op == SpvOpLine || op == SpvOpNoLine || op == SpvOpNop ||
           ofz_spirv_is_debug_info(&self->index, code);
}

/* A phi takes the value that the branch to its block left in pID, so all change at once. */
static void put_jump(ofz_translator *self, uint32_t from, const ofz_definition *label)
{
    if (!ofz_spirv_is(label, SpvOpLabel)) {
        ofz_refuse(self, "it branches to %u, which is no label", ofz_id(label));
        return;
    }
    fputs("{ ", self->out);
    for (const uint32_t *code = label->code + ofz_spirv_length(label->code);
         ofz_spirv_op(code) == SpvOpPhi || is_remark(self, code); code += ofz_spirv_length(code)) {
        for (uint32_t i = 3; ofz_spirv_op(code) == SpvOpPhi && i < ofz_spirv_length(code); i += 2) {
            if (ofz_spirv_word(code, i + 1) != from)
                continue;
            fprintf(self->out, "p%u = ", code[2]);
            ofz_put_value(self, ofz_spirv_operand(&self->index, code, i));
            fputs("; ", self->out);
        }
    }
    fprintf(self->out, "goto %s%u; } ", ofz_note_of(self, label)->has_hint ? "again" : "l",
            ofz_id(label));
}

static void put_switch(ofz_translator *self, uint32_t from)
{
    uint32_t words = ofz_type(self, ofz_operand(self, 0))->size > sizeof(uint32_t) ? 2 : 1;
    ofz_put(self, "switch ($0) { ");
    for (uint32_t i = 2; i + words < ofz_operand_count(self); i += words + 1) {
        unsigned long long high = words == 2 ? ofz_literal(self, i + 1) : 0;
        ofz_put(self, "case ($T0)");
        fprintf(self->out, "%#llxul: ", high << 32 | ofz_literal(self, i));
        put_jump(self, from, ofz_operand(self, i + words));
    }
    fputs("default: ", self->out);
    put_jump(self, from, ofz_operand(self, 1));
    fputs("} ", self->out);
}

static bool put_branch(ofz_translator *self, uint32_t from)
{
    switch (ofz_spirv_op(self->code)) {
    case SpvOpBranch:
        put_jump(self, from, ofz_operand(self, 0));
        break;
    case SpvOpBranchConditional:
        ofz_put(self, "if ($0) ");
        put_jump(self, from, ofz_operand(self, 1));
        put_jump(self, from, ofz_operand(self, 2));
        break;
    case SpvOpSwitch:
        put_switch(self, from);
        break;
    case SpvOpReturnValue:
        ofz_put(self, "result = $v0; goto done; ");
        break;
    case SpvOpReturn:
    case SpvOpUnreachable:
        fputs("goto done; ", self->out);
        break;
    default:
        return false;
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
        fputs("_Pragma(\"nounroll\")", self->out);
    else if (hints & SpvLoopControlPartialCountMask && count > 0 && count <= INT32_MAX)
        fprintf(self->out, "_Pragma(\"unroll %u\")", count);
    else if (hints & SpvLoopControlUnrollMask)
        fputs("_Pragma(\"unroll\")", self->out);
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

static void put_operation(ofz_translator *self)
{
    if (!ofz_put_memory(self) && !ofz_put_composite(self) && !ofz_put_arithmetic(self) &&
        !ofz_put_library_call(self) && !ofz_put_atomic(self) && !ofz_put_collective(self)) {
        if (ofz_spirv_result_position(self->code) == 2) /* its type may say more */
            ofz_put(self, "$Tr $T0");
        ofz_refuse(self, "it has SPIR-V's instruction %u", ofz_spirv_op(self->code));
    }
}

static void put_instruction(ofz_translator *self, uint32_t *block)
{
    switch (ofz_spirv_op(self->code)) {
    case SpvOpLabel:
        *block = self->code[1];
        put_label(self, ofz_spirv_operand(&self->index, self->code, 1));
        break;
    case SpvOpPhi:
        fprintf(self->out, "v%u = p%u; ", self->code[2], self->code[2]);
        break;
    case SpvOpVariable:
        if (ofz_operand_count(self) > 1)
            ofz_put(self, "*(__typeof__($T1) PRIVATE *)$vr = $v1; ");
        break;
    case SpvOpFunctionCall:
        if (!ofz_put_atomic(self))
            put_call(self);
        break;
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpUndef:
    case SpvOpLoopMerge:
    case SpvOpLoopControlINTEL:
    case SpvOpSelectionMerge:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
    case SpvOpAssumeTrueKHR:
        break;
    default:
        if (!is_remark(self, self->code) && !put_branch(self, *block))
            put_operation(self);
    }
}

/* All that belongs to one line of the user's stays on one line here. */
static void put_body(ofz_translator *self, const ofz_definition *function)
{
    uint32_t block = 0;
    bool follows_source = false;
    OFZ_EACH_IN_FUNCTION (code, function) {
        start_instruction(self, code);
        if (ofz_spirv_op(code) == SpvOpLine && ofz_literal(self, 1) > 0 &&
            ofz_literal(self, 1) <= INT32_MAX) {
            const char *file = ofz_spirv_text(ofz_operand(self, 0)->code, 2);
            fprintf(self->out, "\n#line %u ", ofz_literal(self, 1));
            ofz_put_string(self, file, strlen(file));
            fputc('\n', self->out);
            follows_source = true;
        }
        put_instruction(self, &block);
        if (!follows_source)
            fputc('\n', self->out);
    }
}

static void declare(ofz_translator *self, const ofz_definition *value)
{
    uint32_t id = ofz_id(value);
    if (ofz_spirv_is(value, SpvOpFunctionParameter) && !(value->traits & OFZ_TRAIT_BY_VALUE))
        return;
    const char *hidden = self->names_variables ? "HIDDEN " : "";
    if (ofz_spirv_is(value, SpvOpFunctionParameter) || !is_void(self, value))
        fputs(hidden, self->out);
    if (ofz_spirv_is(value, SpvOpFunctionParameter)) { /* the function gets a copy of its own */
        ofz_put_storage(self, value);
        fprintf(self->out, " m%u; __builtin_memcpy(&m%u, v%u, %zu); v%u = (PRIVATE u8 *)&m%u;\n",
                id, id, id, ofz_part(self, ofz_type(self, value), 3)->size, id, id);
    } else if (ofz_spirv_is(value, SpvOpVariable)) {
        ofz_put_storage(self, value);
        fprintf(self->out, " m%u;\n", id);
    } else if (!is_void(self, value)) {
        ofz_put_type(self, ofz_type(self, value));
        fprintf(self->out, " v%u;\n", id);
    }
    if (ofz_spirv_is(value, SpvOpPhi))
        fprintf(self->out, "%s__typeof__(v%u) p%u;\n", hidden, id, id);
}

static void put_head(ofz_translator *self, const ofz_definition *function)
{
    bool stays_apart = ofz_spirv_is(function, SpvOpFunction) &&
                       ofz_spirv_word(function->code, 3) & SpvFunctionControlDontInlineMask;
    fputs(stays_apart ? "static " : "INLINE ", self->out);
    ofz_put_type(self, ofz_type(self, function));
    fputc(' ', self->out);
    ofz_put_function_name(self, function);
    fprintf(self->out, "(PRIVATE const context *c%s", self->names_variables ? "$" : "");
    for (const ofz_definition *each = function + 1; ofz_spirv_is(each, SpvOpFunctionParameter);
         each++) {
        fputs(", ", self->out);
        ofz_put_type(self, ofz_type(self, each));
        bool is_restricted = each->traits & OFZ_TRAIT_NO_ALIAS &&
                             ofz_spirv_is(ofz_type(self, each), SpvOpTypePointer);
        fprintf(self->out, " %sv%u", is_restricted ? "restrict " : "", ofz_id(each));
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

static void put_contents(ofz_translator *self, const ofz_definition *function)
{
    size_t long_calls = 0;
    for (const ofz_definition *each = function + 1; each->owner == function; each++) {
        ofz_note_of(self, each)->has_hint = ofz_note_of(self, each)->is_named = false;
        if (ofz_spirv_result_position(each->code) == 2)
            declare(self, each);
        if (ofz_calls_long_function(self, each->code))
            long_calls += ofz_lanes(ofz_type(self, each));
    }
    self->calls_apart = long_calls > MOST_INLINED_LONG_CALLS;
    if (!is_void(self, function)) {
        fputs(self->names_variables ? "HIDDEN " : "", self->out);
        ofz_put_type(self, ofz_type(self, function));
        fputs(" result;\n", self->out);
    }
    put_body(self, function);
    fprintf(self->out, "done: return%s;\n}\n", is_void(self, function) ? "" : " result");
}

/* The contents are written first, since the source's names must not hide what those call. */
static void put_named_contents(ofz_translator *self, const ofz_definition *function)
{
    char *body = NULL;
    size_t length;
    self->out = open_memstream(&body, &length);
    if (self->out)
        put_contents(self, function);
    const bool is_whole = self->out && fclose(self->out) == 0 && body;
    self->out = self->definitions;
    if (!is_whole) {
        self->status = ofz_out_of_memory();
        free(body);
        return;
    }
    ofz_declare_named_variables(self, function, body);
    for (const ofz_definition *each = function + 1; each->owner == function; each++)
        if (ofz_spirv_is(each, SpvOpVariable) && !ofz_note_of(self, each)->is_named)
            fprintf(self->out, "HIDDEN PRIVATE u8 *n%u = 0;\n", ofz_id(each));
    fprintf(self->out, "{ " CONTEXT_BY_ITS_NAME "%s}\n", body);
    free(body);
}

void ofz_define_function(ofz_translator *self, const ofz_definition *function)
{
    open_function(self, function);
    (self->names_variables ? put_named_contents : put_contents)(self, function);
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
    fputs(self->names_variables ? CONTEXT_BY_ITS_NAME : "", self->out);
    start_instruction(self, code);
    self->computed = constant;
    ofz_put(self, "$Tr $vr; ");
    put_operation(self);
    ofz_put(self, "return $vr;\n}\n");
    self->computed = NULL;
}
