/* Lowering SPIR-V to the native images (image/native.h) of the bundled drivers, with LLVM's tools.
 * An image does not depend on the machine that made it, and is the caller's to free().
 *
 * They fail with NOT_FOUND, naming it, if a tool or library is not installed, and with BUILD and
 * the tool's output if the module cannot be lowered. */
#ifndef OFZ_COMPILE_LOWER_H
#define OFZ_COMPILE_LOWER_H

#include "spirv/spirv.h"

offze_status ofz_lower_for_cpu(const ofz_spirv *module, void **bytes, size_t *size);
offze_status ofz_lower_for_cuda(const ofz_spirv *module, void **bytes, size_t *size);

#endif
