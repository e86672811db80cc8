/* Intel's floor and ceil of doubles end by adding 0 or 1, and so turn -0 into +0. Their result
 * always has the sign of their argument, so it is given that. */
#include <spirv/unified1/OpenCL.std.h>

#include "spirv/intel/faults.h"

static bool is_floor_or_ceil_of_double(const ofz_spirv_index *index, const uint32_t *code)
{
    return ofz_calls_with_size(index, code, OpenCLstd_Floor, 8) ||
           ofz_calls_with_size(index, code, OpenCLstd_Ceil, 8);
}

static void copy_sign(ofz_rewrite *self, const uint32_t *code)
{
    const uint32_t whole = ofz_rewrite_again(self, code);
    OFZ_SPIRV_EMIT(&self->out, SpvOpExtInst, code[OFZ_RESULT_TYPE], code[OFZ_RESULT],
                   code[OFZ_LIBRARY], OpenCLstd_Copysign, whole, code[OFZ_FIRST_LIBRARY_ARGUMENT]);
}

const ofz_intel_fault ofz_intel_signed_zero = {is_floor_or_ceil_of_double, copy_sign};
