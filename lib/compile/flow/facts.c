#include "compile/flow/facts.h"

#include <spirv/unified1/OpenCL.std.h>

#include "spirv/atomics.h"

/* A function that a kernel calls from several places is inlined only up to this weight. */
enum { MOST_REPEATED_WEIGHT = 1000 };

/* A call that stays one may touch any variable whose address it gets. With hundreds of those in one
 * function, NVRTC takes many minutes. So they weigh enough that few are multiplied by inlining. */
enum { WEIGHT_OF_CALL = 50 };

enum { CALLED_FUNCTION = 3 };

bool ofz_is_remark(const ofz_spirv_index *index, const uint32_t *code)
{
    switch (ofz_spirv_op(code)) {
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpNop:
    case SpvOpLoopMerge:
    case SpvOpLoopControlINTEL:
    case SpvOpSelectionMerge:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
    case SpvOpAssumeTrueKHR:
        return true;
    default:
        return ofz_spirv_is_debug_info(index, code);
    }
}

bool ofz_op_derives_pointer(SpvOp op)
{
    return (op >= SpvOpAccessChain && op <= SpvOpPtrAccessChain) ||
           op == SpvOpInBoundsPtrAccessChain || op == SpvOpBitcast || op == SpvOpPtrCastToGeneric ||
           op == SpvOpGenericCastToPtr;
}

const ofz_definition *ofz_find_built_in(const ofz_spirv_index *index, const ofz_definition *pointer)
{
    for (int depth = 0; depth < OFZ_MAX_NESTING; depth++) {
        const bool is_constant = ofz_spirv_is(pointer, SpvOpSpecConstantOp);
        if (!ofz_op_derives_pointer(is_constant ? (SpvOp)ofz_spirv_word(pointer->code, 3)
                                                : ofz_spirv_op(pointer->code)))
            break;
        pointer = ofz_spirv_operand(index, pointer->code, 3 + is_constant);
    }
    return ofz_spirv_is(pointer, SpvOpVariable) && pointer->traits & OFZ_TRAIT_BUILT_IN ? pointer
                                                                                        : NULL;
}

/* Applies the memory operands that start at a word, and gives the word after them. */
static uint32_t read_memory_operands(const uint32_t *code, uint32_t position, uint32_t *alignment,
                                     bool *is_volatile)
{
    const uint32_t flags = ofz_spirv_word(code, position++);
    *is_volatile |= flags & SpvMemoryAccessVolatileMask;
    if (!(flags & SpvMemoryAccessAlignedMask))
        return position;
    const uint32_t given = ofz_spirv_word(code, position++);
    *alignment = given ? given & -given : *alignment;
    return position;
}

uint32_t ofz_variable_alignment(const ofz_spirv_index *index, const ofz_definition *variable)
{
    enum { WIDEST = 128 };
    const ofz_definition *type = ofz_pointee(index, variable);
    const uint32_t declared = OFZ_MAX(OFZ_MAX(variable->alignment, type->alignment), 1);
    if (variable->alignment || !ofz_spirv_is(variable, SpvOpVariable) ||
        ofz_spirv_word(variable->code, 3) != SpvStorageClassUniformConstant)
        return declared;
    /* For memset, llvm-spirv copies from plain bytes as if they were aligned like the target. */
    return OFZ_MAX(declared, 1u << __builtin_ctzll(type->size | WIDEST));
}

/* A copy goes in words of its alignment. */
static void fit_alignment(ofz_memory_access *access)
{
    while (access->alignment > 1 && access->size % access->alignment)
        access->alignment /= 2;
}

ofz_memory_access ofz_describe_access(const ofz_spirv_index *index, const uint32_t *code)
{
    const SpvOp op = ofz_spirv_op(code);
    ofz_memory_access access = {.alignment = 1};
    if (op == SpvOpLoad || op == SpvOpStore) {
        const ofz_definition *type =
            op == SpvOpLoad ? ofz_spirv_operand(index, code, 1) : ofz_spirv_type_of(index, code, 2);
        access.size = type->size;
        access.alignment = OFZ_MAX(type->alignment, 1);
        read_memory_operands(code, op == SpvOpLoad ? 4 : 3, &access.alignment, &access.is_volatile);
        return access;
    }
    const bool is_sized = op == SpvOpCopyMemorySized;
    const ofz_definition *size = ofz_spirv_operand(index, code, 3);
    if (!is_sized)
        access.size = ofz_pointee(index, ofz_spirv_operand(index, code, 1))->size;
    else if (ofz_spirv_is(size, SpvOpConstant))
        access.size = ofz_spirv_integer(size);
    /* The source may have operands of its own, after the target's. */
    const uint32_t next =
        read_memory_operands(code, 3 + is_sized, &access.alignment, &access.is_volatile);
    uint32_t of_source = next < ofz_spirv_length(code) ? 1 : access.alignment;
    read_memory_operands(code, next, &of_source, &access.is_volatile);
    access.alignment = OFZ_MIN(access.alignment, of_source);
    fit_alignment(&access);
    return access;
}

