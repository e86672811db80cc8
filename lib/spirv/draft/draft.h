/* A SPIR-V module in a form that can be changed. It may be made of several modules. */
#ifndef OFZ_SPIRV_DRAFT_DRAFT_H
#define OFZ_SPIRV_DRAFT_DRAFT_H

#include "base/arena.h"
#include "spirv/draft/inst.h"

typedef OFZ_VECTOR(ofz_inst *) ofz_insts;

typedef struct ofz_draft {
    ofz_inst all;          /* it holds the next three */
    ofz_inst preamble;     /* capabilities, extensions, entry points, strings and the like */
    ofz_inst declarations; /* types, constants and variables, in any order */
    ofz_inst functions;
    uint32_t minor_version, generator, next_id, module_count;

    ofz_arena *arena;
    ofz_insts known; /* a hash table of the declarations that are made only once */
    ofz_inst *built_ins[SpvBuiltInGlobalOffset + 1]; /* those that have been looked up */
} ofz_draft;

/* An empty one, which lasts as long as the arena. */
ofz_draft *ofz_draft_create(ofz_arena *arena);

/* Adds a module. The first keeps its ids, so even instructions that offze does not know are written
 * back as they were. */
void ofz_draft_load(ofz_draft *draft, const uint32_t *words, size_t count);

/* Gives the module's words, the caller's to free(). The draft can be changed and saved again. */
void ofz_draft_save(ofz_draft *draft, void **bytes, size_t *size);

/* Has users use the replacements of their operands, and clears every `mark` and `data`. */
void ofz_draft_settle(ofz_draft *draft);

/* Replaces each declaration that repeats an earlier one, and settles the draft. */
void ofz_draft_merge_declarations(ofz_draft *draft);

/* An instruction that is nowhere yet, with a new id if it has a result. Its operands are zeros. */
ofz_inst *ofz_draft_new(ofz_draft *draft, SpvOp op, ofz_inst *type, size_t count);

/* Where an instruction goes that is outside any function. */
ofz_inst *ofz_draft_section_of(ofz_draft *draft, SpvOp op);

/* Adds an instruction outside any function, unless an equal one is there, and gives the one that
 * is. Variables, and whatever has notes, are equal only to themselves. */
ofz_inst *ofz_draft_declare(ofz_draft *draft, ofz_inst *inst);

#endif
