/* From a draft to words. The writer sorts instructions into their sections. Here each declaration
 * is put after those that it uses. */
#include "spirv/draft/draft.h"
#include "spirv/draft/encoding.h"
#include "spirv/writer.h"

enum { UNWRITTEN, ANNOUNCED, WRITTEN };

/* What fits an instruction beside the words for its opcode, its type and its id. */
enum { MOST_PARTS = UINT16_MAX - 3 };

static void put_word(ofz_spirv_writer *out, uint32_t word)
{
    ofz_spirv_append(out, &word, 1);
}

static void put_operands(ofz_spirv_writer *out, const ofz_inst *inst)
{
    const bool is_composite =
        inst->op == SpvOpConstantComposite || inst->op == SpvOpSpecConstantComposite;
    for (size_t i = 0; i <= inst->count; i++) {
        if (inst->text && ofz_has_text_after(inst, i))
            ofz_spirv_append_text(out, inst->text);
        if (i == inst->count)
            break;
        if (is_composite && i > 0 && i % MOST_PARTS == 0)
            ofz_spirv_emit(out,
                           inst->op == SpvOpConstantComposite
                               ? SpvOpConstantCompositeContinuedINTEL
                               : SpvOpSpecConstantCompositeContinuedINTEL,
                           NULL, 0);
        const ofz_term term = inst->operands[i];
        put_word(out, ofz_is_id(inst, i) ? term.inst->id : (uint32_t)term.literal);
        if (ofz_words_of_term(inst, i) == 2)
            put_word(out, (uint32_t)(term.literal >> 32));
    }
}

static void put(ofz_spirv_writer *out, const ofz_inst *inst)
{
    for (const ofz_inst *note = inst->notes; note; note = note->next) {
        OFZ_SPIRV_EMIT(out, note->op, inst->id);
        put_operands(out, note);
    }
    ofz_spirv_emit(out, inst->op, NULL, 0);
    if (inst->type)
        put_word(out, inst->type->id);
    if (inst->id)
        put_word(out, inst->id);
    put_operands(out, inst);
}

static void put_declaration(ofz_spirv_writer *out, ofz_inst *inst);

/* Types may use a pointer type that is only announced, which is how a struct points to its kind. */
static void put_used(ofz_spirv_writer *out, const ofz_inst *user, ofz_inst *used)
{
    if (used && used->parent == user->parent && (used->mark != ANNOUNCED || user->type) &&
        !(ofz_is_debug(user) && ofz_is_debug(used)))
        put_declaration(out, used);
}

static void put_declaration(ofz_spirv_writer *out, ofz_inst *inst)
{
    if (inst->mark == WRITTEN)
        return;
    inst->mark = WRITTEN;
    if (inst->op == SpvOpTypeForwardPointer && inst->forward_pointer->pointer->mark == UNWRITTEN)
        inst->forward_pointer->pointer->mark = ANNOUNCED;
    put_used(out, inst, inst->type);
    OFZ_EACH_ID (operand, inst)
        put_used(out, inst, operand->inst);
    put(out, inst);
}

static void put_block(ofz_spirv_writer *out, const ofz_inst *label)
{
    const ofz_inst *line = NULL;
    OFZ_EACH_CHILD (inst, label) {
        /* Nothing may come between a merge and its branch. */
        const bool follows_merge = inst->previous && (inst->previous->op == SpvOpLoopMerge ||
                                                      inst->previous->op == SpvOpSelectionMerge);
        if (inst->line && inst->line != line && !follows_merge)
            put(out, line = inst->line);
        put(out, inst);
    }
}

static void put_function(ofz_spirv_writer *out, const ofz_inst *function)
{
    put(out, function);
    OFZ_EACH_CHILD (child, function) {
        put(out, child);
        put_block(out, child);
    }
    ofz_spirv_emit(out, SpvOpFunctionEnd, NULL, 0);
}

void ofz_draft_save(ofz_draft *draft, void **bytes, size_t *size)
{
    uint32_t header[OFZ_SPIRV_HEADER_WORDS] = {SpvMagicNumber, 1u << 16 | draft->minor_version << 8,
                                               draft->generator, draft->next_id};
    ofz_draft_settle(draft);
    ofz_spirv_writer out;
    ofz_spirv_writer_init(&out, &(ofz_spirv){.words = header});
    OFZ_EACH_CHILD (inst, &draft->preamble)
        put(&out, inst);
    OFZ_EACH_CHILD (inst, &draft->declarations)
        put_declaration(&out, inst);
    /* Those that are only declared must come first. */
    for (int has_body = 0; has_body <= 1; has_body++)
        OFZ_EACH_CHILD (function, &draft->functions)
            if (!ofz_entry_block(function) == !has_body)
                put_function(&out, function);
    ofz_arena_check(draft->arena, ofz_spirv_writer_finish(&out, bytes, size));
}
