#include <spirv/unified1/spirv.h>
#include <string.h>

#include "driver/common/module.h"

enum { HEADER_WORDS = 5 };

/* Loops over the instructions, whose lengths the reader has checked. */
#define EACH_INSTRUCTION(words, spirv)                                                             \
    for (uint32_t * (words) = (spirv)->words + HEADER_WORDS;                                       \
         (words) < (spirv)->words + (spirv)->word_count; (words) += length_of(words))

static size_t length_of(const uint32_t *instruction)
{
    return instruction[0] >> SpvWordCountShift;
}

static SpvOp opcode_of(const uint32_t *instruction)
{
    return (SpvOp)(instruction[0] & SpvOpCodeMask);
}

static void set_default(ofz_spirv *spirv, uint32_t result_id, const void *value, size_t size)
{
    EACH_INSTRUCTION(words, spirv)
    {
        if (length_of(words) < 3 || words[2] != result_id)
            continue;
        SpvOp opcode = opcode_of(words);
        size_t room = (length_of(words) - 3) * sizeof *words;
        if (opcode == SpvOpSpecConstant && size <= room) {
            memset(&words[3], 0, room);
            memcpy(&words[3], value, size);
        } else if (opcode == SpvOpSpecConstantTrue || opcode == SpvOpSpecConstantFalse) {
            words[0] &= ~SpvOpCodeMask;
            words[0] |= *(const uint8_t *)value ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse;
        }
    }
}

static void set_constant(ofz_spirv *spirv, const ofz_spirv_constant *constant, const void *value)
{
    EACH_INSTRUCTION(words, spirv)
    {
        if (opcode_of(words) == SpvOpDecorate && length_of(words) == 4 &&
            words[2] == SpvDecorationSpecId && words[3] == constant->id)
            set_default(spirv, words[1], value, constant->size);
    }
}

offze_status ofz_specialize(ofz_spirv *spirv, const ze_module_constants_t *constants)
{
    for (uint32_t i = 0; constants && i < constants->numConstants; i++) {
        if (!constants->pConstantIds || !constants->pConstantValues ||
            !constants->pConstantValues[i])
            return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "pConstants lacks id or value %u", i);
        OFZ_EACH (constant, &spirv->constants)
            if (constant->id == constants->pConstantIds[i])
                set_constant(spirv, constant, constants->pConstantValues[i]);
    }
    return OFFZE_OK;
}
