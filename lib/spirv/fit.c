#include "spirv/fit.h"

#include "spirv/draft/early_leavers.h"
#include "spirv/draft/hidden.h"
#include "spirv/draft/isolate.h"
#include "spirv/draft/version.h"
#include "spirv/index.h"
#include "spirv/intel/accuracy.h"
#include "spirv/intel/avoid.h"
#include "spirv/spirv.h"
#include "spirv/writer.h"

static bool is_of_long_constants(const uint32_t *code)
{
    return ofz_spirv_op(code) == SpvOpExtension &&
           (strcmp(ofz_spirv_text(code, 1), "SPV_INTEL_long_constant_composite") == 0 ||
            strcmp(ofz_spirv_text(code, 1), "SPV_INTEL_long_composites") == 0);
}

/* The extension for long constants has had two names. Each of Intel's compilers ends the process
 * over the one that it does not know, and needs neither. Gives NULL if the module lacks it. */
static offze_status unname_long_constants(const ofz_spirv *module, void **bytes, size_t *size)
{
    const uint32_t *found = NULL;
    *bytes = NULL;
    OFZ_EACH_INSTRUCTION (code, module) {
        if (ofz_spirv_op(code) == SpvOpMemoryModel)
            break;
        found = is_of_long_constants(code) ? code : found;
    }
    if (!found)
        return OFFZE_OK;
    ofz_spirv_writer out;
    ofz_spirv_writer_init(&out, module);
    OFZ_EACH_INSTRUCTION (code, module)
        if (code != found)
            ofz_spirv_copy(&out, code);
    return ofz_spirv_writer_finish(&out, bytes, size);
}

typedef struct edit {
    ofz_spirv_consumer consumer;
    const ofz_spirv_index *index;
    void *bytes;
    size_t size;
} edit;

static void edit_draft(ofz_arena *arena, void *context)
{
    edit *self = context;
    const ofz_spirv *module = self->index->module;
    ofz_draft *draft = ofz_draft_create(arena);
    ofz_draft_load(draft, module->words, module->word_count);
    ofz_add_hidden_parameters(draft, self->index, self->consumer.max_argument_bytes);
    if (self->consumer.is_intel)
        ofz_keep_early_leavers(draft);
    if (self->consumer.only_kernel)
        ofz_isolate_kernel(draft, self->consumer.only_kernel);
    if (module->version_minor > self->consumer.newest_minor_version)
        ofz_use_oldest_version(draft, self->consumer.newest_minor_version);
    ofz_draft_save(draft, &self->bytes, &self->size);
}

static offze_status edit_for(ofz_spirv_consumer consumer, const ofz_spirv *module, void **bytes,
                             size_t *size)
{
    ofz_spirv_index index;
    edit job = {consumer, &index, NULL, 0};
    offze_status status = ofz_spirv_index_build(module, &index);
    if (status == OFFZE_OK)
        status = ofz_arena_run(edit_draft, &job);
    ofz_spirv_index_free(&index);
    *bytes = job.bytes;
    *size = job.size;
    return status;
}

/* Goes on with the module that a step has made, if it has made one. */
static void take_step(ofz_spirv *fitted, void **owned, void *made, size_t size)
{
    if (!made)
        return;
    free(*owned);
    *fitted = (ofz_spirv){.words = *owned = made,
                          .word_count = size / sizeof *fitted->words,
                          .features = fitted->features,
                          .options = fitted->options};
}

offze_status ofz_spirv_fit(ofz_spirv_consumer consumer, ofz_spirv *fitted, void **owned)
{
    void *made;
    size_t size;
    OFZ_TRY(edit_for(consumer, fitted, &made, &size));
    take_step(fitted, owned, made, size);
    /* One kernel that the device cannot run would fail the whole module. */
    if (fitted->features & ~consumer.features) {
        OFZ_TRY(ofz_spirv_restrict(fitted, consumer.features, &made, &size));
        take_step(fitted, owned, made, size);
    }
    OFZ_TRY(ofz_spirv_use_float_atomics(fitted, consumer.atomics, &made, &size));
    take_step(fitted, owned, made, size);
    if (!consumer.is_intel)
        return OFFZE_OK;
    OFZ_TRY(ofz_spirv_avoid_intel_faults(fitted, &made, &size));
    take_step(fitted, owned, made, size);
    OFZ_TRY(unname_long_constants(fitted, &made, &size));
    take_step(fitted, owned, made, size);
    if (!(fitted->options & OFZ_OPTION_CUDA_ACCURACY) || !consumer.bounds_errors)
        return OFFZE_OK;
    OFZ_TRY(ofz_spirv_ask_cuda_accuracy(fitted, &made, &size));
    take_step(fitted, owned, made, size);
    return OFFZE_OK;
}
