/* The images that travel with a SPIR-V module. */
#ifndef OFZ_TOOL_IMAGES_H
#define OFZ_TOOL_IMAGES_H

#include "base/process.h"
#include "spirv/spirv.h"
#include "tool/options.h"

/* A bundle of the module and of the native images that the options ask for, the caller's to free().
 * It prints a warning for a CPU or NVIDIA image that the installed tools fail to make. */
offze_status ofz_images_bundle(const ofz_compile_options *options, const ofz_scratch *scratch,
                               const ofz_spirv *module, void **bundle, size_t *size);

#endif
