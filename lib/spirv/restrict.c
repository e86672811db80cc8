/* Cutting a module down for a device. Needs have spread to every user, so dropping each definition
 * that needs a missing feature leaves nothing dangling. */
#include "spirv/index.h"
#include "spirv/spirv.h"
#include "spirv/writer.h"

typedef struct rewriter {
    ofz_spirv_index index;
    offze_features missing;
    unsigned fatal_needs;
    ofz_spirv_writer out;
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

/* For an instruction that ends in a list, whose items take `stride` words and start with an id. */
static void put_survivors(rewriter *writer, const uint32_t *code, uint32_t first, uint32_t stride)
{
    uint32_t length = ofz_spirv_length(code);
    ofz_spirv_emit(&writer->out, ofz_spirv_op(code), code + 1, OFZ_MIN(first, length) - 1);
    for (uint32_t i = first; i + stride <= length; i += stride)
        if (survives(writer, code, i))
            ofz_spirv_append(&writer->out, code + i, stride);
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
        ofz_spirv_copy(&writer->out, code);
    }
}

/* Pointers to half outlive Float16, and only a library may have no entry point. */
static void put_added_capabilities(rewriter *writer)
{
    if (writer->missing & OFFZE_FEATURE_FP16)
        OFZ_SPIRV_EMIT(&writer->out, SpvOpCapability, SpvCapabilityFloat16Buffer);
    OFZ_EACH (entry, &writer->index.entry_points)
        if (!(entry->function->needs & writer->fatal_needs))
            return;
    if (writer->fatal_needs)
        OFZ_SPIRV_EMIT(&writer->out, SpvOpCapability, SpvCapabilityLinkage);
}

static offze_status rewrite(rewriter *writer, const ofz_spirv *module, void **bytes, size_t *size)
{
    ofz_spirv_writer_init(&writer->out, module);
    put_added_capabilities(writer);
    bool in_dropped_function = false, is_kept = true;
    OFZ_EACH_INSTRUCTION (code, module) {
        if (ofz_spirv_op(code) == SpvOpFunction)
            in_dropped_function = !keeps(writer, code);
        if (!ofz_spirv_continues_constant(code))
            is_kept = !in_dropped_function && keeps(writer, code);
        if (is_kept)
            put_instruction(writer, code);
        if (ofz_spirv_op(code) == SpvOpFunctionEnd)
            in_dropped_function = false;
    }
    return ofz_spirv_writer_finish(&writer->out, bytes, size);
}

offze_status ofz_spirv_restrict(const ofz_spirv *module, offze_features available, void **bytes,
                                size_t *size)
{
    rewriter writer = {.missing = module->features & ~available};
    writer.fatal_needs = writer.missing & ~OFFZE_FEATURE_FPGA_MEMORY;
    if (writer.fatal_needs) /* Debug information may refer to anything. */
        writer.fatal_needs |= OFZ_NEEDS_DEBUG_INFO;
    offze_status status = ofz_spirv_index_build(module, &writer.index);
    if (status == OFFZE_OK)
        status = rewrite(&writer, module, bytes, size);
    ofz_spirv_index_free(&writer.index);
    return status;
}
