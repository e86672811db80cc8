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

const char *ofz_find_beside_program(ofz_arena *arena, const char *installed, const char *built,
                                    const char *file)
{
    const char *const places[] = {installed, built};
    char *folder = ofz_arena_adopt(arena, realpath("/proc/self/exe", NULL));
    if (!folder)
        ofz_arena_fail(arena,
                       ofz_fail(OFFZE_ERROR_FILE, "cannot find %s: /proc is not mounted", file));
    *strrchr(folder, '/') = '\0';
    for (size_t i = 0; i < OFZ_COUNT(places); i++) {
        const char *place = ofz_arena_adopt(
            arena, realpath(ofz_arena_format(arena, "%s/%s", folder, places[i]), NULL));
        if (place && access(ofz_arena_format(arena, "%s/%s", place, file), R_OK) == 0)
            return place;
    }
    /* It can still be given with an option. */
    return ofz_arena_format(arena, "%s/%s", folder, installed);
}

const char *ofz_find_includes(ofz_arena *arena)
{
    return ofz_find_beside_program(arena, OFZ_INCLUDES_FROM_BIN, "../include", "offze/kernel.h");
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

/* The host's headers would describe another machine, so only clang's own are seen, such as
 * stdint.h. */
static void add_opencl_options(const ofz_clang *clang, ofz_strings *command)
{
    ADD(clang, command, "--target=spir64", "-x", "cl",
        has_cplusplus_name(clang->source) ? "-cl-std=CLC++2021" : "-cl-std=CL1.2", "-Xclang",
        extensions, "-cl-kernel-arg-info", "-ffreestanding", "-nostdlibinc");
    if (ofz_is_cplusplus(clang->source))
        ADD(clang, command, "-fno-c++-static-destructors", "-Xclang", "-mno-constructor-aliases");
}

/* clang has the same language under the name of HIP, where it needs no toolkit and can target
 * SPIR-V. It lets through what nvcc and gcc do. Each device's compiler fuses products itself. */
static void add_cuda_options(const ofz_clang *clang, ofz_strings *command)
{
    ADD(clang, command, "-x", "hip", "--offload=spirv64", "-nogpulib", "-nogpuinc",
        "-fhip-new-launch-api", "-fdeclspec", "-std=gnu++17", "-D__CUDACC__", "-D__NVCC__",
        "-D__CUDACC_VER_MAJOR__=12", "-D__CUDACC_VER_MINOR__=0", "-D__OFFZE__",
        "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
        "-Wno-unknown-warning-option", "-Wno-pass-failed", "-I",
        ofz_arena_format(clang->arena, "%s/offze/cuda", ofz_find_includes(clang->arena)),
        "-include", "offze/cuda/detail/prelude.h");
    /* The linker of -ccbin may need position-independent code, which is not every clang's default.
     */
    if (clang->is_for_host)
        ADD(clang, command, "--cuda-host-only", "-fPIE");
    else
        ADD(clang, command, "--cuda-device-only", "-D__CUDA_ARCH__=700", "-ffp-contract=off",
            "-fno-math-errno", "-fno-threadsafe-statics", "-Xclang", "-mno-constructor-aliases");
}

/* -O2 only makes clang say more of the code, such as which functions not to inline. No pass runs.
 */
static void add_fixed_options(const ofz_clang *clang, ofz_strings *command)
{
    const ofz_source *source = clang->source;
    ADD(clang, command, clang->program, "-isystem", ofz_find_includes(clang->arena),
        "-Qunused-arguments", "-Wno-invalid-source-encoding");
    (ofz_is_cuda(source) ? add_cuda_options : add_opencl_options)(clang, command);
    if (clang->is_for_host)
        return;
    ADD(clang, command, "-fno-discard-value-names", "-O2", "-Xclang", "-disable-llvm-passes",
        "-Xclang", "-disable-lifetime-markers", "-fno-strict-aliasing");
    if (clang->has_typed_pointers)
        ADD(clang, command, "-Xclang", "-no-opaque-pointers");
    /* For CUDA, clang's driver would drop -g. */
    if (clang->has_types || (source->options & OFZ_OPTION_DEBUG && ofz_is_cuda(source)))
        ADD(clang, command, "-Xclang",
            clang->has_types ? "-debug-info-kind=standalone" : "-debug-info-kind=line-tables-only");
    else if (source->options & OFZ_OPTION_DEBUG)
        ADD(clang, command, "-g");
    else if (clang->has_lines) /* they are for a message, which has paths as the user gave them */
        ADD(clang, command, "-Xclang", "-debug-info-kind=line-tables-only", "-Xclang",
            "-dwarf-version=4", "-fdebug-compilation-dir=.");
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
    else if (!ofz_is_cuda(clang->source))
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
