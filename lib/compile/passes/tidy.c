/* The last pass. It mends the small things that llvm-spirv writes and SPIR-V does not allow, drops
 * what the module no longer needs, chooses its version, and numbers its ids from 1. */
#include <ctype.h>
#include <spirv/unified1/OpenCLDebugInfo100.h>

#include "compile/passes/pass.h"
#include "spirv/draft/version.h"

enum { IS_MERGE_BLOCK = 1, IS_PUBLIC = 1 };

/* A hint must come just before a branch, and name a merge block that has no other role. In a kernel
 * that block means nothing, so one that nothing reaches will do. */
static void place_loop_hint(ofz_draft *draft, ofz_inst *hint)
{
    ofz_inst *header = hint->parent, *merge = hint->loop->merge;
    if (hint->loop->continuation->is_removed ||
        (header->last->op != SpvOpBranch && header->last->op != SpvOpBranchConditional)) {
        ofz_remove(hint);
        return;
    }
    if (merge->op != SpvOpLabel || merge->is_removed || merge->mark || merge == header ||
        merge == hint->loop->continuation) {
        const ofz_cursor at = ofz_new_block(draft, header->parent, NULL);
        ofz_emit_bare(at, SpvOpUnreachable);
        hint->loop->merge = at.block;
    }
    hint->loop->merge->mark = IS_MERGE_BLOCK;
    ofz_insert(header, header->last, hint);
}

static bool is_scope(const ofz_inst *inst)
{
    return ofz_is_debug_of(inst, OpenCLDebugInfo100DebugScope);
}

/* A scope for debuggers ends with its block, and Intel's compiler crashes on a variable's value
 * that is in none. Passes have split blocks, and put values where clang had no scope. */
static void continue_scopes(ofz_draft *draft, const ofz_inst *function)
{
    ofz_inst *scope = NULL;
    OFZ_EACH_WITHIN (inst, function)
        scope = !scope && is_scope(inst) ? inst : scope;
    OFZ_EACH_CHILD (block, function) {
        bool has_scope = !scope;
        OFZ_EACH_CHILD (inst, block) {
            if (ofz_is_debug_of(inst, OpenCLDebugInfo100DebugNoScope)) {
                has_scope = !scope;
                continue;
            }
            if (is_scope(inst))
                scope = inst;
            else if (!has_scope && inst->line && inst->op != SpvOpPhi && inst->op != SpvOpVariable)
                ofz_emit(ofz_before(draft, inst), ofz_clone(draft, scope));
            else
                continue;
            has_scope = true;
        }
    }
}

/* Without typed pointers, a constant offset in bytes may be applied to a pointer of another type.
 */
static void cast_base(ofz_draft *draft, ofz_inst *constant)
{
    const uint64_t op = constant->constant_op->op;
    if (constant->count == 3 && (op == SpvOpPtrAccessChain || op == SpvOpInBoundsPtrAccessChain))
        constant->constant_op->first =
            ofz_cast_address(draft, constant->constant_op->first, constant->type);
}

static bool orders_signed(SpvOp op)
{
    return op == SpvOpSLessThan || op == SpvOpSLessThanEqual || op == SpvOpSGreaterThan ||
           op == SpvOpSGreaterThanEqual;
}

static bool orders_unsigned(SpvOp op)
{
    return op == SpvOpULessThan || op == SpvOpULessThanEqual || op == SpvOpUGreaterThan ||
           op == SpvOpUGreaterThanEqual;
}

/* Where clang folds a comparison of addresses, it may order truth values as integers of one bit. */
static void widen_truth_values(ofz_draft *draft, ofz_inst *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        ofz_inst **value = &comparison->operands[i].inst;
        if ((*value)->type->op != SpvOpTypeBool)
            continue;
        ofz_inst *yes = ofz_int_constant(draft, 32, orders_signed(comparison->op) ? UINT32_MAX : 1);
        *value = OFZ_EMIT(ofz_before(draft, comparison), SpvOpSelect, yes->type, *value, yes,
                          ofz_int_constant(draft, 32, 0));
    }
}

/* The names of labels and temporaries would be a quarter of the module. */
static bool deserves_name(const ofz_inst *inst)
{
    return inst->op == SpvOpVariable || (inst->op != SpvOpLabel && inst->parent->op != SpvOpLabel);
}

static void prune_notes(ofz_inst *inst)
{
    for (const ofz_inst *note = inst->notes; note; note = note->next) {
        bool is_wanted = note->op != SpvOpName || (deserves_name(inst) && *note->text);
        for (const char *at = note->op == SpvOpName ? note->text : ""; *at; at++)
            is_wanted &= isascii(*at) != 0;
        for (const ofz_inst *later = note->next; later && !note->text; later = later->next)
            is_wanted &=
                later->op != note->op || later->count != note->count ||
                memcmp(later->operands, note->operands, note->count * sizeof(ofz_term)) != 0;
        if (!is_wanted)
            ofz_remove_note(inst, note);
    }
}

