/* From SPIR-V to PTX: llvm-spirv, a rewrite for NVPTX, libclc, opt and llc. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "compile/lower.h"
#include "compile/ptx/lower.h"
#include "compile/toolchain.h"
#include "image/native.h"
#include "image/ptx.h"

/* Drivers compile PTX for any later GPU. */
#define TARGET "-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_70", "-mattr=+ptx64"

#define RUN(...) ofz_process_run((const char *[]){__VA_ARGS__, NULL}, NULL)

/* libclc has opaque pointers from this version on, and from the other there is no other kind. */
enum { OLDEST_LLVM = 15, ONLY_OPAQUE_POINTERS = 17 };

typedef struct lowering {
    const ofz_spirv *module;
    ofz_toolchain tools;
    ofz_path spirv, spir, spir_text, nvptx_text, linked, optimized, assembly, ptx;
} lowering;

typedef offze_status text_filter(FILE *out, ofz_span text);

static offze_status write_through(text_filter *filter, ofz_span text, const ofz_path *path)
{
    ofz_output output;
    OFZ_TRY(ofz_output_open(path->text, &output));
    offze_status status = filter(output.stream, text);
    if (status == OFFZE_OK)
        return ofz_output_commit(&output);
    ofz_output_discard(&output);
    return status;
}

static offze_status filter_file(text_filter *filter, const ofz_path *from, const ofz_path *to)
{
    void *text;
    size_t size;
    OFZ_TRY(ofz_file_read(from->text, UINT32_MAX, &text, &size));
    offze_status status = write_through(filter, (ofz_span){text, (char *)text + size}, to);
    free(text);
    return status;
}

static offze_status write_spirv(FILE *out, ofz_span bytes)
{
    return ofz_spirv_write_with_open_constants(
        out, (const void *)bytes.start, (size_t)(bytes.end - bytes.start) / sizeof(uint32_t));
}

static offze_status write_without_hints(const lowering *job)
{
    void *code;
    size_t size;
    OFZ_TRY(ofz_spirv_restrict(job->module, ~OFFZE_FEATURE_FPGA_MEMORY, &code, &size));
    offze_status status =
        write_through(write_spirv, (ofz_span){code, (char *)code + size}, &job->spirv);
    free(code);
    return status;
}

static offze_status translate_to_text(const lowering *job)
{
    OFZ_TRY(write_without_hints(job));
    OFZ_TRY(RUN(job->tools.llvm_spirv.text, "-r", "--spirv-target-env=CL1.2", job->spirv.text, "-o",
                job->spir.text));
    bool must_ask = job->tools.llvm_version < ONLY_OPAQUE_POINTERS;
    return RUN(job->tools.opt.text, "-S", "-strip-debug",
               "-passes=internalize,function(instsimplify)", job->spir.text, "-o",
               job->spir_text.text, must_ask ? "-opaque-pointers" : NULL);
}

static offze_status compile(const lowering *job)
{
    const ofz_toolchain *tools = &job->tools;
    OFZ_TRY(RUN(tools->llvm_link.text, "--only-needed", "--internalize", job->nvptx_text.text,
                tools->libclc.text, "-o", job->linked.text));
    OFZ_TRY(RUN(tools->opt.text, TARGET, "-passes=always-inline,globaldce,default<O3>",
                job->linked.text, "-o", job->optimized.text));
    return RUN(tools->llc.text, TARGET, "-O3", job->optimized.text, "-o", job->assembly.text);
}

static offze_status fail_undefined(ofz_span declaration)
{
    ofz_span symbol = {declaration.end, declaration.end};
    while (symbol.start > declaration.start && symbol.start[-1] != ' ')
        symbol.start--;
    ofz_span name = ofz_ir_source_name(symbol);
    return ofz_fail(OFFZE_ERROR_BUILD, "the function %.*s (%.*s) is not defined for NVIDIA GPUs",
                    OFZ_SPAN(name), OFZ_SPAN(symbol));
}

