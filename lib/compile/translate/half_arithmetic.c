/* Sums and products of halves, for a device that has them. Other operations go through float. */
#include <spirv/unified1/OpenCL.std.h>

#include "compile/translate/translator.h"

static const char *pattern_of(const ofz_translator *self)
{
    switch (ofz_spirv_op(self->code)) {
    case SpvOpFAdd:
        return "$vr = add_halves($v0, $v1); ";
    case SpvOpFSub:
        return "$vr = sub_halves($v0, $v1); ";
    case SpvOpFMul:
        return "$vr = mul_halves($v0, $v1); ";
    default:
        break;
    }
    /* A call's first two operands name the function. */
    const bool is_fused =
        ofz_spirv_calls_library(&self->index, self->code) &&
        (ofz_literal(self, 1) == OpenCLstd_Fma || ofz_literal(self, 1) == OpenCLstd_Mad);
    return is_fused ? "$vr = fma_halves($v2, $v3, $v4); " : NULL;
}

bool ofz_put_half_arithmetic(ofz_translator *self)
{
    const char *pattern = self->target->has_half_arithmetic ? pattern_of(self) : NULL;
    if (!pattern || !ofz_is_half(self, ofz_type(self, ofz_result(self))))
        return false;
    ofz_put(self, pattern);
    return true;
}
