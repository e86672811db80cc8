#include "compile/frontend/edit.h"

#include <string.h>

size_t ofz_edit_find(const ofz_words *module, SpvOp lowest, SpvOp highest)
{
    OFZ_EACH_PLACE (at, module)
        if (ofz_edit_opcode(module, at) >= lowest && ofz_edit_opcode(module, at) <= highest)
            return at;
    return module->count;
}

offze_status ofz_edit_insert(ofz_words *module, size_t at, SpvOp opcode, const uint32_t *operands,
                             size_t count, const char *text)
{
    size_t length = 1 + count + (text ? strlen(text) / sizeof(uint32_t) + 1 : 0);
    OFZ_TRY(ofz_vector_reserve(module, length));
    uint32_t *words = module->items + at;
    memmove(words + length, words, (module->count - at) * sizeof *words);
    module->count += length;

    words[length - 1] = 0;
    words[0] = (uint32_t)length << SpvWordCountShift | opcode;
    for (size_t i = 0; i < count; i++)
        words[1 + i] = operands[i];
    if (text)
        memcpy(words + 1 + count, text, strlen(text) + 1);
    return OFFZE_OK;
}

void ofz_edit_blank(ofz_words *module, size_t at)
{
    module->items[at] = (module->items[at] & ~SpvOpCodeMask) | SpvOpNop;
}

void ofz_edit_remove_blanks(ofz_words *module)
{
    size_t kept = OFZ_SPIRV_HEADER_WORDS;
    for (size_t at = kept, length; at < module->count; at += length) {
        length = ofz_edit_length(module, at);
        if (ofz_edit_opcode(module, at) == SpvOpNop)
            continue;
        memmove(module->items + kept, module->items + at, length * sizeof *module->items);
        kept += length;
    }
    module->count = kept;
}
