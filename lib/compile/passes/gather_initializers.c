/* Makes the one kernel, OFZ_INITIALIZER, that gives variables the values that SPIR-V cannot state.
 *
 * clang leaves a kernel for each file that has C++ objects to construct, which nothing would
 * launch. And SPIR-V allows no initializer that points to its own variable. If a program has one,
 * then all its tables of addresses start with nulls, in global memory, and the kernel stores the
 * addresses. Nor does SPIR-V allow the casts of whole tables that oneAPI's llvm-spirv writes. */
#include "compile/passes/pass.h"

#define CONSTRUCTOR_PREFIX "_GLOBAL__"

typedef struct gatherer {
    ofz_draft *draft;
    ofz_cursor at; /* in the kernel; its block is NULL until there is one */
} gatherer;

/* A module that is adopted has perhaps been initialized before, so the kernel runs only once. */
static ofz_cursor in_kernel(gatherer *self)
{
    ofz_draft *draft = self->draft;
    if (self->at.block)
        return self->at;
    ofz_inst *no = ofz_int_constant(draft, 32, 0), *yes = ofz_int_constant(draft, 32, 1);
    ofz_inst *has_run = ofz_new_variable(draft, SpvStorageClassCrossWorkgroup, no->type, no);
    ofz_inst *kernel =
        ofz_new_function(draft, ofz_declare_bare(draft, SpvOpTypeVoid, NULL), OFZ_INITIALIZER);
    const ofz_cursor test = ofz_new_block(draft, kernel, NULL),
                     work = ofz_new_block(draft, kernel, NULL);
    const ofz_cursor end = ofz_new_block(draft, kernel, NULL);
    ofz_inst *state = OFZ_EMIT(test, SpvOpLoad, no->type, has_run);
    ofz_inst *is_new = OFZ_EMIT(test, SpvOpIEqual, ofz_bool_type(draft), state, no);
    OFZ_EMIT(test, SpvOpBranchConditional, NULL, is_new, work.block, end.block);
    OFZ_EMIT(work, SpvOpStore, NULL, has_run, yes);
    ofz_emit_bare(end, SpvOpReturn);
    ofz_add_entry_point(draft, kernel, OFZ_INITIALIZER);
    return self->at = ofz_before(draft, OFZ_EMIT(work, SpvOpBranch, NULL, end.block));
}

static bool is_composite(const ofz_inst *constant)
{
    return constant->op == SpvOpConstantComposite || constant->op == SpvOpSpecConstantComposite;
}

/* The two types differ only in what their pointers point to. */
static ofz_inst *cast_parts(ofz_draft *draft, ofz_inst *value, ofz_inst *type)
{
    value = ofz_actual(value);
    if (value->type == type)
        return value;
    if (value->op == SpvOpConstantNull || value->op == SpvOpUndef)
        return ofz_declare_bare(draft, value->op, type);
    if (!is_composite(value))
        return OFZ_DECLARE(draft, SpvOpSpecConstantOp, type, ofz_number(SpvOpBitcast), value);
    ofz_inst *cast = ofz_draft_new(draft, SpvOpSpecConstantComposite, type, value->count);
    for (size_t i = 0; i < value->count; i++) {
        cast->operands[i] = value->operands[i];
        cast->operands[i].inst =
            cast_parts(draft, value->operands[i].inst,
                       type->operands[type->op == SpvOpTypeStruct ? i : 0].inst);
    }
    return ofz_draft_declare(draft, cast);
}

static void remove_casts_of_tables(ofz_draft *draft)
{
    OFZ_EACH_CHILD (inst, &draft->declarations) {
        if (inst->op != SpvOpSpecConstantOp || inst->constant_op->op != SpvOpBitcast ||
            (inst->type->op != SpvOpTypeArray && inst->type->op != SpvOpTypeStruct))
            continue;
        ofz_inst *cast = cast_parts(draft, inst->constant_op->first, inst->type);
        if (cast != inst)
            ofz_replace(inst, cast);
    }
    ofz_draft_settle(draft);
}

