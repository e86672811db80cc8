#ifndef OFZ_COMPILE_FRONTEND_VALIDATE_H
#define OFZ_COMPILE_FRONTEND_VALIDATE_H

#include "base/process.h"
#include "spirv/module.h"

/* Has spirv-val check the module, if it is installed. Fails with BUILD and its verdict. */
offze_status ofz_validate(const ofz_spirv *module, const ofz_scratch *scratch);

#endif
