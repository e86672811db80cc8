#include "spirv/draft/draft.h"

enum { FIRST_TABLE_SIZE = 256 };

/* No view names more, so none reads past an instruction's operands. */
enum { FEWEST_TERMS = 5 };

ofz_draft *ofz_draft_create(ofz_arena *arena)
{
    ofz_draft *draft = ofz_arena_allocate(arena, 1, sizeof *draft);
    draft->arena = arena;
    draft->next_id = 1;
    ofz_insert(&draft->all, NULL, &draft->preamble);
    ofz_insert(&draft->all, NULL, &draft->declarations);
    ofz_insert(&draft->all, NULL, &draft->functions);
    return draft;
}

ofz_inst *ofz_draft_new(ofz_draft *draft, SpvOp op, ofz_inst *type, size_t count)
{
    ofz_inst *inst = ofz_arena_allocate(draft->arena, 1, sizeof *inst);
    inst->op = op;
    inst->type = type;
    inst->count = count;
    inst->operands =
        ofz_arena_allocate(draft->arena, OFZ_MAX(count, FEWEST_TERMS), sizeof(ofz_term));
    if (ofz_spirv_result_position(&(uint32_t){op}))
        inst->id = draft->next_id++;
    return inst;
}

ofz_inst *ofz_draft_section_of(ofz_draft *draft, SpvOp op)
{
    const bool is_of_preamble =
        op == SpvOpCapability || op == SpvOpExtension || op == SpvOpExtInstImport ||
        op == SpvOpMemoryModel || op == SpvOpEntryPoint || op == SpvOpString ||
        op == SpvOpModuleProcessed || (op >= SpvOpSourceContinued && op <= SpvOpSourceExtension);
    return is_of_preamble ? &draft->preamble : &draft->declarations;
}

static bool is_shared(const ofz_inst *inst)
{
    return !inst->notes && inst->op != SpvOpVariable && inst->op != SpvOpExtInst &&
           inst->op != SpvOpEntryPoint && inst->op != SpvOpSourceContinued;
}

static bool are_equal(const ofz_inst *a, const ofz_inst *b)
{
    return a->op == b->op && a->type == b->type && a->count == b->count &&
           memcmp(a->operands, b->operands, a->count * sizeof *a->operands) == 0 &&
           (!a->text || strcmp(a->text, b->text) == 0);
}

static size_t hash_of(const ofz_inst *inst)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t hash = (inst->op ^ (uintptr_t)inst->type) * odd;
    for (size_t i = 0; i < inst->count; i++)
        hash = (hash ^ hash >> 32 ^ inst->operands[i].literal) * odd;
    for (const char *at = inst->text; at && *at; at++)
        hash = (hash ^ (unsigned char)*at) * odd;
    return hash >> 32;
}

/* Where an equal declaration is in the table, or else where this one would go. */
static ofz_inst **find_known(const ofz_insts *known, const ofz_inst *inst)
{
    for (size_t at = hash_of(inst);; at++) {
        ofz_inst **slot = &known->items[at % known->capacity];
        if (!*slot || (!(*slot)->is_removed && is_shared(*slot) && are_equal(*slot, inst)))
            return slot;
    }
}

static void grow_table(ofz_draft *draft)
{
    const ofz_insts old = draft->known;
    draft->known.capacity = OFZ_MAX(2 * old.capacity, FIRST_TABLE_SIZE);
    draft->known.items =
        ofz_arena_allocate(draft->arena, draft->known.capacity, sizeof(ofz_inst *));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.items[i] && !old.items[i]->is_removed)
            *find_known(&draft->known, old.items[i]) = old.items[i];
}

ofz_inst *ofz_draft_declare(ofz_draft *draft, ofz_inst *inst)
{
    if (is_shared(inst)) {
        if (2 * draft->known.count >= draft->known.capacity)
            grow_table(draft);
        ofz_inst **slot = find_known(&draft->known, inst);
        if (*slot)
            return *slot;
        *slot = inst;
        draft->known.count++;
    }
    if (!inst->parent)
        ofz_insert(ofz_draft_section_of(draft, inst->op), NULL, inst);
    return inst;
}

static void update_operands(ofz_inst *inst)
{
    inst->type = ofz_actual(inst->type);
    OFZ_EACH_ID (operand, inst)
        operand->inst = ofz_actual(operand->inst);
}

void ofz_draft_settle(ofz_draft *draft)
{
    OFZ_EACH_WITHIN (inst, &draft->all) {
        inst->mark = 0;
        inst->data = NULL;
        update_operands(inst);
        if (inst->line)
            update_operands(inst->line);
        for (ofz_inst *note = inst->notes; note; note = note->next)
            update_operands(note);
    }
}

static bool merge_within(ofz_draft *draft, ofz_inst *section)
{
    bool has_merged = false;
    OFZ_EACH_CHILD (inst, section) {
        update_operands(inst);
        ofz_inst *first = ofz_draft_declare(draft, inst);
        if (first != inst)
            ofz_replace(inst, first);
        has_merged |= first != inst;
    }
    return has_merged;
}

/* A declaration may come before its operands, so one merge can lead to others. */
void ofz_draft_merge_declarations(ofz_draft *draft)
{
    do {
        draft->known = (ofz_insts){0};
        merge_within(draft, &draft->preamble);
    } while (merge_within(draft, &draft->declarations));
    ofz_draft_settle(draft);
}
