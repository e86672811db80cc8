/* Atomics and fences. Each atomic is relaxed, and has the fences around it that its order needs. */
#include "spirv/atomics.h"
#include "compile/translate/translator.h"

#define INTEGER(op, value) "$vr = ATOMIC($S0, " op ", $Er, $p0, " value "); "
#define EXTREME(op, T) "$vr = ATOMIC_EXTREME($S0, " op ", " T ", $p0, (" T ")$3); "
#define SWAP_IF "$vr = SWAP_IF($S0, $Er, $p0, $5, $4); "

static const struct row {
    SpvOp op;
    const char *pattern;
} rows[] = {
    {SpvOpAtomicLoad, "$vr = *(volatile $Er *)$p0; "},
    {SpvOpAtomicStore, "*(volatile $E3 *)$p0 = $v3; "},
    {SpvOpAtomicFlagClear, "*(volatile u32 *)$p0 = 0; "},
    {SpvOpAtomicFlagTestAndSet, "$vr = SWAP($S0, u32, $p0, 1) != 0; "},
    {SpvOpAtomicExchange, "$vr = AS($Er, SWAP($S0, $Ur, $p0, AS($Ur, $v3))); "},
    {SpvOpAtomicCompareExchange, SWAP_IF},
    {SpvOpAtomicCompareExchangeWeak, SWAP_IF},
    {SpvOpAtomicIIncrement, INTEGER("_add", "1")},
    {SpvOpAtomicIDecrement, INTEGER("_add", "($Er)-1")},
    {SpvOpAtomicIAdd, INTEGER("_add", "$3")},
    {SpvOpAtomicISub, INTEGER("_add", "-$3")},
    {SpvOpAtomicUMin, EXTREME("_min", "$Er")},
    {SpvOpAtomicUMax, EXTREME("_max", "$Er")},
    {SpvOpAtomicSMin, EXTREME("_min", "$Ir")},
    {SpvOpAtomicSMax, EXTREME("_max", "$Ir")},
    {SpvOpAtomicAnd, INTEGER("_and", "$3")},
    {SpvOpAtomicOr, INTEGER("_or", "$3")},
    {SpvOpAtomicXor, INTEGER("_xor", "$3")},
    {SpvOpAtomicFAddEXT, "$vr = ATOMIC_FLOAT_ADD($S0, $Er, $p0, $3); "},
    {SpvOpAtomicFMinEXT, "$vr = update_min_$Er($S0, $p0, $3); "},
    {SpvOpAtomicFMaxEXT, "$vr = update_max_$Er($S0, $p0, $3); "},
};

enum {
    BOTH_WAYS = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask,
    RELEASES = BOTH_WAYS | SpvMemorySemanticsReleaseMask,
    ACQUIRES = BOTH_WAYS | SpvMemorySemanticsAcquireMask
};

/* What is not known until the kernel runs counts as the strongest. */
static uint64_t semantics_of(const ofz_definition *semantics)
{
    return ofz_spirv_is(semantics, SpvOpConstant) ? ofz_spirv_integer(semantics) : UINT64_MAX;
}

static bool stays_in_group(const ofz_definition *scope)
{
    return ofz_spirv_is(scope, SpvOpConstant) && ofz_spirv_integer(scope) >= SpvScopeWorkgroup;
}

static void put_fence(ofz_translator *self, bool is_in_group)
{
    fputs(is_in_group ? "fence_in_group(); " : "fence_in_device(); ", self->out);
}

static void put_ordered(ofz_translator *self, const char *pattern)
{
    SpvOp op = ofz_spirv_op(self->code);
    const ofz_definition *value = op == SpvOpAtomicStore ? ofz_operand(self, 3) : ofz_result(self);
    bool is_flag = op == SpvOpAtomicFlagClear || op == SpvOpAtomicFlagTestAndSet;
    uint64_t semantics = semantics_of(ofz_operand(self, 2));
    uint32_t storage = ofz_spirv_word(ofz_type(self, ofz_operand(self, 0))->code, 2);
    if (!is_flag && ofz_type(self, value)->size != 4 && ofz_type(self, value)->size != 8)
        ofz_refuse(self, "it has an atomic of %zu bytes", ofz_type(self, value)->size);
    if (storage == SpvStorageClassFunction)
        ofz_refuse(self, "it has an atomic in private memory");
    if (semantics & RELEASES)
        put_fence(self, stays_in_group(ofz_operand(self, 1)));
    ofz_put(self, pattern);
    if (semantics & ACQUIRES)
        put_fence(self, stays_in_group(ofz_operand(self, 1)));
}

/* CUDA's headers have loops for these. When many threads share an address, a loop takes a time that
 * grows with the square of their number. */
static bool put_cuda_atomic(ofz_translator *self)
{
    static const char *const loops[][2] = {
        {"_ZL20offze_detail_loop_up", "$vr = atomicInc((u32 *)$p1, $2); "},
        {"_ZL22offze_detail_loop_down", "$vr = atomicDec((u32 *)$p1, $2); "},
        {"_ZL22offze_detail_loop_half", "$vr = atomic_add_halves($p1, $v2); "},
        {"_ZL23offze_detail_loop_half2", "$vr = atomic_add_halves($p1, $v2); "}};
    const char *name = ofz_operand(self, 0)->name;
    for (size_t i = 0; name && i < OFZ_COUNT(loops); i++) {
        if (strstr(name, loops[i][0])) {
            ofz_put(self, loops[i][1]);
            return true;
        }
    }
    return false;
}

bool ofz_put_atomic(ofz_translator *self)
{
    SpvOp op = ofz_spirv_op(self->code);
    /* The loops of the other two are as good as any. */
    if (ofz_spirv_float_atomic(&self->index, self->code) == SpvOpAtomicFAddEXT) {
        ofz_put(self, "$vr = ATOMIC_FLOAT_ADD($S1, $Er, $p1, $2); ");
        return true;
    }
    if (op == SpvOpFunctionCall)
        return self->target->has_cuda_atomics && put_cuda_atomic(self);
    if (op == SpvOpMemoryBarrier) {
        /* OpenCL 1.2's mem_fence has the scope of a group. Yet programs that pass data between
         * groups rely on a global one reaching the whole device, as it does on every GPU. mem_fence
         * is never sequentially consistent, so a fence of that order gets the scope that it names.
         */
        const uint64_t semantics = semantics_of(ofz_operand(self, 1));
        put_fence(self, !(semantics & SpvMemorySemanticsCrossWorkgroupMemoryMask) ||
                            (semantics & SpvMemorySemanticsSequentiallyConsistentMask &&
                             stays_in_group(ofz_operand(self, 0))));
        return true;
    }
    if (op == SpvOpControlBarrier) {
        if (!stays_in_group(ofz_operand(self, 1)))
            put_fence(self, false);
        bool is_of_sub_group = ofz_spirv_integer(ofz_operand(self, 0)) == SpvScopeSubgroup;
        fputs(is_of_sub_group ? "sub_group_meet(); " : "work_group_meet(); ", self->out);
        return true;
    }
    for (const struct row *row = rows; row < rows + OFZ_COUNT(rows); row++) {
        if (row->op == op) {
            put_ordered(self, row->pattern);
            return true;
        }
    }
    return false;
}
