/* By default, Intel's math functions are as accurate as OpenCL asks. CUDA promises more. */
#ifndef OFZ_SPIRV_INTEL_ACCURACY_H
#define OFZ_SPIRV_INTEL_ACCURACY_H

#include "spirv/module.h"

/* The build of driver 26.27. An accurate form that a compiler lacks fails the whole module, so
 * earlier ones, which are untested, are not asked. */
enum { OFZ_FIRST_ACCURATE_BUILD = 39122 };

/* Asks for the accurate form of each function that would fall short, by SPV_INTEL_fp_max_error.
 * Gives a new module, the caller's to free(), or NULL if there is nothing to change. */
offze_status ofz_spirv_ask_cuda_accuracy(const ofz_spirv *module, void **bytes, size_t *size);

#endif
