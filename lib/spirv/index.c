#include "spirv/index.h"

static size_t byte_offset(const ofz_spirv_index *index, const uint32_t *code)
{
    return (size_t)(code - index->module->words) * sizeof *code;
}

static offze_status check_length(const ofz_spirv_index *index, const uint32_t *code)
{
    size_t length = ofz_spirv_length(code);
    if (length <= ofz_spirv_result_position(code))
        return ofz_spirv_damaged("the instruction at byte %zu has only %zu words",
                                 byte_offset(index, code), length);
    if (length > (size_t)(index->module->words + index->module->word_count - code))
        return ofz_spirv_truncated("it ends inside the instruction at byte %zu",
                                   byte_offset(index, code));
    return OFFZE_OK;
}

static offze_status check_memory_model(const uint32_t *code)
{
    if (!code)
        return ofz_spirv_truncated("it has no memory model");
    if (ofz_spirv_word(code, 2) != SpvMemoryModelOpenCL)
        return ofz_fail(OFFZE_ERROR_DAMAGED, "the SPIR-V holds shaders, not OpenCL kernels");
    if (ofz_spirv_word(code, 1) != SpvAddressingModelPhysical64)
        return ofz_fail(OFFZE_ERROR_DAMAGED,
                        "the SPIR-V does not have 64-bit addresses: compile it for spir64");
    return OFFZE_OK;
}

static offze_status define(ofz_spirv_index *index, const uint32_t *code, ofz_definition *function)
{
    uint32_t position = ofz_spirv_result_position(code);
    if (position == 0)
        return OFFZE_OK;
    uint32_t id = code[position], bound = index->module->words[OFZ_SPIRV_BOUND_WORD];
    if (id == 0 || id >= bound)
        return ofz_spirv_damaged("id %u is outside the bound of %u", id, bound);
    if (index->slots[id])
        return ofz_spirv_damaged("id %u is defined twice", id);
    index->slots[id] = (uint32_t)index->definition_count;
    ofz_definition *definition = &index->definitions[index->definition_count++];
    *definition = (ofz_definition){.code = code, .owner = function ? function : definition};
    return OFFZE_OK;
}

/* The one pass that cannot trust the instructions' lengths. */
static offze_status define_all(ofz_spirv_index *index)
{
    const uint32_t *memory_model = NULL;
    ofz_definition *function = NULL;
    OFZ_EACH_INSTRUCTION (code, index->module) {
        OFZ_TRY(check_length(index, code));
        OFZ_TRY(define(index, code, function));
        SpvOp op = ofz_spirv_op(code);
        if (op == (function ? SpvOpFunction : SpvOpFunctionEnd))
            return ofz_spirv_damaged("a function's start or end is out of place at byte %zu",
                                     byte_offset(index, code));
        if (op == SpvOpFunction)
            function = ofz_spirv_operand(index, code, 2);
        else if (op == SpvOpFunctionEnd)
            function = NULL;
        else if (op == SpvOpMemoryModel)
            memory_model = code;
    }
    if (function)
        return ofz_spirv_truncated("it ends inside a function");
    return check_memory_model(memory_model);
}

static uint16_t parameter_trait(uint32_t attribute)
{
    switch (attribute) {
    case SpvFunctionParameterAttributeNoWrite:
    case SpvFunctionParameterAttributeNoReadWrite:
        return OFZ_TRAIT_NO_WRITE;
    case SpvFunctionParameterAttributeZext:
        return OFZ_TRAIT_ZERO_EXTENDED;
    case SpvFunctionParameterAttributeSext:
        return OFZ_TRAIT_SIGN_EXTENDED;
    case SpvFunctionParameterAttributeByVal:
        return OFZ_TRAIT_BY_VALUE;
    case SpvFunctionParameterAttributeNoAlias:
        return OFZ_TRAIT_NO_ALIAS;
    default:
        return 0;
    }
}

static uint16_t decoration_trait(const uint32_t *code, uint32_t position)
{
    switch (ofz_spirv_word(code, position)) {
    case SpvDecorationCPacked:
        return OFZ_TRAIT_PACKED;
    case SpvDecorationFuncParamAttr:
        return parameter_trait(ofz_spirv_word(code, position + 1));
    case SpvDecorationNoSignedWrap:
        return OFZ_TRAIT_NO_SIGNED_WRAP;
    case SpvDecorationSaturatedConversion:
        return OFZ_TRAIT_SATURATED;
    case SpvDecorationFPRoundingMode:
        return OFZ_TRAIT_ROUNDED;
    case SpvDecorationBuiltIn:
        return OFZ_TRAIT_BUILT_IN;
    case SpvDecorationConstant:
        return OFZ_TRAIT_CONSTANT;
    case SpvDecorationLinkageAttributes:
        return code[ofz_spirv_length(code) - 1] == SpvLinkageTypeImport ? OFZ_TRAIT_IMPORTED
                                                                        : OFZ_TRAIT_EXPORTED;
    default:
        return 0;
    }
}

