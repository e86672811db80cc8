/* Running clang on one of the user's files. */
#ifndef OFZ_COMPILE_FRONTEND_CLANG_H
#define OFZ_COMPILE_FRONTEND_CLANG_H

#include "base/arena.h"
#include "compile/frontend/source.h"

typedef struct ofz_clang {
    ofz_arena *arena;
    const char *program;
    const ofz_source *source;
    const char *variant; /* the value of the variants' macro, or NULL */
    bool has_complex;    /* the file has such numbers, and gets the functions that they need */
    bool has_lines;      /* it makes the code say its lines, even without -g */
    bool has_types;      /* it describes every type for a debugger, even without -g */
    bool is_for_host;    /* it compiles the other half of a CUDA file */
    /* LLVM 15 and 16 can still say what pointers point to, and their llvm-spirv needs that. */
    bool has_typed_pointers;
} ofz_clang;

/* The folder that has offze/kernel.h. */
const char *ofz_find_includes(ofz_arena *arena);

/* The folder that has `file`: `installed` or else `built`, from that of this program. */
const char *ofz_find_beside_program(ofz_arena *arena, const char *installed, const char *built,
                                    const char *file);

bool ofz_is_cplusplus(const ofz_source *source);

/* Runs it with the user's options, and then `flags`, which end with NULL. A file that
 * `is_preprocessed` gets no macros and no headers. Says if clang succeeded, and gives all that it
 * printed, which may be nothing. */
bool ofz_run_clang(const ofz_clang *clang, const char *path, bool is_preprocessed,
                   const char *const *flags, char **log);

#endif
