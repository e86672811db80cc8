/* OpenCL C goes through clang, opt and llvm-spirv, and is barely optimized on the way. Optimized
 * code has forms that SPIR-V lacks or that llvm-spirv gets wrong, and it suits only one machine. */
#include "compile/frontend/frontend.h"

#include <errno.h>

#include "base/file.h"
#include "compile/frontend/attributes.h"
#include "compile/frontend/ir.h"
#include "compile/frontend/layouts.h"
#include "compile/frontend/mend.h"
#include "compile/frontend/twins.h"
#include "image/bundle.h"

/* It has had its present name since then. */
enum { FIRST_LLVM_WITH_LONG_COMPOSITES = 19 };

#define EXTENSIONS                                                                                 \
    "--spirv-ext=-all,+SPV_KHR_no_integer_wrap_decoration,+SPV_EXT_shader_atomic_float_add,"       \
    "+SPV_EXT_shader_atomic_float_min_max,+" OFZ_FPGA_MEMORY_EXTENSION

typedef struct frontend {
    const ofz_source *source;
    const ofz_scratch *scratch;
    ofz_toolchain tools;
    OFZ_VECTOR(ofz_compilation) compilations; /* of each file, for each variant in turn */
    const ofz_compilation *annotated;
    ofz_ir_facts facts;
    ofz_path bitcode, spirv;
} frontend;

/* spirv-val does not know the newest of Intel's extensions, and misjudges some older ones. It also
 * refuses the debug information that llvm-spirv writes and reads. */
static bool can_validate(const ofz_spirv *module)
{
    OFZ_EACH_INSTRUCTION (code, module) {
        if (ofz_spirv_op(code) == SpvOpExtension &&
            ofz_starts_with(ofz_spirv_text(code, 1), "SPV_INTEL_") &&
            strcmp(ofz_spirv_text(code, 1), OFZ_FPGA_MEMORY_EXTENSION) != 0)
            return false;
        if (ofz_spirv_op(code) == SpvOpExtInstImport &&
            strstr(ofz_spirv_text(code, 2), "DebugInfo"))
            return false;
    }
    return true;
}

static offze_status validate(const frontend *self, const ofz_spirv *module)
{
    if (!can_validate(module))
        return OFFZE_OK;
    OFZ_TRY(ofz_file_write(self->spirv.text, module->words,
                           module->word_count * sizeof *module->words));
    return OFZ_RUN(self->tools.spirv_val.text, self->spirv.text);
}

static offze_status compile_file(frontend *self, const char *path, const char *variant)
{
    ofz_compilation *next = &self->compilations.items[self->compilations.count++];
    *next =
        (ofz_compilation){.clang = {&self->tools, self->source, self->scratch, .variant = variant},
                          .ir_path = ofz_scratch_path(self->scratch, "file.ll")};
    OFZ_TRY(ofz_clang_set_input(&next->clang, path));
    offze_status status = ofz_compilation_run(next);
    if (status != OFFZE_OK && variant)
        ofz_error_prefix("with %s=%s", self->source->variants.macro, variant);
    if (status != OFFZE_OK && path != self->source->path)
        ofz_error_prefix("%s", path);
    return status;
}

/* Adds a file of IR to the one at `whole`, which it becomes if it is the first. */
static offze_status link_into(const frontend *self, const ofz_path *whole, const ofz_path *part,
                              bool is_first)
{
    if (is_first)
        return rename(part->text, whole->text) == 0
                   ? OFFZE_OK
                   : ofz_fail(OFFZE_ERROR_FILE, "cannot write %s: %s", whole->text,
                              strerror(errno));
    return OFZ_RUN(self->tools.llvm_link.text, "-S", whole->text, part->text, "-o", whole->text);
}

static offze_status prepare(frontend *self, const ofz_path *from, const ofz_path *to,
                            const char *variant)
{
    void *ir;
    size_t size;
    ofz_output output;
    OFZ_TRY(ofz_file_read(from->text, UINT32_MAX, &ir, &size));
    offze_status status = ofz_output_open(to->text, &output);
    if (status == OFFZE_OK)
        status =
            ofz_output_end(&output, ofz_ir_prepare(output.stream, ir,
                                                   ofz_variant_suffix(variant).text, &self->facts));
    free(ir);
    return status;
}

/* Links the files of one variant, and adds them to `whole` under names of their own. */
static offze_status add_variant(frontend *self, const char *variant, const ofz_path *whole)
{
    const ofz_path linked = ofz_scratch_path(self->scratch, "linked.ll");
    const ofz_path prepared = ofz_scratch_path(self->scratch, "prepared.ll");
    bool is_first = self->compilations.count == 0;
    OFZ_EACH (path, &self->source->paths) {
        OFZ_TRY(compile_file(self, *path, variant));
        OFZ_TRY(link_into(self, &linked,
                          &self->compilations.items[self->compilations.count - 1].ir_path,
                          path == self->source->paths.items));
    }
    OFZ_TRY(prepare(self, &linked, &prepared, variant));
    return link_into(self, whole, &prepared, is_first);
}

