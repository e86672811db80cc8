/* offze-cc: it stands where a Makefile has nvcc. It compiles CUDA itself, and has the host's tools
 * do all the rest. */
#include <string.h>

#include "base/file.h"
#include "cc/halves.h"
#include "compile/frontend/compilation.h"
#include "tool/compile.h"

static void compile_for_host(const ofz_cc_job *job, const char *path, bool is_c, const char *output)
{
    const char *includes = ofz_find_includes(job->arena);
    const char *own = ofz_arena_format(job->arena, "%s/offze/cuda", includes);
    ofz_strings command = {0};
    OFZ_CC_ADD(job, &command, ofz_cc_host_compiler(job), "-I", own, "-idirafter", includes,
               is_c ? "-xc" : "-xc++", path, "-o", output);
    if (job->options.goal != OFZ_CC_TEXT)
        OFZ_CC_ADD(job, &command, "-c");
    if (job->options.standard && !is_c)
        OFZ_CC_ADD(job, &command, job->options.standard);
    ofz_cc_add_all(job, &command, &job->options.for_all);
    ofz_cc_add_all(job, &command, &job->options.for_host);
    ofz_cc_run(job, &command);
}

static void compile(const ofz_cc_job *job, const char *path, const char *output)
{
    const char *language = job->options.language ? job->options.language : strrchr(path, '.') + 1;
    if (strcmp(language, "cu") == 0)
        ofz_cc_compile_cuda(job, path, output);
    else
        compile_for_host(job, path, strcmp(language, "c") == 0, output);
}

static void compile_each(const ofz_cc_job *job)
{
    const ofz_cc_options *options = &job->options;
    if (options->output && options->sources.count > 1)
        ofz_arena_fail(job->arena, ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                                            "-o names one file, and there are %zu sources",
                                            options->sources.count));
    OFZ_EACH (path, &options->sources) {
        const char *name = basename(*path), *ending = strrchr(name, '.');
        const int length = (int)(ending ? (size_t)(ending - name) : strlen(name));
        if (options->output || options->goal == OFZ_CC_OBJECTS) {
            compile(job, *path,
                    options->output ? options->output
                                    : ofz_arena_format(job->arena, "%.*s.o", length, name));
        } else {
            const char *text = ofz_cc_scratch_file(job, "text");
            ofz_arena_check(job->arena, ofz_file_write(text, "", 0)); /* -MF may take it all */
            compile(job, *path, text);
            fputs(ofz_arena_read_file(job->arena, text, NULL), stdout);
        }
    }
}

/* Gives the linker's words, with an object in the place of each source. */
static ofz_strings compile_all(const ofz_cc_job *job)
{
    ofz_strings words = {0};
    size_t done = 0;
    OFZ_EACH (word, &job->options.for_linker) {
        const char *object = *word;
        if (done < job->options.sources.count && *word == job->options.sources.items[done]) {
            object = ofz_cc_scratch_file(
                job, ofz_arena_format(job->arena, "%.100s.%zu.o", basename(*word), done++));
            compile(job, *word, object);
        }
        OFZ_CC_ADD(job, &words, object);
    }
    return words;
}

/* clang links unless another is named. It knows which libraries for C++ and OpenMP its objects
 * need, and those serve gcc's objects too. */
static void link_program(const ofz_cc_job *job)
{
    const ofz_cc_options *options = &job->options;
    const char *libraries =
        ofz_find_beside_program(job->arena, OFZ_LIBRARIES_FROM_BIN, "../lib", "liboffze_cuda.so");
    ofz_strings command = {0};
    OFZ_CC_ADD(job, &command,
               options->host_compiler ? ofz_cc_host_compiler(job) : ofz_cc_find_clang(job));
    if (!options->host_compiler)
        OFZ_CC_ADD(job, &command, "--driver-mode=g++", "-Qunused-arguments", "-w");
    /* A linker with a sysroot of its own, as conda's has, does not see what liboffze needs. */
    OFZ_CC_ADD(job, &command, "-Wl,--allow-shlib-undefined");
    ofz_cc_add_all(job, &command, &options->for_host);
    const ofz_strings words = compile_all(job);
    const char *linked = ofz_cc_scratch_file(job, "linked.o");
    ofz_cc_add_all(job, &command, &words);
    if (ofz_cc_link_parts(job, &words, linked))
        OFZ_CC_ADD(job, &command, linked);
    OFZ_CC_ADD(job, &command, "-o", options->output ? options->output : "a.out", "-L", libraries,
               "-Xlinker", "-rpath", "-Xlinker", libraries, "-loffze_cuda", "-loffze", "-lstdc++",
               "-lm", "-ldl", "-pthread");
    ofz_cc_run(job, &command);
}

static void archive(const ofz_cc_job *job)
{
    const ofz_strings objects = compile_all(job);
    ofz_strings command = {0};
    OFZ_CC_ADD(job, &command, "ar", "rcs", job->options.output ? job->options.output : "a.a");
    ofz_cc_add_all(job, &command, &objects);
    ofz_cc_run(job, &command);
}

static void link_device(const ofz_cc_job *job)
{
    const ofz_strings words = compile_all(job);
    const char *output = job->options.output ? job->options.output : "a_dlink.o";
    if (!ofz_cc_link_parts(job, &words, output))
        compile_for_host(job, "/dev/null", true, output);
}

typedef struct request {
    char **words;
    size_t count;
    ofz_scratch scratch;
} request;

static void work(ofz_arena *arena, void *context)
{
    const request *given = context;
    const ofz_cc_job job = {arena, ofz_cc_parse(arena, given->words, given->count), given->scratch};
    if (job.options.goal == OFZ_CC_HELP)
        fputs(ofz_cc_usage, stdout);
    else if (job.options.goal == OFZ_CC_VERSION)
        ofz_tool_print_version();
    else if (job.options.goal == OFZ_CC_PROGRAM)
        link_program(&job);
    else if (job.options.goal == OFZ_CC_ARCHIVE)
        archive(&job);
    else if (job.options.goal == OFZ_CC_DEVICE_LINK)
        link_device(&job);
    else
        compile_each(&job);
}

int main(int argc, char **argv)
{
    request self = {argv + 1, .count = (size_t)argc - 1};
    ofz_tool_catch_interruptions();
    offze_status status = ofz_scratch_create(&self.scratch);
    if (status == OFFZE_OK) {
        status = ofz_arena_run(work, &self);
        ofz_scratch_remove(&self.scratch);
    }
    ofz_tool_heed_interruption();
    if (status != OFFZE_OK)
        fprintf(stderr, "offze-cc: error: %s\n", offze_last_error()->message);
    return status == OFFZE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
