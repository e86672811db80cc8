/* clang compiles the user's own text wherever it can, since its messages are best then. It gets the
 * preprocessed and rewritten text for `long long`, for carriers if it refuses the file without
 * them, and once more in silence if the types of parameters have to be described. */
#include "compile/frontend/compilation.h"

#include "base/file.h"
#include "compile/source/attributes.h"
#include "compile/source/rewrite.h"

/* A way to compile the file. */
typedef struct attempt {
    unsigned rewrites;
    size_t spares; /* see compile/bitcode/bitcode.h */
} attempt;

char *ofz_arena_read_file(ofz_arena *arena, const char *path, size_t *size)
{
    void *bytes;
    ofz_arena_check(arena, ofz_file_read(path, UINT32_MAX, &bytes, size ? size : &(size_t){0}));
    return ofz_arena_adopt(arena, bytes);
}

const char *ofz_scratch_file(const ofz_compilation *self, const char *name)
{
    return ofz_arena_format(self->clang.arena, "%s/%s", self->scratch->folder, name);
}

void ofz_fail_compilation(const ofz_compilation *self, const char *log)
{
    fputs(log, stderr);
    ofz_error_set(OFFZE_ERROR_BUILD, 0, "clang could not compile it");
    if (self->clang.variant)
        ofz_error_prefix("with %s=%s", self->clang.source->variants.macro, self->clang.variant);
    ofz_error_prefix("%s", self->path);
    ofz_arena_fail(self->clang.arena, OFFZE_ERROR_BUILD);
}

/* Gives its warnings. This run also finds out whether clang still has typed pointers. */
static char *preprocess(ofz_compilation *self)
{
    const char *text = ofz_scratch_file(self, "preprocessed"),
               *rule = ofz_scratch_file(self, "rule");
    const char *const flags[] = {"-E",  "-dD", "-o",  text, "-MD", "-MP",
                                 "-MT", "-",   "-MF", rule, NULL};
    char *log;
    while (!ofz_run_clang(&self->clang, self->path, false, flags, &log)) {
        if (!self->clang.has_typed_pointers)
            ofz_fail_compilation(self, log);
        self->clang.has_typed_pointers = false;
    }
    ofz_arena *arena = self->clang.arena;
    self->rule = ofz_arena_read_file(arena, rule, NULL);
    self->outline = ofz_read_outline(arena, ofz_arena_read_file(arena, text, NULL),
                                     ofz_is_cplusplus(self->clang.source));
    return log;
}

static bool needs_rewriting(const ofz_compilation *self, attempt how)
{
    return self->outline.has_long_long || how.rewrites || how.spares;
}

static const char *write_rewritten(const ofz_compilation *self, attempt how)
{
    const char *path = ofz_scratch_file(self, "rewritten.cl");
    ofz_output output;
    ofz_arena_check(self->clang.arena, ofz_output_open(path, &output));
    ofz_rewrite(output.stream, &self->outline, how.rewrites);
    for (size_t i = 0; i < how.spares; i++)
        fprintf(output.stream, "OFFZE_DETAIL_SPARE(" OFZ_SPARE_PREFIX "%zu)\n", i);
    ofz_arena_check(self->clang.arena, ofz_output_commit(&output));
    return path;
}

static bool run(const ofz_compilation *self, attempt how, const char *const *flags, char **log)
{
    const bool is_rewritten = needs_rewriting(self, how);
    return ofz_run_clang(&self->clang, is_rewritten ? write_rewritten(self, how) : self->path,
                         is_rewritten, flags, log);
}

/* Without a `log` it is silent. Gives NULL if clang fails. */
static ofz_bitcode *compile(const ofz_compilation *self, attempt how, char **log)
{
    ofz_arena *arena = self->clang.arena;
    const char *path = ofz_scratch_file(self, "clang.bc");
    const char *hidden = ofz_arena_format(arena, "-fdebug-prefix-map=%s=.", self->scratch->folder);
    const char *const flags[] = {"-c", "-emit-llvm", "-o", path, hidden, log ? NULL : "-w", NULL};
    size_t size;
    if (!run(self, how, flags, log ? log : &(char *){NULL}))
        return NULL;
    const char *bytes = ofz_arena_read_file(arena, path, &size);
    return ofz_bitcode_prepare(arena, bytes, size);
}

static void read_attributes(ofz_compilation *self, attempt how)
{
    char *dump;
    if (!run(self, how, (const char *[]){"-w", "-fsyntax-only", "-Xclang", "-ast-dump", NULL},
             &dump))
        ofz_fail_compilation(self, "");
    self->syntax = ofz_read_syntax(self->clang.arena, dump, &self->outline);
    const offze_status status = ofz_attributes_check(&self->syntax);
    if (status != OFFZE_OK)
        ofz_error_prefix("%s", self->path);
    ofz_arena_check(self->clang.arena, status);
}

void ofz_compile_file(ofz_compilation *self)
{
    char *first_log = preprocess(self), *log;
    if (self->outline.has_complex) {
        self->clang.has_complex = true;
        first_log = preprocess(self);
    }
    const unsigned possible = ofz_possible_rewrites(&self->outline);
    attempt how = {0};
    self->bitcode = compile(self, how, &log);
    if (!self->bitcode && possible & OFZ_WITH_CARRIERS) {
        how.rewrites = OFZ_WITH_CARRIERS;
        self->bitcode = compile(self, how, &log);
    }
    if (needs_rewriting(self, how))
        log = ofz_arena_format(self->clang.arena, "%s%s", first_log, log);
    if (!self->bitcode)
        ofz_fail_compilation(self, log);
    if (!self->is_quiet)
        fputs(log, stderr);
    if (self->outline.attributes.count > 0 && !self->is_quiet)
        read_attributes(self, how);

    how.rewrites |= possible & OFZ_WITH_DESCRIPTIONS;
    how.spares = self->bitcode->missing_spares;
    if (!how.spares && !(how.rewrites & OFZ_WITH_DESCRIPTIONS))
        return;
    self->bitcode = compile(self, how, NULL);
    how.rewrites |= OFZ_WITH_EMPTY_DESCRIPTIONS;
    if (!self->bitcode && !(self->bitcode = compile(self, how, &log)))
        ofz_fail_compilation(self, log);
}
