#include "spirv/writer.h"

typedef enum section {
    CAPABILITIES,
    EXTENSIONS,
    IMPORTS,
    MEMORY_MODEL,
    ENTRY_POINTS,
    MODES,
    STRINGS,
    NAMES,
    PROCESSES,
    DECORATIONS,
    DECLARATIONS,
    FUNCTIONS
} section;

_Static_assert(FUNCTIONS + 1 == OFZ_SPIRV_SECTION_COUNT, "the writer has room for each section");

static section section_of(SpvOp op, bool in_function)
{
    switch (op) {
    case SpvOpCapability:
        return CAPABILITIES;
    case SpvOpExtension:
        return EXTENSIONS;
    case SpvOpExtInstImport:
        return IMPORTS;
    case SpvOpMemoryModel:
        return MEMORY_MODEL;
    case SpvOpEntryPoint:
        return ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return STRINGS;
    case SpvOpName:
    case SpvOpMemberName:
        return NAMES;
    case SpvOpModuleProcessed:
        return PROCESSES;
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
        return DECORATIONS;
    default:
        if (op >= SpvOpDecorate && op <= SpvOpGroupMemberDecorate)
            return DECORATIONS;
        return in_function && (op < SpvOpTypeVoid || op > SpvOpSpecConstantOp) ? FUNCTIONS
                                                                               : DECLARATIONS;
    }
}

void ofz_spirv_writer_init(ofz_spirv_writer *writer, const ofz_spirv *original)
{
    *writer = (ofz_spirv_writer){0};
    memcpy(writer->header, original->words, sizeof writer->header);
}

/* Lengthens the last instruction, and gives its new words; or NULL after a failure. */
static uint32_t *grow(ofz_spirv_writer *writer, size_t count)
{
    ofz_words *words = writer->current;
    if (writer->status == OFFZE_OK && words->count + count - writer->start > UINT16_MAX)
        writer->status = ofz_fail(OFFZE_ERROR_TOO_LARGE,
                                  "a SPIR-V instruction would be over %d words", UINT16_MAX);
    if (writer->status == OFFZE_OK)
        writer->status = ofz_vector_reserve(words, count);
    if (writer->status != OFFZE_OK)
        return NULL;
    uint32_t *added = memset(words->items + words->count, 0, count * sizeof *added);
    words->count += count;
    words->items[writer->start] += (uint32_t)count << SpvWordCountShift;
    return added;
}

void ofz_spirv_emit(ofz_spirv_writer *writer, SpvOp op, const uint32_t *operands, size_t count)
{
    writer->in_function |= op == SpvOpFunction;
    writer->current = &writer->sections[section_of(op, writer->in_function)];
    writer->start = writer->current->count;
    writer->in_function &= op != SpvOpFunctionEnd;
    uint32_t *first = grow(writer, 1);
    if (first)
        *first |= op;
    ofz_spirv_append(writer, operands, count);
}

void ofz_spirv_append(ofz_spirv_writer *writer, const uint32_t *operands, size_t count)
{
    uint32_t *added = count ? grow(writer, count) : NULL;
    if (added)
        memcpy(added, operands, count * sizeof *added);
}

void ofz_spirv_append_text(ofz_spirv_writer *writer, const char *text)
{
    uint32_t *added = grow(writer, strlen(text) / sizeof *added + 1);
    if (added)
        memcpy(added, text, strlen(text) + 1);
}

uint32_t ofz_spirv_get_type(ofz_spirv_writer *writer, SpvOp op, const uint32_t *operands,
                            uint32_t count)
{
    const ofz_words *known = &writer->sections[DECLARATIONS];
    const uint32_t first = (count + 2) << SpvWordCountShift | op;
    for (size_t at = 0; at < known->count; at += ofz_spirv_length(known->items + at)) {
        const uint32_t *type = known->items + at;
        if (type[0] == first && memcmp(type + 2, operands, count * sizeof *type) == 0)
            return type[1];
    }
    const uint32_t id = ofz_spirv_new_id(writer);
    OFZ_SPIRV_EMIT(writer, op, id);
    ofz_spirv_append(writer, operands, count);
    return id;
}

offze_status ofz_spirv_writer_finish(ofz_spirv_writer *writer, void **bytes, size_t *size)
{
    *size = sizeof writer->header;
    for (int i = 0; i < OFZ_SPIRV_SECTION_COUNT; i++)
        *size += writer->sections[i].count * sizeof(uint32_t);
    char *end = *bytes = writer->status == OFFZE_OK ? malloc(*size) : NULL;
    if (end)
        end = mempcpy(end, writer->header, sizeof writer->header);
    for (int i = 0; i < OFZ_SPIRV_SECTION_COUNT; i++) {
        ofz_words *words = &writer->sections[i];
        if (end && words->items)
            end = mempcpy(end, words->items, words->count * sizeof(uint32_t));
        ofz_vector_free(words);
    }
    OFZ_TRY(writer->status);
    return end ? OFFZE_OK : ofz_out_of_memory();
}
