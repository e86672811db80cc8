#include "spirv/code.h"

#include <spirv/unified1/OpenCL.std.h>

extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

const char *ofz_spirv_text(const uint32_t *code, uint32_t position)
{
    uint32_t length = ofz_spirv_length(code);
    if (position >= length || !memchr(code + position, 0, (length - position) * sizeof *code))
        return "";
    return (const char *)(code + position);
}

uint32_t ofz_spirv_result_position(const uint32_t *code)
{
    bool has_result, has_type;
    SpvHasResultAndType(ofz_spirv_op(code), &has_result, &has_type);
    return has_result ? 1u + has_type : 0;
}

uint32_t ofz_spirv_decoration_position(const uint32_t *code)
{
    switch (ofz_spirv_op(code)) {
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        return 2;
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        return 3;
    default:
        return 0;
    }
}

static bool has_group_operation(SpvOp op)
{
    return (op >= SpvOpGroupIAdd && op <= SpvOpGroupSMax) ||
           (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor) ||
           (op >= SpvOpGroupIMulKHR && op <= SpvOpGroupLogicalXorKHR) ||
           op == SpvOpGroupNonUniformBallotBitCount;
}

static bool ends_in_literal(uint32_t function)
{
    return function == OpenCLstd_Vloadn || function == OpenCLstd_Vload_halfn ||
           function == OpenCLstd_Vloada_halfn || function == OpenCLstd_Vstore_half_r ||
           function == OpenCLstd_Vstore_halfn_r || function == OpenCLstd_Vstorea_halfn_r;
}

/* Where the ids end, in the instructions of kernels that close with literals. */
static uint32_t end_of_ids(SpvOp op)
{
    switch (op) {
    case SpvOpLine:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
    case SpvOpLoopControlINTEL:
    case SpvOpString:
    case SpvOpExtInstImport:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeOpaque:
    case SpvOpTypePipe:
        return 1;
    case SpvOpConstant:
    case SpvOpSpecConstant:
    case SpvOpConstantSampler:
    case SpvOpConstantPipeStorage:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
        return 2;
    case SpvOpTypeVector:
    case SpvOpTypeImage:
    case SpvOpStore:
    case SpvOpCopyMemory:
        return 3;
    case SpvOpLoad:
    case SpvOpCopyMemorySized:
    case SpvOpCompositeExtract:
    case SpvOpGenericCastToPtrExplicit:
        return 4;
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
        return 5;
    default:
        return UINT16_MAX;
    }
}

ofz_id_words ofz_spirv_id_words(const uint32_t *code)
{
    SpvOp op = ofz_spirv_op(code);
    uint32_t length = ofz_spirv_length(code);
    switch (op) {
    case SpvOpTypePointer:
        return (ofz_id_words){length, 2};
    case SpvOpVariable:
    case SpvOpFunction:
        return (ofz_id_words){length, 3};
    case SpvOpSpecConstantOp:
        return (ofz_id_words){OFZ_MIN(length, end_of_ids((SpvOp)ofz_spirv_word(code, 3)) + 1), 3};
    case SpvOpExtInst:
        return (ofz_id_words){length - ends_in_literal(ofz_spirv_word(code, 4)), 4};
    case SpvOpImageWrite:
        return (ofz_id_words){length, 4};
    case SpvOpImageRead:
    case SpvOpImageSampleExplicitLod:
        return (ofz_id_words){length, 5};
    default:
        return (ofz_id_words){OFZ_MIN(length, end_of_ids(op)), has_group_operation(op) ? 4 : 0};
    }
}

offze_features ofz_spirv_capability_feature(uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityFloat64:
    case SpvCapabilityAtomicFloat64AddEXT:
    case SpvCapabilityAtomicFloat64MinMaxEXT:
        return OFFZE_FEATURE_FP64;
    case SpvCapabilityFloat16:
    case SpvCapabilityAtomicFloat16AddEXT:
    case SpvCapabilityAtomicFloat16MinMaxEXT:
        return OFFZE_FEATURE_FP16;
    case SpvCapabilityInt64Atomics:
        return OFFZE_FEATURE_INT64_ATOMICS;
    case SpvCapabilityFPGAMemoryAttributesINTEL:
        return OFFZE_FEATURE_FPGA_MEMORY;
    default:
        return 0;
    }
}
