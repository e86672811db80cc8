/* From the bitcode of a variant's files to modules of a program's draft. */
#ifndef OFZ_COMPILE_FRONTEND_LLVM_SPIRV_H
#define OFZ_COMPILE_FRONTEND_LLVM_SPIRV_H

#include "compile/frontend/compilation.h"
#include "compile/passes/program.h"

typedef struct ofz_llvm_spirv {
    const char *program;
    size_t spelling; /* of the extensions' names: the one that it took last */
} ofz_llvm_spirv;

/* Adds the files' modules and symbols. The program has the files already, as its last ones. */
void ofz_run_llvm_spirv(ofz_llvm_spirv *tool, ofz_program *program, const ofz_compilation *files,
                        size_t count);

#endif
