/* Under --use_fast_math, the program's own divisions of floats are quick ones. Those in a function
 * that is marked as exact, as for __fdiv_rn, stay correctly rounded, so the module keeps that
 * option. */
#include <spirv/unified1/OpenCL.std.h>

#include "compile/passes/pass.h"

enum { IS_EXACT = 1 };

static void relax(ofz_draft *draft, ofz_inst *division)
{
    ofz_replace(division, OFZ_EMIT(ofz_before(draft, division), SpvOpExtInst, division->type,
                                   ofz_declare_text(draft, SpvOpExtInstImport, "OpenCL.std"),
                                   ofz_number(OpenCLstd_Native_divide), division->binary->left,
                                   division->binary->right));
}

void ofz_relax_divisions(ofz_program *program)
{
    if (program->options & OFZ_OPTION_EXACT_DIVIDE)
        return;
    program->options |= OFZ_OPTION_EXACT_DIVIDE;
    OFZ_EACH (symbol, &program->symbols)
        if (symbol->inst && symbol->is_exact)
            symbol->inst->mark = IS_EXACT;
    OFZ_EACH_CHILD (function, &program->draft->functions) {
        if (function->mark == IS_EXACT)
            continue;
        OFZ_EACH_WITHIN (inst, function)
            if (inst->op == SpvOpFDiv && inst->type->op == SpvOpTypeFloat &&
                inst->type->number_type->width == 32)
                relax(program->draft, inst);
    }
}
