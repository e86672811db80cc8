/* offze-cc: it stands where a Makefile has nvcc.
 *
 * The device's half of a CUDA file becomes a bundle, as with `offze compile`. clang then compiles
 * the host's half, and puts the bundle into the object with the calls that tell offze::cuda of it.
 * The host's compiler does all the rest. */
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "cc/options.h"
#include "compile/frontend/compilation.h"
#include "compile/frontend/frontend.h"
#include "compile/toolchain.h"
#include "tool/compile.h"
#include "tool/images.h"

typedef struct job {
    char **words;
    size_t word_count;
    ofz_scratch scratch;
    ofz_arena *arena;
    ofz_cc_options options;
} job;

#define ADD(self, command, ...)                                                                    \
    add_all(self, command,                                                                         \
            &(ofz_strings){(const char *[]){__VA_ARGS__},                                          \
                           .count = OFZ_COUNT(((const char *[]){__VA_ARGS__}))})

static void add_all(const job *self, ofz_strings *command, const ofz_strings *words)
{
    OFZ_EACH (word, words)
        OFZ_PUSH(self->arena, command, *word);
}

static const char *scratch_file(const job *self, const char *name)
{
    return ofz_arena_format(self->arena, "%s/%s", self->scratch.folder, name);
}

static void run(const job *self, ofz_strings *command)
{
    ofz_path program;
    const char *name = command->items[0];
    if (!strchr(name, '/') && !ofz_process_find(NULL, name, &program))
        ofz_arena_fail(self->arena, ofz_fail(OFFZE_ERROR_NOT_FOUND, "%s is not in PATH", name));
    command->items[0] = strchr(name, '/') ? name : program.text;
    for (size_t i = 0; self->options.is_verbose && i < command->count; i++)
        fprintf(stderr, "%s%c", command->items[i], i + 1 < command->count ? ' ' : '\n');
    ADD(self, command, NULL);
    char *log;
    offze_status status = ofz_process_run(command->items, &log);
    command->items[0] = name;
    fputs(log ? log : "", stderr);
    if (status == OFFZE_ERROR_BUILD && log && *log)
        status = ofz_fail(status, "%s failed", name);
    free(log);
    ofz_arena_check(self->arena, status);
}

static const char *find_clang(const job *self)
{
    ofz_toolchain tools;
    ofz_arena_check(self->arena, ofz_toolchain_find(OFZ_TOOL_CLANG | OFZ_TOOL_LLVM_SPIRV, &tools));
    return ofz_arena_format(self->arena, "%s", tools.clang.text);
}

/* -ccbin names the compiler or its folder. */
static const char *host_compiler(const job *self)
{
    struct stat status;
    const char *given = self->options.host_compiler;
    if (given && stat(given, &status) == 0 && S_ISDIR(status.st_mode))
        return ofz_arena_format(self->arena, "%s/g++", given);
    return given ? given : "c++";
}

/* The bundle after its size, which is 0 if the file has nothing for the device. */
static offze_status write_bundle(const job *self, const ofz_compile_options *options,
                                 const char *path)
{
    ofz_unit unit;
    ofz_output output;
    void *bundle = NULL;
    size_t size = 0;
    offze_status status = ofz_frontend_run(&options->input, &self->scratch, &unit);
    if (status == OFFZE_OK && unit.module.kernels.count + unit.module.tables.count > 0)
        status = ofz_images_bundle(options, &self->scratch, &unit.module, &bundle, &size);
    if (status == OFFZE_OK && (status = ofz_output_open(path, &output)) == OFFZE_OK) {
        fwrite(&(uint64_t){size}, sizeof(uint64_t), 1, output.stream);
        fwrite(bundle ? bundle : "", 1, size, output.stream);
        status = ofz_output_commit(&output);
    }
    free(bundle);
    ofz_unit_free(&unit);
    return status;
}

