/* Cutting a module down for a device. Needs have spread to every user, so dropping each definition
 * that needs a missing feature leaves nothing dangling. */
#include "spirv/index.h"

typedef struct rewriter {
    ofz_spirv_index index;
    offze_features missing;
    unsigned fatal_needs;
    uint32_t *end; /* of the output */
} rewriter;

static bool survives(const rewriter *writer, const uint32_t *code, uint32_t position)
{
    return !(ofz_spirv_operand(&writer->index, code, position)->owner->needs & writer->fatal_needs);
}

static offze_features extension_feature(const char *name)
{
    if (strcmp(name, "SPV_INTEL_fpga_memory_attributes") == 0)
        return OFFZE_FEATURE_FPGA_MEMORY;
    if (strcmp(name, "cl_khr_fp64") == 0)
        return OFFZE_FEATURE_FP64;
    return strcmp(name, "cl_khr_fp16") == 0 ? OFFZE_FEATURE_FP16 : 0;
}

static bool keeps(const rewriter *writer, const uint32_t *code)
{
    uint32_t decoration = ofz_spirv_decoration_position(code);
    if (decoration)
        return survives(writer, code, 1) &&
               !(writer->missing & OFFZE_FEATURE_FPGA_MEMORY &&
                 ofz_spirv_is_memory_hint(ofz_spirv_word(code, decoration)));
    switch (ofz_spirv_op(code)) {
    case SpvOpCapability:
        return !(ofz_spirv_capability_feature(ofz_spirv_word(code, 1)) & writer->missing);
    case SpvOpExtension:
    case SpvOpSourceExtension:
        return !(extension_feature(ofz_spirv_text(code, 1)) & writer->missing);
    case SpvOpEntryPoint:
        return survives(writer, code, 2);
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpTypeForwardPointer:
        return survives(writer, code, 1);
    case SpvOpExtInst:
        return survives(writer, code, 2) && survives(writer, code, 3);
    default:
        return !ofz_spirv_result_position(code) ||
               survives(writer, code, ofz_spirv_result_position(code));
    }
}

static void put(rewriter *writer, const uint32_t *words, size_t count)
{
    memcpy(writer->end, words, count * sizeof *words);
    writer->end += count;
}

/* For an instruction that ends in a list, whose items take `stride` words and start with an id. */
static void put_survivors(rewriter *writer, const uint32_t *code, uint32_t first, uint32_t stride)
{
    uint32_t *start = writer->end, length = ofz_spirv_length(code);
    put(writer, code, OFZ_MIN(first, length));
    for (uint32_t i = first; i + stride <= length; i += stride)
        if (survives(writer, code, i))
            put(writer, code + i, stride);
    *start = (uint32_t)(writer->end - start) << SpvWordCountShift | ofz_spirv_op(code);
}

static void put_instruction(rewriter *writer, const uint32_t *code)
{
    switch (ofz_spirv_op(code)) {
    case SpvOpEntryPoint:
        put_survivors(writer, code, 4 + (uint32_t)strlen(ofz_spirv_text(code, 3)) / 4, 1);
        break;
    case SpvOpGroupDecorate:
        put_survivors(writer, code, 2, 1);
        break;
    case SpvOpGroupMemberDecorate:
        put_survivors(writer, code, 2, 2);
        break;
    default:
        put(writer, code, ofz_spirv_length(code));
    }
}

enum { CAPABILITY_WORDS = 2, MOST_ADDED_WORDS = 2 * CAPABILITY_WORDS };

static void put_capability(rewriter *writer, SpvCapability capability)
{
    const uint32_t code[] = {CAPABILITY_WORDS << SpvWordCountShift | SpvOpCapability, capability};
    put(writer, code, CAPABILITY_WORDS);
}

/* Pointers to half outlive Float16, and only a library may have no entry point. */
static void put_added_capabilities(rewriter *writer)
{
    if (writer->missing & OFFZE_FEATURE_FP16)
        put_capability(writer, SpvCapabilityFloat16Buffer);
    OFZ_EACH (entry, &writer->index.entry_points)
        if (!(entry->function->needs & writer->fatal_needs))
            return;
    if (writer->fatal_needs)
        put_capability(writer, SpvCapabilityLinkage);
}

static offze_status rewrite(rewriter *writer, const ofz_spirv *module, void **bytes, size_t *size)
{
    OFZ_TRY(ofz_spirv_index_build(module, &writer->index));
    uint32_t *words = writer->end = malloc((module->word_count + MOST_ADDED_WORDS) * sizeof *words);
    if (!words)
        return ofz_out_of_memory();
    put(writer, module->words, OFZ_SPIRV_HEADER_WORDS);
    put_added_capabilities(writer);
    bool in_dropped_function = false;
    OFZ_EACH_INSTRUCTION (code, module) {
        if (ofz_spirv_op(code) == SpvOpFunction)
            in_dropped_function = !keeps(writer, code);
        if (!in_dropped_function && keeps(writer, code))
            put_instruction(writer, code);
        if (ofz_spirv_op(code) == SpvOpFunctionEnd)
            in_dropped_function = false;
    }
    *bytes = words;
    *size = (size_t)(writer->end - words) * sizeof *words;
    return OFFZE_OK;
}

offze_status ofz_spirv_restrict(const ofz_spirv *module, offze_features available, void **bytes,
                                size_t *size)
{
    rewriter writer = {.missing = module->features & ~available};
    writer.fatal_needs = writer.missing & ~OFFZE_FEATURE_FPGA_MEMORY;
    if (writer.fatal_needs) /* Debug information may refer to anything. */
        writer.fatal_needs |= OFZ_NEEDS_DEBUG_INFO;
    offze_status status = rewrite(&writer, module, bytes, size);
    ofz_spirv_index_free(&writer.index);
    return status;
}
