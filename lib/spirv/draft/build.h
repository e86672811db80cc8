/* Making instructions. The macros take operands in SPIR-V's order, after the result's type: each is
 * an instruction, or a number inside ofz_number(). */
#ifndef OFZ_SPIRV_DRAFT_BUILD_H
#define OFZ_SPIRV_DRAFT_BUILD_H

#include "spirv/draft/draft.h"

static inline ofz_inst *ofz_number(uint64_t literal)
{
    return (ofz_term){.literal = literal}.inst;
}

ofz_inst *ofz_make(ofz_draft *draft, SpvOp op, ofz_inst *type, ofz_inst *const *operands,
                   size_t count);

#define OFZ_MAKE(draft, op, type, ...)                                                             \
    ofz_make(draft, op, type, (ofz_inst *[]){__VA_ARGS__}, OFZ_COUNT(((ofz_inst *[]){__VA_ARGS__})))
#define OFZ_DECLARE(draft, ...) ofz_draft_declare(draft, OFZ_MAKE(draft, __VA_ARGS__))

/* A copy that is nowhere yet, and has no notes and no children. */
ofz_inst *ofz_clone(ofz_draft *draft, const ofz_inst *inst);
void ofz_add_operand(ofz_draft *draft, ofz_inst *inst, ofz_inst *operand);

/* A place in a block: before one of its instructions, or at its end if `before` is NULL. */
typedef struct ofz_cursor {
    ofz_draft *draft;
    ofz_inst *block, *before;
} ofz_cursor;

static inline ofz_cursor ofz_before(ofz_draft *draft, ofz_inst *inst)
{
    return (ofz_cursor){draft, inst->parent, inst};
}

/* After the variables of a function's first block. */
ofz_cursor ofz_at_start(ofz_draft *draft, const ofz_inst *function);

/* At the end of a new block, which comes before the block `before`, or last. */
ofz_cursor ofz_new_block(ofz_draft *draft, ofz_inst *function, ofz_inst *before);

/* Puts an instruction there, with the source line of the one that it comes before. */
ofz_inst *ofz_emit(ofz_cursor at, ofz_inst *inst);

#define OFZ_EMIT(at, ...) ofz_emit(at, OFZ_MAKE((at).draft, __VA_ARGS__))

/* For an instruction without operands, such as OpReturn or OpTypeBool. */
static inline ofz_inst *ofz_emit_bare(ofz_cursor at, SpvOp op)
{
    return ofz_emit(at, ofz_draft_new(at.draft, op, NULL, 0));
}

static inline ofz_inst *ofz_declare_bare(ofz_draft *draft, SpvOp op, ofz_inst *type)
{
    return ofz_draft_declare(draft, ofz_draft_new(draft, op, type, 0));
}

static inline ofz_inst *ofz_bool_type(ofz_draft *draft)
{
    return ofz_declare_bare(draft, SpvOpTypeBool, NULL);
}

ofz_inst *ofz_int_type(ofz_draft *draft, unsigned width);
ofz_inst *ofz_pointer_type(ofz_draft *draft, uint64_t storage, ofz_inst *pointee);
ofz_inst *ofz_int_constant(ofz_draft *draft, unsigned width, uint64_t value);

/* A pointer as one of another type in the same storage. */
ofz_inst *ofz_cast_pointer(ofz_cursor at, ofz_inst *pointer, ofz_inst *type);

ofz_inst *ofz_new_local_variable(ofz_draft *draft, const ofz_inst *function, ofz_inst *type);

/* A function without parameters or blocks. */
ofz_inst *ofz_new_function(ofz_draft *draft, ofz_inst *result, const char *name);
ofz_inst *ofz_add_parameter(ofz_draft *draft, ofz_inst *function, ofz_inst *type);

/* Gives a function the type that suits its parameters. */
void ofz_update_function_type(ofz_draft *draft, ofz_inst *function);
void ofz_add_entry_point(ofz_draft *draft, ofz_inst *function, const char *name);

/* The value of a built-in variable that has three 64-bit components. */
ofz_inst *ofz_load_built_in(ofz_cursor at, SpvBuiltIn which);

/* `text` is NULL for a note that has none. */
ofz_inst *ofz_add_note(ofz_inst *target, ofz_inst *note, const char *text);

#define OFZ_DECORATE(draft, target, ...)                                                           \
    ofz_add_note(target, OFZ_MAKE(draft, SpvOpDecorate, NULL, __VA_ARGS__), NULL)

void ofz_set_name(ofz_draft *draft, ofz_inst *target, const char *name);
void ofz_set_linkage(ofz_draft *draft, ofz_inst *target, const char *name, SpvLinkageType type);

/* For an OpString, an OpExtension or an OpExtInstImport. */
ofz_inst *ofz_declare_text(ofz_draft *draft, SpvOp op, const char *text);

static inline void ofz_require(ofz_draft *draft, SpvCapability capability)
{
    OFZ_DECLARE(draft, SpvOpCapability, NULL, ofz_number(capability));
}

#endif
