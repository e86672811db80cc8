/* Lowering SPIR-V to the native images (image/native.h) of the bundled drivers. An image does not
 * depend on the machine that made it, and is the caller's to free(). The kernels that it lacks are
 * added to `omissions`. */
#ifndef OFZ_COMPILE_LOWER_H
#define OFZ_COMPILE_LOWER_H

#include "compile/translate/translate.h"

/* It needs no other program, and takes milliseconds. So bundles hold no such image. */
offze_status ofz_lower_for_cpu(const ofz_spirv *module, ofz_omissions *omissions, void **bytes,
                               size_t *size);

/* Fails with NOT_FOUND, naming it, if a tool or library is not installed, and with BUILD and the
 * tool's output if one of those fails. */
offze_status ofz_lower_for_cuda(const ofz_spirv *module, ofz_omissions *omissions, void **bytes,
                                size_t *size);

#endif
