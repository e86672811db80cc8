#include "compile/frontend/frontend.h"

#include <string.h>

#include "base/file.h"
#include "compile/frontend/attributes.h"
#include "compile/frontend/clang.h"
#include "compile/frontend/mend.h"

typedef struct frontend {
    const ofz_compile_options *options;
    ofz_toolchain tools;
    ofz_clang clang;
    ofz_syntax syntax;
    ofz_path bitcode, spirv, rule, macros;
} frontend;

static offze_status validate(const frontend *self, const uint32_t *words, size_t count)
{
    OFZ_TRY(ofz_file_write(self->spirv.text, words, count * sizeof *words));
    return ofz_process_run((const char *[]){self->tools.spirv_val.text, self->spirv.text, NULL},
                           NULL);
}

/* This run alone prints diagnostics, and lists the headers. */
static offze_status compile_optimized(const frontend *self)
{
    char *log;
    offze_status status =
        ofz_clang_run(&self->clang,
                      (const char *[]){"-c", "-emit-llvm", "-o", self->bitcode.text, "-MD", "-MP",
                                       "-MT", "-", "-MF", self->rule.text, NULL},
                      &log);
    if (log)
        fputs(log, stderr);
    if (log && status == OFFZE_ERROR_BUILD)
        status = ofz_fail(status, "clang could not compile it");
    free(log);
    return status;
}

static offze_status read_syntax(frontend *self)
{
    char *dump;
    offze_status status = ofz_clang_run(
        &self->clang, (const char *[]){"-w", "-fsyntax-only", "-Xclang", "-ast-dump", NULL}, &dump);
    if (status == OFFZE_OK)
        return ofz_syntax_read(dump, &self->syntax);
    free(dump);
    return status;
}

/* Every variable and struct stays as it was written, under its name. Drivers optimize anyway. */
static offze_status compile_as_written(const frontend *self)
{
    ofz_output macros;
    OFZ_TRY(ofz_output_open(self->macros.text, &macros));
    ofz_attributes_print_macros(macros.stream, &self->syntax);
    OFZ_TRY(ofz_output_commit(&macros));
    return ofz_clang_run(&self->clang,
                         (const char *[]){"-w", "-c", "-emit-llvm", "-o", self->bitcode.text,
                                          "-Xclang", "-disable-llvm-passes",
                                          "-fno-discard-value-names", "-include", self->macros.text,
                                          NULL},
                         NULL);
}

static offze_status run_translator(const frontend *self, ofz_words *words)
{
    char version[32];
    snprintf(version, sizeof version, "--spirv-max-version=%s", self->options->spirv_version);
    const char *extensions = self->syntax.attributes.count
                                 ? "--spirv-ext=+" OFZ_FPGA_MEMORY_EXTENSION
                                 : "--spirv-ext=-all";
    OFZ_TRY(
        ofz_process_run((const char *[]){self->tools.llvm_spirv.text, version, extensions,
                                         "--preserve-ocl-kernel-arg-type-metadata-through-string",
                                         self->bitcode.text, "-o", self->spirv.text, NULL},
                        NULL));
    void *bytes;
    size_t size;
    OFZ_TRY(ofz_file_read(self->spirv.text, OFZ_SPIRV_MAX_BYTES, &bytes, &size));
    *words = (ofz_words){bytes, size / sizeof(uint32_t), size / sizeof(uint32_t)};
    if (words->count <= OFZ_SPIRV_HEADER_WORDS)
        return ofz_fail(OFFZE_ERROR_BUILD, "%s wrote no module", self->tools.llvm_spirv.text);
    return OFFZE_OK;
}

static offze_status finish(const frontend *self, ofz_words *words, ofz_spirv *module)
{
    OFZ_TRY(ofz_mend(words, &self->syntax));
    OFZ_TRY(ofz_attributes_decorate(words, &self->syntax));
    OFZ_TRY(validate(self, words->items, words->count));
    return ofz_spirv_read(words->items, words->count * sizeof *words->items, module);
}

static offze_status translate(const frontend *self, ofz_spirv *module)
{
    ofz_words words = {0};
    offze_status status = run_translator(self, &words);
    if (status == OFFZE_OK)
        status = finish(self, &words, module);
    ofz_vector_free(&words);
    return status;
}

/* Whether an instruction of this name, in LLVM's text, takes a bool or a vector of them. */
static bool takes_bool(const char *code, const char *instruction)
{
    for (const char *at = code; (at = strstr(at, instruction));) {
        at += strlen(instruction);
        at += strspn(at, "<0123456789x ");
        if (strncmp(at, "i1 ", 3) == 0 || strncmp(at, "i1>", 3) == 0)
            return true;
    }
    return false;
}

