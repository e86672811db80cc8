/* All `extern __shared__` arrays are one piece of memory, whose size the launch gives. That is what
 * a `local` parameter is, so each function that reaches such an array gets one as its last. */
#include "compile/passes/pass.h"

enum { IS_DYNAMIC = 1, REACHES_DYNAMIC = 1 };

static bool is_dynamic(const ofz_inst *address)
{
    const ofz_inst *base = ofz_base_of_address(address);
    return base->op == SpvOpVariable && base->mark == IS_DYNAMIC;
}

static void use_parameter(ofz_draft *draft, ofz_inst *function)
{
    const ofz_cursor start = ofz_at_start(draft, function);
    OFZ_EACH_WITHIN (inst, function) {
        if (inst->op == SpvOpFunctionCall && inst->call->function->mark)
            ofz_add_operand(draft, inst, function->data);
        OFZ_EACH_ID (operand, inst)
            if (is_dynamic(operand->inst))
                operand->inst =
                    ofz_move_address(start, operand->inst,
                                     ofz_cast_pointer(start, function->data,
                                                      ofz_base_of_address(operand->inst)->type));
    }
}

void ofz_pass_dynamic_shared(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    OFZ_EACH (symbol, &program->symbols)
        if (symbol->inst && symbol->inst->op == SpvOpVariable && symbol->linkage == OFZ_UNDEFINED &&
            symbol->inst->variable->storage == SpvStorageClassWorkgroup)
            symbol->inst->mark = IS_DYNAMIC;
    OFZ_EACH_WITHIN (inst, &draft->functions)
        OFZ_EACH_ID (operand, inst)
            if (is_dynamic(operand->inst))
                ofz_function_of(inst)->mark = REACHES_DYNAMIC;
    ofz_spread_to_callers(draft);

    /* A driver aligns the memory for what the parameter points to. */
    ofz_inst *widest =
        OFZ_DECLARE(draft, SpvOpTypeVector, NULL, ofz_int_type(draft, 32), ofz_number(4));
    OFZ_EACH_CHILD (function, &draft->functions) {
        if (!function->mark)
            continue;
        function->data = ofz_add_parameter(
            draft, function, ofz_pointer_type(draft, SpvStorageClassWorkgroup, widest));
        ofz_set_name(draft, function->data, "dynamic_shared");
        use_parameter(draft, function);
    }
}
