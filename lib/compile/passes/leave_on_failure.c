/* Makes a work-item leave its kernel when an assertion fails, from any depth of calls.
 *
 * offze/kernel/failure.h has written the record by then, and calls offze_detail_leave. Here each
 * function that can get there takes a flag, and returns at once when a call has set it.
 *
 * A work-item must not just return while others will wait for it in a barrier. It goes instead to
 * the next stop that they will come to: a barrier, a call that may lead to one, or a branch that
 * decides whether one is reached. OpenCL has the whole group pass those together, so the group can
 * vote there, and then all of it leaves. Sub-groups do the same before their own collective
 * functions. A vote costs two barriers, and is added only where a failure can lead. */
#include "compile/passes/pass.h"
#include "spirv/draft/flow.h"

/* In the marks of functions. A function that waits for its group counts as waiting for both. */
enum { MAY_FAIL = 1, WAITS_IN_SUB_GROUP = 2, WAITS_IN_GROUP = 4 | WAITS_IN_SUB_GROUP };

/* The `data` of a block that is a stop. */
typedef struct stop {
    unsigned waits;
    bool has_vote;
} stop;

typedef struct leaver {
    ofz_draft *draft;
    ofz_inst *no, *yes;
    ofz_inst *group_flag; /* in local memory: a work-item of the group has failed */

    ofz_inst *function, *flag, *exit;
    ofz_flow forward, backward;
} leaver;

static bool is_failure(const ofz_inst *inst)
{
    return ofz_calls_declared(inst, "offze_detail_leave");
}

static unsigned effects_of(const ofz_inst *inst)
{
    if (inst->op == SpvOpFunctionCall)
        return is_failure(inst) ? MAY_FAIL : inst->call->function->mark;
    if (inst->op != SpvOpControlBarrier &&
        (inst->op < SpvOpGroupAsyncCopy || inst->op > SpvOpGroupSMax))
        return 0;
    return inst->collective->scope->constant->bits == SpvScopeSubgroup ? WAITS_IN_SUB_GROUP
                                                                       : WAITS_IN_GROUP;
}

/* Moves `first` and the rest of its block to a new block, which the old one then branches to. */
static ofz_inst *split_before(const leaver *self, ofz_inst *first)
{
    ofz_inst *head = first->parent;
    ofz_inst *tail = ofz_new_block(self->draft, self->function, head->next).block;
    for (ofz_inst *next; first; first = next) {
        next = first->next;
        ofz_insert(tail, NULL, first);
    }
    OFZ_EMIT(((ofz_cursor){self->draft, head, NULL}), SpvOpBranch, NULL, tail);
    OFZ_EACH_ID (target, tail->last)
        for (ofz_inst *phi = target->inst->op == SpvOpLabel ? target->inst->first : NULL; phi;
             phi = phi->next)
            for (size_t i = 0; phi->op == SpvOpPhi && i < phi->count / 2; i++)
                if (phi->incoming[i].block == head)
                    phi->incoming[i].block = tail;
    return tail;
}

static bool is_choice(const ofz_inst *inst)
{
    return inst->op == SpvOpBranchConditional || inst->op == SpvOpSwitch;
}

/* Afterwards each failure ends a block, and all that may be a stop starts one. Gives the failures.
 */
static ofz_insts split_blocks(const leaver *self)
{
    ofz_insts starts = {0}, failures = {0};
    OFZ_EACH_WITHIN (inst, self->function) {
        const bool follows_failure = inst->previous && effects_of(inst->previous) & MAY_FAIL;
        if (follows_failure || effects_of(inst) & WAITS_IN_GROUP ||
            (is_choice(inst) && self->function->mark & WAITS_IN_GROUP))
            OFZ_PUSH(self->draft->arena, &starts, inst);
        if (effects_of(inst) & MAY_FAIL)
            OFZ_PUSH(self->draft->arena, &failures, inst);
    }
    while (starts.count > 0)
        split_before(self, starts.items[--starts.count]);
    return failures;
}

/* A jump to a stop may pass over a value's definition. So values that outlive their blocks go into
 * variables, from which a later pass takes them out again. */
