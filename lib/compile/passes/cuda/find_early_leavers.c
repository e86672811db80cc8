/* CUDA's barrier does not wait for threads that have returned, and Intel's does. This marks each
 * kernel in which the threads of a block may differ on whether they reach a barrier. On the way to
 * Intel's compiler, spirv/draft/early_leavers.c then keeps them all in step. */
#include "compile/passes/pass.h"
#include "spirv/draft/flow.h"

/* Why a value may differ between threads. A function has the first of these for its result. */
enum { BY_ITSELF = 1, BY_PARAMETER = 2, HAS_BARRIER = 4, LEAVES_EARLY = 8 };

/* The `data` of a function. */
typedef struct survey {
    ofz_flow backward;
    unsigned *reasons; /* why threads may differ on reaching a block, by its number */
} survey;

static bool is_barrier(const ofz_inst *inst)
{
    if (inst->op == SpvOpFunctionCall)
        return inst->call->function->mark & HAS_BARRIER;
    return inst->op == SpvOpControlBarrier &&
           inst->collective->scope->constant->bits == SpvScopeWorkgroup;
}

/* A load is the same for all unless its address differs, and a private variable's does. */
static bool varies_by_itself(const ofz_inst *inst)
{
    if (inst->op == SpvOpLoad) {
        const SpvBuiltIn which = ofz_built_in_of(inst->load->pointer);
        return which != SpvBuiltInMax && which != SpvBuiltInWorkgroupId &&
               which != SpvBuiltInWorkgroupSize && which != SpvBuiltInNumWorkgroups;
    }
    return inst->op == SpvOpVariable ||
           (inst->op >= SpvOpAtomicLoad && inst->op <= SpvOpAtomicXor) ||
           (inst->op >= SpvOpGroupNonUniformElect && inst->op <= SpvOpGroupNonUniformQuadSwap);
}

static bool add(uint32_t *bits, unsigned more)
{
    const bool grows = more & ~*bits;
    *bits |= more;
    return grows;
}

static bool follow(const survey *self, ofz_inst *inst)
{
    unsigned reasons = varies_by_itself(inst) ? BY_ITSELF : 0;
    bool grows = false;
    OFZ_EACH_ID (operand, inst) {
        const ofz_inst *used = operand->inst;
        if (used->op == SpvOpLabel)
            reasons |= inst->op == SpvOpPhi ? self->reasons[used->mark] : 0;
        else
            reasons |= used->mark & (BY_ITSELF | BY_PARAMETER);
    }
    ofz_inst *parameter = inst->op == SpvOpFunctionCall ? inst->call->function->first : NULL;
    for (size_t i = 0; parameter && i + 1 < inst->count; i++, parameter = parameter->next)
        grows |= add(&parameter->mark, inst->call->arguments[i]->mark ? BY_PARAMETER : 0);

    ofz_inst *function = ofz_function_of(inst);
    const unsigned of_block = self->reasons[inst->parent->mark];
    if (inst->op == SpvOpReturnValue)
        grows |= add(&function->mark, (reasons | of_block) & BY_ITSELF);
    if (is_barrier(inst) && of_block)
        grows |= add(&function->mark, LEAVES_EARLY);
    if (inst->op == SpvOpFunctionCall)
        grows |= add(&function->mark, inst->call->function->mark & LEAVES_EARLY);
    return add(&inst->mark, reasons) || grows;
}

static bool follow_all(const ofz_inst *function)
{
    const survey *self = function->data;
    bool grows = false;
    for (const ofz_inst *block = ofz_entry_block(function); block; block = block->next) {
        OFZ_EACH (deciding, &ofz_node_of(&self->backward, block)->frontier)
            if ((*deciding)->block)
                grows |=
                    add(&self->reasons[block->mark],
                        (*deciding)->block->last->mark | self->reasons[(*deciding)->block->mark]);
        OFZ_EACH_CHILD (inst, block)
            grows |= follow(self, inst);
    }
    return grows;
}

void ofz_find_early_leavers(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    OFZ_EACH_WITHIN (inst, &draft->functions)
        if (is_barrier(inst))
            ofz_function_of(inst)->mark = HAS_BARRIER;
    ofz_spread_to_callers(draft);
    OFZ_EACH_CHILD (function, &draft->functions) {
        survey *own = function->data = ofz_arena_allocate(program->arena, 1, sizeof *own);
        if (!ofz_entry_block(function))
            continue;
        own->backward = ofz_find_flow(program->arena, function, OFZ_BACKWARD);
        own->reasons =
            ofz_arena_allocate(program->arena, function->last->mark + 1, sizeof(unsigned));
    }
    for (bool grows = true; grows;) {
        grows = false;
        OFZ_EACH_CHILD (function, &draft->functions)
            grows |= follow_all(function);
    }
    OFZ_EACH_CHILD (entry, &draft->preamble)
        if (entry->op == SpvOpEntryPoint && entry->entry_point->function->mark & LEAVES_EARLY)
            ofz_declare_text(
                draft, SpvOpString,
                ofz_arena_format(program->arena, OFZ_EARLY_LEAVER_STRING "%s", entry->text));
}
