#include "compile/frontend/clang.h"

#include <string.h>
#include <unistd.h>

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

/* clang keeps quiet about these inside a macro, and can no longer tell which text came from one.
 * Nor does it quote that text, which is not what the user wrote. */
static const char *const for_preprocessed[] = {"-cl-no-stdinc",
                                               "-Xclang",
                                               "-fdeclare-opencl-builtins",
                                               "-include",
                                               "offze/kernel/rewritten.h",
                                               "-fno-caret-diagnostics",
                                               "-Wno-builtin-macro-redefined",
                                               "-Wno-constant-logical-operand",
                                               "-Wno-macro-redefined",
                                               "-Wno-parentheses-equality",
                                               "-Wno-self-assign",
                                               "-Wno-tautological-compare",
                                               "-Wno-unused-macros",
                                               "-Wno-unused-value",
                                               NULL};

/* The headers move with the program: an installation has them at OFZ_INCLUDES_FROM_BIN, and a build
 * tree at ../include. */
static const char *find_includes(ofz_arena *arena)
{
    static const char *const places[] = {OFZ_INCLUDES_FROM_BIN, "../include"};
    char *folder = ofz_arena_adopt(arena, realpath("/proc/self/exe", NULL));
    if (!folder)
        ofz_arena_fail(
            arena, ofz_fail(OFFZE_ERROR_FILE, "cannot find offze/kernel.h: /proc is not mounted"));
    *strrchr(folder, '/') = '\0';
    for (size_t i = 0; i < OFZ_COUNT(places); i++) {
        const char *place = ofz_arena_adopt(
            arena, realpath(ofz_arena_format(arena, "%s/%s", folder, places[i]), NULL));
        if (place && access(ofz_arena_format(arena, "%s/offze/kernel.h", place), R_OK) == 0)
            return place;
    }
    /* They can still be given with -I. */
    return ofz_arena_format(arena, "%s/%s", folder, places[0]);
}

static bool has_cplusplus_name(const ofz_source *source)
{
    static const char *const endings[] = {".clcpp", ".cpp", ".cc", ".cxx"};
    OFZ_EACH (path, &source->paths)
        for (size_t i = 0; i < OFZ_COUNT(endings); i++)
            if (strrchr(*path, '.') && strcmp(strrchr(*path, '.'), endings[i]) == 0)
                return true;
    return false;
}

bool ofz_is_cplusplus(const ofz_source *source)
{
    bool is_cplusplus = has_cplusplus_name(source);
    OFZ_EACH (flag, &source->clang_flags)
        if (strncmp(*flag, "-cl-std=", strlen("-cl-std=")) == 0)
            is_cplusplus = strstr(*flag, "++");
    return is_cplusplus;
}

static void add_all(const ofz_clang *clang, ofz_strings *command, const char *const *words)
{
    for (; *words; words++)
        OFZ_PUSH(clang->arena, command, *words);
}

#define ADD(clang, command, ...) add_all(clang, command, (const char *[]){__VA_ARGS__, NULL})

/* -O2 only makes clang say more of the code, such as which functions not to inline. No pass runs.
 * The host's headers would describe another machine, so only clang's own are seen, such as
 * stdint.h. */
static void add_fixed_options(const ofz_clang *clang, ofz_strings *command)
{
    const ofz_source *source = clang->source;
    ADD(clang, command, clang->program, "--target=spir64", "-x", "cl",
        has_cplusplus_name(source) ? "-cl-std=CLC++2021" : "-cl-std=CL1.2", "-Xclang", extensions,
        "-cl-kernel-arg-info", "-fno-discard-value-names", "-O2", "-Xclang", "-disable-llvm-passes",
        "-Xclang", "-disable-lifetime-markers", "-fno-strict-aliasing", "-ffreestanding",
        "-nostdlibinc", "-isystem", find_includes(clang->arena), "-Qunused-arguments",
        "-Wno-invalid-source-encoding");
    if (clang->has_typed_pointers)
        ADD(clang, command, "-Xclang", "-no-opaque-pointers");
    if (ofz_is_cplusplus(source))
        ADD(clang, command, "-fno-c++-static-destructors", "-Xclang", "-mno-constructor-aliases");
    if (source->options & OFZ_OPTION_DEBUG)
        ADD(clang, command, "-g");
    else if (clang->has_lines) /* they are for a message, which has paths as the user gave them */
        ADD(clang, command, "-gline-tables-only", "-fdebug-compilation-dir=.");
}

bool ofz_run_clang(const ofz_clang *clang, const char *path, bool is_preprocessed,
                   const char *const *flags, char **log)
{
    const ofz_strings *given = &clang->source->clang_flags;
    ofz_strings command = {0};
    add_fixed_options(clang, &command);
    for (size_t i = 0; i < given->count; i++) {
        const bool is_of_macro =
            strcmp(given->items[i], "-D") == 0 || strcmp(given->items[i], "-U") == 0;
        if (is_preprocessed && is_of_macro)
            i++;
        else
            ADD(clang, &command, given->items[i]);
    }
    if (is_preprocessed)
        add_all(clang, &command, for_preprocessed);
    else
        ADD(clang, &command, "-include", "offze/kernel/prelude.h");
    if (!is_preprocessed && clang->has_complex)
        ADD(clang, &command, "-include", "offze/kernel/complex.h");
    if (clang->variant && !is_preprocessed)
        ADD(clang, &command,
            ofz_arena_format(clang->arena, "-D%s=%s", clang->source->variants.macro,
                             clang->variant));
    add_all(clang, &command, flags);
    /* It must not be taken for an option. */
    ADD(clang, &command,
        strchr("-@", path[0]) ? ofz_arena_format(clang->arena, "./%s", path) : path);
    OFZ_PUSH(clang->arena, &command, NULL);

    const offze_status status = ofz_process_run(command.items, log);
    *log = *log ? ofz_arena_adopt(clang->arena, *log) : ofz_arena_format(clang->arena, "%s", "");
    if (status != OFFZE_ERROR_BUILD || !**log)
        ofz_arena_check(clang->arena, status);
    return status == OFFZE_OK;
}
