#include "compile/frontend/blocks.h"

static bool ends_block(const uint32_t *code)
{
    return ofz_spirv_op(code) == SpvOpLabel || ofz_spirv_op(code) == SpvOpFunctionEnd;
}

const uint32_t *ofz_end_of_block(const ofz_definition *label)
{
    const uint32_t *code = label->code;
    do
        code += ofz_spirv_length(code);
    while (!ends_block(code));
    return code;
}

/* A successor that the source has before `latest` was passed over, and is placed now. */
static offze_status reach_successors(const ofz_spirv_index *index, const ofz_definition *label,
                                     const ofz_definition *latest, bool *is_reached,
                                     ofz_definitions *labels)
{
    for (const uint32_t *code = label->code, *end = ofz_end_of_block(label); code < end;
         code += ofz_spirv_length(code)) {
        SpvOp op = ofz_spirv_op(code);
        uint32_t stride = op != SpvOpSwitch                             ? 1
                          : ofz_spirv_type_of(index, code, 1)->size > 4 ? 3
                                                                        : 2;
        uint32_t last = op == SpvOpSwitch ? ofz_spirv_length(code) - 1 : op == SpvOpBranch ? 1 : 3;
        if (op != SpvOpBranch && op != SpvOpBranchConditional && op != SpvOpSwitch)
            continue;
        for (uint32_t i = op == SpvOpBranch ? 1 : 2; i <= last; i += stride) {
            const ofz_definition *next = ofz_spirv_operand(index, code, i);
            if (!is_reached[next - index->definitions] && next < latest)
                OFZ_TRY(ofz_vector_push(labels, next));
            is_reached[next - index->definitions] = true;
        }
    }
    return OFFZE_OK;
}

/* Once a block that branches to a block is placed, so are all that dominate the latter. */
offze_status ofz_order_blocks(const ofz_spirv_index *index, const ofz_definition *function,
                              bool *is_reached, ofz_definitions *labels)
{
    size_t followed = labels->count = 0;
    for (const ofz_definition *each = function + 1; each->owner == function; each++) {
        if (!ofz_spirv_is(each, SpvOpLabel) || (followed && !is_reached[each - index->definitions]))
            continue;
        OFZ_TRY(ofz_vector_push(labels, each));
        for (; followed < labels->count; followed++)
            OFZ_TRY(reach_successors(index, labels->items[followed], each, is_reached, labels));
    }
    return OFFZE_OK;
}
