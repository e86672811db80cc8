/* A kernel's way is: clang to bitcode, llvm-spirv to SPIR-V, and offze's passes over that. Nothing
 * optimizes it. Optimized code has forms that SPIR-V lacks, and it suits only one machine. */
#include "compile/frontend/frontend.h"

#include "base/file.h"
#include "compile/frontend/cuda.h"
#include "compile/frontend/llvm_spirv.h"
#include "compile/frontend/validate.h"
#include "compile/passes/passes.h"
#include "compile/toolchain.h"
#include "image/bundle.h"

typedef struct frontend {
    const ofz_source *source;
    const ofz_scratch *scratch;
    ofz_unit *unit;
    ofz_toolchain tools;
    bool lacks_line; /* a pass has refused something, and the code did not say its lines */
} frontend;

static unsigned newest_minor_version(const ofz_source *source, unsigned otherwise)
{
    return source->spirv_version ? (unsigned)(source->spirv_version[2] - '0') : otherwise;
}

/* Replaces the unit's module with the draft, whose options are said in a string. */
static void finish(const frontend *self, ofz_draft *draft, ofz_options options)
{
    OFZ_EACH_CHILD (inst, &draft->preamble)
        if (inst->op == SpvOpString && ofz_starts_with(inst->text, OFZ_OPTIONS_STRING))
            ofz_remove(inst);
    if (options)
        ofz_declare_text(draft, SpvOpString,
                         ofz_arena_format(draft->arena, OFZ_OPTIONS_STRING "%s",
                                          ofz_options_to_flags(options).text));
    void *bytes;
    size_t size;
    ofz_draft_save(draft, &bytes, &size);
    ofz_arena_adopt(draft->arena, bytes);
    ofz_spirv_free(&self->unit->module);
    const offze_status status = ofz_spirv_read(bytes, size, &self->unit->module);
    if (status != OFFZE_OK)
        ofz_error_prefix("%s", self->source->path);
    ofz_arena_check(draft->arena, status);
}

static void add_variant(const frontend *self, ofz_program *program, ofz_clang *clang,
                        ofz_llvm_spirv *llvm_spirv, size_t variant)
{
    ofz_arena *arena = program->arena;
    const ofz_strings *paths = &self->source->paths, *values = &self->source->variants.values;
    ofz_compilation *files = ofz_arena_allocate(arena, paths->count, sizeof *files);
    clang->variant = values->count > 0 ? values->items[variant] : NULL;
    const char *suffix = ofz_arena_format(arena, "%s", ofz_variant_suffix(clang->variant).text);
    for (size_t i = 0; i < paths->count; i++) {
        files[i] =
            (ofz_compilation){*clang, self->scratch, paths->items[i], .is_quiet = clang->has_lines};
        (program->is_cuda ? ofz_compile_cuda_file : ofz_compile_file)(&files[i]);
        clang->has_typed_pointers = files[i].clang.has_typed_pointers;
        OFZ_PUSH(arena, &program->files,
                 (ofz_file){paths->items[i], variant, suffix, files[i].syntax});
        ofz_arena_check(arena, ofz_vector_reserve(&self->unit->rules, 1));
        if (!(self->unit->rules.items[self->unit->rules.count++] = strdup(files[i].rule)))
            ofz_arena_fail(arena, ofz_out_of_memory());
    }
    ofz_run_llvm_spirv(llvm_spirv, program, files, paths->count);
}

static void build(ofz_arena *arena, void *context)
{
    frontend *self = context;
    const ofz_source *source = self->source;
    ofz_clang clang = {arena, self->tools.clang.text, source, .has_lines = self->lacks_line,
                       .has_typed_pointers = true};
    ofz_llvm_spirv llvm_spirv = {.program = self->tools.llvm_spirv.text};
    ofz_program program = {arena,
                           ofz_draft_create(arena),
                           .newest_minor_version =
                               newest_minor_version(source, OFZ_SPIRV_MAX_MINOR_VERSION),
                           .options = source->options,
                           .lacks_line = &self->lacks_line,
                           .is_cuda = ofz_is_cuda(source),
                           .has_host_half = source->has_host_half};
    for (size_t variant = 0; variant < OFZ_MAX(source->variants.values.count, 1); variant++)
        add_variant(self, &program, &clang, &llvm_spirv, variant);
    ofz_run_passes(&program);
    finish(self, program.draft, program.options);
}

