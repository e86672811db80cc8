#include "compile/frontend/blocks.h"

typedef struct block {
    size_t start, last, end; /* the places of its label, of its branch, and of what follows */
    bool is_reached, is_placed, is_merge;
} block;

typedef struct sorter {
    ofz_words *module;
    OFZ_VECTOR(block) blocks; /* of one function */
    size_t *numbers;          /* by id: for a label, 1 more than its index in `blocks` */
    uint32_t *sorted;         /* room for as many words as the module has */
} sorter;

static block *block_at(const sorter *self, uint32_t id)
{
    size_t number = id < self->module->items[OFZ_SPIRV_BOUND_WORD] ? self->numbers[id] : 0;
    return number > 0 && number <= self->blocks.count ? &self->blocks.items[number - 1] : NULL;
}

static void reach(const sorter *self, uint32_t label)
{
    block *target = block_at(self, label);
    if (target)
        target->is_reached = true;
}

static void reach_successors(const sorter *self, const uint32_t *branch)
{
    SpvOp opcode = ofz_spirv_op(branch);
    if (opcode == SpvOpBranch) {
        reach(self, branch[1]);
    } else if (opcode == SpvOpBranchConditional) {
        reach(self, branch[2]);
        reach(self, branch[3]);
    } else if (opcode == SpvOpSwitch) {
        /* A case is a label after one word of literal, or after two for a 64-bit selector. */
        uint32_t stride = block_at(self, ofz_spirv_word(branch, 4)) ? 2 : 3;
        for (uint32_t i = 2; i < ofz_spirv_length(branch); i += stride)
            reach(self, branch[i]);
    }
}

/* The first block that a placed one branches to: all that dominate it are then placed too. Blocks
 * that cannot be reached come last. */
static block *next_block(const sorter *self)
{
    block *unreached = NULL;
    OFZ_EACH (each, &self->blocks) {
        if (!each->is_placed && each->is_reached)
            return each;
        if (!each->is_placed && !unreached)
            unreached = each;
    }
    return unreached;
}

/* OpLoopMerge must come just before a branch, and its merge block must have no other role. */
static bool is_valid_merge(const uint32_t *code, const block *exit)
{
    SpvOp next = ofz_spirv_op(code + ofz_spirv_length(code));
    return (next == SpvOpBranch || next == SpvOpBranchConditional) && code[1] != code[2] && exit &&
           !exit->is_merge;
}

/* In a kernel it carries only a hint to unroll. */
static void drop_invalid_merges(const sorter *self, size_t start, size_t end)
{
    for (size_t at = start; at < end; at += ofz_edit_length(self->module, at)) {
        const uint32_t *code = self->module->items + at;
        if (ofz_spirv_op(code) != SpvOpLoopMerge)
            continue;
        block *exit = block_at(self, code[1]);
        if (is_valid_merge(code, exit))
            exit->is_merge = true;
        else
            ofz_edit_blank(self->module, at);
    }
}

static void sort_function(const sorter *self)
{
    uint32_t *words = self->module->items;
    size_t start = self->blocks.items[0].start, count = 0;
    for (block *next; (next = next_block(self));) {
        next->is_placed = true;
        reach_successors(self, words + next->last);
        memcpy(self->sorted + count, words + next->start,
               (next->end - next->start) * sizeof *words);
        count += next->end - next->start;
    }
    memcpy(words + start, self->sorted, count * sizeof *words);
    drop_invalid_merges(self, start, start + count);
}

static offze_status sort_functions(sorter *self)
{
    OFZ_EACH_PLACE (at, self->module) {
        SpvOp opcode = ofz_edit_opcode(self->module, at);
        if (opcode == SpvOpLabel) {
            OFZ_TRY(ofz_vector_push(&self->blocks, (block){.start = at}));
            self->numbers[self->module->items[at + 1]] = self->blocks.count;
        } else if (self->blocks.count > 0 && opcode == SpvOpFunctionEnd) {
            sort_function(self);
            self->blocks.count = 0;
        } else if (self->blocks.count > 0) {
            block *open = &self->blocks.items[self->blocks.count - 1];
            open->last = at;
            open->end = at + ofz_edit_length(self->module, at);
        }
    }
    return OFFZE_OK;
}

offze_status ofz_blocks_sort(ofz_words *module)
{
    sorter self = {.module = module,
                   .numbers = calloc(module->items[OFZ_SPIRV_BOUND_WORD], sizeof *self.numbers),
                   .sorted = malloc(module->count * sizeof *self.sorted)};
    offze_status status = self.numbers && self.sorted ? sort_functions(&self) : ofz_out_of_memory();
    ofz_vector_free(&self.blocks);
    free(self.numbers);
    free(self.sorted);
    return status;
}
