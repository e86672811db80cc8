#include "compile/frontend/compilation.h"

#include "base/file.h"
#include "compile/frontend/attributes.h"

#define TO_IR(self)                                                                                \
    "-S", "-emit-llvm", "-o", (self)->ir_path.text, "-fno-discard-value-names", "-Xclang",         \
        "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers"

static offze_status read_text(const char *path, char **text)
{
    void *bytes;
    size_t size;
    OFZ_TRY(ofz_file_read(path, UINT32_MAX, &bytes, &size));
    *text = bytes;
    return OFFZE_OK;
}

/* This run alone prints diagnostics, and lists the headers. */
static offze_status compile_to_ir(ofz_compilation *self)
{
    char *log;
    ofz_path rule = ofz_scratch_path(self->clang.scratch, "kernels.d");
    offze_status status =
        OFZ_CLANG_RUN(&self->clang, &log, TO_IR(self), "-MD", "-MP", "-MT", "-", "-MF", rule.text);
    if (log)
        fputs(log, stderr);
    if (log && status == OFFZE_ERROR_BUILD)
        status = ofz_fail(status, "clang could not compile it");
    free(log);
    OFZ_TRY(status);
    return read_text(rule.text, &self->rule);
}

/* A file with memory attributes is compiled again, once they have been read and checked. */
static offze_status apply_attributes(ofz_compilation *self)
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

    ofz_path path = ofz_scratch_path(self->clang.scratch, "attributes.h");
    ofz_output macros;
    OFZ_TRY(ofz_output_open(path.text, &macros));
    ofz_attributes_print_macros(macros.stream, &self->syntax);
    OFZ_TRY(ofz_output_commit(&macros));
    return ofz_clang_run_on(&self->clang, self->clang.input.text, path.text,
                            (const char *[]){"-w", TO_IR(self), NULL}, NULL);
}

offze_status ofz_compilation_run(ofz_compilation *self)
{
    OFZ_TRY(compile_to_ir(self));
    OFZ_TRY(apply_attributes(self));
    return read_text(self->ir_path.text, &self->ir);
}

void ofz_compilation_free(ofz_compilation *self)
{
    ofz_syntax_free(&self->syntax);
    free(self->ir);
    free(self->rule);
}

bool ofz_compilation_defines(const ofz_compilation *self, const char *kernel)
{
    const ofz_suffix suffix = ofz_variant_suffix(self->clang.variant);
    size_t length = strlen(kernel) - OFZ_MIN(strlen(suffix.text), strlen(kernel));
    ofz_path head;
    if (strcmp(kernel + length, suffix.text) != 0)
        return false;
    if (self->clang.source->paths.count == 1)
        return true;
    snprintf(head.text, sizeof head.text, " spir_kernel void @%.*s(", (int)length, kernel);
    return strstr(self->ir, head.text);
}