static void spill(const leaver *self, ofz_term *operand, ofz_inst *place_of_use)
{
    ofz_inst *value = operand->inst;
    if (!value->parent || value->parent->op != SpvOpLabel || value->op == SpvOpVariable ||
        value->parent == place_of_use->parent)
        return;
    if (!value->data) {
        value->data = ofz_new_local_variable(self->draft, self->function, value->type);
        OFZ_EMIT(ofz_before(self->draft, value->parent->last), SpvOpStore, NULL, value->data,
                 value);
    }
    operand->inst =
        OFZ_EMIT(ofz_before(self->draft, place_of_use), SpvOpLoad, value->type, value->data);
}

static void spill_values(const leaver *self)
{
    OFZ_EACH_WITHIN (inst, self->function)
        OFZ_EACH_ID (operand, inst) {
            const bool is_incoming = inst->op == SpvOpPhi && operand->inst->op != SpvOpLabel;
            spill(self, operand, is_incoming ? operand[1].inst->last : inst);
        }
}

static void mark_stop(const leaver *self, ofz_inst *block, unsigned waits)
{
    if (!block->data)
        block->data = ofz_arena_allocate(self->draft->arena, 1, sizeof(stop));
    ((stop *)block->data)->waits |= waits;
}

static void find_stops(leaver *self, const ofz_insts *waits, unsigned kind)
{
    ofz_nodes nodes = {0};
    OFZ_EACH (inst, waits)
        if ((effects_of(*inst) & kind) == kind) {
            OFZ_PUSH(self->draft->arena, &nodes, ofz_node_of(&self->backward, (*inst)->parent));
            mark_stop(self, (*inst)->parent, kind);
        }
    const ofz_nodes deciding = ofz_whole_frontier(&self->backward, &nodes);
    OFZ_EACH (node, &deciding)
        mark_stop(self, (*node)->block, kind);
}

/* The next stop of a kind after a block, or NULL. A failure's own block leads to no return, so the
 * search starts where it left the way of the other work-items. */
static ofz_inst *next_stop(const leaver *self, const ofz_inst *block, unsigned kind)
{
    while (block && !ofz_node_of(&self->backward, block)->dominator)
        block = ofz_node_of(&self->forward, block)->dominator->block;
    while (block) {
        ofz_inst *next = ofz_node_of(&self->backward, block)->dominator->block;
        if (next && next->data && (((stop *)next->data)->waits & kind) == kind)
            return next;
        block = next;
    }
    return NULL;
}

static void wait_for_group(ofz_cursor at)
{
    ofz_inst *group = ofz_int_constant(at.draft, 32, SpvScopeWorkgroup);
    const unsigned order =
        SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsSequentiallyConsistentMask;
    OFZ_EMIT(at, SpvOpControlBarrier, NULL, group, group, ofz_int_constant(at.draft, 32, order));
}

static ofz_inst *is_set(const leaver *self, ofz_cursor at, ofz_inst *flag)
{
    ofz_inst *value = OFZ_EMIT(at, SpvOpLoad, self->no->type, flag);
    return OFZ_EMIT(at, SpvOpINotEqual, ofz_bool_type(at.draft), value, self->no);
}

static void add_vote(leaver *self, ofz_inst *block);

/* A new block for a work-item that has failed by the end of `block`. */
static ofz_inst *way_out(leaver *self, const ofz_inst *block, unsigned kind)
{
    ofz_inst *next = next_stop(self, block, kind);
    const ofz_cursor at = ofz_new_block(self->draft, self->function, self->exit);
    OFZ_EMIT(at, SpvOpStore, NULL, self->flag, self->yes);
    if (next && ((stop *)next->data)->waits == WAITS_IN_GROUP)
        OFZ_EMIT(at, SpvOpStore, NULL, self->group_flag, self->yes);
    OFZ_EMIT(at, SpvOpBranch, NULL, next ? next : self->exit);
    if (next)
        add_vote(self, next);
    return at.block;
}

/* Makes the branch that ends a block lead to `out` if the condition holds. */
static void divert(ofz_inst *branch, ofz_inst *condition, ofz_inst *out, ofz_draft *draft)
{
    OFZ_EMIT(ofz_before(draft, branch), SpvOpBranchConditional, NULL, condition, out,
             branch->unary->value);
    ofz_remove(branch);
}

