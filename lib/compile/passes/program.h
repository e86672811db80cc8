/* What the passes work on: all that llvm-spirv made of a program's files, in one draft. */
#ifndef OFZ_COMPILE_PASSES_PROGRAM_H
#define OFZ_COMPILE_PASSES_PROGRAM_H

#include "compile/bitcode/symbol.h"
#include "compile/source/syntax.h"
#include "spirv/draft/build.h"

/* One file, compiled for one variant. It is the draft's module of the same number. */
typedef struct ofz_file {
    const char *path;
    size_t variant;
    const char *suffix; /* of the names that the variant defines */
    ofz_syntax syntax;  /* empty unless it has memory attributes */
} ofz_file;

typedef struct ofz_program {
    ofz_arena *arena;
    ofz_draft *draft;
    OFZ_VECTOR(ofz_file) files;
    ofz_symbols symbols;
    unsigned newest_minor_version; /* of SPIR-V, that the module may have */
    ofz_options options;           /* the passes add those that the code calls for */
    bool *lacks_line;              /* set by a refusal that could not name a line */
    bool is_cuda, has_host_half;   /* see frontend/source.h */
} ofz_program;

#endif
