/* From SPIR-V to PTX or a cubin. */
#include "compile/lower.h"

#include "compile/embed.h"
#include "compile/ptx/entry.h"
#include "compile/ptx/nvrtc.h"

OFZ_EMBED(ofz_built_in_ptx_launch, "ptx_launch.h");
OFZ_EMBED(ofz_built_in_ptx, "ptx.h");
OFZ_EMBED(ofz_built_in_ptx_sub_groups, "ptx_sub_groups.h");
OFZ_EMBED(ofz_built_in_ptx_reals, "ptx_reals.h");

/* One text and what NVRTC makes of it. */
typedef struct build {
    ofz_translation source;
    ofz_strings options;
    void *product;
    size_t size;
} build;

static offze_status choose_options(ofz_options given, ofz_lowering lowering,
                                   const char *architecture, ofz_strings *options)
{
    OFZ_TRY(ofz_strings_add(options, "-std=c++17", "-default-device", "-w",
                            given & OFZ_OPTION_MAD ? "--fmad=true" : "--fmad=false",
                            given & OFZ_OPTION_MAD ? "-DMAY_FUSE=1" : "-DMAY_FUSE=0",
                            given & OFZ_OPTION_FAST_MATH ? "-DRELAXES_MATH=1" : "-DRELAXES_MATH=0",
                            lowering.starts_early ? "-DSTARTS_EARLY=1" : "-DSTARTS_EARLY=0"));
    if (lowering.architecture)
        OFZ_TRY(ofz_strings_add(options, architecture));
    if (given & OFZ_OPTION_UNSAFE_MATH)
        OFZ_TRY(ofz_strings_add(options, "--prec-div=false", "--prec-sqrt=false"));
    if (given & OFZ_OPTION_FLUSH_DENORMALS)
        OFZ_TRY(ofz_strings_add(options, "--ftz=true"));
    if (given & OFZ_OPTION_DEBUG)
        OFZ_TRY(ofz_strings_add(options, "-lineinfo"));
    if (given & OFZ_OPTION_NO_OPTIMIZATION && lowering.architecture)
        OFZ_TRY(ofz_strings_add(options, "--ptxas-options=-O0"));
    return ofz_vector_push(options, NULL);
}

static offze_status make(const ofz_spirv *module, ofz_lowering lowering, bool keeps_constants_open,
                         ofz_omissions *omissions, build *made)
{
    const ofz_target target = {.built_ins =
                                   (const char *[]){ofz_built_in_ptx_launch, ofz_built_in_ptx,
                                                    ofz_built_in_ptx_sub_groups, NULL},
                               .reals = ofz_built_in_ptx_reals,
                               .before_entries = "",
                               .define_entry = ofz_define_ptx_entry,
                               .has_half_arithmetic = true,
                               .has_cuda_atomics = true,
                               .has_constant_bank = true,
                               .tracks_masks = true,
                               .keeps_constants_open = keeps_constants_open};
    char architecture[64];
    snprintf(architecture, sizeof architecture, "-arch=%s",
             lowering.architecture ? lowering.architecture : "");
    OFZ_TRY(ofz_translate(module, &target, omissions, &made->source));
    OFZ_TRY(choose_options(module->options, lowering, architecture, &made->options));
    const ofz_recipe recipe = {ofz_compile_cuda, made->source.text, made->source.length,
                               made->options.items};
    return ofz_follow_recipe(&recipe, lowering.uses_cache, &made->product, &made->size);
}

static void free_build(build *self)
{
    ofz_translation_free(&self->source);
    ofz_vector_free(&self->options);
    free(self->product);
}

/* An image for a bundle also serves where new constants are set and there is no NVRTC. A kernel
 * that cannot do that would change the table of kernels, so then the image does without. */
static offze_status make_open(const ofz_spirv *module, ofz_lowering lowering, const build *closed,
                              build *open)
{
    ofz_omissions omissions = {0};
    if (module->constants.count == 0 || !lowering.is_for_bundle)
        return OFFZE_OK;
    const offze_status status = make(module, lowering, true, &omissions, open);
    ofz_vector_free(&omissions);
    if (open->source.contents.kernels.count != closed->source.contents.kernels.count)
        open->size = 0;
    return status;
}

offze_status ofz_lower_for_cuda(const ofz_spirv *module, ofz_lowering lowering,
                                ofz_omissions *omissions, void **bytes, size_t *size)
{
    build closed = {0}, open = {0};
    offze_status status = make(module, lowering, false, omissions, &closed);
    if (status == OFFZE_OK)
        status = make_open(module, lowering, &closed, &open);
    const ofz_native_code code = {OFZ_NATIVE_CUDA, .payload = {closed.product, closed.size},
                                  .open_payload = {open.product, open.size},
                                  .spirv = {module->words, module->word_count * sizeof(uint32_t)}};
    if (status == OFFZE_OK)
        status = ofz_native_write(&closed.source.contents, &code, bytes, size);
    free_build(&closed);
    free_build(&open);
    return status;
}
