#include "spirv/intel/avoid.h"

#include "spirv/index.h"
#include "spirv/intel/faults.h"

static const ofz_intel_fault *const faults[] = {
    &ofz_intel_float_saturation, &ofz_intel_double_rint,  &ofz_intel_double_conversion,
    &ofz_intel_signed_zero,      &ofz_intel_long_mad_sat, &ofz_intel_short_mul_hi,
    &ofz_intel_overflow_check,   &ofz_intel_long_switch,  &ofz_intel_private_struct,
    &ofz_intel_offset_comparison};

typedef void replacement(ofz_rewrite *self, const uint32_t *code);

static replacement *replacement_of(const ofz_spirv_index *index, const bool *cut_origins,
                                   const uint32_t *code)
{
    for (size_t i = 0; i < OFZ_COUNT(faults); i++)
        if (faults[i]->is_risked(index, code))
            return faults[i]->avoid;
    return ofz_intel_is_cut_store(index, cut_origins, code) ? ofz_intel_store_whole : NULL;
}

static void define_aliases_before(ofz_rewrite *self, SpvOp next)
{
    if (next == SpvOpVariable || next == SpvOpLine || next == SpvOpNoLine)
        return;
    OFZ_EACH (alias, &self->aliases)
        OFZ_SPIRV_EMIT(&self->out, SpvOpBitcast, alias->type, alias->id, alias->variable);
    self->aliases.count = 0;
}

static offze_status rewrite(const ofz_spirv_index *index, const bool *cut_origins, void **bytes,
                            size_t *size)
{
    enum { DECORATED = 1 };
    ofz_rewrite self = {.index = index};
    ofz_spirv_writer_init(&self.out, index->module);
    OFZ_EACH_INSTRUCTION (code, index->module) {
        replacement *replace = replacement_of(index, cut_origins, code);
        /* A result's decorations, such as its rounding, are not for what now gives that result. */
        const bool is_stale =
            ofz_spirv_op(code) == SpvOpDecorate &&
            replacement_of(index, cut_origins, ofz_spirv_operand(index, code, DECORATED)->code);
        define_aliases_before(&self, ofz_spirv_op(code));
        if (replace)
            replace(&self, code);
        else if (!is_stale)
            ofz_spirv_copy(&self.out, code);
    }
    ofz_vector_free(&self.aliases);
    return ofz_spirv_writer_finish(&self.out, bytes, size);
}

static bool needs_rewriting(const ofz_spirv_index *index, const bool *cut_origins)
{
    OFZ_EACH_INSTRUCTION (code, index->module)
        if (replacement_of(index, cut_origins, code))
            return true;
    return false;
}

offze_status ofz_spirv_avoid_intel_faults(const ofz_spirv *module, void **bytes, size_t *size)
{
    ofz_spirv_index index;
    bool *cut_origins = NULL;
    *bytes = NULL;
    offze_status status = ofz_spirv_index_build(module, &index);
    if (status == OFFZE_OK)
        status = ofz_intel_find_cut_origins(&index, &cut_origins);
    if (status == OFFZE_OK && needs_rewriting(&index, cut_origins))
        status = rewrite(&index, cut_origins, bytes, size);
    free(cut_origins);
    ofz_spirv_index_free(&index);
    return status;
}
