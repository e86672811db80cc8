/* What each id of a module is. An undefined id has an empty definition. */
#ifndef OFZ_SPIRV_DEFINITION_H
#define OFZ_SPIRV_DEFINITION_H

#include "spirv/code.h"

/* Needs that travel from a definition to its users, in the bits above offze_features. */
enum {
    OFZ_NEEDS_POINTER_FOLLOWING = 1 << 15,
    OFZ_NEEDS_ATOMICS = 1 << 14,
    OFZ_NEEDS_PRINTF = 1 << 13,
    OFZ_NEEDS_GROUP = 1 << 12,
    OFZ_NEEDS_RANGE = 1 << 11,
    OFZ_NEEDS_FAILURE = 1 << 8,
    OFZ_NEEDS_THIRD_ID = 1 << 7, /* that component of the global id */
    OFZ_NEEDS_SECOND_ID = 1 << 6,
    OFZ_NEEDS_DEBUG_INFO = 1 << 9 /* this one stays where it is set */
};

enum {
    OFZ_TRAIT_PACKED = 1 << 0,
    OFZ_TRAIT_NO_WRITE = 1 << 1,
    OFZ_TRAIT_ZERO_EXTENDED = 1 << 2,
    OFZ_TRAIT_SIGN_EXTENDED = 1 << 3,
    OFZ_TRAIT_HOLDS_POINTER = 1 << 4,
    OFZ_TRAIT_HOLDS_HALF = 1 << 5,
    OFZ_TRAIT_KERNEL = 1 << 6,
    OFZ_TRAIT_BY_VALUE = 1 << 7,
    OFZ_TRAIT_NO_ALIAS = 1 << 8,
    OFZ_TRAIT_NO_SIGNED_WRAP = 1 << 9,
    OFZ_TRAIT_SATURATED = 1 << 10,
    OFZ_TRAIT_ROUNDED = 1 << 11,
    OFZ_TRAIT_BUILT_IN = 1 << 12,
    OFZ_TRAIT_IMPORTED = 1 << 13,
    OFZ_TRAIT_CONSTANT = 1 << 14,
    OFZ_TRAIT_EXPORTED = 1 << 15
};

typedef struct ofz_definition {
    const uint32_t *code;
    const uint32_t *detail;       /* a kernel's group size, or a constant's SpecId */
    const char *name;             /* or NULL */
    struct ofz_definition *owner; /* the function that it lives and dies with, or itself */
    size_t size;                  /* of a type; of the local variables that a function reaches */
    size_t private_bytes;         /* of the large private variables that a function reaches */
    uint32_t alignment;           /* of a type; otherwise as decorated, or 0 */
    uint32_t literal; /* its rounding mode, which built-in it is, or a kernel's sub-group size */
    uint16_t needs, traits;
} ofz_definition;

typedef struct ofz_entry_point {
    const char *name;
    ofz_definition *function;
    const char *types, *base_types, *qualifiers, *layouts; /* lists by parameter, or NULL */
    const char *bounds; /* the numbers of CUDA's __launch_bounds__, or NULL */
} ofz_entry_point;

typedef struct ofz_spirv_index {
    const ofz_spirv *module;
    uint32_t *slots; /* by id, the place in `definitions` */
    /* In the module's order, so that a function's parameters follow it. An empty one stands before
     * the first and after the last. */
    ofz_definition *definitions;
    size_t definition_count;
    OFZ_VECTOR(ofz_entry_point) entry_points;
} ofz_spirv_index;

/* The definition of the id in a word of an instruction. */
static inline ofz_definition *ofz_spirv_operand(const ofz_spirv_index *index, const uint32_t *code,
                                                uint32_t position)
{
    uint32_t id = ofz_spirv_word(code, position);
    bool in_bounds = id < index->module->words[OFZ_SPIRV_BOUND_WORD];
    return &index->definitions[in_bounds ? index->slots[id] : 0];
}

static inline bool ofz_spirv_is(const ofz_definition *definition, SpvOp op)
{
    return ofz_spirv_op(definition->code) == op;
}

/* The type of the value in a word of an instruction. */
static inline ofz_definition *ofz_spirv_type_of(const ofz_spirv_index *index, const uint32_t *code,
                                                uint32_t position)
{
    return ofz_spirv_operand(index, ofz_spirv_operand(index, code, position)->code, 1);
}

static inline bool ofz_spirv_is_debug_info(const ofz_spirv_index *index, const uint32_t *code)
{
    return ofz_spirv_op(code) == SpvOpExtInst &&
           ofz_spirv_operand(index, code, 3)->needs & OFZ_NEEDS_DEBUG_INFO;
}

/* Whether the instruction calls a function of OpenCL's library, whose number is then word 4. */
static inline bool ofz_spirv_calls_library(const ofz_spirv_index *index, const uint32_t *code)
{
    return ofz_spirv_op(code) == SpvOpExtInst &&
           strcmp(ofz_spirv_text(ofz_spirv_operand(index, code, 3)->code, 2), "OpenCL.std") == 0;
}

/* Loops over a function's instructions, from its OpFunction and without its OpFunctionEnd. */
#define OFZ_EACH_IN_FUNCTION(at, function)                                                         \
    for (const uint32_t *(at) = (function)->code; ofz_spirv_op(at) != SpvOpFunctionEnd;            \
         (at) += ofz_spirv_length(at))

/* The value of an integer constant, or 0. */
uint64_t ofz_spirv_integer(const ofz_definition *constant);
int64_t ofz_spirv_signed(const ofz_spirv_index *index, const ofz_definition *constant);

/* A struct's name without LLVM's "struct." before it, or NULL. */
const char *ofz_spirv_struct_name(const ofz_definition *type);

/* Sorts items, keeps one of those that compare equal, and gives the new count. */
size_t ofz_sort_unique(void *items, size_t count, size_t size,
                       int compare(const void *, const void *));

/* Where a struct's member starts, if the one before it ends at `end`. */
size_t ofz_spirv_place_member(const ofz_definition *type, const ofz_definition *member, size_t end);

/* Steps of ofz_spirv_index_build. */
offze_status ofz_spirv_lay_out_types(ofz_spirv_index *index);
offze_status ofz_spirv_find_entry_points(ofz_spirv_index *index);
offze_status ofz_spirv_trace_needs(ofz_spirv_index *index);

/* Fills in the kernel's parameters. The module keeps the names that are made for them. */
offze_status ofz_spirv_read_signature(const ofz_spirv_index *index, const ofz_entry_point *entry,
                                      ofz_spirv *module, ofz_spirv_kernel *kernel);

typedef OFZ_VECTOR(const ofz_definition *) ofz_definitions;

/* Appends `root` and the functions, variables, constants and types that it uses, directly or not.
 * `is_reached` goes by place in the index: it marks what is appended, and what to pass over. */
offze_status ofz_spirv_reach(const ofz_spirv_index *index, const ofz_definition *root,
                             bool *is_reached, ofz_definitions *reached);

#define ofz_spirv_damaged(...) ofz_fail(OFFZE_ERROR_DAMAGED, "damaged SPIR-V: " __VA_ARGS__)
#define ofz_spirv_truncated(...) ofz_fail(OFFZE_ERROR_DAMAGED, "truncated SPIR-V: " __VA_ARGS__)
#define ofz_spirv_too_large(...)                                                                   \
    ofz_fail(OFFZE_ERROR_TOO_LARGE, "the SPIR-V is too large: " __VA_ARGS__)

#endif
