/* OpenCL C goes through clang, opt and llvm-spirv, and is barely optimized on the way. Optimized
 * code has forms that SPIR-V lacks or that llvm-spirv gets wrong, and it suits only one machine. */
#include "compile/frontend/frontend.h"

#include "base/file.h"
#include "compile/frontend/attributes.h"
#include "compile/frontend/ir.h"
#include "compile/frontend/layouts.h"
#include "compile/frontend/mend.h"

/* It has had its present name since then. */
enum { FIRST_LLVM_WITH_LONG_COMPOSITES = 19 };

#define EXTENSIONS                                                                                 \
    "--spirv-ext=-all,+SPV_KHR_no_integer_wrap_decoration,+SPV_EXT_shader_atomic_float_add,"       \
    "+SPV_EXT_shader_atomic_float_min_max,+" OFZ_FPGA_MEMORY_EXTENSION

typedef struct frontend {
    const ofz_source *source;
    const ofz_scratch *scratch;
    ofz_toolchain tools;
    ofz_clang clang;
    ofz_syntax syntax;
    ofz_ir_facts facts;
    ofz_path ir, prepared, bitcode, spirv, macros;
} frontend;

/* spirv-val does not know the newest of Intel's extensions, and misjudges some older ones. */
static bool can_validate(const ofz_spirv *module)
{
    OFZ_EACH_INSTRUCTION (code, module)
        if (ofz_spirv_op(code) == SpvOpExtension &&
            ofz_starts_with(ofz_spirv_text(code, 1), "SPV_INTEL_") &&
            strcmp(ofz_spirv_text(code, 1), OFZ_FPGA_MEMORY_EXTENSION) != 0)
            return false;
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

#define TO_IR(self)                                                                                \
    "-S", "-emit-llvm", "-o", (self)->ir.text, "-fno-discard-value-names", "-Xclang",              \
        "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers"

/* This run alone prints diagnostics, and lists the headers. */
static offze_status compile_to_ir(const frontend *self, ofz_unit *unit)
{
    char *log;
    size_t size;
    ofz_path rule = ofz_scratch_path(self->scratch, "kernels.d");
    offze_status status =
        OFZ_CLANG_RUN(&self->clang, &log, TO_IR(self), "-MD", "-MP", "-MT", "-", "-MF", rule.text);
    if (log)
        fputs(log, stderr);
    if (log && status == OFFZE_ERROR_BUILD)
        status = ofz_fail(status, "clang could not compile it");
    free(log);
    OFZ_TRY(status);
    return ofz_file_read(rule.text, OFZ_SPIRV_MAX_BYTES, &unit->rule, &size);
}

/* A file with memory attributes is compiled again, once they have been read and checked. */
static offze_status apply_attributes(frontend *self)
{
    char *text;
    offze_status status = OFZ_CLANG_RUN(&self->clang, &text, "-w", "-E");
    bool has_any = text && strstr(text, OFZ_ATTRIBUTE_MARK);
    free(text);
    if (status != OFFZE_OK || !has_any)
        return status;
    status = OFZ_CLANG_RUN(&self->clang, &text, "-w", "-fsyntax-only", "-Xclang", "-ast-dump");
    self->syntax.dump = text;
    OFZ_TRY(status);
    OFZ_TRY(ofz_syntax_read(text, &self->syntax));
    OFZ_TRY(ofz_attributes_check(&self->syntax));
    ofz_output macros;
    OFZ_TRY(ofz_output_open(self->macros.text, &macros));
    ofz_attributes_print_macros(macros.stream, &self->syntax);
    OFZ_TRY(ofz_output_commit(&macros));
    return OFZ_CLANG_RUN(&self->clang, NULL, "-w", TO_IR(self), "-include", self->macros.text);
}

static offze_status write_prepared(frontend *self, const char *ir)
{
    ofz_output output;
    OFZ_TRY(ofz_output_open(self->prepared.text, &output));
    offze_status status = ofz_ir_prepare(output.stream, ir, &self->facts);
    if (status == OFFZE_OK)
        return ofz_output_commit(&output);
    ofz_output_discard(&output);
    return status;
}

/* Variables become values, blocks that nothing reaches go, and a pointer that is never written
 * through is marked so. */
static offze_status simplify(frontend *self)
{
    void *ir;
    size_t size;
    OFZ_TRY(ofz_file_read(self->ir.text, UINT32_MAX, &ir, &size));
    offze_status status = write_prepared(self, ir);
    free(ir);
    OFZ_TRY(status);
    return OFZ_RUN(self->tools.opt.text,
                   self->source->options & OFZ_OPTION_NO_OPTIMIZATION
                       ? "-passes=function(simplifycfg,dce)"
                       : "-passes=function(mem2reg,instsimplify,simplifycfg),"
                         "cgscc(function-attrs)",
                   self->prepared.text, "-o", self->bitcode.text);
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
    OFZ_TRY(ofz_attributes_decorate(index, &self->syntax, out));
    return ofz_add_layouts(&self->clang, index->module, out);
}

static offze_status add_options(const frontend *self, const ofz_spirv_index *index,
                                ofz_spirv_writer *out)
{
    char text[sizeof OFZ_OPTIONS_STRING + sizeof(ofz_build_flags)];
    snprintf(text, sizeof text, OFZ_OPTIONS_STRING "%s",
             ofz_options_to_flags(self->source->options | index->module->options).text);
    ofz_spirv_add_string(out, text); /* a reader takes the first */
    OFZ_EACH_INSTRUCTION (code, index->module)
        ofz_spirv_copy(out, code);
    return OFFZE_OK;
}

static offze_status compile_source(frontend *self, ofz_unit *unit)
{
    OFZ_TRY(ofz_toolchain_find(
        OFZ_TOOL_CLANG | OFZ_TOOL_OPT | OFZ_TOOL_LLVM_SPIRV | OFZ_TOOL_SPIRV_VAL, &self->tools));
    OFZ_TRY(ofz_clang_init(&self->clang, &self->tools, self->source, self->scratch));
    OFZ_TRY(compile_to_ir(self, unit));
    OFZ_TRY(apply_attributes(self));
    OFZ_TRY(simplify(self));
    if (self->facts.base_types.count == 0)
        return OFFZE_OK;
    OFZ_TRY(translate(self, &unit->module));
    OFZ_TRY(apply(self, mend, &unit->module));
    return apply(self, annotate, &unit->module);
}

static offze_status take_spirv(frontend *self, const void *bytes, size_t size, ofz_spirv *module)
{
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

static bool is_spirv(const char *path, const void *bytes, size_t size)
{
    const char *extension = strrchr(path, '.');
    return ofz_spirv_has_magic(bytes, size) || (extension && strcmp(extension, ".spv") == 0);
}

static offze_status run(frontend *self, const void *bytes, size_t size, ofz_unit *unit)
{
    if (is_spirv(self->source->path, bytes, size))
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
    return self->source->options ? apply(self, add_options, &unit->module) : OFFZE_OK;
}

offze_status ofz_frontend_run(const ofz_source *source, const ofz_scratch *scratch, ofz_unit *unit)
{
    *unit = (ofz_unit){0};
    frontend self = {.source = source,
                     .scratch = scratch,
                     .ir = ofz_scratch_path(scratch, "kernels.ll"),
                     .prepared = ofz_scratch_path(scratch, "prepared.ll"),
                     .bitcode = ofz_scratch_path(scratch, "kernels.bc"),
                     .spirv = ofz_scratch_path(scratch, "kernels.spv"),
                     .macros = ofz_scratch_path(scratch, "attributes.h")};
    void *bytes;
    size_t size;
    OFZ_TRY(ofz_file_read(source->path, OFZ_SPIRV_MAX_BYTES, &bytes, &size));
    offze_status status = run(&self, bytes, size, unit);
    if (status != OFFZE_OK)
        ofz_error_prefix("%s", source->path);
    ofz_ir_facts_free(&self.facts);
    ofz_syntax_free(&self.syntax);
    free(bytes);
    return status;
}

void ofz_unit_free(ofz_unit *unit)
{
    ofz_spirv_free(&unit->module);
    free(unit->rule);
}
