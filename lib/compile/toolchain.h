/* Finding the programs that make SPIR-V, and Intel's compiler.
 *
 * They are looked for in PATH, and then beside oneAPI's icx. OFFZE_LLVM, a major version or a
 * folder, chooses the LLVM tools. */
#ifndef OFZ_COMPILE_TOOLCHAIN_H
#define OFZ_COMPILE_TOOLCHAIN_H

#include "base/process.h"

enum { OFZ_TOOL_CLANG = 1 << 0, OFZ_TOOL_LLVM_SPIRV = 1 << 1, OFZ_TOOL_OCLOC = 1 << 2 };

/* What was not asked for is empty. */
typedef struct ofz_toolchain {
    unsigned llvm_version; /* the major version that the LLVM tools share, 14 or later */
    ofz_path clang, llvm_spirv, ocloc;
} ofz_toolchain;

/* Finds each of `wanted`, a set of OFZ_TOOL_ bits, in the newest LLVM that has them all. Fails with
 * NOT_FOUND, and names the missing tool and its package. */
offze_status ofz_toolchain_find(unsigned wanted, ofz_toolchain *tools);

#endif
