#include "spirv/definition.h"

uint64_t ofz_spirv_integer(const ofz_definition *constant)
{
    if (!ofz_spirv_is(constant, SpvOpConstant) && !ofz_spirv_is(constant, SpvOpSpecConstant))
        return 0;
    return (uint64_t)ofz_spirv_word(constant->code, 4) << 32 | ofz_spirv_word(constant->code, 3);
}

int64_t ofz_spirv_signed(const ofz_spirv_index *index, const ofz_definition *constant)
{
    size_t size = ofz_spirv_operand(index, constant->code, 1)->size;
    size_t spare = size > 0 && size < sizeof(int64_t) ? 64 - 8 * size : 0;
    return (int64_t)(ofz_spirv_integer(constant) << spare) >> spare;
}

const char *ofz_spirv_struct_name(const ofz_definition *type)
{
    const char *name = type->name;
    bool has_tag = name && (ofz_starts_with(name, "struct.") || ofz_starts_with(name, "class.") ||
                            ofz_starts_with(name, "union."));
    return has_tag ? strchr(name, '.') + 1 : name;
}

size_t ofz_sort_unique(void *items, size_t count, size_t size,
                       int compare(const void *, const void *))
{
    if (count == 0)
        return 0;
    qsort(items, count, size, compare);
    char *bytes = items;
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (compare(bytes + i * size, bytes + (kept - 1) * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}

static offze_status add_reached(const ofz_spirv_index *index, const ofz_definition *definition,
                                bool *is_reached, ofz_definitions *reached)
{
    size_t place = (size_t)(definition - index->definitions);
    if (place == 0 || is_reached[place] || definition->owner != definition)
        return OFFZE_OK;
    is_reached[place] = true;
    return ofz_vector_push(reached, definition);
}

static offze_status add_operands(const ofz_spirv_index *index, const uint32_t *code,
                                 bool *is_reached, ofz_definitions *reached)
{
    if (ofz_spirv_is_debug_info(index, code))
        return OFFZE_OK;
    ofz_id_words ids = ofz_spirv_id_words(code);
    for (uint32_t i = 1; i < ids.end; i++)
        if (i != ids.literal)
            OFZ_TRY(add_reached(index, ofz_spirv_operand(index, code, i), is_reached, reached));
    return OFFZE_OK;
}

offze_status ofz_spirv_reach(const ofz_spirv_index *index, const ofz_definition *root,
                             bool *is_reached, ofz_definitions *reached)
{
    size_t next = reached->count;
    OFZ_TRY(add_reached(index, root, is_reached, reached));
    for (; next < reached->count; next++) {
        const ofz_definition *user = reached->items[next];
        if (!ofz_spirv_is(user, SpvOpFunction))
            OFZ_TRY(add_operands(index, user->code, is_reached, reached));
        else
            OFZ_EACH_IN_FUNCTION (code, user)
                OFZ_TRY(add_operands(index, code, is_reached, reached));
    }
    return OFFZE_OK;
}
