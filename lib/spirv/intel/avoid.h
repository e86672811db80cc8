/* Keeping a module clear of the faults of Intel's compiler, without changing what it means. The
 * files of this folder describe the faults, and test/intel/execute/tests/avoided.cl has a case of
 * each. */
#ifndef OFZ_SPIRV_INTEL_AVOID_H
#define OFZ_SPIRV_INTEL_AVOID_H

#include "spirv/module.h"

/* Gives a new module, the caller's to free(), or NULL if there is nothing to change. */
offze_status ofz_spirv_avoid_intel_faults(const ofz_spirv *module, void **bytes, size_t *size);

#endif
