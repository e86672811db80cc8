#include "compile/frontend/clang.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "compile/frontend/carriers.h"

/* Only here are opaque pointers both the default and optional. They hide what parameters point to.
 */
enum { FIRST_LLVM_WITH_CHOICE = 15, LAST_LLVM_WITH_CHOICE = 16 };

/* What works on every device. offze/kernel/prelude.h has the rest. */
static const char extensions[] =
    "-cl-ext=-all,+cl_khr_fp16,+cl_khr_fp64,+cl_khr_byte_addressable_store,+cl_khr_subgroups,"
    "+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,"
    "+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,"
    "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+cl_clang_storage_class_specifiers,"
    "+__cl_clang_bitfields,+__cl_clang_non_portable_kernel_param_types,+__opencl_c_fp64,"
    "+__opencl_c_int64,+__opencl_c_generic_address_space,+__opencl_c_subgroups,+__opencl_c_images,"
    "+__opencl_c_program_scope_global_variables,+__opencl_c_atomic_order_acq_rel,"
    "+__opencl_c_atomic_order_seq_cst,+__opencl_c_atomic_scope_device,"
    "+__opencl_c_atomic_scope_all_devices";

/* The headers move with the program: an installation has them at OFZ_INCLUDES_FROM_BIN, and a build
 * tree at ../include. */
static offze_status find_includes(ofz_path *includes)
{
    static const char *const places[] = {OFZ_INCLUDES_FROM_BIN, "../include"};
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        return ofz_fail(OFFZE_ERROR_FILE, "cannot find offze/kernel.h: /proc is not mounted");
    *strrchr(folder, '/') = '\0';
    for (size_t i = 0; i < OFZ_COUNT(places); i++) {
        ofz_path place, header;
        OFZ_TRY(ofz_path_format(&place, "%s/%s", folder, places[i]));
        OFZ_TRY(ofz_path_format(&header, "%s/offze/kernel.h", place.text));
        if (access(header.text, R_OK) == 0 && realpath(place.text, includes->text))
            return OFFZE_OK;
    }
    /* They can still be given with -I. */
    return ofz_path_format(includes, "%s/%s", folder, places[0]);
}

offze_status ofz_clang_set_input(ofz_clang *clang, const char *path)
{
    OFZ_TRY(ofz_path_format(&clang->input, "%s%s", strchr("-@", path[0]) ? "./" : "", path));
    return find_includes(&clang->includes);
}

static bool is_cplusplus(const ofz_source *source)
{
    OFZ_EACH (flag, &source->clang_flags)
        if (strncasecmp(*flag, "-cl-std=CLC++", strlen("-cl-std=CLC++")) == 0)
            return true;
    return false;
}

/* All but the file, and what is included before it. */
static offze_status make_command(const ofz_clang *clang, ofz_path *definition, ofz_strings *argv)
{
    const ofz_toolchain *tools = clang->tools;
    OFZ_TRY(ofz_strings_add(argv, tools->clang.text, "--target=spir64", "-x", "cl", "-cl-std=CL1.2",
                            "-cl-kernel-arg-info", "-O2", "-Wno-invalid-source-encoding", "-Xclang",
                            extensions, "-isystem", clang->includes.text));
    if (tools->llvm_version >= FIRST_LLVM_WITH_CHOICE &&
        tools->llvm_version <= LAST_LLVM_WITH_CHOICE)
        OFZ_TRY(ofz_strings_add(argv, "-Xclang", "-no-opaque-pointers"));
    /* By C99's rules an `inline` function that is not inlined may have no definition. By GNU's it
     * has one in each file, which could not be linked; there ir.c keeps the body. */
    if (!is_cplusplus(clang->source) && clang->source->paths.count == 1)
        OFZ_TRY(ofz_strings_add(argv, "-fgnu89-inline"));
    if (clang->source->options & OFZ_OPTION_DEBUG)
        OFZ_TRY(ofz_strings_add(argv, "-g"));
    OFZ_EACH (flag, &clang->source->clang_flags)
        OFZ_TRY(ofz_vector_push(argv, *flag));
    if (clang->variant) {
        OFZ_TRY(
            ofz_path_format(definition, "-D%s=%s", clang->source->variants.macro, clang->variant));
        OFZ_TRY(ofz_vector_push(argv, definition->text));
    }
    return OFFZE_OK;
}

