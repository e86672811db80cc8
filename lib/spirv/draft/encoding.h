/* Where the words of an instruction differ from its terms. */
#ifndef OFZ_SPIRV_DRAFT_ENCODING_H
#define OFZ_SPIRV_DRAFT_ENCODING_H

#include "spirv/draft/inst.h"

static inline bool ofz_is_note(SpvOp op)
{
    return op == SpvOpName || op == SpvOpMemberName || op == SpvOpExecutionMode ||
           op == SpvOpExecutionModeId || ofz_spirv_decoration_position(&(uint32_t){op});
}

static inline bool ofz_decoration_has_text(uint64_t kind)
{
    return kind == SpvDecorationLinkageAttributes || kind == SpvDecorationUserSemantic ||
           kind == SpvDecorationMemoryINTEL;
}

/* Whether its string comes after this many terms. It looks at no later term. */
static inline bool ofz_has_text_after(const ofz_inst *inst, size_t terms)
{
    switch (inst->op) {
    case SpvOpName:
    case SpvOpString:
    case SpvOpExtension:
    case SpvOpExtInstImport:
        return terms == 0;
    case SpvOpMemberName:
        return terms == 1;
    case SpvOpEntryPoint:
        return terms == 2;
    case SpvOpDecorate:
    case SpvOpDecorateString:
        return terms == 1 && ofz_decoration_has_text(inst->decoration->kind);
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        return terms == 2 && ofz_decoration_has_text(inst->member_decoration->kind);
    default:
        return false;
    }
}

/* The words that a term takes. Those before it have been read already. */
static inline size_t ofz_words_of_term(const ofz_inst *inst, size_t position)
{
    const ofz_inst *type = NULL;
    if (inst->op == SpvOpConstant || inst->op == SpvOpSpecConstant)
        type = inst->type;
    else if (inst->op == SpvOpSwitch && position >= 2 && position % 2 == 0)
        type = inst->unary->value->type;
    else
        return 1;
    const size_t bits_before = inst->op == SpvOpSwitch ? 0 : 64 * position;
    return type && type->number_type->width > bits_before + 32 ? 2 : 1;
}

#endif
