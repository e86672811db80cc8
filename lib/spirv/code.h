/* SPIR-V's instructions. Every accessor is total: a missing word is 0. */
#ifndef OFZ_SPIRV_CODE_H
#define OFZ_SPIRV_CODE_H

#include <stdbool.h>
#include <string.h>

/* The header's one function is `inline`, and its external definition needs our prefix. */
#define SPV_ENABLE_UTILITY_CODE
#define SpvHasResultAndType ofz_spirv_has_result_and_type
#include <spirv/unified1/spirv.h>

#include "spirv/module.h"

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

/* A composite with too many parts for one instruction goes on in those after it. */
static inline bool ofz_spirv_continues_constant(const uint32_t *code)
{
    return ofz_spirv_op(code) == SpvOpConstantCompositeContinuedINTEL ||
           ofz_spirv_op(code) == SpvOpSpecConstantCompositeContinuedINTEL;
}

/* The words after the first and before `end` are ids, but for the one at `literal`. */
typedef struct ofz_id_words {
    uint32_t end, literal;
} ofz_id_words;

/* All the words of an instruction that no kernel is known to use count as ids. */
ofz_id_words ofz_spirv_id_words(const uint32_t *code);

/* The feature that a capability stands for, or 0. */
offze_features ofz_spirv_capability_feature(uint32_t capability);

#endif