/* The optimizer takes a true bool for -1 where it is signed, as in `x < 0 ? -1.0f : 0`. llvm-spirv
 * takes it for 1, silently. */
static offze_status check_translatable(const frontend *self)
{
    static const char *const signed_instructions[] = {"= sitofp ", "= icmp slt ", "= icmp sle ",
                                                      "= icmp sgt ", "= icmp sge "};
    char *code = NULL;
    offze_status status =
        ofz_process_run((const char *[]){self->tools.clang.text, "--target=spir64", "-w", "-S",
                                         "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-x",
                                         "ir", self->bitcode.text, "-o", "-", NULL},
                        &code);
    for (size_t i = 0; i < OFZ_COUNT(signed_instructions) && status == OFFZE_OK; i++)
        if (code && takes_bool(code, signed_instructions[i]))
            status = ofz_fail(OFFZE_ERROR_BUILD, "the optimized code has a signed bool");
    free(code);
    return status;
}

static offze_status compile_source(frontend *self, ofz_unit *unit)
{
    OFZ_TRY(ofz_toolchain_find(OFZ_TOOL_CLANG | OFZ_TOOL_LLVM_SPIRV | OFZ_TOOL_SPIRV_VAL,
                               &self->tools));
    OFZ_TRY(ofz_clang_init(&self->clang, &self->tools, self->options));
    OFZ_TRY(compile_optimized(self));
    size_t size;
    OFZ_TRY(ofz_file_read(self->rule.text, OFZ_SPIRV_MAX_BYTES, &unit->rule, &size));
    OFZ_TRY(read_syntax(self));
    OFZ_TRY(ofz_attributes_check(&self->syntax));
    if (self->syntax.attributes.count == 0) {
        /* The optimizer can make what SPIR-V cannot say, such as an integer of 3 bits. */
        offze_status status = check_translatable(self);
        if (status == OFFZE_OK)
            status = translate(self, &unit->module);
        if (status != OFFZE_ERROR_BUILD)
            return status;
    }
    OFZ_TRY(compile_as_written(self));
    return translate(self, &unit->module);
}

static offze_status take_spirv(frontend *self, const void *bytes, size_t size, ofz_spirv *module)
{
    OFZ_TRY(ofz_spirv_read(bytes, size, module));
    OFZ_TRY(ofz_toolchain_find(OFZ_TOOL_SPIRV_VAL, &self->tools));
    OFZ_TRY(validate(self, module->words, module->word_count));
    const char *wanted = self->options->spirv_version;
    if (module->version_minor > (unsigned)(wanted[2] - '0'))
        fprintf(stderr,
                "%s: warning: this is SPIR-V %u.%u, which a driver for %s may refuse; "
                "--spirv-version=%u.%u accepts that\n",
                self->options->input, module->version_major, module->version_minor, wanted,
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
    if (is_spirv(self->options->input, bytes, size))
        OFZ_TRY(take_spirv(self, bytes, size, &unit->module));
    else if (memchr(bytes, '\0', size))
        return ofz_fail(OFFZE_ERROR_DAMAGED,
                        "it has zero bytes, so it is neither SPIR-V nor OpenCL C saved as UTF-8");
    else
        OFZ_TRY(compile_source(self, unit));
    if (unit->module.kernels.count == 0)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND, "it has no kernels: %s",
                        size ? "no function is declared as `kernel void`" : "the file is empty");
    return OFFZE_OK;
}

offze_status ofz_frontend_run(const ofz_compile_options *options, const ofz_scratch *scratch,
                              ofz_unit *unit)
{
    *unit = (ofz_unit){0};
    frontend self = {.options = options,
                     .bitcode = ofz_scratch_path(scratch, "kernels.bc"),
                     .spirv = ofz_scratch_path(scratch, "kernels.spv"),
                     .rule = ofz_scratch_path(scratch, "kernels.d"),
                     .macros = ofz_scratch_path(scratch, "attributes.h")};
    void *bytes;
    size_t size;
    OFZ_TRY(ofz_file_read(options->input, OFZ_SPIRV_MAX_BYTES, &bytes, &size));
    offze_status status = run(&self, bytes, size, unit);
    if (status != OFFZE_OK)
        ofz_error_prefix("%s", options->input);
    ofz_syntax_free(&self.syntax);
    free(bytes);
    return status;
}

void ofz_unit_free(ofz_unit *unit)
{
    ofz_spirv_free(&unit->module);
    free(unit->rule);
}
