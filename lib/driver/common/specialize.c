#include <string.h>

#include "driver/common/specialize.h"
#include "spirv/code.h"

static void set_default(ofz_spirv *spirv, uint32_t result_id, const void *value, size_t size)
{
    OFZ_EACH_INSTRUCTION (code, spirv) {
        if (ofz_spirv_word(code, 2) != result_id || ofz_spirv_length(code) < 3)
            continue;
        uint32_t *words = spirv->words + (code - spirv->words);
        SpvOp op = ofz_spirv_op(code);
        size_t room = (ofz_spirv_length(code) - 3) * sizeof *words;
        if (op == SpvOpSpecConstant && size <= room) {
            memset(&words[3], 0, room);
            memcpy(&words[3], value, size);
        } else if (op == SpvOpSpecConstantTrue || op == SpvOpSpecConstantFalse) {
            words[0] &= ~SpvOpCodeMask;
            words[0] |= *(const uint8_t *)value ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse;
        }
    }
}

static void set_constant(ofz_spirv *spirv, const ofz_spirv_constant *constant, const void *value)
{
    OFZ_EACH_INSTRUCTION (code, spirv) {
        if (ofz_spirv_op(code) == SpvOpDecorate && ofz_spirv_word(code, 2) == SpvDecorationSpecId &&
            ofz_spirv_word(code, 3) == constant->id)
            set_default(spirv, code[1], value, constant->size);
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