/* Variables become values, blocks that nothing reaches go, and a pointer that is never written
 * through is marked so. */
static offze_status simplify(const frontend *self, const ofz_path *ir)
{
    return OFZ_RUN(self->tools.opt.text,
                   self->source->options & OFZ_OPTION_NO_OPTIMIZATION
                       ? "-passes=function(simplifycfg,dce)"
                       : "-passes=function(mem2reg,instsimplify,simplifycfg),"
                         "cgscc(function-attrs)",
                   ir->text, "-o", self->bitcode.text);
}

static offze_status translate(const frontend *self, ofz_spirv *module)
{
    const char *oldest = self->facts.needs_spirv_1_3 ? "1.3" : "1.2";
    const char *wanted = self->source->spirv_version ? self->source->spirv_version : oldest;
    char version[32];
    if (self->facts.needs_spirv_1_3 && strcmp(wanted, oldest) < 0)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "its sub-group functions need SPIR-V 1.3");
    snprintf(version, sizeof version, "--spirv-max-version=%s", wanted);
    OFZ_TRY(OFZ_RUN(self->tools.llvm_spirv.text, version,
                    self->tools.llvm_version < FIRST_LLVM_WITH_LONG_COMPOSITES
                        ? EXTENSIONS ",+SPV_INTEL_long_constant_composite"
                        : EXTENSIONS ",+SPV_INTEL_long_composites",
                    "--preserve-ocl-kernel-arg-type-metadata-through-string", self->bitcode.text,
                    "-o", self->spirv.text));
    void *bytes;
    size_t size;
    OFZ_TRY(ofz_file_read(self->spirv.text, OFZ_SPIRV_MAX_BYTES, &bytes, &size));
    offze_status status = ofz_spirv_read(bytes, size, module);
    free(bytes);
    return status;
}

typedef offze_status pass(const frontend *self, const ofz_spirv_index *index,
                          ofz_spirv_writer *out);

/* Replaces the module with what the pass writes. */
static offze_status apply(const frontend *self, pass *write, ofz_spirv *module)
{
    ofz_spirv_index index;
    ofz_spirv_writer out;
    void *bytes;
    size_t size;
    ofz_spirv_writer_init(&out, module);
    offze_status status = ofz_spirv_index_build(module, &index);
    if (status == OFFZE_OK)
        status = write(self, &index, &out);
    if (status != OFFZE_OK)
        out.status = status;
    ofz_spirv_index_free(&index);
    OFZ_TRY(ofz_spirv_writer_finish(&out, &bytes, &size));
    ofz_spirv_free(module);
    status = ofz_spirv_read(bytes, size, module);
    free(bytes);
    return status;
}

static offze_status mend(const frontend *self, const ofz_spirv_index *index, ofz_spirv_writer *out)
{
    OFZ_TRY(ofz_mend(index, out));
    OFZ_EACH (text, &self->facts.base_types)
        ofz_spirv_add_string(out, *text);
    return OFFZE_OK;
}

static offze_status annotate(const frontend *self, const ofz_spirv_index *index,
                             ofz_spirv_writer *out)
{
    OFZ_TRY(ofz_attributes_decorate(index, &self->annotated->syntax, out));
    return ofz_add_layouts(self->annotated, index->module, out);
}

static offze_status add_twins(const frontend *self, const ofz_spirv_index *index,
                              ofz_spirv_writer *out)
{
    (void)self;
    return ofz_add_twins(index, out);
}

static offze_status add_options(const frontend *self, const ofz_spirv_index *index,
                                ofz_spirv_writer *out)
{
    char text[sizeof OFZ_OPTIONS_STRING + sizeof(ofz_build_flags)];
    ofz_options options = self->source->options | self->facts.options | index->module->options;
    snprintf(text, sizeof text, OFZ_OPTIONS_STRING "%s", ofz_options_to_flags(options).text);
    ofz_spirv_add_string(out, text); /* a reader takes the first */
    OFZ_EACH_INSTRUCTION (code, index->module)
        ofz_spirv_copy(out, code);
    return OFFZE_OK;
}

static offze_status compile_source(frontend *self, ofz_unit *unit)
{
    const ofz_strings *variants = &self->source->variants.values;
    const ofz_path whole = ofz_scratch_path(self->scratch, "whole.ll");
    size_t count = self->source->paths.count * OFZ_MAX(variants->count, 1);
    OFZ_TRY(ofz_vector_reserve(&self->compilations, count));
    OFZ_TRY(ofz_toolchain_find(OFZ_TOOL_CLANG | OFZ_TOOL_OPT | OFZ_TOOL_LLVM_SPIRV |
                                   OFZ_TOOL_SPIRV_VAL | (count > 1 ? OFZ_TOOL_LLVM_LINK : 0),
                               &self->tools));
    for (size_t i = 0; i < OFZ_MAX(variants->count, 1); i++)
        OFZ_TRY(add_variant(self, variants->count ? variants->items[i] : NULL, &whole));
    if (self->facts.base_types.count == 0)
        return OFFZE_OK;

    OFZ_TRY(simplify(self, &whole));
    OFZ_TRY(translate(self, &unit->module));
    OFZ_TRY(apply(self, mend, &unit->module));
    OFZ_EACH (compilation, &self->compilations) {
        self->annotated = compilation;
        OFZ_TRY(apply(self, annotate, &unit->module));
        OFZ_TRY(ofz_vector_push(&unit->rules, compilation->rule));
        compilation->rule = NULL;
    }
    return OFFZE_OK;
}