/* To say the line of what it refuses, it compiles the files again. */
static offze_status compile_source(frontend *self)
{
    OFZ_TRY(ofz_toolchain_find(OFZ_TOOL_CLANG | OFZ_TOOL_LLVM_SPIRV, &self->tools));
    const offze_status status = ofz_arena_run(build, self);
    if (!self->lacks_line)
        return status;
    ofz_error without_line;
    ofz_error_save(&without_line);
    return ofz_arena_run(build, self) == status && !self->lacks_line
               ? status
               : ofz_error_raise(&without_line);
}

static offze_status check_own_module(const frontend *self)
{
    const ofz_spirv *module = &self->unit->module;
    if (module->version_minor > OFZ_MAX(newest_minor_version(self->source, UINT_MAX), 2))
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "its sub-group functions need SPIR-V 1.3");
    const offze_status status = ofz_validate(module, self->scratch);
    if (status == OFFZE_ERROR_BUILD)
        return ofz_fail(status, "offze has made invalid SPIR-V of it, which is a fault of offze's: "
                                "please report the file");
    return status;
}

static void add_options(ofz_arena *arena, void *context)
{
    const frontend *self = context;
    const ofz_spirv *module = &self->unit->module;
    ofz_draft *draft = ofz_draft_create(arena);
    ofz_draft_load(draft, module->words, module->word_count);
    finish(self, draft, module->options | self->source->options);
}

static offze_status take_spirv(const frontend *self, const void *bytes, size_t size,
                               ofz_spirv *module)
{
    if (self->source->paths.count > 1 || self->source->variants.macro)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                        "it is SPIR-V, and only source can be linked or have variants");
    OFZ_TRY(ofz_spirv_read(bytes, size, module));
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
static offze_status take_bundle(const frontend *self, const void *bytes, size_t size,
                                ofz_spirv *module)
{
    ofz_bundle bundle;
    if (self->source->paths.count > 1)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "it is a bundle, and only source can be linked");
    OFZ_TRY(ofz_bundle_read(bytes, size, &bundle));
    OFZ_EACH (image, &bundle.images)
        if (image->backend == OFFZE_BACKEND_INTEL)
            fprintf(stderr, "%s: note: its image for %s is made anew only with --intel %s\n",
                    self->source->path, image->target, image->target);
    offze_status status =
        ofz_spirv_read(bundle.images.items->bytes, bundle.images.items->size, module);
    ofz_bundle_free(&bundle);
    return status;
}

static bool is_spirv(const char *path, const void *bytes, size_t size)
{
    const char *extension = strrchr(path, '.');
    return ofz_spirv_has_magic(bytes, size) || (extension && strcmp(extension, ".spv") == 0);
}

static offze_status blame(const frontend *self, offze_status status)
{
    if (status != OFFZE_OK)
        ofz_error_prefix("%s", self->source->path);
    return status;
}

static offze_status run(frontend *self, const void *bytes, size_t size)
{
    ofz_spirv *module = &self->unit->module;
    const bool is_bundle = ofz_bundle_has_magic(bytes, size);
    const bool is_source = !is_bundle && !is_spirv(self->source->path, bytes, size);
    if (!is_source)
        OFZ_TRY(blame(self, (is_bundle ? take_bundle : take_spirv)(self, bytes, size, module)));
    else if (!self->source->is_bitcode && memchr(bytes, '\0', size))
        return blame(
            self,
            ofz_fail(OFFZE_ERROR_DAMAGED,
                     "it has zero bytes, so it is neither SPIR-V nor OpenCL C saved as UTF-8"));
    else
        OFZ_TRY(compile_source(self));

    if (module->kernels.count == 0 && self->source->has_host_half)
        return OFFZE_OK;
    if (module->kernels.count == 0)
        return blame(
            self,
            ofz_fail(OFFZE_ERROR_NOT_FOUND, "it has no kernels: %s",
                     !size ? "the file is empty"
                     : ofz_is_cuda(self->source)
                         ? "no function is `__global__`, or no template of one is instantiated"
                         : "no function is declared as `kernel void`"));
    if (is_source)
        return blame(self, check_own_module(self));
    OFZ_TRY(blame(self, ofz_validate(module, self->scratch)));
    return self->source->options ? ofz_arena_run(add_options, self) : OFFZE_OK;
}

offze_status ofz_frontend_run(const ofz_source *source, const ofz_scratch *scratch, ofz_unit *unit)
{
    *unit = (ofz_unit){0};
    frontend self = {.source = source, .scratch = scratch, .unit = unit};
    void *bytes;
    size_t size;
    OFZ_TRY(ofz_file_read(source->path, OFZ_SPIRV_MAX_BYTES, &bytes, &size));
    const offze_status status = run(&self, bytes, size);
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
