/* An instruction of a draft. Operands point straight at the instructions that define them, and each
 * kind has a view that names them: a call's callee is `inst->call->function`. A view may name more
 * operands than the instruction has, and those read as 0. */
#ifndef OFZ_SPIRV_DRAFT_INST_H
#define OFZ_SPIRV_DRAFT_INST_H

#include "spirv/code.h"

typedef struct ofz_inst ofz_inst;

/* An operand. A literal of 64 bits is one term, though it takes two words. */
typedef union __attribute__((may_alias)) ofz_term {
    ofz_inst *inst;
    uint64_t literal;
} ofz_term;

/* clang-format off */
struct ofz_inst {
    SpvOp op;
    uint32_t id;
    ofz_inst *type;
    const char *text; /* its string operand, which is none of the terms; or NULL */
    size_t count;
    union {
        ofz_term *operands;

        struct { uint64_t value; } *capability;
        struct { uint64_t model; ofz_inst *function, *interface[]; } *entry_point;
        struct { uint64_t kind, value; } *decoration;
        struct { uint64_t member, kind, value; } *member_decoration;
        struct { ofz_inst *file; uint64_t number; } *source_line;

        struct { uint64_t width; } *number_type;
        struct { ofz_inst *component; uint64_t length; } *vector_type;
        struct { ofz_inst *element, *length; } *array_type;
        struct { uint64_t storage; ofz_inst *pointee; } *pointer_type;
        struct { ofz_inst *result, *parameters[]; } *function_type;
        struct { ofz_inst *pointer; } *forward_pointer;

        struct { uint64_t bits; } *constant;
        struct { uint64_t op; ofz_inst *first, *second; } *constant_op;
        struct { uint64_t storage; ofz_inst *initializer; } *variable;
        struct { uint64_t control; ofz_inst *type; } *function;

        struct { ofz_inst *value; } *unary;
        struct { ofz_inst *left, *right; } *binary;
        struct { ofz_inst *condition, *if_true, *if_false; } *select;
        struct { ofz_inst *composite; uint64_t index; } *extract;
        struct { ofz_inst *pointer; uint64_t access, alignment; } *load;
        struct { ofz_inst *pointer, *value; uint64_t access, alignment; } *store;
        struct { ofz_inst *target, *source, *size; uint64_t access, alignment; } *copy;
        struct { ofz_inst *base, *element, *indices[]; } *chain;
        struct { ofz_inst *function, *arguments[]; } *call;
        struct { ofz_inst *set; uint64_t number; ofz_inst *arguments[]; } *extended;
        struct { ofz_inst *set; uint64_t number; ofz_inst *local, *value; } *debug_variable;
        struct { ofz_inst *scope; } *collective;
        struct { ofz_inst *value, *block; } *incoming; /* of a phi: count / 2 pairs */
        struct { ofz_inst *merge, *continuation; uint64_t control, parameter; } *loop;
    };

    /* A function holds its parameters and its labels, and a label the instructions of its block. */
    ofz_inst *parent, *previous, *next, *first, *last;
    /* Its names, decorations and execution modes, linked by `next`, without their targets. */
    ofz_inst *notes;
    ofz_inst *line;        /* the OpLine that applies to it, or NULL */
    ofz_inst *replacement; /* what its users will use instead, once the draft is settled */
    bool is_removed;
    uint32_t module; /* which of the draft's modules it came from, counted from 0 */

    /* For the pass at work. Settling clears them. */
    uint32_t mark;
    void *data;
};
/* clang-format on */

/* The instruction after `inst` among all that `root` holds, at any depth; or NULL. */
ofz_inst *ofz_next_within(const ofz_inst *inst, const ofz_inst *root);

/* In both loops, the body may remove the present instruction and add others before it. */
#define OFZ_EACH_WITHIN(inst, root)                                                                \
    for (ofz_inst * (inst) = ofz_next_within(root, root); (inst);                                  \
         (inst) = ofz_next_within(inst, root))
#define OFZ_EACH_CHILD(inst, holder)                                                               \
    for (ofz_inst * (inst) = (holder)->first; (inst); (inst) = (inst)->next)

/* Whether a term is an id and no literal. Only the terms before it need have been read. */
bool ofz_is_id(const ofz_inst *inst, size_t position);

/* The first term at or after `from` that is an id, or NULL. */
ofz_term *ofz_next_id(const ofz_inst *inst, size_t from);

/* Loops over the operands that are ids. The result's type is not among them. */
#define OFZ_EACH_ID(term, user)                                                                    \
    for (ofz_term * (term) = ofz_next_id(user, 0); (term);                                         \
         (term) = ofz_next_id(user, (size_t)((term) - (user)->operands) + 1))

/* Puts `inst` among the children of `parent`: before one of them, or last if that is NULL. It
 * leaves the place that it had. */
void ofz_insert(ofz_inst *parent, ofz_inst *before, ofz_inst *inst);
void ofz_remove(ofz_inst *inst);

static inline void ofz_replace(ofz_inst *old, ofz_inst *by)
{
    old->replacement = by;
    ofz_remove(old);
}

/* What stands for it now, in a draft that is not settled. */
static inline ofz_inst *ofz_actual(ofz_inst *inst)
{
    while (inst && inst->replacement)
        inst = inst->replacement;
    return inst;
}

/* NULL if it has none. */
ofz_inst *ofz_find_decoration(const ofz_inst *target, SpvDecoration kind);
void ofz_remove_note(ofz_inst *target, const ofz_inst *note);
void ofz_remove_decorations(ofz_inst *target, SpvDecoration kind);

/* Its OpName, or else its linkage's name, or else "". */
const char *ofz_name_of(const ofz_inst *inst);

/* Which built-in variable it is, or SpvBuiltInMax. */
SpvBuiltIn ofz_built_in_of(const ofz_inst *variable);

/* A function's first block, or NULL if it is only declared. */
ofz_inst *ofz_entry_block(const ofz_inst *function);

/* The function that an instruction of a block is in. */
static inline ofz_inst *ofz_function_of(const ofz_inst *inst)
{
    return inst->parent->parent;
}

static inline bool ofz_is_pointer(const ofz_inst *value)
{
    return value->type && value->type->op == SpvOpTypePointer;
}

static inline ofz_inst *ofz_pointee_of(const ofz_inst *pointer)
{
    return pointer->type->pointer_type->pointee;
}

/* Whether it is of an instruction set for debuggers. */
bool ofz_is_debug(const ofz_inst *inst);

/* Whether it is the instruction of OpenCL.DebugInfo.100 that has this number. */
static inline bool ofz_is_debug_of(const ofz_inst *inst, uint64_t number)
{
    return ofz_is_debug(inst) && inst->extended->number == number;
}

/* Whether it gives the pointer that is its first operand, with another type or an offset. */
bool ofz_derives_pointer(const ofz_inst *inst);

#endif