static void compile_cuda(const job *self, const char *path, const char *output)
{
    ofz_compile_options device = self->options.device;
    ofz_strings flags = {0};
    device.input.path = path;
    ADD(self, &device.input.paths, path);
    add_all(self, &device.input.clang_flags, &self->options.for_all);
    if (self->options.standard)
        ADD(self, &device.input.clang_flags, self->options.standard);
    if (self->options.has_openmp)
        ADD(self, &device.input.clang_flags, "-fopenmp");
    if (self->options.goal != OFZ_CC_TEXT) {
        const char *bundle = scratch_file(self, "bundle");
        ofz_arena_check(self->arena, write_bundle(self, &device, bundle));
        ADD(self, &flags, "-c", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", bundle);
    }
    add_all(self, &flags, &self->options.for_host);
    ADD(self, &flags, "-o", output, NULL);
    const ofz_compilation host = {
        {self->arena, find_clang(self), &device.input, .is_for_host = true}, .path = path};
    char *log;
    if (!ofz_run_clang(&host.clang, path, false, flags.items, &log))
        ofz_fail_compilation(&host, log);
    fputs(log, stderr);
}

static void compile_for_host(const job *self, const char *path, bool is_c, const char *output)
{
    const char *includes = ofz_find_includes(self->arena);
    const char *own = ofz_arena_format(self->arena, "%s/offze/cuda", includes);
    ofz_strings command = {0};
    ADD(self, &command, host_compiler(self), "-I", own, "-idirafter", includes,
        is_c ? "-xc" : "-xc++", path, "-o", output);
    if (self->options.goal != OFZ_CC_TEXT)
        ADD(self, &command, "-c");
    if (self->options.standard && !is_c)
        ADD(self, &command, self->options.standard);
    add_all(self, &command, &self->options.for_all);
    add_all(self, &command, &self->options.for_host);
    run(self, &command);
}

static void compile(const job *self, const char *path, const char *output)
{
    const char *language = self->options.language ? self->options.language : strrchr(path, '.') + 1;
    if (strcmp(language, "cu") == 0)
        compile_cuda(self, path, output);
    else
        compile_for_host(self, path, strcmp(language, "c") == 0, output);
}

static void compile_each(const job *self)
{
    const ofz_cc_options *options = &self->options;
    if (options->output && options->sources.count > 1)
        ofz_arena_fail(self->arena, ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                                             "-o names one file, and there are %zu sources",
                                             options->sources.count));
    OFZ_EACH (path, &options->sources) {
        const char *name = basename(*path), *ending = strrchr(name, '.');
        const int length = (int)(ending ? (size_t)(ending - name) : strlen(name));
        if (options->output || options->goal == OFZ_CC_OBJECTS) {
            compile(self, *path,
                    options->output ? options->output
                                    : ofz_arena_format(self->arena, "%.*s.o", length, name));
        } else {
            const char *text = scratch_file(self, "text");
            ofz_arena_check(self->arena, ofz_file_write(text, "", 0)); /* -MF may take it all */
            compile(self, *path, text);
            fputs(ofz_arena_read_file(self->arena, text, NULL), stdout);
        }
    }
}

/* The linker's words, with an object in the place of each source. */
static void add_objects(const job *self, ofz_strings *command)
{
    size_t done = 0;
    OFZ_EACH (word, &self->options.for_linker) {
        const char *object = *word;
        if (done < self->options.sources.count && *word == self->options.sources.items[done]) {
            object = scratch_file(self, ofz_arena_format(self->arena, "%zu.o", done++));
            compile(self, *word, object);
        }
        ADD(self, command, object);
    }
}

/* clang links unless another is named. It knows which libraries for C++ and OpenMP its objects
 * need, and those serve gcc's objects too. */
static void link_program(const job *self)
{
    const ofz_cc_options *options = &self->options;
    const char *libraries =
        ofz_find_beside_program(self->arena, OFZ_LIBRARIES_FROM_BIN, "../lib", "liboffze_cuda.so");
    ofz_strings command = {0};
    ADD(self, &command, options->host_compiler ? host_compiler(self) : find_clang(self));
    if (!options->host_compiler)
        ADD(self, &command, "--driver-mode=g++", "-Qunused-arguments", "-w");
    add_all(self, &command, &options->for_host);
    add_objects(self, &command);
    ADD(self, &command, "-o", options->output ? options->output : "a.out", "-L", libraries,
        "-Xlinker", "-rpath", "-Xlinker", libraries, "-loffze_cuda", "-loffze", "-lstdc++", "-lm",
        "-ldl", "-pthread");
    run(self, &command);
}

static void archive(const job *self)
{
    ofz_strings command = {0};
    ADD(self, &command, "ar", "rcs", self->options.output ? self->options.output : "a.a");
    add_objects(self, &command);
    run(self, &command);
}

static void work(ofz_arena *arena, void *context)
{
    job *self = context;
    self->arena = arena;
    self->options = ofz_cc_parse(arena, self->words, self->word_count);
    const ofz_cc_options *options = &self->options;
    if (options->goal == OFZ_CC_HELP)
        fputs(ofz_cc_usage, stdout);
    else if (options->goal == OFZ_CC_VERSION)
        ofz_tool_print_version();
    else if (options->goal == OFZ_CC_PROGRAM)
        link_program(self);
    else if (options->goal == OFZ_CC_ARCHIVE)
        archive(self);
    else if (options->goal == OFZ_CC_DEVICE_LINK) /* each object has its whole bundle already */
        compile_for_host(self, "/dev/null", true, options->output ? options->output : "a_dlink.o");
    else
        compile_each(self);
}

int main(int argc, char **argv)
{
    job self = {argv + 1, .word_count = (size_t)argc - 1};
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
