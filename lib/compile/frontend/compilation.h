/* One file of OpenCL C, for one variant, as clang's IR. */
#ifndef OFZ_COMPILE_FRONTEND_COMPILATION_H
#define OFZ_COMPILE_FRONTEND_COMPILATION_H

#include "compile/frontend/clang.h"
#include "compile/frontend/syntax.h"

typedef struct ofz_compilation {
    ofz_clang clang;
    ofz_syntax syntax; /* empty unless the file has memory attributes */
    ofz_path ir_path;
    char *ir;
    char *rule; /* of Make, by which "-" needs the files that were read */
} ofz_compilation;

/* `clang` and `ir_path` are set already. It prints the compiler's errors and warnings. Free the
 * compilation whether or not this succeeds. */
offze_status ofz_compilation_run(ofz_compilation *self);
void ofz_compilation_free(ofz_compilation *self);

/* Whether a kernel of the whole module comes from here. */
bool ofz_compilation_defines(const ofz_compilation *self, const char *kernel);

#endif
