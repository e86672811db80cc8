/* States two things that follow from all the code that a kernel reaches.
 *
 * A pointer parameter that nothing writes through is NoWrite, even without `const`, so the library
 * need not move its buffer back. And a kernel has ContractionOff if it adds a product as such:
 * clang has made a `mad` of each that may be fused, and the others must be rounded twice, unless an
 * option allows otherwise. */
#include <spirv/unified1/OpenCL.std.h>

#include "compile/passes/pass.h"

enum { MAY_BE_WRITTEN = 1, IS_UNFUSED = 1 };

static bool only_reads(const ofz_inst *user, const ofz_term *pointer)
{
    switch (user->op) {
    case SpvOpLoad:
        return !(user->load->access & SpvMemoryAccessVolatileMask);
    case SpvOpCopyMemorySized:
        return &pointer->inst == &user->copy->source;
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
        return true;
    case SpvOpExtInst:
        return ofz_is_debug(user) || user->extended->number == OpenCLstd_Vloadn ||
               user->extended->number == OpenCLstd_Vload_half ||
               user->extended->number == OpenCLstd_Vload_halfn ||
               user->extended->number == OpenCLstd_Vloada_halfn ||
               user->extended->number == OpenCLstd_Prefetch;
    default:
        return false;
    }
}

static void mark_written(ofz_arena *arena, ofz_insts *pending, ofz_inst *pointer)
{
    if (!pointer->mark)
        OFZ_PUSH(arena, pending, pointer);
    pointer->mark = MAY_BE_WRITTEN;
}

/* A pointer has those that it may be a copy of as its `data`. */
static void add_source(ofz_arena *arena, ofz_inst *pointer, ofz_inst *source)
{
    if (!pointer->data)
        pointer->data = ofz_arena_allocate(arena, 1, sizeof(ofz_insts));
    OFZ_PUSH(arena, (ofz_insts *)pointer->data, source);
}

static void survey(ofz_arena *arena, ofz_insts *pending, ofz_inst *user)
{
    ofz_inst *parameter = NULL;
    OFZ_EACH_ID (operand, user) {
        ofz_inst *used = operand->inst;
        if (user->op == SpvOpFunctionCall && operand > user->operands)
            parameter = parameter ? parameter->next : user->call->function->first;
        if (used->op == SpvOpFunction || !ofz_is_pointer(used) || only_reads(user, operand))
            continue;
        if (parameter)
            add_source(arena, parameter, used);
        else if (ofz_derives_pointer(user) || user->op == SpvOpPhi || user->op == SpvOpSelect)
            add_source(arena, user, used);
        else
            mark_written(arena, pending, used);
    }
}

static void find_unwritten(ofz_draft *draft)
{
    ofz_insts pending = {0};
    OFZ_EACH_WITHIN (inst, &draft->functions)
        survey(draft->arena, &pending, inst);
    while (pending.count > 0) {
        const ofz_insts *sources = pending.items[--pending.count]->data;
        for (size_t i = 0; sources && i < sources->count; i++)
            mark_written(draft->arena, &pending, sources->items[i]);
    }
    OFZ_EACH_CHILD (entry, &draft->preamble) {
        if (entry->op != SpvOpEntryPoint)
            continue;
        OFZ_EACH_CHILD (parameter, entry->entry_point->function)
            if (ofz_is_pointer(parameter) && !parameter->mark &&
                parameter->type->pointer_type->storage == SpvStorageClassCrossWorkgroup)
                OFZ_DECORATE(draft, parameter, ofz_number(SpvDecorationFuncParamAttr),
                             ofz_number(SpvFunctionParameterAttributeNoWrite));
    }
}

static void find_unfused(ofz_draft *draft)
{
    OFZ_EACH_WITHIN (inst, &draft->functions)
        if ((inst->op == SpvOpFAdd || inst->op == SpvOpFSub) &&
            (inst->binary->left->op == SpvOpFMul || inst->binary->right->op == SpvOpFMul))
            ofz_function_of(inst)->mark = IS_UNFUSED;
    ofz_spread_to_callers(draft);
    OFZ_EACH_CHILD (entry, &draft->preamble)
        if (entry->op == SpvOpEntryPoint && entry->entry_point->function->mark)
            ofz_add_note(entry->entry_point->function,
                         OFZ_MAKE(draft, SpvOpExecutionMode, NULL,
                                  ofz_number(SpvExecutionModeContractionOff)),
                         NULL);
}

void ofz_infer_properties(ofz_program *program)
{
    find_unwritten(program->draft);
    if (!(program->options & OFZ_OPTION_MAD))
        find_unfused(program->draft);
}
