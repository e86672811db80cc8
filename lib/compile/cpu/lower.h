#ifndef OFZ_COMPILE_CPU_LOWER_H
#define OFZ_COMPILE_CPU_LOWER_H

#include "spirv/spirv.h"

/* Writes the module to a file, without the built-ins that PoCL 3 lacks or gets wrong when they are
 * called from SPIR, and with private copies of struct parameters. The result is for llvm-spirv
 * alone, which takes decorations out of order. */
offze_status ofz_write_spirv_for_pocl(const ofz_spirv *module, const char *path);

#endif
