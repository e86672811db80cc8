#include "cc/job.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "compile/toolchain.h"

void ofz_cc_add_all(const ofz_cc_job *job, ofz_strings *command, const ofz_strings *words)
{
    OFZ_EACH (word, words)
        OFZ_PUSH(job->arena, command, *word);
}

const char *ofz_cc_scratch_file(const ofz_cc_job *job, const char *name)
{
    return ofz_arena_format(job->arena, "%s/%s", job->scratch.folder, name);
}

void ofz_cc_run(const ofz_cc_job *job, ofz_strings *command)
{
    ofz_path program;
    const char *name = command->items[0];
    if (!strchr(name, '/') && !ofz_process_find(NULL, name, &program))
        ofz_arena_fail(job->arena, ofz_fail(OFFZE_ERROR_NOT_FOUND, "%s is not in PATH", name));
    command->items[0] = strchr(name, '/') ? name : program.text;
    for (size_t i = 0; job->options.is_verbose && i < command->count; i++)
        fprintf(stderr, "%s%c", command->items[i], i + 1 < command->count ? ' ' : '\n');
    OFZ_CC_ADD(job, command, NULL);
    char *log;
    offze_status status = ofz_process_run(command->items, &log);
    command->items[0] = name;
    fputs(log ? log : "", stderr);
    if (status == OFFZE_ERROR_BUILD && log && *log)
        status = ofz_fail(status, "%s failed", name);
    free(log);
    ofz_arena_check(job->arena, status);
}

const char *ofz_cc_find_clang(const ofz_cc_job *job)
{
    ofz_toolchain tools;
    ofz_arena_check(job->arena, ofz_toolchain_find(OFZ_TOOL_CLANG | OFZ_TOOL_LLVM_SPIRV, &tools));
    return ofz_arena_format(job->arena, "%s", tools.clang.text);
}

/* -ccbin names the compiler or its folder. */
const char *ofz_cc_host_compiler(const ofz_cc_job *job)
{
    struct stat status;
    const char *given = job->options.host_compiler;
    if (given && stat(given, &status) == 0 && S_ISDIR(status.st_mode))
        return ofz_arena_format(job->arena, "%s/g++", given);
    return given ? given : "c++";
}