static offze_status take_spirv(frontend *self, const void *bytes, size_t size, ofz_spirv *module)
{
    if (self->source->paths.count > 1 || self->source->variants.macro)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                        "it is SPIR-V, and only OpenCL C can be linked or have variants");
    OFZ_TRY(ofz_spirv_read(bytes, size, module));
    OFZ_TRY(ofz_toolchain_find(OFZ_TOOL_SPIRV_VAL, &self->tools));
    const char *wanted = self->source->spirv_version ? self->source->spirv_version : "1.2";
    if (module->version_minor > (unsigned)(wanted[2] - '0'))
        fprintf(stderr,
                "%s: warning: this is SPIR-V %u.%u, which a driver for %s may refuse; "
                "--spirv-version=%u.%u accepts that\n",
                self->source->path, module->version_major, module->version_minor, wanted,
                module->version_major, module->version_minor);
    return OFFZE_OK;
}

/* Only its SPIR-V is kept. The native images are made anew from that. */
static offze_status take_bundle(frontend *self, const void *bytes, size_t size, ofz_spirv *module)
{
    ofz_bundle bundle;
    if (self->source->paths.count > 1)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "it is a bundle, and only OpenCL C can be linked");
    OFZ_TRY(ofz_bundle_read(bytes, size, &bundle));
    OFZ_EACH (image, &bundle.images)
        if (image->backend == OFFZE_BACKEND_INTEL)
            fprintf(stderr, "%s: note: its image for %s is made anew only with --intel %s\n",
                    self->source->path, image->target, image->target);
    offze_status status =
        ofz_spirv_read(bundle.images.items->bytes, bundle.images.items->size, module);
    ofz_bundle_free(&bundle);
    OFZ_TRY(status);
    return ofz_toolchain_find(OFZ_TOOL_SPIRV_VAL, &self->tools);
}

static bool is_spirv(const char *path, const void *bytes, size_t size)
{
    const char *extension = strrchr(path, '.');
    return ofz_spirv_has_magic(bytes, size) || (extension && strcmp(extension, ".spv") == 0);
}

static offze_status run(frontend *self, const void *bytes, size_t size, ofz_unit *unit)
{
    if (ofz_bundle_has_magic(bytes, size))
        OFZ_TRY(take_bundle(self, bytes, size, &unit->module));
    else if (is_spirv(self->source->path, bytes, size))
        OFZ_TRY(take_spirv(self, bytes, size, &unit->module));
    else if (memchr(bytes, '\0', size))
        return ofz_fail(OFFZE_ERROR_DAMAGED,
                        "it has zero bytes, so it is neither SPIR-V nor OpenCL C saved as UTF-8");
    else
        OFZ_TRY(compile_source(self, unit));

    if (unit->module.kernels.count == 0)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND, "it has no kernels: %s",
                        size ? "no function is declared as `kernel void`" : "the file is empty");
    OFZ_TRY(validate(self, &unit->module));
    OFZ_TRY(apply(self, add_twins, &unit->module));
    return self->source->options | self->facts.options ? apply(self, add_options, &unit->module)
                                                       : OFFZE_OK;
}

offze_status ofz_frontend_run(const ofz_source *source, const ofz_scratch *scratch, ofz_unit *unit)
{
    *unit = (ofz_unit){0};
    frontend self = {.source = source,
                     .scratch = scratch,
                     .bitcode = ofz_scratch_path(scratch, "kernels.bc"),
                     .spirv = ofz_scratch_path(scratch, "kernels.spv")};
    void *bytes;
    size_t size;
    OFZ_TRY(ofz_file_read(source->path, OFZ_SPIRV_MAX_BYTES, &bytes, &size));
    offze_status status = run(&self, bytes, size, unit);
    if (status != OFFZE_OK)
        ofz_error_prefix("%s", source->path);
    OFZ_EACH (compilation, &self.compilations)
        ofz_compilation_free(compilation);
    ofz_vector_free(&self.compilations);
    ofz_ir_facts_free(&self.facts);
    free(bytes);
    return status;
}

void ofz_unit_free(ofz_unit *unit)
{
    ofz_spirv_free(&unit->module);
    OFZ_EACH (rule, &unit->rules)
        free(*rule);
    ofz_vector_free(&unit->rules);
}
