/* Kernels' names and signatures. */
#ifndef OFZ_RUNTIME_PROGRAM_KERNEL_H
#define OFZ_RUNTIME_PROGRAM_KERNEL_H

#include "runtime/program/parts.h"

/* `signature` may be NULL. */
offze_status ofz_kernel_describe(offze_kernel *kernel, const char *name,
                                 const ofz_spirv_kernel *signature);
void ofz_kernel_clear(offze_kernel *kernel);

#endif
