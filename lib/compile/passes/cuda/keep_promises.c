/* States what CUDA promises of the code that a kernel reaches.
 *
 * A warp has 32 lanes. That matters to a kernel that calls a warp's functions, and to any with
 * shared memory, since many count on a warp's lanes running in step. And no product and sum are
 * fused where an intrinsic such as __fmul_rn computes one of them. Devices take that option only
 * for a whole module. */
#include "compile/passes/pass.h"

enum { SEES_WARP = 1 };

static bool sees_warp(const ofz_inst *inst)
{
    const SpvOp op = inst->op;
    OFZ_EACH_ID (operand, inst) {
        const ofz_inst *used = ofz_base_of_address(operand->inst);
        if (ofz_built_in_of(used) == SpvBuiltInSubgroupLocalInvocationId ||
            ((used->op == SpvOpVariable || used->op == SpvOpFunctionParameter) &&
             ofz_is_pointer(used) &&
             used->type->pointer_type->storage == SpvStorageClassWorkgroup &&
             !strstr(ofz_name_of(ofz_function_of(inst)), "offze_detail")))
            return true;
    }
    return (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap) ||
           (op == SpvOpControlBarrier &&
            inst->collective->scope->constant->bits == SpvScopeSubgroup);
}

void ofz_keep_promises(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    OFZ_EACH_CHILD (function, &draft->functions) {
        if (strstr(ofz_name_of(function), "offze_detail_unfused"))
            program->options &= ~(ofz_options)OFZ_OPTION_MAD;
        OFZ_EACH_WITHIN (inst, function)
            function->mark |= inst->parent != function && sees_warp(inst) ? SEES_WARP : 0;
    }
    ofz_spread_to_callers(draft);
    OFZ_EACH_CHILD (entry, &draft->preamble) {
        ofz_inst *kernel = entry->op == SpvOpEntryPoint ? entry->entry_point->function : NULL;
        if (!kernel || !kernel->mark)
            continue;
        ofz_require(draft, SpvCapabilitySubgroupDispatch);
        ofz_add_note(kernel,
                     OFZ_MAKE(draft, SpvOpExecutionMode, NULL,
                              ofz_number(SpvExecutionModeSubgroupSize), ofz_number(32)),
                     NULL);
    }
}
