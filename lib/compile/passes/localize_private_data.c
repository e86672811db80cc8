/* clang keeps some constant data in private memory outside any function, such as the constant rows
 * of an array's initializer. SPIR-V has private variables only in functions, so each function that
 * uses such a variable gets one of its own, and computes the addresses in it that were constants.
 */
#include "compile/passes/pass.h"

static bool is_private_data(const ofz_draft *draft, const ofz_inst *inst)
{
    inst = ofz_base_of_address(inst);
    return inst->op == SpvOpVariable && inst->parent == &draft->declarations &&
           inst->variable->storage == SpvStorageClassFunction;
}

/* The original has its latest copy as its `data`. */
static ofz_inst *localize(ofz_cursor start, ofz_inst *original)
{
    ofz_inst *copy = original->data;
    if (copy && copy->parent == start.block)
        return copy;
    copy = ofz_clone(start.draft, original);
    const ofz_inst *alignment = ofz_find_decoration(original, SpvDecorationAlignment);
    if (alignment)
        ofz_add_note(copy, ofz_clone(start.draft, alignment), NULL);
    ofz_insert(start.block, start.block->first, copy);
    return original->data = copy;
}

void ofz_localize_private_data(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    OFZ_EACH_CHILD (function, &draft->functions) {
        if (!ofz_entry_block(function))
            continue;
        const ofz_cursor start = ofz_at_start(draft, function);
        OFZ_EACH_WITHIN (inst, function)
            OFZ_EACH_ID (operand, inst)
                if (is_private_data(draft, operand->inst))
                    operand->inst = ofz_move_address(
                        start, operand->inst, localize(start, ofz_base_of_address(operand->inst)));
    }
}
