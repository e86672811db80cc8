/* Turns each variable that is only ever loaded and stored whole into the values that it holds, with
 * a phi where two of those meet. clang keeps every value in a variable. Devices' compilers would
 * undo that themselves, but they would first have to read three times the code, and the later
 * passes and the reader of signatures could not tell where a pointer came from.
 *
 * llvm-spirv can do this too, but then it loses the rounding of a conversion that a phi uses. The
 * method is that of Cytron and others, "Efficiently Computing Static Single Assignment Form". */
#include <spirv/unified1/OpenCLDebugInfo100.h>

#include "compile/passes/pass.h"
#include "spirv/draft/flow.h"

/* The `data` of a variable that can be promoted, and of its new phis. */
typedef struct slot {
    ofz_inst *value; /* that it holds where the walk is */
    ofz_nodes stores;
    ofz_inst *declaration; /* for debuggers, or NULL */
} slot;

/* A step of the walk: a block to visit, or else a value to give back to its slot. */
typedef struct step {
    ofz_node *node;
    slot *slot;
    ofz_inst *value;
} step;

typedef struct promoter {
    ofz_draft *draft;
    bool keeps_declared; /* variables that a debugger knows */
    ofz_flow flow;
    OFZ_VECTOR(step) steps;
} promoter;

static bool is_candidate(const ofz_inst *variable)
{
    const SpvOp type = ofz_pointee_of(variable)->op;
    for (const ofz_inst *note = variable->notes; note; note = note->next)
        if (note->op == SpvOpDecorate && note->decoration->kind != SpvDecorationAlignment)
            return false;
    return variable->count == 1 && type != SpvOpTypeStruct && type != SpvOpTypeArray;
}

/* Without typed pointers, llvm-spirv may give a variable that holds a pointer one type, and cast it
 * to another for an access. */
static slot *slot_at(const ofz_inst *pointer)
{
    if (pointer->op == SpvOpBitcast && pointer->unary->value->op == SpvOpVariable &&
        ofz_is_pointer(pointer) &&
        ofz_are_alike(ofz_pointee_of(pointer), ofz_pointee_of(pointer->unary->value)))
        pointer = pointer->unary->value;
    return pointer->op == SpvOpVariable ? pointer->data : NULL;
}

static bool is_plain_access(const ofz_inst *inst, const ofz_term *operand)
{
    if (operand != inst->operands)
        return false;
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore)
        return !((inst->op == SpvOpLoad ? inst->load->access : inst->store->access) &
                 SpvMemoryAccessVolatileMask);
    return inst->op == SpvOpBitcast && slot_at(inst);
}

static void survey(promoter *self, ofz_inst *inst)
{
    if (inst->op == SpvOpVariable && is_candidate(inst))
        inst->data = ofz_arena_allocate(self->draft->arena, 1, sizeof(slot));
    OFZ_EACH_ID (operand, inst) {
        slot *used = slot_at(operand->inst);
        if (!used)
            continue;
        if (ofz_is_debug_of(inst, OpenCLDebugInfo100DebugDeclare) && !self->keeps_declared)
            used->declaration = inst;
        else if (!is_plain_access(inst, operand))
            (operand->inst->op == SpvOpVariable ? operand->inst : operand->inst->unary->value)
                ->data = NULL;
        else if (inst->op == SpvOpStore)
            OFZ_PUSH(self->draft->arena, &used->stores, ofz_node_of(&self->flow, inst->parent));
    }
}

static void place_phis(promoter *self, const ofz_inst *variable)
{
    slot *held = variable->data;
    held->value = ofz_declare_bare(self->draft, SpvOpUndef, ofz_pointee_of(variable));
    const ofz_nodes joins = ofz_whole_frontier(&self->flow, &held->stores);
    OFZ_EACH (join, &joins) {
        ofz_inst *phi =
            ofz_draft_new(self->draft, SpvOpPhi, held->value->type, 2 * (*join)->behind.count);
        phi->count = 0;
        phi->data = held;
        ofz_insert((*join)->block, (*join)->block->first, phi);
    }
}

static void assign(promoter *self, slot *held, ofz_inst *value)
{
    OFZ_PUSH(self->draft->arena, &self->steps, (step){NULL, held, held->value});
    held->value = value;
}

static void rename_access(promoter *self, ofz_inst *inst, slot *held)
{
    const ofz_cursor at = ofz_before(self->draft, inst);
    if (inst->op == SpvOpLoad) {
        ofz_replace(inst, ofz_cast_pointer(at, held->value, inst->type));
        return;
    }
    assign(self, held, ofz_cast_pointer(at, ofz_actual(inst->store->value), held->value->type));
    if (held->declaration) {
        ofz_inst *change = ofz_emit(at, ofz_clone(self->draft, held->declaration));
        change->debug_variable->number = OpenCLDebugInfo100DebugValue;
        change->debug_variable->value = held->value;
        change->line = held->declaration->line;
    }
    ofz_remove(inst);
}

static void visit(promoter *self, const ofz_node *node)
{
    OFZ_EACH_CHILD (inst, node->block) {
        if (inst->op == SpvOpPhi && inst->data)
            assign(self, inst->data, inst);
        else if ((inst->op == SpvOpLoad || inst->op == SpvOpStore) && slot_at(inst->load->pointer))
            rename_access(self, inst, slot_at(inst->load->pointer));
    }
    OFZ_EACH (next, &node->ahead)
        for (ofz_inst *phi = (*next)->block->first; phi->op == SpvOpPhi && phi->data;
             phi = phi->next) {
            phi->incoming[phi->count / 2].value = ((slot *)phi->data)->value;
            phi->incoming[phi->count / 2].block = node->block;
            phi->count += 2;
        }
}

/* Each block is visited with the values that the slots have at the end of its dominator. */
static void rename_all(promoter *self)
{
    ofz_arena *arena = self->draft->arena;
    ofz_nodes *dominated =
        ofz_arena_allocate(arena, self->flow.reached.count + 1, sizeof *dominated);
    OFZ_EACH (node, &self->flow.reached)
        OFZ_PUSH(arena, &dominated[(*node)->dominator->rank], *node);
    OFZ_PUSH(arena, &self->steps, (step){.node = self->flow.nodes->ahead.items[0]});
    while (self->steps.count > 0) {
        const step next = self->steps.items[--self->steps.count];
        if (next.slot) {
            next.slot->value = next.value;
            continue;
        }
        visit(self, next.node);
        OFZ_EACH (node, &dominated[next.node->rank])
            OFZ_PUSH(arena, &self->steps, (step){.node = *node});
    }
}

static void promote(promoter *self, ofz_inst *function)
{
    const ofz_inst *entry = ofz_entry_block(function);
    self->flow = ofz_find_flow(self->draft->arena, function, OFZ_FORWARD);
    OFZ_EACH_WITHIN (inst, function)
        survey(self, inst);
    OFZ_EACH_CHILD (inst, entry)
        if (inst->op == SpvOpVariable && inst->data)
            place_phis(self, inst);
    rename_all(self);
    OFZ_EACH_CHILD (inst, entry)
        if (inst->op == SpvOpVariable && inst->data)
            ofz_remove(inst);
}

void ofz_promote_variables(ofz_program *program)
{
    promoter self = {.draft = program->draft,
                     .keeps_declared = program->options & OFZ_OPTION_NO_OPTIMIZATION};
    OFZ_EACH_CHILD (function, &program->draft->functions)
        if (ofz_entry_block(function))
            promote(&self, function);
}
