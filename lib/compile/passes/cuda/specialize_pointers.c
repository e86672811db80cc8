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

static bool points_into(const ofz_inst *type, SpvStorageClass storage)
{
    return type->op == SpvOpTypePointer && type->pointer_type->storage == storage;
}

/* A newer clang makes a kernel's parameter generic by storing it as one type and loading it as
 * another, which hides its origin. */
static void cast_parameter(ofz_draft *draft, ofz_inst *store)
{
    ofz_inst *view = store->store->pointer, *parameter = store->store->value;
    if (view->op != SpvOpBitcast || !ofz_derives_pointer(view) ||
        parameter->op != SpvOpFunctionParameter ||
        !points_into(parameter->type, SpvStorageClassCrossWorkgroup))
        return;
    ofz_inst *generic = ofz_pointee_of(view->unary->value);
    if (!points_into(generic, SpvStorageClassGeneric))
        return;
    const ofz_cursor at = ofz_before(draft, store);
    ofz_inst *global =
        ofz_pointer_type(draft, SpvStorageClassCrossWorkgroup, generic->pointer_type->pointee);
    store->store->value =
        OFZ_EMIT(at, SpvOpPtrCastToGeneric, generic, ofz_cast_pointer(at, parameter, global));
    store->store->pointer = view->unary->value;
}

static void specialize(ofz_draft *draft, ofz_inst *inst)
{
    const SpvOp op = inst->op;
    if (op == SpvOpCopyMemorySized)
        inst->copy->source = origin_of(inst->copy->source);
    if (op == SpvOpLoad || op == SpvOpStore || op == SpvOpCopyMemorySized) {
        inst->unary->value = origin_of(inst->unary->value);
        if (op == SpvOpStore)
            cast_parameter(draft, inst);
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
