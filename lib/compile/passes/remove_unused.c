/* Removes what no kernel and no table uses, and each value that nothing needs and that has no
 * effect. So a function that is never called needs no definition, and asks nothing of a device.
 * Debug information keeps no code alive: where it refers to what is gone, it says so. */
#include <spirv/unified1/OpenCLDebugInfo100.h>

#include "compile/passes/pass.h"

enum { IS_USED = 1 };

static bool has_memory_attribute(const ofz_inst *variable)
{
    return ofz_find_decoration(variable, SpvDecorationMemoryINTEL) ||
           ofz_find_decoration(variable, SpvDecorationRegisterINTEL);
}

static bool is_pure(const ofz_inst *inst)
{
    const SpvOp op = inst->op;
    if (op == SpvOpVariable)
        return !has_memory_attribute(inst);
    if (op == SpvOpLoad)
        return !(inst->load->access & SpvMemoryAccessVolatileMask);
    return op == SpvOpPhi || op == SpvOpUndef || ofz_derives_pointer(inst) ||
           (op >= SpvOpVectorExtractDynamic && op <= SpvOpCopyObject) ||
           (op >= SpvOpConvertFToU && op <= SpvOpBitCount);
}

static bool is_root(const ofz_inst *inst)
{
    if (inst->op != SpvOpVariable)
        return ofz_is_debug(inst) &&
               inst->extended->number != OpenCLDebugInfo100DebugImportedEntity;
    const ofz_inst *linkage = ofz_find_decoration(inst, SpvDecorationLinkageAttributes);
    return has_memory_attribute(inst) ||
           (linkage && linkage->decoration->value == SpvLinkageTypeExport);
}

static void use(ofz_arena *arena, ofz_insts *pending, ofz_inst *inst)
{
    if (inst && !inst->mark && !inst->is_removed) {
        inst->mark = IS_USED;
        OFZ_PUSH(arena, pending, inst);
    }
}

/* A debugger wants the variables of a function, even those that it never reads. */
static bool is_kept_by_debug_info(const ofz_inst *debug, const ofz_inst *operand)
{
    if (operand->op == SpvOpVariable)
        return debug->extended->number == OpenCLDebugInfo100DebugDeclare;
    return operand->op != SpvOpFunction && operand->op != SpvOpSpecConstantOp && operand->parent &&
           operand->parent->op == SpvOpNop; /* which is no block */
}

static void follow(ofz_arena *arena, ofz_insts *pending, const ofz_inst *user)
{
    use(arena, pending, user->type);
    OFZ_EACH_ID (operand, user)
        if (!ofz_is_debug(user) || is_kept_by_debug_info(user, operand->inst))
            use(arena, pending, operand->inst);
    OFZ_EACH_CHILD (child, user)
        if (!is_pure(child))
            use(arena, pending, child);
}

static void mend_debug_info(ofz_draft *draft, ofz_inst *debug)
{
    OFZ_EACH_ID (operand, debug) {
        if (operand->inst->mark || operand->inst->op == SpvOpString)
            continue;
        if (debug->parent != &draft->declarations) {
            ofz_remove(debug);
            return;
        }
        operand->inst = OFZ_DECLARE(draft, SpvOpExtInst, debug->type, debug->extended->set,
                                    ofz_number(OpenCLDebugInfo100DebugInfoNone));
        operand->inst->mark = IS_USED;
    }
}

void ofz_remove_unused(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    ofz_insts pending = {0};
    OFZ_EACH_CHILD (inst, &draft->preamble)
        use(program->arena, &pending, inst);
    OFZ_EACH_CHILD (inst, &draft->declarations)
        if (is_root(inst))
            use(program->arena, &pending, inst);
    while (pending.count > 0)
        follow(program->arena, &pending, pending.items[--pending.count]);

    OFZ_EACH_CHILD (inst, &draft->declarations)
        if (inst->op == SpvOpTypeForwardPointer)
            inst->mark = inst->forward_pointer->pointer->mark;
    OFZ_EACH_WITHIN (inst, &draft->all) {
        if (!inst->mark && inst->parent != &draft->all)
            ofz_remove(inst);
        else if (ofz_is_debug(inst))
            mend_debug_info(draft, inst);
    }
}
