#include "tool/compile.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "compile/frontend/frontend.h"
#include "tool/images.h"
#include "tool/stubs.h"

enum { BUNDLE, HEADER, SOURCE, FORTRAN, DEPFILE, OUTPUT_COUNT };

typedef struct job {
    const ofz_compile_options *options;
    ofz_scratch scratch;
    ofz_unit unit;
    void *bundle;
    size_t bundle_size;
    ofz_stubs stubs;
    const char *paths[OUTPUT_COUNT]; /* NULL for an output that is not wanted */
} job;

static void print_make_path(FILE *out, const job *self, const char *path)
{
    for (; *path; path++) {
        if (strchr(self->options->plain_colons ? " #$" : " #$:", *path))
            fputc(*path == '$' ? '$' : '\\', out);
        fputc(*path, out);
    }
}

static void print_targets(FILE *out, const job *self)
{
    const char *space = "";
    for (size_t i = 0; i < DEPFILE; i++) {
        if (!self->paths[i])
            continue;
        fputs(space, out);
        print_make_path(out, self, self->paths[i]);
        space = " ";
    }
    fputc(':', out);
}

static void write_depfile(FILE *out, const job *self)
{
    OFZ_EACH (rule, &self->unit.rules) {
        print_targets(out, self);
        /* clang leaves the colons of paths as they are. Its own each end a line. */
        for (const char *at = *rule + strlen("-:"); *at; at++) {
            fprintf(out,
                    *at == ':' && at[1] != '\n' && !self->options->plain_colons ? "\\%c" : "%c",
                    *at);
            /* An empty rule for each header follows. CMake needs none, and 3.20 fails on them. */
            if (self->options->plain_colons && *at == '\n' && at[-1] != '\\')
                break;
        }
    }
    if (self->unit.rules.count > 0)
        return;
    print_targets(out, self);
    fputc(' ', out);
    print_make_path(out, self, self->options->input.path);
    fputc('\n', out);
}

static offze_status write_output(const job *self, size_t which, ofz_output *output)
{
    OFZ_TRY(ofz_output_open(self->paths[which], output));
    FILE *out = output->stream;
    if (which == BUNDLE)
        fwrite(self->bundle, 1, self->bundle_size, out);
    else if (which == HEADER)
        ofz_stubs_write_header(out, &self->stubs);
    else if (which == SOURCE)
        ofz_stubs_write_source(out, &self->stubs);
    else if (which == FORTRAN)
        ofz_stubs_write_fortran(out, &self->stubs);
    else
        write_depfile(out, self);
    if (fflush(out) != 0 || ferror(out))
        return ofz_fail(OFFZE_ERROR_FILE, "cannot write %s: %s", self->paths[which],
                        strerror(errno));
    return OFFZE_OK;
}

/* No file is replaced until all have been written. */
static offze_status write_outputs(const job *self)
{
    ofz_output outputs[OUTPUT_COUNT] = {0};
    offze_status status = OFFZE_OK;
    for (size_t i = 0; i < OUTPUT_COUNT && status == OFFZE_OK; i++)
        if (self->paths[i])
            status = write_output(self, i, &outputs[i]);
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (outputs[i].stream)
            status = ofz_output_end(&outputs[i], status);
    return status;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return strcmp(a, b) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static offze_status check_paths(const job *self)
{
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        const char *path = self->paths[i];
        OFZ_EACH (input, &self->options->input.paths)
            if (path && is_same_file(path, *input))
                return ofz_fail(OFFZE_ERROR_FILE, "the output %s is the input", path);
        for (size_t other = 0; path && other < i; other++)
            if (self->paths[other] && is_same_file(path, self->paths[other]))
                return ofz_fail(OFFZE_ERROR_FILE, "%s is given for two outputs", path);
    }
    return OFFZE_OK;
}

static offze_status run(job *self)
{
    const ofz_compile_options *options = self->options;
    const ofz_spirv *module = &self->unit.module;
    OFZ_TRY(ofz_frontend_run(&options->input, &self->scratch, &self->unit));
    OFZ_TRY(ofz_images_bundle(options, &self->scratch, module, &self->bundle, &self->bundle_size));
    if (options->header || options->source || options->fortran)
        OFZ_TRY(ofz_stubs_init(&self->stubs, options, module, self->bundle, self->bundle_size));
    if (options->fortran)
        OFZ_TRY(ofz_stubs_check_fortran(&self->stubs));
    return ofz_process_interruption() ? OFFZE_OK : write_outputs(self);
}

void ofz_tool_catch_interruptions(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < OFZ_COUNT(signals); i++)
        /* NOLINTNEXTLINE(bugprone-signal-handler): it only stores, and calls kill */
        if (signal(signals[i], ofz_process_interrupt) == SIG_IGN)
            signal(signals[i], SIG_IGN);
}

void ofz_tool_heed_interruption(void)
{
    if (ofz_process_interruption()) {
        signal(ofz_process_interruption(), SIG_DFL);
        raise(ofz_process_interruption());
    }
}

static offze_status compile(const ofz_compile_options *options)
{
    job self = {.options = options,
                .paths = {[BUNDLE] = options->bundle,
                          [HEADER] = options->header,
                          [SOURCE] = options->source,
                          [FORTRAN] = options->fortran,
                          [DEPFILE] = options->depfile}};
    OFZ_TRY(check_paths(&self));
    ofz_tool_catch_interruptions();
    OFZ_TRY(ofz_scratch_create(&self.scratch));
    offze_status status = run(&self);
    ofz_stubs_free(&self.stubs);
    free(self.bundle);
    ofz_unit_free(&self.unit);
    ofz_scratch_remove(&self.scratch);
    ofz_tool_heed_interruption();
    return status;
}

void ofz_tool_print_version(void)
{
    printf("offze %d.%d.%d\n", OFFZE_VERSION_MAJOR, OFFZE_VERSION_MINOR, OFFZE_VERSION_PATCH);
}

int ofz_tool_compile(int argc, char **argv)
{
    ofz_compile_options options;
    int result = EXIT_SUCCESS;
    if (ofz_compile_options_parse(argc, argv, &options) != OFFZE_OK)
        result = OFZ_EXIT_USAGE;
    else if (options.help)
        fputs(ofz_compile_usage, stdout);
    else if (options.version)
        ofz_tool_print_version();
    else if (compile(&options) != OFFZE_OK)
        result = EXIT_FAILURE;
    if (result != EXIT_SUCCESS)
        fprintf(stderr, "offze compile: error: %s%s\n", offze_last_error()->message,
                result == OFZ_EXIT_USAGE ? " (see offze compile --help)" : "");
    ofz_compile_options_free(&options);
    return result;
}
