#include "compile/cpu/compiler.h"

#include <string.h>

#include "base/environment.h"
#include "base/file.h"

/* A job's PATH is often bare, so the usual folder is tried too. */
static offze_status find_compiler(ofz_path *path)
{
    static const char *const names[] = {"cc", "gcc", "clang"};
    const char *chosen = ofz_env_text(OFZ_ENV_CC);
    if (chosen && strchr(chosen, '/'))
        return ofz_path_format(path, "%s", chosen);
    if (chosen)
        return ofz_process_find(NULL, chosen, path)
                   ? OFFZE_OK
                   : ofz_fail(OFFZE_ERROR_NOT_FOUND, "%s, which OFFZE_CC names, is not in PATH",
                              chosen);
    for (size_t i = 0; i < OFZ_COUNT(names); i++)
        if (ofz_process_find(NULL, names[i], path) || ofz_process_find("/usr/bin", names[i], path))
            return OFFZE_OK;
    return ofz_fail(
        OFFZE_ERROR_NOT_FOUND,
        "making code for the CPU needs a C compiler, and none of cc, gcc and clang is in "
        "PATH: install one, or set OFFZE_CC");
}

/* -B has it find the assembler and the linker beside itself, whatever PATH is. Debug information
 * names the text without its temporary folder, so that a build can be repeated exactly. */
static offze_status run(const ofz_path *compiler, const ofz_recipe *recipe,
                        const ofz_scratch *scratch, void **bytes, size_t *size)
{
    const ofz_path source = ofz_scratch_path(scratch, "kernels.c");
    const ofz_path object = ofz_scratch_path(scratch, "kernels.so");
    const int folder_length = (int)(strrchr(compiler->text, '/') + 1 - compiler->text);
    ofz_path tools, renaming;
    OFZ_TRY(ofz_path_format(&tools, "-B%.*s", folder_length, compiler->text));
    OFZ_TRY(ofz_path_format(&renaming, "-fdebug-prefix-map=%s=offze", scratch->folder));
    OFZ_TRY(ofz_file_write(source.text, recipe->text, recipe->length));
    ofz_strings argv = {0};
    offze_status status = ofz_strings_add(&argv, compiler->text, tools.text, renaming.text,
                                          source.text, "-o", object.text);
    if (status == OFFZE_OK)
        status = ofz_strings_add_all(&argv, recipe->options);
    if (status == OFFZE_OK)
        status = ofz_vector_push(&argv, NULL);
    if (status == OFFZE_OK)
        status = ofz_process_run(argv.items, NULL);
    ofz_vector_free(&argv);
    OFZ_TRY(status);
    /* A program that ignores SIGCHLD learns of a failure only here. */
    if (ofz_file_read(object.text, UINT32_MAX, bytes, size) != OFFZE_OK)
        return ofz_fail(OFFZE_ERROR_BUILD, "%s made no shared object: %s", compiler->text,
                        offze_last_error()->message);
    return OFFZE_OK;
}

offze_status ofz_compile_c(const ofz_recipe *recipe, void **bytes, size_t *size)
{
    ofz_path compiler;
    ofz_scratch scratch;
    OFZ_TRY(find_compiler(&compiler));
    OFZ_TRY(ofz_scratch_create(&scratch));
    const offze_status status = run(&compiler, recipe, &scratch, bytes, size);
    ofz_scratch_remove(&scratch);
    return status;
}