static void write_with_literals(FILE *out, ofz_span line)
{
    for (const char *use; (use = ofz_span_find(line, OFZ_IR_CONSTANT));) {
        char *next;
        unsigned id = (unsigned)strtoul(use + strlen(OFZ_IR_CONSTANT), &next, 10);
        unsigned size = (unsigned)strtoul(next + 1, &next, 10);
        unsigned long long value = strtoull(next + 1, &next, 16);
        fprintf(out, "%.*s" OFZ_PTX_CONSTANT, (int)(use - line.start), line.start, value, id, size);
        line.start = next + strspn(next, "_0123456789");
    }
    fprintf(out, "%.*s\n", OFZ_SPAN(line));
}

static ofz_span without_comment_and_blanks(ofz_span line)
{
    const char *comment = ofz_span_find(line, "//");
    if (comment)
        line.end = comment;
    while (line.start < line.end && strchr(" \t", *line.start))
        line.start++;
    while (line.start < line.end && strchr(" \t", line.end[-1]))
        line.end--;
    return line;
}

static offze_status write_final_ptx(FILE *out, ofz_span assembly)
{
    for (ofz_span line; ofz_span_next_line(&assembly, &line);) {
        line = without_comment_and_blanks(line);
        if (ofz_span_starts_with(line, ".extern .func") && !ofz_span_find(line, " vprintf"))
            return fail_undefined(line);
        bool declares_constant =
            ofz_span_starts_with(line, ".") && ofz_span_find(line, "8 " OFZ_IR_CONSTANT);
        if (line.start < line.end && !declares_constant)
            write_with_literals(out, line);
    }
    return OFFZE_OK;
}

static offze_status lower(const lowering *job, void **bytes, size_t *size)
{
    OFZ_TRY(translate_to_text(job));
    OFZ_TRY(filter_file(ofz_ir_write_module, &job->spir_text, &job->nvptx_text));
    OFZ_TRY(compile(job));
    OFZ_TRY(filter_file(write_final_ptx, &job->assembly, &job->ptx));
    void *ptx;
    size_t length;
    OFZ_TRY(ofz_file_read(job->ptx.text, UINT32_MAX, &ptx, &length));
    offze_status status =
        ofz_native_write(job->module, OFZ_NATIVE_CUDA_PTX, ptx, length, bytes, size);
    free(ptx);
    return status;
}

static offze_status lower_in_scratch(lowering *job, void **bytes, size_t *size)
{
    OFZ_TRY(ofz_toolchain_find(OFZ_TOOL_LLVM_SPIRV | OFZ_TOOL_OPT | OFZ_TOOL_LLC |
                                   OFZ_TOOL_LLVM_LINK | OFZ_TOOL_LIBCLC,
                               &job->tools));
    if (job->tools.llvm_version < OLDEST_LLVM)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND, "PTX needs LLVM %d or later, and found %u",
                        OLDEST_LLVM, job->tools.llvm_version);
    ofz_scratch scratch;
    OFZ_TRY(ofz_scratch_create(&scratch));
    job->spirv = ofz_scratch_path(&scratch, "module.spv");
    job->spir = ofz_scratch_path(&scratch, "spir.bc");
    job->spir_text = ofz_scratch_path(&scratch, "spir.ll");
    job->nvptx_text = ofz_scratch_path(&scratch, "nvptx.ll");
    job->linked = ofz_scratch_path(&scratch, "linked.bc");
    job->optimized = ofz_scratch_path(&scratch, "optimized.bc");
    job->assembly = ofz_scratch_path(&scratch, "module.s");
    job->ptx = ofz_scratch_path(&scratch, "module.ptx");
    offze_status status = lower(job, bytes, size);
    ofz_scratch_remove(&scratch);
    return status;
}

offze_status ofz_lower_for_cuda(const ofz_spirv *module, void **bytes, size_t *size)
{
    lowering *job = calloc(1, sizeof *job); /* its paths are too much for a small stack */
    if (!job)
        return ofz_out_of_memory();
    job->module = module;
    offze_status status = lower_in_scratch(job, bytes, size);
    free(job);
    return status;
}
