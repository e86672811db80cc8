#ifndef OFZ_COMPILE_FRONTEND_MEND_H
#define OFZ_COMPILE_FRONTEND_MEND_H

#include "spirv/definition.h"
#include "spirv/writer.h"

/* Copies what llvm-spirv wrote, without the few things in it that SPIR-V does not allow. None of
 * them changes what the code means. Fails with NOT_FOUND for a function that is never defined,
 * and with UNSUPPORTED for a kernel's parameter that cannot be passed as bytes. */
offze_status ofz_mend(const ofz_spirv_index *index, ofz_spirv_writer *out);

#endif
