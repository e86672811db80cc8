/* Lets some work-items of a kernel return while others go on to barriers, as CUDA allows.
 *
 * On an Intel GPU a barrier counts the threads of the group that have signalled it, wherever in the
 * code they did. So a work-item that is done does not leave. It counts itself, and keeps signalling
 * until all have. Every barrier becomes a pair, and the count is read between the two, when nobody
 * can be changing it. So all see it full at once. */
#include "spirv/draft/early_leavers.h"

#include "spirv/draft/build.h"
#include "spirv/draft/version.h"
#include "spirv/module.h"

enum { IS_PAIRED = 1 };

typedef struct keeper {
    ofz_draft *draft;
    ofz_inst *word, *zero;
    ofz_inst *count, *spare; /* in local memory */
} keeper;

static void put_barrier(ofz_cursor at)
{
    ofz_inst *group = ofz_int_constant(at.draft, 32, SpvScopeWorkgroup);
    OFZ_EMIT(at, SpvOpControlBarrier, NULL, group, group,
             ofz_int_constant(at.draft, 32,
                              SpvMemorySemanticsSequentiallyConsistentMask |
                                  SpvMemorySemanticsWorkgroupMemoryMask));
}

/* Puts the first half of a pair, and gives the count. Intel's compiler would remove a barrier that
 * stands between no write and no read. */
static ofz_inst *read_count(const keeper *self, ofz_cursor at)
{
    ofz_inst *is_volatile = ofz_number(SpvMemoryAccessVolatileMask);
    OFZ_EMIT(at, SpvOpStore, NULL, self->spare, self->zero, is_volatile);
    put_barrier(at);
    return OFZ_EMIT(at, SpvOpLoad, self->word, self->count, is_volatile);
}

static void pair_barriers(const keeper *self, ofz_inst *function)
{
    if (function->mark == IS_PAIRED)
        return;
    function->mark = IS_PAIRED;
    OFZ_EACH_WITHIN (inst, function) {
        if (inst->op == SpvOpFunctionCall)
            pair_barriers(self, inst->call->function);
        else if (inst->op == SpvOpControlBarrier &&
                 inst->collective->scope->constant->bits == SpvScopeWorkgroup)
            read_count(self, ofz_before(self->draft, inst));
    }
}

static ofz_inst *group_size(const keeper *self, ofz_cursor at)
{
    ofz_inst *sizes = ofz_load_built_in(at, SpvBuiltInWorkgroupSize), *product = NULL;
    for (uint32_t axis = 0; axis < 3; axis++) {
        ofz_inst *size = OFZ_EMIT(at, SpvOpCompositeExtract, ofz_int_type(at.draft, 64), sizes,
                                  ofz_number(axis));
        product = product ? OFZ_EMIT(at, SpvOpIMul, size->type, product, size) : size;
    }
    return OFZ_EMIT(at, SpvOpUConvert, self->word, product);
}

static void keep(const keeper *self, ofz_inst *kernel)
{
    ofz_draft *draft = self->draft;
    pair_barriers(self, kernel);
    const ofz_cursor start = ofz_at_start(draft, kernel), done = ofz_new_block(draft, kernel, NULL);
    OFZ_EMIT(start, SpvOpStore, NULL, self->count, self->zero);
    put_barrier(start);
    OFZ_EACH_WITHIN (inst, kernel)
        if (inst->op == SpvOpReturn) {
            OFZ_EMIT(ofz_before(draft, inst), SpvOpBranch, NULL, done.block);
            ofz_remove(inst);
        }

    const ofz_cursor wait = ofz_new_block(draft, kernel, NULL);
    const ofz_cursor exit = ofz_new_block(draft, kernel, NULL);
    ofz_inst *size = group_size(self, done);
    OFZ_EMIT(done, SpvOpAtomicIIncrement, self->word, self->count,
             ofz_int_constant(draft, 32, SpvScopeWorkgroup), self->zero);
    OFZ_EMIT(done, SpvOpBranch, NULL, wait.block);
    ofz_inst *count = read_count(self, wait);
    put_barrier(wait);
    ofz_inst *is_full = OFZ_EMIT(wait, SpvOpIEqual, ofz_bool_type(draft), count, size);
    OFZ_EMIT(wait, SpvOpBranchConditional, NULL, is_full, exit.block, wait.block);
    ofz_emit_bare(exit, SpvOpReturn);
}

static ofz_inst *new_local_word(ofz_draft *draft)
{
    ofz_inst *type = ofz_pointer_type(draft, SpvStorageClassWorkgroup, ofz_int_type(draft, 32));
    return OFZ_DECLARE(draft, SpvOpVariable, type, ofz_number(SpvStorageClassWorkgroup));
}

void ofz_keep_early_leavers(ofz_draft *draft)
{
    keeper self = {.draft = draft};
    OFZ_EACH_CHILD (string, &draft->preamble) {
        if (string->op != SpvOpString || !ofz_starts_with(string->text, OFZ_EARLY_LEAVER_STRING))
            continue;
        if (!self.word)
            self = (keeper){draft, ofz_int_type(draft, 32), ofz_int_constant(draft, 32, 0),
                            new_local_word(draft), new_local_word(draft)};
        OFZ_EACH_CHILD (entry, &draft->preamble)
            if (entry->op == SpvOpEntryPoint &&
                strcmp(entry->text, string->text + strlen(OFZ_EARLY_LEAVER_STRING)) == 0)
                keep(&self, entry->entry_point->function);
        ofz_remove(string); /* the module may be fitted again */
    }
    if (!self.word)
        return;
    ofz_list_interfaces(draft);
    ofz_draft_settle(draft);
}
