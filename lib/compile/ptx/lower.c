/* From SPIR-V to PTX: as OpenCL C through clang, which links the math, and then opt and llc. */
#include "compile/lower.h"

#include "base/file.h"
#include "compile/embed.h"
#include "compile/ptx/finish.h"
#include "compile/toolchain.h"

OFZ_EMBED(ofz_built_in_ptx, "ptx.h");
OFZ_EMBED(ofz_built_in_ptx_math, "ptx_math.h");
OFZ_EMBED(ofz_built_in_ptx_sub_groups, "ptx_sub_groups.h");

/* Drivers compile PTX for any later GPU. */
#define TARGET "-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_70", "-mattr=+ptx64"

typedef struct lowering {
    ofz_translation translation;
    ofz_options options;
    ofz_toolchain tools;
    ofz_path source, linked, optimized, assembly;
} lowering;

static offze_status add_library(ofz_strings *argv, const ofz_path *library)
{
    return ofz_strings_add(argv, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library->text);
}

static offze_status make_clang_command(const lowering *job, ofz_strings *argv)
{
    const ofz_toolchain *tools = &job->tools;
    static const char extensions[] =
        "-cl-ext=-all,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_int64,"
        "+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables";
    /* libclc has the functions that take a pointer only for the named spaces. */
    OFZ_TRY(ofz_strings_add(
        argv, tools->clang.text, "--target=nvptx64-nvidia-nvcl", "-march=sm_70", "-nogpulib",
        "-Xclang", "-target-feature", "-Xclang", "+ptx64", "-x", "cl", "-cl-std=CL3.0", "-Xclang",
        extensions, "-D__opencl_c_named_address_space_builtins",
        "-cl-fp32-correctly-rounded-divide-sqrt", "-O3", "-Xclang", "-disable-llvm-passes", "-w",
        "-c", "-emit-llvm", job->source.text, "-o", job->linked.text));
    for (ofz_options option = 1; option <= OFZ_OPTION_FLUSH_DENORMALS; option *= 2)
        if (job->options & option)
            OFZ_TRY(ofz_strings_add(argv, ofz_option_flag(option)));
    if (job->options & OFZ_OPTION_DEBUG)
        OFZ_TRY(ofz_strings_add(argv, "-gline-directives-only"));
    OFZ_TRY(add_library(argv, &tools->libclc));
    if (*tools->libdevice.text) {
        OFZ_TRY(ofz_strings_add(argv, "-DLIBDEVICE"));
        OFZ_TRY(add_library(argv, &tools->libdevice));
    }
    return ofz_vector_push(argv, NULL);
}

static offze_status compile(const lowering *job)
{
    ofz_strings argv = {0};
    offze_status status = make_clang_command(job, &argv);
    if (status == OFFZE_OK)
        status = ofz_process_run(argv.items, NULL);
    ofz_vector_free(&argv);
    OFZ_TRY(status);

    /* Only the entries stay; see ENTRY in ptx.h. */
    static const char entries[] = "-internalize-public-api-list=" OFZ_SOURCE_ENTRY_PREFIX "*";
    OFZ_TRY(OFZ_RUN(job->tools.opt.text, TARGET,
                    job->options & OFZ_OPTION_NO_OPTIMIZATION ? "-passes=internalize,default<O1>"
                                                              : "-passes=internalize,default<O3>",
                    entries, job->linked.text, "-o", job->optimized.text));
    bool is_relaxed = job->options & OFZ_OPTION_UNSAFE_MATH;
    return OFZ_RUN(job->tools.llc.text, TARGET, "-O3",
                   job->options & OFZ_OPTION_MAD ? "-fp-contract=fast" : "-fp-contract=on",
                   is_relaxed ? "-nvptx-prec-divf32=1" : "-nvptx-prec-divf32=2",
                   is_relaxed ? "-nvptx-prec-sqrtf32=0" : "-nvptx-prec-sqrtf32=1",
                   job->optimized.text, "-o", job->assembly.text);
}

static offze_status finish(const lowering *job, char *assembly, void **bytes, size_t *size)
{
    char *ptx = NULL;
    size_t length;
    FILE *out = open_memstream(&ptx, &length);
    if (!out)
        return ofz_out_of_memory();
    offze_status status = ofz_ptx_finish(out, assembly, &job->translation.contents);
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed || !ptx)
        status = ofz_out_of_memory();
    if (status == OFFZE_OK)
        status = ofz_native_write(&job->translation.contents, OFZ_NATIVE_CUDA_PTX, ptx, length,
                                  bytes, size);
    free(ptx);
    return status;
}

static offze_status lower_in(lowering *job, const ofz_scratch *scratch, void **bytes, size_t *size)
{
    job->source = ofz_scratch_path(scratch, "module.cl");
    job->linked = ofz_scratch_path(scratch, "linked.bc");
    job->optimized = ofz_scratch_path(scratch, "optimized.bc");
    job->assembly = ofz_scratch_path(scratch, "module.s");
    void *assembly;
    size_t length;
    OFZ_TRY(ofz_file_write(job->source.text, job->translation.text, job->translation.length));
    OFZ_TRY(compile(job));
    OFZ_TRY(ofz_file_read(job->assembly.text, UINT32_MAX, &assembly, &length));
    offze_status status = finish(job, assembly, bytes, size);
    free(assembly);
    return status;
}

static offze_status lower(lowering *job, const ofz_spirv *module, ofz_omissions *omissions,
                          void **bytes, size_t *size)
{
    const ofz_target target = {.built_ins =
                                   (const char *[]){ofz_built_in_ptx, ofz_built_in_ptx_math,
                                                    ofz_built_in_ptx_sub_groups, NULL},
                               .keeps_constants_open = true};
    ofz_scratch scratch;
    OFZ_TRY(ofz_toolchain_find(OFZ_TOOL_CLANG | OFZ_TOOL_OPT | OFZ_TOOL_LLC | OFZ_TOOL_LIBCLC,
                               &job->tools));
    OFZ_TRY(ofz_translate(module, &target, omissions, &job->translation));
    OFZ_TRY(ofz_scratch_create(&scratch));
    offze_status status = lower_in(job, &scratch, bytes, size);
    ofz_scratch_remove(&scratch);
    return status;
}

offze_status ofz_lower_for_cuda(const ofz_spirv *module, ofz_omissions *omissions, void **bytes,
                                size_t *size)
{
    lowering *job = calloc(1, sizeof *job); /* its paths are too much for a small stack */
    if (!job)
        return ofz_out_of_memory();
    job->options = module->options;
    offze_status status = lower(job, module, omissions, bytes, size);
    ofz_translation_free(&job->translation);
    free(job);
    return status;
}