static bool holds_address(const ofz_inst *constant)
{
    for (size_t i = 0; is_composite(constant) && i < constant->count; i++)
        if (holds_address(constant->operands[i].inst))
            return true;
    return constant->op == SpvOpVariable || constant->op == SpvOpSpecConstantOp;
}

/* Has the kernel store the addresses of `value` at `place`, and gives the value without them. */
static ofz_inst *store_addresses(gatherer *self, ofz_inst *place, ofz_inst *value)
{
    ofz_draft *draft = self->draft;
    if (!is_composite(value)) {
        OFZ_EMIT(in_kernel(self), SpvOpStore, NULL, place, value,
                 ofz_number(SpvMemoryAccessAlignedMask), ofz_number(1));
        return ofz_declare_bare(draft, SpvOpConstantNull, value->type);
    }
    ofz_inst *rest = ofz_clone(draft, value);
    for (size_t i = 0; i < value->count; i++) {
        ofz_inst *part = value->operands[i].inst;
        if (!holds_address(part))
            continue;
        ofz_inst *type = ofz_pointer_type(draft, SpvStorageClassCrossWorkgroup, part->type);
        ofz_inst *zero = ofz_int_constant(draft, 32, 0), *index = ofz_int_constant(draft, 32, i);
        ofz_inst *inner =
            OFZ_EMIT(in_kernel(self), SpvOpInBoundsPtrAccessChain, type, place, zero, index);
        rest->operands[i].inst = store_addresses(self, inner, part);
    }
    return ofz_draft_declare(draft, rest);
}

/* Every device that offze knows has its constant memory among its global addresses. */
static void fill_at_run_time(gatherer *self, ofz_symbol *symbol)
{
    ofz_draft *draft = self->draft;
    ofz_inst *old = symbol->inst, *value = old->variable->initializer;
    ofz_inst *table = ofz_new_variable(draft, SpvStorageClassCrossWorkgroup, value->type, value);
    ofz_inst *address = table;
    if (old->type != table->type) {
        address = OFZ_DECLARE(draft, SpvOpSpecConstantOp, ofz_int_type(draft, 64),
                              ofz_number(SpvOpConvertPtrToU), table);
        address = OFZ_DECLARE(draft, SpvOpSpecConstantOp, old->type, ofz_number(SpvOpConvertUToPtr),
                              address);
    }
    if (ofz_find_decoration(old, SpvDecorationConstant) && symbol->linkage != OFZ_WEAK)
        symbol->linkage = OFZ_LOCAL;
    table->notes = old->notes;
    ofz_remove_decorations(table, SpvDecorationConstant);
    table->variable->initializer = store_addresses(self, table, value);
    ofz_replace(old, address);
    symbol->inst = table;
}

void ofz_gather_initializers(ofz_program *program)
{
    gatherer self = {program->draft, {0}};
    bool has_circle = false;
    remove_casts_of_tables(program->draft);
    OFZ_EACH (symbol, &program->symbols)
        has_circle |= symbol->role == OFZ_FIRST_VALUE;
    OFZ_EACH (symbol, &program->symbols) {
        const ofz_inst *inst = symbol->role == OFZ_OF_SOURCE ? symbol->inst : NULL;
        if (has_circle && inst && inst->op == SpvOpVariable && inst->count > 1 &&
            inst->variable->storage != SpvStorageClassFunction &&
            holds_address(inst->variable->initializer))
            fill_at_run_time(&self, symbol);
    }
    OFZ_EACH_CHILD (entry, &program->draft->preamble) {
        if (entry->op != SpvOpEntryPoint || !ofz_starts_with(entry->text, CONSTRUCTOR_PREFIX))
            continue;
        ofz_inst *constructor = entry->entry_point->function;
        constructor->notes = NULL; /* they are those of a kernel */
        OFZ_EMIT(in_kernel(&self), SpvOpFunctionCall, constructor->type, constructor);
        ofz_remove(entry);
    }
}
