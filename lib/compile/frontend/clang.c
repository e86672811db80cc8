#include "compile/frontend/clang.h"

#include <string.h>
#include <unistd.h>

/* Only here are opaque pointers both the default and optional. They hide what parameters point to.
 */
enum { FIRST_LLVM_WITH_CHOICE = 15, LAST_LLVM_WITH_CHOICE = 16 };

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
    /* A kernel that needs them can still be given -I. */
    return ofz_path_format(includes, "%s/%s", folder, places[0]);
}

offze_status ofz_clang_init(ofz_clang *clang, const ofz_toolchain *tools,
                            const ofz_compile_options *options)
{
    clang->tools = tools;
    clang->options = options;
    const char *lead = strchr("-@", options->input[0]) ? "./" : "";
    OFZ_TRY(ofz_path_format(&clang->input, "%s%s", lead, options->input));
    return find_includes(&clang->includes);
}

static offze_status append(ofz_strings *argv, const char *const *words)
{
    for (; *words; words++)
        OFZ_TRY(ofz_vector_push(argv, *words));
    return OFFZE_OK;
}

static bool is_cplusplus(const ofz_compile_options *options)
{
    OFZ_EACH (flag, &options->clang_flags)
        if (strncasecmp(*flag, "-cl-std=CLC++", strlen("-cl-std=CLC++")) == 0)
            return true;
    return false;
}

static offze_status make_command(const ofz_clang *clang, const char *const *flags,
                                 ofz_strings *argv)
{
    const ofz_toolchain *tools = clang->tools;
    OFZ_TRY(append(argv, (const char *[]){tools->clang.text, "--target=spir64", "-x", "cl",
                                          "-cl-std=CL1.2", "-cl-kernel-arg-info", "-O2",
                                          "-Wno-invalid-source-encoding", "-fno-vectorize",
                                          "-fno-slp-vectorize", "-isystem", clang->includes.text,
                                          clang->input.text, NULL}));
    if (tools->llvm_version >= FIRST_LLVM_WITH_CHOICE &&
        tools->llvm_version <= LAST_LLVM_WITH_CHOICE)
        OFZ_TRY(append(argv, (const char *[]){"-Xclang", "-no-opaque-pointers", NULL}));
    /* By C99's rules an `inline` function that is not inlined has no definition. */
    if (!is_cplusplus(clang->options))
        OFZ_TRY(ofz_vector_push(argv, "-fgnu89-inline"));
    OFZ_EACH (flag, &clang->options->clang_flags)
        OFZ_TRY(ofz_vector_push(argv, *flag));
    OFZ_TRY(append(argv, flags));
    return ofz_vector_push(argv, NULL);
}

offze_status ofz_clang_run(const ofz_clang *clang, const char *const *flags, char **log)
{
    ofz_strings argv = {0};
    if (log)
        *log = NULL;
    offze_status status = make_command(clang, flags, &argv);
    if (status == OFFZE_OK)
        status = ofz_process_run(argv.items, log);
    ofz_vector_free(&argv);
    return status;
}