/* By name; then those that the host sees; then in the module's order. */
static int compare_symbols(const void *first, const void *second)
{
    const ofz_inst *a = *(ofz_inst *const *)first, *b = *(ofz_inst *const *)second;
    const int order = strcmp(ofz_name_of(a), ofz_name_of(b));
    if (order != 0)
        return order;
    return a->mark != b->mark ? (a->mark ? -1 : 1) : (a->id < b->id ? -1 : 1);
}

/* Intel's compiler takes two functions that have one name for one function, even if neither is
 * exported. Names that start with an underscore may be those of its own built-ins. */
static void keep_names_apart(ofz_draft *draft)
{
    ofz_insts symbols = {0};
    OFZ_EACH_WITHIN (inst, &draft->all) {
        if (inst->op == SpvOpEntryPoint) {
            ofz_set_name(draft, inst->entry_point->function, inst->text);
            inst->entry_point->function->mark = IS_PUBLIC;
        }
        if (inst->op != SpvOpFunction &&
            (inst->op != SpvOpVariable || inst->parent != &draft->declarations))
            continue;
        if (ofz_find_decoration(inst, SpvDecorationLinkageAttributes))
            inst->mark = IS_PUBLIC;
        if (!inst->mark && inst->op == SpvOpFunction && *ofz_name_of(inst) == '_')
            ofz_set_name(draft, inst, ofz_arena_format(draft->arena, "own.%s", ofz_name_of(inst)));
        if (*ofz_name_of(inst))
            OFZ_PUSH(draft->arena, &symbols, inst);
    }
    if (symbols.count > 0)
        qsort(symbols.items, symbols.count, sizeof *symbols.items, compare_symbols);
    for (size_t i = 1, first = 0; i < symbols.count; i++) {
        const char *name = ofz_name_of(symbols.items[i]);
        if (strcmp(name, ofz_name_of(symbols.items[first])) != 0)
            first = i;
        else if (!symbols.items[i]->mark)
            ofz_set_name(draft, symbols.items[i],
                         ofz_arena_format(draft->arena, "%s.copy%zu", name, i - first));
    }
}

/* Those that served only to get past llvm-spirv. */
static bool is_left_over(const ofz_inst *inst)
{
    if (inst->op == SpvOpExtension)
        return strcmp(inst->text, "SPV_INTEL_arbitrary_precision_integers") == 0 ||
               strcmp(inst->text, "SPV_ALTERA_arbitrary_precision_integers") == 0 ||
               strcmp(inst->text, "SPV_EXT_relaxed_printf_string_address_space") == 0 ||
               strcmp(inst->text, "SPV_INTEL_variable_length_array") == 0;
    return inst->op == SpvOpCapability &&
           (inst->capability->value == SpvCapabilityArbitraryPrecisionIntegersINTEL ||
            inst->capability->value == SpvCapabilityVariableLengthArrayINTEL);
}

/* A device that lacks a type refuses a module that asks for it, even if no code uses it. */
static void prune_preamble(ofz_draft *draft)
{
    offze_features unused = OFFZE_FEATURE_FP64 | OFFZE_FEATURE_FP16;
    OFZ_EACH_CHILD (type, &draft->declarations)
        if (type->op == SpvOpTypeFloat && type->number_type->width != 32)
            unused &= ~(offze_features)(type->number_type->width == 64 ? OFFZE_FEATURE_FP64
                                                                       : OFFZE_FEATURE_FP16);
    OFZ_EACH_CHILD (inst, &draft->preamble)
        if (is_left_over(inst) ||
            (inst->op == SpvOpCapability &&
             ofz_spirv_capability_feature((uint32_t)inst->capability->value) & unused))
            ofz_remove(inst);
}

void ofz_tidy(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    ofz_insts hints = {0};
    OFZ_EACH_WITHIN (inst, &draft->all) {
        if (inst->op == SpvOpLoopMerge)
            OFZ_PUSH(program->arena, &hints, inst);
        else if (inst->op == SpvOpSpecConstantOp)
            cast_base(draft, inst);
        else if (orders_signed(inst->op) || orders_unsigned(inst->op))
            widen_truth_values(draft, inst);
        prune_notes(inst);
    }
    OFZ_EACH_CHILD (function, &draft->functions)
        continue_scopes(draft, function);
    OFZ_EACH (hint, &hints)
        place_loop_hint(draft, *hint);
    keep_names_apart(draft);
    prune_preamble(draft);
    ofz_use_oldest_version(draft, program->newest_minor_version);
    ofz_draft_merge_declarations(draft);
    draft->next_id = 1;
    OFZ_EACH_WITHIN (inst, &draft->all)
        inst->id = inst->id ? draft->next_id++ : 0;
}