static void decorate(ofz_definition *target, const uint32_t *code, uint32_t position)
{
    uint32_t decoration = ofz_spirv_word(code, position);
    uint32_t value = ofz_spirv_word(code, position + 1);
    target->traits |= decoration_trait(code, position);
    if (ofz_spirv_is_memory_hint(decoration))
        target->owner->needs |= OFFZE_FEATURE_FPGA_MEMORY;
    else if (decoration == SpvDecorationFPRoundingMode || decoration == SpvDecorationBuiltIn)
        target->literal = value;
    else if (decoration == SpvDecorationAlignment && (value & (value - 1)) == 0)
        target->alignment = value;
    else if (decoration == SpvDecorationSpecId && position == 2)
        target->detail = code;
    else if (decoration == SpvDecorationLinkageAttributes && !target->name)
        target->name = ofz_spirv_text(code, position + 1);
}

static void decorate_group(const ofz_spirv_index *index, const uint32_t *code, uint32_t stride)
{
    const ofz_definition *group = ofz_spirv_operand(index, code, 1);
    for (uint32_t i = 2; i < ofz_spirv_length(code); i += stride) {
        ofz_definition *target = ofz_spirv_operand(index, code, i);
        if (target == index->definitions)
            continue;
        target->owner->needs |= group->needs;
        target->traits |= group->traits;
        target->literal |= group->literal;
        target->alignment = OFZ_MAX(target->alignment, group->alignment);
    }
}

static bool is_debug_set(const char *name)
{
    return strstr(name, "DebugInfo") || ofz_starts_with(name, "NonSemantic.") ||
           strcmp(name, "SPIRV.debug") == 0;
}

static void annotate(const ofz_spirv_index *index, const uint32_t *code)
{
    ofz_definition *target = ofz_spirv_operand(index, code, 1);
    if (target == index->definitions)
        return;
    switch (ofz_spirv_op(code)) {
    case SpvOpName:
        if (*ofz_spirv_text(code, 2))
            target->name = ofz_spirv_text(code, 2);
        break;
    case SpvOpExtInstImport:
        if (is_debug_set(ofz_spirv_text(code, 2)))
            target->needs |= OFZ_NEEDS_DEBUG_INFO;
        break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        if (ofz_spirv_word(code, 2) == SpvExecutionModeLocalSize ||
            ofz_spirv_word(code, 2) == SpvExecutionModeLocalSizeId)
            target->detail = code;
        else if (ofz_spirv_word(code, 2) == SpvExecutionModeSubgroupSize)
            target->literal = ofz_spirv_word(code, 3);
        break;
    case SpvOpGroupDecorate:
        decorate_group(index, code, 1);
        break;
    case SpvOpGroupMemberDecorate:
        decorate_group(index, code, 2);
        break;
    default:
        if (ofz_spirv_decoration_position(code))
            decorate(target, code, ofz_spirv_decoration_position(code));
    }
}

offze_status ofz_spirv_index_build(const ofz_spirv *module, ofz_spirv_index *index)
{
    static const uint32_t no_code[1];
    size_t bound = module->words[OFZ_SPIRV_BOUND_WORD];
    size_t most_definitions = OFZ_MIN(bound, module->word_count / 2);
    *index = (ofz_spirv_index){.module = module,
                               .slots = calloc(bound + 1, sizeof *index->slots),
                               .definitions =
                                   malloc((most_definitions + 2) * sizeof *index->definitions),
                               .definition_count = 1};
    if (!index->slots || !index->definitions)
        return ofz_out_of_memory();
    index->definitions[0] = (ofz_definition){.code = no_code, .owner = index->definitions};
    OFZ_TRY(define_all(index));
    index->definitions[index->definition_count] = index->definitions[0];
    OFZ_EACH_INSTRUCTION (code, module)
        annotate(index, code);
    OFZ_TRY(ofz_spirv_lay_out_types(index));
    OFZ_TRY(ofz_spirv_find_entry_points(index));
    return ofz_spirv_trace_needs(index);
}

void ofz_spirv_index_free(ofz_spirv_index *index)
{
    free(index->slots);
    free(index->definitions);
    ofz_vector_free(&index->entry_points);
}
