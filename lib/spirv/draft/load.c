/* From words to a draft. An operand may be defined after its use, so a first walk makes every
 * instruction that has an id, and a second reads the operands. */
#include "spirv/definition.h"
#include "spirv/draft/draft.h"
#include "spirv/draft/encoding.h"

typedef struct loader {
    ofz_draft *draft;
    ofz_spirv module;
    ofz_inst **by_id;
    uint32_t bound, first_id;
    ofz_inst *function, *block, *line;
    ofz_insts declared;
} loader;

/* What nothing defines is an OpNop. It may be a literal of an instruction that is not known. */
static ofz_inst *find(const loader *self, uint32_t id)
{
    if (id < self->bound && self->by_id[id])
        return self->by_id[id];
    ofz_inst *missing = ofz_draft_new(self->draft, SpvOpNop, NULL, 0);
    missing->id = id;
    return missing;
}

static void define_all(loader *self)
{
    const uint32_t *end = self->module.words + self->module.word_count;
    OFZ_EACH_INSTRUCTION (code, &self->module) {
        const uint32_t result = ofz_spirv_result_position(code), length = ofz_spirv_length(code);
        if (length <= result || length > end - code || (result && code[result] >= self->bound))
            ofz_arena_fail(self->draft->arena, ofz_spirv_damaged("an instruction is malformed"));
        if (!result)
            continue;
        ofz_inst *type = result == 2 ? find(self, code[1]) : NULL;
        ofz_inst *inst = ofz_draft_new(self->draft, ofz_spirv_op(code), type, length - result - 1);
        inst->id = self->first_id + code[result];
        self->by_id[code[result]] = inst;
    }
}

/* The instruction has room for a term for each word from `word` on. */
static void read_operands(const loader *self, ofz_inst *inst, const uint32_t *code, uint32_t word)
{
    size_t count = 0;
    while (word < ofz_spirv_length(code) || (!inst->text && ofz_has_text_after(inst, count))) {
        if (!inst->text && ofz_has_text_after(inst, count)) {
            inst->text = ofz_arena_format(self->draft->arena, "%s", ofz_spirv_text(code, word));
            word += (uint32_t)(strlen(inst->text) / sizeof *code) + 1;
            continue;
        }
        ofz_term *term = &inst->operands[count];
        term->literal = code[word++];
        if (ofz_words_of_term(inst, count) == 2)
            term->literal |= (uint64_t)ofz_spirv_word(code, word++) << 32;
        if (ofz_is_id(inst, count))
            term->inst = find(self, (uint32_t)term->literal);
        count++;
    }
    inst->count = count;
}

static ofz_inst *read_instruction(const loader *self, const uint32_t *code)
{
    const SpvOp op = ofz_spirv_op(code);
    const uint32_t result = ofz_spirv_result_position(code);
    ofz_inst *inst = result ? self->by_id[code[result]]
                            : ofz_draft_new(self->draft, op, NULL, ofz_spirv_length(code) - 1);
    read_operands(self, inst, code, 1 + (ofz_is_note(op) ? 1 : result));
    inst->module = self->draft->module_count;
    inst->line = self->line;
    return inst;
}

/* A composite with too many parts for one instruction goes on in others. */
static void continue_composite(const loader *self, const ofz_inst *rest)
{
    ofz_inst *whole = self->declared.items[self->declared.count - 1];
    ofz_term *parts =
        ofz_arena_allocate(self->draft->arena, whole->count + rest->count, sizeof *parts);
    memcpy(parts, whole->operands, whole->count * sizeof *parts);
    memcpy(parts + whole->count, rest->operands, rest->count * sizeof *parts);
    whole->operands = parts;
    whole->count += rest->count;
}

static void place_in_function(loader *self, ofz_inst *inst)
{
    if (inst->op == SpvOpFunctionEnd) {
        self->function = self->block = self->line = NULL;
    } else if (inst->op == SpvOpLabel) {
        ofz_insert(self->function, NULL, self->block = inst);
        self->line = NULL;
    } else {
        ofz_insert(self->block ? self->block : self->function, NULL, inst);
    }
}

static void place(loader *self, ofz_inst *inst, const uint32_t *code)
{
    if (ofz_is_note(inst->op)) {
        ofz_inst **link = &find(self, ofz_spirv_word(code, 1))->notes;
        while (*link)
            link = &(*link)->next;
        *link = inst;
    } else if (inst->op == SpvOpLine || inst->op == SpvOpNoLine) {
        self->line = inst->op == SpvOpLine ? inst : NULL;
    } else if (self->function) {
        place_in_function(self, inst);
    } else if (inst->op == SpvOpFunction) {
        ofz_insert(&self->draft->functions, NULL, self->function = inst);
    } else if (ofz_spirv_continues_constant(code) && self->declared.count > 0) {
        continue_composite(self, inst);
    } else {
        ofz_insert(ofz_draft_section_of(self->draft, inst->op), NULL, inst);
        OFZ_PUSH(self->draft->arena, &self->declared, inst);
    }
}

void ofz_draft_load(ofz_draft *draft, const uint32_t *words, size_t count)
{
    enum { VERSION_WORD = 1, GENERATOR_WORD };
    if (count < OFZ_SPIRV_HEADER_WORDS || words[OFZ_SPIRV_BOUND_WORD] > OFZ_SPIRV_MAX_BOUND)
        ofz_arena_fail(draft->arena,
                       ofz_spirv_too_large("it has over %d ids", OFZ_SPIRV_MAX_BOUND));
    loader self = {draft,
                   {.words = (uint32_t *)words, .word_count = count},
                   .bound = words[OFZ_SPIRV_BOUND_WORD],
                   .first_id = draft->next_id - 1};
    self.by_id = ofz_arena_allocate(draft->arena, self.bound, sizeof *self.by_id);
    define_all(&self);
    OFZ_EACH_INSTRUCTION (code, &self.module)
        place(&self, read_instruction(&self, code), code);
    OFZ_EACH (inst, &self.declared)
        ofz_draft_declare(draft, *inst);

    draft->next_id = self.first_id + self.bound;
    draft->minor_version = OFZ_MAX(draft->minor_version, words[VERSION_WORD] >> 8 & 0xff);
    draft->generator = words[GENERATOR_WORD];
    draft->module_count++;
}
