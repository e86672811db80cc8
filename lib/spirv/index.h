/* What the files that read and rewrite SPIR-V share: instructions, and a table of what each id is.
 * Every accessor is total: a missing word is 0, and an undefined id has an empty definition. */
#ifndef OFZ_SPIRV_INDEX_H
#define OFZ_SPIRV_INDEX_H

#include <stdbool.h>
#include <string.h>

/* The header's one function is `inline`, and its external definition needs our prefix. */
#define SPV_ENABLE_UTILITY_CODE
#define SpvHasResultAndType ofz_spirv_has_result_and_type
#include <spirv/unified1/spirv.h>

#include "spirv/spirv.h"

enum { OFZ_SPIRV_HEADER_WORDS = 5, OFZ_SPIRV_BOUND_WORD = 3 };

/* An instruction is the address of its first word. */
#define OFZ_EACH_INSTRUCTION(code, module)                                                         \
    for (const uint32_t *(code) = (module)->words + OFZ_SPIRV_HEADER_WORDS;                        \
         (code) < (module)->words + (module)->word_count; (code) += ofz_spirv_length(code))

static inline SpvOp ofz_spirv_op(const uint32_t *code)
{
    return (SpvOp)(code[0] & SpvOpCodeMask);
}

static inline uint32_t ofz_spirv_length(const uint32_t *code)
{
    return code[0] >> SpvWordCountShift;
}

static inline uint32_t ofz_spirv_word(const uint32_t *code, uint32_t position)
{
    return position < ofz_spirv_length(code) ? code[position] : 0;
}

static inline bool ofz_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The string that starts at a word, or "" if it does not end within the instruction. */
const char *ofz_spirv_text(const uint32_t *code, uint32_t position);

/* Where the instruction has its result: 1, 2 after a result type, or 0 if it has none. */
uint32_t ofz_spirv_result_position(const uint32_t *code);

/* The position of the decoration in an instruction that decorates an id or a member, or 0. */
uint32_t ofz_spirv_decoration_position(const uint32_t *code);

static inline bool ofz_spirv_is_memory_hint(uint32_t decoration)
{
    return decoration >= SpvDecorationRegisterINTEL &&
           decoration <= SpvDecorationForcePow2DepthINTEL;
}

/* Needs that travel from a definition to its users, in the bits above offze_features. */
enum {
    OFZ_NEEDS_POINTER_FOLLOWING = 1 << 15,
    OFZ_NEEDS_ATOMICS = 1 << 14,
    OFZ_NEEDS_DEBUG_INFO = 1 << 13
};

enum {
    OFZ_TRAIT_PACKED = 1 << 0,
    OFZ_TRAIT_NO_WRITE = 1 << 1,
    OFZ_TRAIT_ZERO_EXTENDED = 1 << 2,
    OFZ_TRAIT_SIGN_EXTENDED = 1 << 3,
    OFZ_TRAIT_HOLDS_POINTER = 1 << 4,
    OFZ_TRAIT_HOLDS_HALF = 1 << 5,
    OFZ_TRAIT_KERNEL = 1 << 6,
    OFZ_TRAIT_BY_VALUE = 1 << 7
};

typedef struct ofz_definition {
    const uint32_t *code;
    const uint32_t *detail;       /* a kernel's group size, or a constant's SpecId */
    const char *name;             /* or NULL */
    struct ofz_definition *owner; /* the function that it lives and dies with, or itself */
    size_t size;                  /* of a type; of the local variables that a function reaches */
    size_t private_bytes;         /* of the large private variables that a function reaches */
    uint32_t alignment;           /* of a type; otherwise as decorated, or 0 */
    uint16_t needs, traits;
} ofz_definition;

typedef struct ofz_entry_point {
    const char *name;
    ofz_definition *function;
    const char *types, *base_types, *qualifiers; /* the translator's lists, or NULL */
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

/* Checks and indexes the module's words. The index must be freed even after a failure. */
offze_status ofz_spirv_index_build(const ofz_spirv *module, ofz_spirv_index *index);
void ofz_spirv_index_free(ofz_spirv_index *index);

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

/* The value of an integer constant, or 0. */
uint64_t ofz_spirv_integer(const ofz_definition *constant);

/* A struct's name without LLVM's "struct." before it, or NULL. */
const char *ofz_spirv_struct_name(const ofz_definition *type);

/* Sorts items, keeps one of those that compare equal, and gives the new count. */
size_t ofz_sort_unique(void *items, size_t count, size_t size,
                       int compare(const void *, const void *));

/* The feature that a capability stands for, or 0. */
offze_features ofz_spirv_capability_feature(uint32_t capability);

/* Steps of ofz_spirv_index_build. */
offze_status ofz_spirv_lay_out_types(ofz_spirv_index *index);
offze_status ofz_spirv_find_entry_points(ofz_spirv_index *index);
offze_status ofz_spirv_trace_needs(ofz_spirv_index *index);

/* Fills in the kernel's parameters. The module keeps the names that are made for them. */
offze_status ofz_spirv_read_signature(const ofz_spirv_index *index, const ofz_entry_point *entry,
                                      ofz_spirv *module, ofz_spirv_kernel *kernel);

#define ofz_spirv_damaged(...) ofz_fail(OFFZE_ERROR_DAMAGED, "damaged SPIR-V: " __VA_ARGS__)
#define ofz_spirv_truncated(...) ofz_fail(OFFZE_ERROR_DAMAGED, "truncated SPIR-V: " __VA_ARGS__)
#define ofz_spirv_too_large(...)                                                                   \
    ofz_fail(OFFZE_ERROR_TOO_LARGE, "the SPIR-V is too large: " __VA_ARGS__)

#endif