ofz_memory_access ofz_describe_own_copy(const ofz_spirv_index *index,
                                        const ofz_definition *parameter)
{
    ofz_memory_access access = {ofz_pointee(index, parameter)->size,
                                ofz_variable_alignment(index, parameter), false};
    fit_alignment(&access);
    return access;
}

static unsigned facts_of_scope(const ofz_spirv_index *index, const uint32_t *code)
{
    const uint32_t position = ofz_spirv_result_position(code) + 1;
    const bool is_narrow =
        ofz_spirv_integer(ofz_spirv_operand(index, code, position)) == SpvScopeSubgroup;
    return OFZ_FACT_COLLECTIVE | (is_narrow ? OFZ_FACT_SEES_SUB_GROUPS : OFZ_FACT_STOPS);
}

static unsigned facts_of_load(const ofz_spirv_index *index, const uint32_t *code)
{
    const ofz_definition *built_in = ofz_find_built_in(index, ofz_spirv_operand(index, code, 3));
    if (!built_in)
        return OFZ_FACT_USES_MEMORY | (ofz_describe_access(index, code).is_volatile
                                           ? OFZ_FACT_ACTS_ALONE | OFZ_FACT_MAY_SPIN
                                           : 0);
    const uint32_t which = built_in->literal;
    return (which >= SpvBuiltInSubgroupSize && which <= SpvBuiltInSubgroupLocalInvocationId) ||
                   (which >= SpvBuiltInSubgroupEqMask && which <= SpvBuiltInSubgroupLtMask)
               ? OFZ_FACT_SEES_SUB_GROUPS
               : 0;
}

static unsigned facts_of_library_call(const ofz_spirv_index *index, const uint32_t *code)
{
    if (ofz_spirv_word(code, 4) == OpenCLstd_Printf)
        return OFZ_FACT_USES_MEMORY | OFZ_FACT_ACTS_ALONE;
    for (uint32_t i = 5; i < ofz_spirv_id_words(code).end; i++)
        if (ofz_spirv_is(ofz_spirv_type_of(index, code, i), SpvOpTypePointer))
            return OFZ_FACT_USES_MEMORY;
    return 0;
}

static bool is_within(SpvOp op, SpvOp first, SpvOp last)
{
    return op >= first && op <= last;
}

static const uint32_t *end_of_block(const uint32_t *code)
{
    while (!is_within(ofz_spirv_op(code), SpvOpBranch, SpvOpUnreachable) &&
           ofz_spirv_op(code) != SpvOpFunctionEnd)
        code += ofz_spirv_length(code);
    return code;
}

/* Whether an exchange offers a constant again and again, and its loop decides on nothing else. */
static bool takes_lock(const ofz_spirv_index *index, const uint32_t *code)
{
    enum { MOST_BLOCKS = 4 };
    const SpvOp op = ofz_spirv_op(code);
    const uint32_t *end = end_of_block(code), value = op == SpvOpAtomicExchange ? 6 : 7;
    if (op == SpvOpAtomicLoad || ofz_spirv_op(end) != SpvOpBranchConditional ||
        (op != SpvOpAtomicFlagTestAndSet &&
         !ofz_spirv_is(ofz_spirv_operand(index, code, value), SpvOpConstant)))
        return false;
    for (uint32_t side = 2; side <= 3; side++) {
        const ofz_definition *label = ofz_spirv_operand(index, end, side);
        for (int i = 0; i < MOST_BLOCKS && ofz_spirv_is(label, SpvOpLabel); i++) {
            const uint32_t *next = end_of_block(label->code);
            if (next == end)
                return true;
            if (ofz_spirv_op(next) != SpvOpBranch)
                break;
            label = ofz_spirv_operand(index, next, 1);
        }
    }
    return false;
}

