#include "spirv/hints.h"

#include "spirv/index.h"

/* In the order of their decorations, from RegisterINTEL. */
static const char *const attributes[] = {
    "register",           "memory",     "numbanks",   "bankwidth",
    "max_private_copies", "singlepump", "doublepump", "max_replicates",
    "simple_dual_port",   "merge",      "bank_bits",  "force_pow2_depth"};

static const char *space_name(const ofz_spirv_index *index, const ofz_definition *variable)
{
    switch (ofz_spirv_word(ofz_spirv_operand(index, variable->code, 1)->code, 2)) {
    case SpvStorageClassWorkgroup:
        return "local";
    case SpvStorageClassUniformConstant:
        return "constant";
    case SpvStorageClassCrossWorkgroup:
        return "global";
    default:
        return "private";
    }
}

static ofz_memory_hint read_hint(const ofz_spirv_index *index, const uint32_t *code,
                                 uint32_t position)
{
    const ofz_definition *target = ofz_spirv_operand(index, code, 1);
    uint32_t decoration = code[position];
    bool is_field = position == 3;
    ofz_memory_hint hint = {.id = code[1],
                            .field = is_field ? (int64_t)code[2] : -1,
                            .name = is_field ? ofz_spirv_struct_name(target) : target->name,
                            .function = target->owner != target ? target->owner->name : NULL,
                            .space = is_field ? "field" : space_name(index, target),
                            .attribute = attributes[decoration - SpvDecorationRegisterINTEL],
                            .number = -1};
    if (decoration == SpvDecorationMemoryINTEL || decoration == SpvDecorationMergeINTEL)
        hint.text = ofz_spirv_text(code, position + 1);
    else if (position + 1 < ofz_spirv_length(code))
        hint.number = code[position + 1];
    return hint;
}

int ofz_memory_hint_compare_targets(const void *a, const void *b)
{
    const ofz_memory_hint *first = a, *second = b;
    if (first->id != second->id)
        return first->id < second->id ? -1 : 1;
    return (first->field > second->field) - (first->field < second->field);
}

static int compare_hints(const void *a, const void *b)
{
    int order = ofz_memory_hint_compare_targets(a, b);
    return order ? order
                 : strcmp(((const ofz_memory_hint *)a)->attribute,
                          ((const ofz_memory_hint *)b)->attribute);
}

static void name_field(const uint32_t *code, ofz_memory_hints *hints)
{
    ofz_memory_hint key = {.id = ofz_spirv_word(code, 1), .field = ofz_spirv_word(code, 2)};
    for (size_t i = 0; i < OFZ_COUNT(attributes); i++) {
        key.attribute = attributes[i];
        ofz_memory_hint *hint =
            bsearch(&key, hints->items, hints->count, sizeof key, compare_hints);
        if (hint)
            hint->field_name = ofz_spirv_text(code, 3);
    }
}

static offze_status collect(const ofz_spirv *module, ofz_spirv_index *index,
                            ofz_memory_hints *hints)
{
    OFZ_TRY(ofz_spirv_index_build(module, index));
    OFZ_EACH_INSTRUCTION (code, module) {
        uint32_t position = ofz_spirv_decoration_position(code);
        if (position && ofz_spirv_is_memory_hint(ofz_spirv_word(code, position)))
            OFZ_TRY(ofz_vector_push(hints, read_hint(index, code, position)));
    }
    if (!hints->items)
        return OFFZE_OK;
    hints->count = ofz_sort_unique(hints->items, hints->count, sizeof *hints->items, compare_hints);
    OFZ_EACH_INSTRUCTION (code, module)
        if (ofz_spirv_op(code) == SpvOpMemberName)
            name_field(code, hints);
    return OFFZE_OK;
}

offze_status ofz_spirv_read_hints(const ofz_spirv *module, ofz_memory_hints *hints)
{
    *hints = (ofz_memory_hints){0};
    ofz_spirv_index index;
    offze_status status = collect(module, &index, hints);
    ofz_spirv_index_free(&index);
    if (status != OFFZE_OK)
        ofz_vector_free(hints);
    return status;
}
