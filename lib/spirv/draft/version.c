/* Intel's older drivers take SPIR-V 1.2 at most, and only 1.4 can say how often to unroll a loop.
 * So llvm-spirv writes 1.4, and this pass says everything else in the older way. A module keeps its
 * counts until it meets a driver that is too old for them. */
#include "spirv/draft/version.h"

#include "spirv/draft/build.h"

enum { OLDEST = 2, WITH_SUB_GROUPS = 3, WITH_COUNTS = 4 };

enum {
    OLD_HINTS = SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask,
    NEW_HINTS = SpvLoopControlMinIterationsMask | SpvLoopControlMaxIterationsMask |
                SpvLoopControlIterationMultipleMask | SpvLoopControlPeelCountMask |
                SpvLoopControlPartialCountMask
};

/* The vector of conditions is built by insertions, since older readers crash on an
 * OpCompositeConstruct of what is not constant. */
static void select_by_vector(ofz_draft *draft, ofz_inst *select)
{
    ofz_inst *condition = select->select->condition;
    if (select->type->op != SpvOpTypeVector || !condition->type ||
        condition->type->op != SpvOpTypeBool)
        return;
    const uint64_t length = select->type->vector_type->length;
    ofz_inst *type = OFZ_DECLARE(draft, SpvOpTypeVector, NULL, condition->type, ofz_number(length));
    ofz_inst *all = ofz_declare_bare(draft, SpvOpUndef, type);
    for (uint64_t i = 0; i < length; i++)
        all = OFZ_EMIT(ofz_before(draft, select), SpvOpCompositeInsert, type, condition, all,
                       ofz_number(i));
    select->select->condition = all;
}

static void compare_as_integers(ofz_draft *draft, ofz_inst *comparison)
{
    comparison->op = comparison->op == SpvOpPtrEqual ? SpvOpIEqual : SpvOpINotEqual;
    OFZ_EACH_ID (side, comparison)
        side->inst = OFZ_EMIT(ofz_before(draft, comparison), SpvOpConvertPtrToU,
                              ofz_int_type(draft, 64), side->inst);
}

/* From 1.4 on, a copy may say of its source what it says of its target. */
static void keep_one_access(ofz_inst *copy)
{
    const size_t first = copy->op == SpvOpCopyMemory ? 2 : 3;
    ofz_term *target = copy->operands + first;
    const size_t end = first + 1 + !!(target->literal & SpvMemoryAccessAlignedMask);
    if (copy->count <= end)
        return;
    const ofz_term *source = copy->operands + end;
    const uint64_t alignment = copy->count > end + 1 ? source[1].literal : 1;
    target[0].literal |= source[0].literal & SpvMemoryAccessVolatileMask;
    if (target[0].literal & SpvMemoryAccessAlignedMask)
        target[1].literal = OFZ_MIN(target[1].literal, alignment);
    copy->count = end;
}

static void drop_counts(ofz_inst *merge)
{
    const uint64_t control = merge->loop->control;
    merge->loop->control = control & OLD_HINTS;
    if (control & SpvLoopControlPartialCountMask && !(control & OLD_HINTS))
        merge->loop->control = SpvLoopControlUnrollMask;
    merge->count = 3;
}

static void say_in_old_way(ofz_draft *draft, ofz_inst *inst, bool keeps_counts)
{
    if (inst->op == SpvOpSelect)
        select_by_vector(draft, inst);
    else if (inst->op == SpvOpPtrEqual || inst->op == SpvOpPtrNotEqual)
        compare_as_integers(draft, inst);
    else if (inst->op == SpvOpCopyMemory || inst->op == SpvOpCopyMemorySized)
        keep_one_access(inst);
    else if (inst->op == SpvOpLoopMerge && inst->loop->control & NEW_HINTS && !keeps_counts)
        drop_counts(inst);
    if (ofz_find_decoration(inst, SpvDecorationNoSignedWrap) ||
        ofz_find_decoration(inst, SpvDecorationNoUnsignedWrap))
        ofz_declare_text(draft, SpvOpExtension, "SPV_KHR_no_integer_wrap_decoration");
}

static unsigned version_needed(const ofz_inst *inst)
{
    switch (inst->op) {
    case SpvOpCapability:
        return inst->capability->value >= SpvCapabilityGroupNonUniform &&
                       inst->capability->value <= SpvCapabilityGroupNonUniformQuad
                   ? WITH_SUB_GROUPS
                   : OLDEST;
    case SpvOpLoopMerge:
        return inst->loop->control & NEW_HINTS ? WITH_COUNTS : OLDEST;
    case SpvOpSelect:
        return inst->type->op == SpvOpTypeStruct || inst->type->op == SpvOpTypeArray ? WITH_COUNTS
                                                                                     : OLDEST;
    case SpvOpCopyLogical:
    case SpvOpPtrDiff:
        return WITH_COUNTS;
    default:
        return ofz_find_decoration(inst, SpvDecorationUserSemantic) ? WITH_COUNTS : OLDEST;
    }
}

void ofz_use_oldest_version(ofz_draft *draft, unsigned newest_minor)
{
    if (draft->minor_version > WITH_COUNTS)
        return;
    OFZ_EACH_WITHIN (inst, &draft->functions)
        say_in_old_way(draft, inst, newest_minor >= WITH_COUNTS);
    unsigned needed = OLDEST;
    OFZ_EACH_WITHIN (inst, &draft->all)
        needed = OFZ_MAX(needed, version_needed(inst));
    draft->minor_version = OFZ_MIN(draft->minor_version, needed);
    ofz_list_interfaces(draft);
}

/* Before 1.4 those are the built-in variables, and from then on all that are outside functions. An
 * entry point may list more than it uses, so all get the same list. */
void ofz_list_interfaces(ofz_draft *draft)
{
    ofz_insts list = {0};
    OFZ_PUSH(draft->arena, &list, ofz_number(SpvExecutionModelKernel));
    OFZ_PUSH(draft->arena, &list, NULL);
    OFZ_EACH_CHILD (inst, &draft->declarations)
        if (inst->op == SpvOpVariable && (inst->variable->storage == SpvStorageClassInput ||
                                          draft->minor_version >= WITH_COUNTS))
            OFZ_PUSH(draft->arena, &list, inst);
    OFZ_EACH_CHILD (entry, &draft->preamble) {
        if (entry->op != SpvOpEntryPoint)
            continue;
        ofz_inst *function = entry->entry_point->function;
        entry->operands = ofz_make(draft, entry->op, NULL, list.items, list.count)->operands;
        entry->count = list.count;
        entry->entry_point->function = function;
    }
}