/* `input` and `flags` end with NULL. */
static offze_status run(const ofz_clang *clang, const char *const *input, const char *const *flags,
                        char **log)
{
    ofz_strings argv = {0};
    ofz_path definition;
    offze_status status = make_command(clang, &definition, &argv);
    if (status == OFFZE_OK)
        status = ofz_strings_add_all(&argv, flags);
    if (status == OFFZE_OK)
        status = ofz_strings_add_all(&argv, input);
    if (status == OFFZE_OK)
        status = ofz_vector_push(&argv, NULL);
    if (status == OFFZE_OK)
        status = ofz_process_run(argv.items, log);
    ofz_vector_free(&argv);
    return status;
}

static offze_status add_carriers(const char *path, const char *complaints)
{
    void *text;
    size_t size;
    ofz_output output;
    OFZ_TRY(ofz_file_read(path, UINT32_MAX, &text, &size));
    offze_status status = ofz_output_open(path, &output);
    if (status == OFFZE_OK)
        status =
            ofz_output_end(&output, ofz_write_with_carriers(output.stream, text, path, complaints));
    free(text);
    return status;
}

static offze_status run_with_carriers(const ofz_clang *clang, const char *const *input,
                                      const char *const *flags, char **log)
{
    const ofz_path file = ofz_scratch_path(clang->scratch, "preprocessed.cl");
    /* It holds its headers, which the first run has listed. Its text is not the user's, so messages
     * do not quote it. The warnings are those that clang keeps quiet about inside a macro. */
    const char *const whole[] = {file.text,
                                 "-cl-no-stdinc",
                                 "-Xclang",
                                 "-fdeclare-opencl-builtins",
                                 "-MF",
                                 "/dev/null",
                                 "-Qunused-arguments",
                                 "-fno-caret-diagnostics",
                                 "-Wno-builtin-macro-redefined",
                                 "-Wno-constant-logical-operand",
                                 "-Wno-parentheses-equality",
                                 "-Wno-self-assign",
                                 "-Wno-tautological-compare",
                                 "-Wno-unused-value",
                                 NULL};
    const char *const to_complain[] = {"-w",
                                       "-fsyntax-only",
                                       "-ferror-limit=0",
                                       "-Xclang",
                                       "-fno-diagnostics-use-presumed-location",
                                       NULL};
    char *complaints = NULL;
    OFZ_TRY(run(clang, input, (const char *[]){"-w", "-E", "-dD", "-o", file.text, NULL}, NULL));
    offze_status status = run(clang, whole, to_complain, &complaints);
    if (status == OFFZE_ERROR_BUILD && complaints)
        status = add_carriers(file.text, complaints);
    free(complaints);
    return status == OFFZE_OK ? run(clang, whole, flags, log) : status;
}

offze_status ofz_clang_run_on(const ofz_clang *clang, const char *path, const char *header,
                              const char *const *flags, char **log)
{
    const char *const input[] = {
        path, "-include", "offze/kernel/prelude.h", header ? "-include" : NULL, header, NULL};
    char *output = NULL;
    offze_status status = run(clang, input, flags, &output);
    if (status == OFFZE_ERROR_BUILD && output && strstr(output, OFZ_REFUSED_POINTERS)) {
        free(output);
        output = NULL;
        status = run_with_carriers(clang, input, flags, &output);
    }
    if (log)
        *log = output;
    else
        free(output);
    return status;
}
