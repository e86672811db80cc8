/* States what CUDA promises of the code that a kernel reaches.
 *
 * A warp has 32 lanes. That matters to a kernel that calls a warp's functions, and to an older one
 * whose lanes pass values through `volatile` shared memory. And no product and sum are fused where
 * an intrinsic such as __fmul_rn computes one of them. Devices take that option only for a whole
 * module. */
#include "compile/passes/pass.h"

enum { USES_WARP = 1, HAS_VOLATILE = 2, HAS_SHARED = 4 };

static unsigned traits_of(const ofz_inst *inst)
{
    const SpvOp op = inst->op;
    if ((op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap) ||
        (op == SpvOpControlBarrier && inst->collective->scope->constant->bits == SpvScopeSubgroup))
        return USES_WARP;
    unsigned traits = 0;
    if (op == SpvOpLoad && inst->load->access & SpvMemoryAccessVolatileMask)
        traits = HAS_VOLATILE;
    OFZ_EACH_ID (operand, inst) {
        const ofz_inst *used = ofz_base_of_address(operand->inst);
        if (ofz_built_in_of(used) == SpvBuiltInSubgroupLocalInvocationId)
            return USES_WARP;
        if (ofz_is_pointer(used) && used->type->pointer_type->storage == SpvStorageClassWorkgroup)
            traits |= HAS_SHARED;
    }
    return traits;
}

void ofz_keep_promises(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    OFZ_EACH_CHILD (function, &draft->functions) {
        if (strstr(ofz_name_of(function), "offze_detail_unfused"))
            program->options &= ~(ofz_options)OFZ_OPTION_MAD;
        OFZ_EACH_WITHIN (inst, function)
            function->mark |= traits_of(inst);
    }
    ofz_spread_to_callers(draft);
    OFZ_EACH_CHILD (entry, &draft->preamble) {
        ofz_inst *kernel = entry->op == SpvOpEntryPoint ? entry->entry_point->function : NULL;
        if (!kernel || !(kernel->mark & USES_WARP || kernel->mark == (HAS_VOLATILE | HAS_SHARED)))
            continue;
        ofz_require(draft, SpvCapabilitySubgroupDispatch);
        ofz_add_note(kernel,
                     OFZ_MAKE(draft, SpvOpExecutionMode, NULL,
                              ofz_number(SpvExecutionModeSubgroupSize), ofz_number(32)),
                     NULL);
    }
}
