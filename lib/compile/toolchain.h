/* Finding the programs that make and lower SPIR-V.
 *
 * They are looked for in PATH, and then beside oneAPI's icx. OFFZE_LLVM, a major version or a
 * folder, chooses the LLVM tools, and OFFZE_LIBCLC names libclc's nvptx64--nvidiacl.bc. NVIDIA's
 * libdevice is optional: it is that of the toolkit in CUDA_HOME, or else of the one that has nvcc
 * in PATH, or else in a usual place. */
#ifndef OFZ_COMPILE_TOOLCHAIN_H
#define OFZ_COMPILE_TOOLCHAIN_H

#include "base/process.h"

enum {
    OFZ_TOOL_CLANG = 1 << 0,
    OFZ_TOOL_LLVM_SPIRV = 1 << 1,
    OFZ_TOOL_OPT = 1 << 2,
    OFZ_TOOL_LLC = 1 << 3,
    OFZ_TOOL_LIBCLC = 1 << 4, /* and libdevice, if there is one */
    OFZ_TOOL_OCLOC = 1 << 5
};

/* What was not asked for is empty. */
typedef struct ofz_toolchain {
    unsigned llvm_version; /* the major version that the LLVM tools share, 14 or later */
    ofz_path clang, llvm_spirv, opt, llc;
    ofz_path libclc, libdevice;
    ofz_path ocloc;
} ofz_toolchain;

/* Finds each of `wanted`, a set of OFZ_TOOL_ bits, in the newest LLVM that has them all. Fails with
 * NOT_FOUND, and names the missing tool and its package. */
offze_status ofz_toolchain_find(unsigned wanted, ofz_toolchain *tools);

#endif