/* The second barrier keeps a later failure from those who have yet to read the flag. */
static void add_vote(leaver *self, ofz_inst *block)
{
    stop *here = block->data;
    if (here->has_vote)
        return;
    here->has_vote = true;
    split_before(self, block->first);
    const ofz_cursor at = ofz_before(self->draft, block->last);
    if (here->waits == WAITS_IN_GROUP) {
        wait_for_group(at);
        ofz_inst *any = is_set(self, at, self->group_flag);
        wait_for_group(at);
        divert(at.before, any, self->exit, self->draft);
        return;
    }
    ofz_require(self->draft, SpvCapabilityGroups);
    ofz_inst *own = is_set(self, at, self->flag);
    ofz_inst *any = OFZ_EMIT(at, SpvOpGroupAny, own->type,
                             ofz_int_constant(self->draft, 32, SpvScopeSubgroup), own);
    divert(at.before, any, way_out(self, block, WAITS_IN_GROUP), self->draft);
}

static void add_exit(leaver *self)
{
    const ofz_cursor at = ofz_new_block(self->draft, self->function, NULL);
    ofz_inst *type = self->function->type;
    self->exit = at.block;
    OFZ_EMIT(at, SpvOpStore, NULL, self->flag, self->yes);
    if (type->op == SpvOpTypeVoid)
        ofz_emit_bare(at, SpvOpReturn);
    else
        OFZ_EMIT(at, SpvOpReturnValue, NULL,
                 ofz_declare_bare(self->draft, SpvOpConstantNull, type));
}

/* A kernel has the flags as its own, and any other function takes its caller's. */
static void add_flag(leaver *self, bool is_kernel)
{
    ofz_draft *draft = self->draft;
    if (!is_kernel) {
        self->flag =
            ofz_add_parameter(draft, self->function,
                              ofz_pointer_type(draft, SpvStorageClassFunction, self->no->type));
        return;
    }
    self->flag = ofz_new_local_variable(draft, self->function, self->no->type);
    const ofz_cursor at = ofz_at_start(draft, self->function);
    OFZ_EMIT(at, SpvOpStore, NULL, self->flag, self->no);
    if ((self->function->mark & WAITS_IN_GROUP) == WAITS_IN_GROUP) {
        OFZ_EMIT(at, SpvOpStore, NULL, self->group_flag, self->no);
        wait_for_group(at);
    }
}

static void rewrite(leaver *self, ofz_inst *function)
{
    ofz_insts waits = {0};
    self->function = function;
    const ofz_insts failures = split_blocks(self);
    OFZ_EACH_WITHIN (inst, function)
        if (effects_of(inst) & WAITS_IN_GROUP)
            OFZ_PUSH(self->draft->arena, &waits, inst);
    self->forward = ofz_find_flow(self->draft->arena, function, OFZ_FORWARD);
    self->backward = ofz_find_flow(self->draft->arena, function, OFZ_BACKWARD);
    find_stops(self, &waits, WAITS_IN_SUB_GROUP);
    find_stops(self, &waits, WAITS_IN_GROUP);
    OFZ_EACH (failure, &failures)
        (*failure)->data =
            (*failure)->parent; /* a vote may move it to a block that no flow knows */

    add_flag(self, function->data);
    add_exit(self);
    OFZ_EACH (each, &failures) {
        ofz_inst *failure = *each, *out = way_out(self, failure->data, WAITS_IN_SUB_GROUP);
        failure->data = NULL;
        ofz_inst *branch = failure->parent->last;
        if (is_failure(failure)) {
            branch->unary->value = out;
            ofz_remove(failure);
        } else {
            ofz_add_operand(self->draft, failure, self->flag);
            divert(branch, is_set(self, ofz_before(self->draft, branch), self->flag), out,
                   self->draft);
        }
    }
    if (waits.count > 0)
        spill_values(self);
}

void ofz_leave_on_failure(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    leaver self = {.draft = draft,
                   .no = ofz_int_constant(draft, 32, 0),
                   .yes = ofz_int_constant(draft, 32, 1)};
    self.group_flag = ofz_new_variable(draft, SpvStorageClassWorkgroup, self.no->type, NULL);
    OFZ_EACH_WITHIN (inst, &draft->functions)
        if (effects_of(inst))
            ofz_function_of(inst)->mark |= effects_of(inst);
    ofz_spread_to_callers(draft);
    OFZ_EACH_CHILD (entry, &draft->preamble)
        if (entry->op == SpvOpEntryPoint)
            entry->entry_point->function->data = entry;
    OFZ_EACH_CHILD (function, &draft->functions)
        if (function->mark & MAY_FAIL)
            rewrite(&self, function);
}
