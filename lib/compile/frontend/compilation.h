/* From one file, for one variant, to bitcode. */
#ifndef OFZ_COMPILE_FRONTEND_COMPILATION_H
#define OFZ_COMPILE_FRONTEND_COMPILATION_H

#include "compile/bitcode/bitcode.h"
#include "compile/frontend/clang.h"
#include "compile/source/syntax.h"

typedef struct ofz_compilation {
    ofz_clang clang;
    const ofz_scratch *scratch;
    const char *path;
    bool is_quiet; /* its warnings have been printed before */

    const char *rule; /* of Make, by which "-" needs the files that were read */
    ofz_outline outline;
    ofz_syntax syntax; /* empty unless the file has memory attributes */
    ofz_bitcode *bitcode;
} ofz_compilation;

/* Fills in the last four fields, and prints the compiler's errors and warnings. */
void ofz_compile_file(ofz_compilation *self);

/* Prints what clang said. */
_Noreturn void ofz_fail_compilation(const ofz_compilation *self, const char *log);

const char *ofz_scratch_file(const ofz_compilation *self, const char *name);

/* The bytes of a file, followed by a NUL. */
char *ofz_arena_read_file(ofz_arena *arena, const char *path, size_t *size);

#endif