unsigned ofz_facts_of(const ofz_calls *calls, const uint32_t *code)
{
    const unsigned has_effects = OFZ_FACT_USES_MEMORY | OFZ_FACT_ACTS_ALONE;
    const ofz_spirv_index *index = calls->index;
    const SpvOp op = ofz_spirv_op(code);
    if (op == SpvOpLoad)
        return facts_of_load(index, code);
    if (op == SpvOpStore || op == SpvOpCopyMemory || op == SpvOpCopyMemorySized)
        return ofz_describe_access(index, code).is_volatile ? has_effects | OFZ_FACT_MAY_SPIN
                                                            : OFZ_FACT_USES_MEMORY;
    if (op == SpvOpMemoryBarrier)
        return OFZ_FACT_USES_MEMORY;
    if (op == SpvOpExtInst)
        return facts_of_library_call(index, code);
    if (op == SpvOpFunctionCall && ofz_spirv_float_atomic(index, code) == SpvOpNop)
        return has_effects |
               ofz_summary_of(calls, ofz_spirv_operand(index, code, CALLED_FUNCTION))->facts;
    if (op == SpvOpAtomicLoad || op == SpvOpAtomicFlagTestAndSet ||
        is_within(op, SpvOpAtomicExchange, SpvOpAtomicCompareExchangeWeak))
        return has_effects | OFZ_FACT_MAY_SPIN |
               (takes_lock(index, code) ? OFZ_FACT_TAKES_LOCK : 0);
    if (op == SpvOpFunctionCall || op == SpvOpVariable || op == SpvOpGroupAsyncCopy ||
        is_within(op, SpvOpAtomicLoad, SpvOpAtomicXor) || op == SpvOpAtomicFlagClear ||
        op == SpvOpAtomicFAddEXT || op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT)
        return has_effects;
    if (op == SpvOpControlBarrier || is_within(op, SpvOpGroupWaitEvents, SpvOpGroupSMax) ||
        is_within(op, SpvOpGroupIMulKHR, SpvOpGroupLogicalXorKHR))
        return facts_of_scope(index, code);
    if (is_within(op, SpvOpGroupNonUniformInverseBallot, SpvOpGroupNonUniformBallotFindMSB))
        return OFZ_FACT_SEES_SUB_GROUPS | OFZ_FACT_ACTS_ALONE;
    if (is_within(op, SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap) ||
        is_within(op, SpvOpSubgroupShuffleINTEL, SpvOpSubgroupShuffleXorINTEL))
        return OFZ_FACT_SEES_SUB_GROUPS | OFZ_FACT_COLLECTIVE | OFZ_FACT_NEEDS_MASK;
    return 0;
}

/* NULL for any other instruction than a call. */
static const ofz_definition *called_by(const ofz_spirv_index *index, const uint32_t *code)
{
    const ofz_definition *called = ofz_spirv_operand(index, code, CALLED_FUNCTION);
    return ofz_spirv_op(code) == SpvOpFunctionCall && ofz_spirv_is(called, SpvOpFunction) ? called
                                                                                          : NULL;
}

static offze_status find_repeated(ofz_calls *calls, const ofz_definition *kernel, uint32_t number,
                                  ofz_definitions *pending)
{
    OFZ_TRY(ofz_vector_push(pending, kernel));
    while (pending->count > 0) {
        const ofz_definition *function = pending->items[--pending->count];
        OFZ_EACH_IN_FUNCTION (code, function) {
            const ofz_definition *called = called_by(calls->index, code);
            if (!called)
                continue;
            ofz_summary *summary = ofz_summary_of(calls, called);
            if (summary->caller == number)
                summary->is_repeated = true;
            else
                OFZ_TRY(ofz_vector_push(pending, called));
            summary->caller = number;
        }
    }
    return OFFZE_OK;
}

offze_status ofz_calls_start(const ofz_spirv_index *index, ofz_calls *calls)
{
    *calls = (ofz_calls){index, calloc(index->definition_count + 1, sizeof *calls->summaries)};
    offze_status status = calls->summaries ? OFFZE_OK : ofz_out_of_memory();
    ofz_definitions pending = {0};
    for (uint32_t i = 0; i < index->entry_points.count && status == OFFZE_OK; i++)
        status = find_repeated(calls, index->entry_points.items[i].function, i + 1, &pending);
    ofz_vector_free(&pending);
    return status;
}

static offze_status summarize(ofz_calls *calls, const ofz_definition *function, unsigned depth);

static offze_status add_up(ofz_calls *calls, const ofz_definition *function, unsigned depth)
{
    uint64_t weight = 0;
    unsigned facts = 0, below = 0;
    OFZ_EACH_IN_FUNCTION (code, function) {
        if (ofz_is_remark(calls->index, code))
            continue;
        const ofz_definition *called = called_by(calls->index, code);
        if (called) {
            const ofz_summary *inner = ofz_summary_of(calls, called);
            OFZ_TRY(summarize(calls, called, depth + 1));
            weight += inner->is_apart ? WEIGHT_OF_CALL : inner->weight;
            below = OFZ_MAX(below, inner->height);
        }
        weight++;
        facts |= ofz_facts_of(calls, code);
    }
    ofz_summary *own = ofz_summary_of(calls, function);
    own->weight = (uint32_t)OFZ_MIN(weight, UINT32_MAX);
    own->facts = (uint16_t)facts;
    own->height = (uint16_t)(below + 1);
    own->is_apart = own->is_repeated && weight > MOST_REPEATED_WEIGHT;
    return OFFZE_OK;
}

static offze_status summarize(ofz_calls *calls, const ofz_definition *function, unsigned depth)
{
    ofz_summary *own = ofz_summary_of(calls, function);
    if (own->is_open || depth + own->height > OFZ_MAX_NESTING)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "%s is recursive, or is over %d calls deep",
                        function->name ? function->name : "a function", OFZ_MAX_NESTING);
    if (own->height)
        return OFFZE_OK;
    own->is_open = true;
    const offze_status status = add_up(calls, function, depth);
    own->is_open = false;
    return status;
}

offze_status ofz_calls_summarize(ofz_calls *calls, const ofz_definition *function)
{
    return summarize(calls, function, 0);
}
