/* In CUDA every pointer is generic, even the address of a function's own variable. Where its origin
 * shows which memory it points into, this has it used as a pointer into that. Only so can variables
 * be promoted, and a device need not ask at each access. */
#include "compile/passes/pass.h"

static ofz_inst *origin_of(ofz_inst *pointer)
{
    return pointer->op == SpvOpPtrCastToGeneric ? pointer->unary->value : pointer;
}

/* Makes "an offset from a cast" a cast of an offset. */
static void sink_cast(ofz_draft *draft, ofz_inst *derived)
{
    ofz_inst *base = origin_of(derived->unary->value);
    if (base == derived->unary->value)
        return;
    ofz_inst *specific = ofz_emit(ofz_before(draft, derived), ofz_clone(draft, derived));
    specific->unary->value = base;
    specific->type =
        ofz_pointer_type(draft, base->type->pointer_type->storage, ofz_pointee_of(derived));
    derived->op = SpvOpPtrCastToGeneric;
    derived->count = 1;
    derived->unary->value = specific;
}

static void specialize(ofz_draft *draft, ofz_inst *inst)
{
    const SpvOp op = inst->op;
    if (op == SpvOpCopyMemorySized)
        inst->copy->source = origin_of(inst->copy->source);
    if (op == SpvOpLoad || op == SpvOpStore || op == SpvOpCopyMemorySized) {
        inst->unary->value = origin_of(inst->unary->value);
    } else if (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) {
        ofz_inst *origin = origin_of(inst->unary->value);
        if (origin->type->pointer_type->storage != SpvStorageClassFunction)
            inst->unary->value = origin;
    } else if (ofz_derives_pointer(inst) &&
               inst->type->pointer_type->storage == SpvStorageClassGeneric) {
        sink_cast(draft, inst);
    }
}

void ofz_specialize_pointers(ofz_program *program)
{
    OFZ_EACH_WITHIN (inst, &program->draft->functions)
        specialize(program->draft, inst);
}
