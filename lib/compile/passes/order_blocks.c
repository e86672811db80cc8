/* Puts each function's blocks in an order that SPIR-V allows, with each after those that dominate
 * it, and removes those that nothing reaches. llvm-spirv keeps the order of the source, which a
 * `goto` can make another. Variables move to the start of the function, and a loop's hint to the
 * start of its block, where it stays until the last pass. */
#include "compile/passes/pass.h"
#include "spirv/draft/flow.h"

/* LLVM lists a block once for each case of a switch that it comes by, and SPIR-V once in all. */
static void prune_phi(ofz_inst *phi)
{
    size_t kept = 0;
    for (size_t i = 0; i < phi->count / 2; i++) {
        bool is_wanted = !phi->incoming[i].block->is_removed;
        for (size_t earlier = 0; earlier < kept; earlier++)
            is_wanted &= phi->incoming[earlier].block != phi->incoming[i].block;
        if (is_wanted)
            phi->incoming[kept++] = phi->incoming[i];
    }
    phi->count = 2 * kept;
}

static void order_instructions(ofz_inst *block, ofz_inst *entry, ofz_inst **variables_end)
{
    for (ofz_inst *inst = block->first, *next; inst; inst = next) {
        next = inst->next;
        if (inst->op == SpvOpPhi)
            prune_phi(inst);
        else if (inst->op == SpvOpLoopMerge && inst != block->first && block->first->op == inst->op)
            ofz_remove(inst); /* llvm-spirv repeats that of a `do` loop */
        else if (inst->op == SpvOpLoopMerge)
            ofz_insert(block, block->first, inst);
        else if (inst == *variables_end && inst->op == SpvOpVariable)
            *variables_end = next;
        else if (inst->op == SpvOpVariable)
            ofz_insert(entry, *variables_end, inst);
    }
}

static void order_function(ofz_arena *arena, ofz_inst *function)
{
    const ofz_flow flow = ofz_find_flow(arena, function, OFZ_FORWARD);
    ofz_inst *entry = ofz_entry_block(function), *variables_end = entry->first;
    bool is_in_order = true;
    for (ofz_inst *block = entry; block; block = block->next) {
        const ofz_node *node = ofz_node_of(&flow, block);
        if (!node->dominator)
            ofz_remove(block);
        is_in_order &= !node->dominator || node->dominator < node;
    }
    for (size_t i = flow.reached.count - 1; !is_in_order && i-- > 0;)
        ofz_insert(function, NULL, flow.reached.items[i]->block);
    for (ofz_inst *block = entry; block; block = block->next)
        order_instructions(block, entry, &variables_end);
}

void ofz_order_blocks(ofz_program *program)
{
    OFZ_EACH_CHILD (function, &program->draft->functions)
        if (ofz_entry_block(function))
            order_function(program->arena, function);
}
