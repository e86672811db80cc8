#include "tool/images.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "compile/toolchain.h"
#include "image/bundle.h"
#include "spirv/fit.h"
#include "spirv/intel/accuracy.h"
#include "tool/bundled_images.h"

static const offze_features without_hints = ~OFFZE_FEATURE_FPGA_MEMORY;

enum { INTEL_ARGUMENT_BYTES = 2048 };

typedef struct builder {
    const ofz_compile_options *options;
    const ofz_scratch *scratch;
    ofz_images images;  /* it owns the bytes of the native ones */
    bool bounds_errors; /* the module asks for it, and ocloc can */
} builder;

static offze_status add_owned(builder *self, offze_image image)
{
    offze_status status = ofz_vector_push(&self->images, image);
    if (status != OFFZE_OK)
        free((void *)image.bytes);
    return status;
}

/* The part of a module that a device with these features can take. */
static offze_status restrict_to(const ofz_spirv *module, offze_features features, ofz_spirv *part)
{
    void *bytes;
    size_t size;
    OFZ_TRY(ofz_spirv_restrict(module, features, &bytes, &size));
    offze_status status = ofz_spirv_read(bytes, size, part);
    free(bytes);
    return status;
}

/* Its version ends with the build. An old ocloc cannot say it. */
static bool bounds_errors(const char *ocloc)
{
    char *version;
    const offze_status status =
        ofz_process_run((const char *[]){ocloc, "--version", NULL}, &version);
    const char *dot = status == OFFZE_OK && version ? strrchr(version, '.') : NULL;
    const bool is_recent = dot && strtoul(dot + 1, NULL, 10) >= OFZ_FIRST_ACCURATE_BUILD;
    free(version);
    return is_recent;
}

/* Intel's compiler has each floating-point atomic, as an instruction or as a loop of its own. */
static offze_status write_for_ocloc(const builder *self, const ofz_spirv *module, const char *path)
{
    const ofz_spirv_consumer ocloc = {module->features,     {~0u, ~0u},
                                      .is_intel = true,     UINT_MAX,
                                      INTEL_ARGUMENT_BYTES, .bounds_errors = self->bounds_errors};
    ofz_spirv fitted = *module;
    void *owned = NULL;
    offze_status status = ofz_spirv_fit(ocloc, &fitted, &owned);
    if (status == OFFZE_OK)
        status = ofz_file_write(path, fitted.words, fitted.word_count * sizeof *fitted.words);
    free(owned);
    return status;
}

static void pass_on_warnings(const builder *self, const char *device, char *log)
{
    for (const char *line; (line = strsep(&log, "\n"));)
        if (strcasestr(line, "warning"))
            fprintf(stderr, "%s: for %s: %s\n", self->options->input.path, device, line);
}

static offze_status run_ocloc(builder *self, const char *ocloc, const ofz_spirv *module,
                              const char *device)
{
    ofz_path input = ofz_scratch_path(self->scratch, "intel.spv");
    ofz_path output = ofz_scratch_path(self->scratch, "intel");
    OFZ_TRY(write_for_ocloc(self, module, input.text));
    const ofz_build_flags flags = ofz_options_to_flags(module->options & OFZ_OPTIONS_OF_COMPILERS);
    char *log;
    /* With a copy of the SPIR-V inside, the driver of any other GPU would quietly rebuild that
     * instead of refusing the image, and the right one would never be tried. */
    offze_status status = ofz_process_run(
        (const char *[]){ocloc, "compile", "-spirv_input", "-file", input.text, "-device", device,
                         "-out_dir", self->scratch->folder, "-output", "intel", "-output_no_suffix",
                         "-exclude_ir", "-options", flags.text, NULL},
        &log);
    if (status == OFFZE_OK)
        pass_on_warnings(self, device, log);
    free(log);
    OFZ_TRY(status);
    /* Later versions add an extension whatever they are told. */
    if (access(output.text, F_OK) != 0)
        output = ofz_scratch_path(self->scratch, "intel.bin");
    void *bytes;
    size_t size;
    OFZ_TRY(ofz_bundle_load_file(output.text, &bytes, &size));
    return add_owned(self, (offze_image){OFFZE_BACKEND_INTEL, OFFZE_IMAGE_NATIVE, device,
                                         module->features, bytes, size});
}

/* ocloc cannot be asked what a GPU has, and one kernel that needs more fails the whole module. So
 * each failure is tried again without the kernels that need the next optional feature. */
static offze_status add_intel(builder *self, const char *ocloc, const ofz_spirv *module,
                              const char *device)
{
    offze_status status = run_ocloc(self, ocloc, module, device);
    offze_features optional = module->features & (OFFZE_FEATURE_FP64 | OFFZE_FEATURE_INT64_ATOMICS);
    if (status != OFFZE_ERROR_BUILD || !optional)
        return status;

    ofz_spirv part;
    OFZ_TRY(restrict_to(module, ~(optional & -optional), &part));
    if (part.kernels.count > 0)
        status = add_intel(self, ocloc, &part, device);
    ofz_spirv_free(&part);
    return status;
}

static offze_status add_native(builder *self, const ofz_spirv *module)
{
    OFZ_TRY(ofz_add_bundled_images(self->options, module, &self->images));
    if (self->options->intel_devices.count == 0)
        return OFFZE_OK;
    ofz_toolchain tools;
    OFZ_TRY(ofz_toolchain_find(OFZ_TOOL_OCLOC, &tools));
    self->bounds_errors =
        module->options & OFZ_OPTION_CUDA_ACCURACY && bounds_errors(tools.ocloc.text);
    OFZ_EACH (device, &self->options->intel_devices) {
        offze_status status = add_intel(self, tools.ocloc.text, module, *device);
        if (status != OFFZE_OK) {
            ofz_error_prefix("%s: no image for the Intel GPU %s", self->options->input.path,
                             *device);
            return status;
        }
    }
    return OFFZE_OK;
}

static offze_status add_all(builder *self, const ofz_spirv *module, ofz_spirv *plain)
{
    OFZ_TRY(ofz_vector_push(&self->images, ofz_spirv_image(module)));
    if (!(module->features & OFFZE_FEATURE_FPGA_MEMORY))
        return add_native(self, module);
    OFZ_TRY(restrict_to(module, without_hints, plain));
    OFZ_TRY(ofz_vector_push(&self->images, ofz_spirv_image(plain)));
    return add_native(self, plain);
}

offze_status ofz_images_bundle(const ofz_compile_options *options, const ofz_scratch *scratch,
                               const ofz_spirv *module, void **bundle, size_t *size)
{
    builder self = {.options = options, .scratch = scratch};
    ofz_spirv plain = {0};
    offze_status status = add_all(&self, module, &plain);
    if (status == OFFZE_OK)
        status = ofz_bundle_write(self.images.items, self.images.count, bundle, size);
    OFZ_EACH (image, &self.images)
        if (image->format == OFFZE_IMAGE_NATIVE)
            free((void *)image->bytes);
    ofz_vector_free(&self.images);
    ofz_spirv_free(&plain);
    return status;
}
