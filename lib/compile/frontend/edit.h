/* Editing a SPIR-V module that the translator has just written. Its form is trusted. */
#ifndef OFZ_COMPILE_FRONTEND_EDIT_H
#define OFZ_COMPILE_FRONTEND_EDIT_H

#include "spirv/index.h"
#include "spirv/spirv.h"

typedef OFZ_VECTOR(uint32_t) ofz_words;

static inline SpvOp ofz_edit_opcode(const ofz_words *module, size_t at)
{
    return ofz_spirv_op(module->items + at);
}

static inline size_t ofz_edit_length(const ofz_words *module, size_t at)
{
    return ofz_spirv_length(module->items + at);
}

/* Loops with `at` the place of each instruction. Its body may remove the one at `at` only by
 * ofz_edit_blank. */
#define OFZ_EACH_PLACE(at, module)                                                                 \
    for (size_t(at) = OFZ_SPIRV_HEADER_WORDS; (at) < (module)->count;                              \
         (at) += ofz_edit_length(module, at))

/* The place of the first instruction with an opcode from `lowest` to `highest`, or the end. */
size_t ofz_edit_find(const ofz_words *module, SpvOp lowest, SpvOp highest);

/* Inserts an instruction of `count` operands, and then `text` unless that is NULL. */
offze_status ofz_edit_insert(ofz_words *module, size_t at, SpvOp opcode, const uint32_t *operands,
                             size_t count, const char *text);

/* Marks an instruction, or removes all that are marked. */
void ofz_edit_blank(ofz_words *module, size_t at);
void ofz_edit_remove_blanks(ofz_words *module);

#endif
