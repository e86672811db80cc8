#include "spirv/intel/accuracy.h"

#include <spirv/unified1/OpenCL.std.h>

#include "spirv/index.h"
#include "spirv/intel/rewrite.h"

/* Older headers of SPIR-V lack these. The bound is a float, in units of the last place. */
enum { MAX_ERROR_CAPABILITY = 6169, MAX_ERROR_DECORATION = 6170, ONE_UNIT = 0x3f800000 };

/* sinpi, cospi and tgamma fall short too. Their accurate forms are no better, or do not link. */
static bool falls_short(const ofz_spirv_index *index, const uint32_t *code)
{
    static const struct {
        uint32_t function;
        size_t size;
    } calls[] = {{OpenCLstd_Acos, 4},  {OpenCLstd_Asin, 4},   {OpenCLstd_Log1p, 4},
                 {OpenCLstd_Log2, 4},  {OpenCLstd_Tanh, 4},   {OpenCLstd_Asin, 8},
                 {OpenCLstd_Atan2, 8}, {OpenCLstd_Cos, 8},    {OpenCLstd_Exp, 8},
                 {OpenCLstd_Exp2, 8},  {OpenCLstd_Expm1, 8},  {OpenCLstd_Log, 8},
                 {OpenCLstd_Log10, 8}, {OpenCLstd_Log1p, 8},  {OpenCLstd_Log2, 8},
                 {OpenCLstd_Sin, 8},   {OpenCLstd_Sincos, 8}, {OpenCLstd_Tanh, 8}};
    for (size_t i = 0; i < OFZ_COUNT(calls); i++)
        if (ofz_calls_with_size(index, code, calls[i].function, calls[i].size))
            return true;
    return false;
}

static offze_status rewrite(const ofz_spirv_index *index, void **bytes, size_t *size)
{
    ofz_spirv_writer out;
    ofz_spirv_writer_init(&out, index->module);
    OFZ_SPIRV_EMIT(&out, SpvOpCapability, MAX_ERROR_CAPABILITY);
    ofz_spirv_emit(&out, SpvOpExtension, NULL, 0);
    ofz_spirv_append_text(&out, "SPV_INTEL_fp_max_error");
    OFZ_EACH_INSTRUCTION (code, index->module) {
        ofz_spirv_copy(&out, code);
        if (falls_short(index, code))
            OFZ_SPIRV_EMIT(&out, SpvOpDecorate, code[OFZ_RESULT], MAX_ERROR_DECORATION, ONE_UNIT);
    }
    return ofz_spirv_writer_finish(&out, bytes, size);
}

static bool needs_rewriting(const ofz_spirv_index *index)
{
    OFZ_EACH_INSTRUCTION (code, index->module)
        if (falls_short(index, code))
            return true;
    return false;
}

offze_status ofz_spirv_ask_cuda_accuracy(const ofz_spirv *module, void **bytes, size_t *size)
{
    ofz_spirv_index index;
    *bytes = NULL;
    offze_status status = ofz_spirv_index_build(module, &index);
    if (status == OFFZE_OK && needs_rewriting(&index))
        status = rewrite(&index, bytes, size);
    ofz_spirv_index_free(&index);
    return status;
}
