#include "spirv/draft/build.h"

ofz_inst *ofz_make(ofz_draft *draft, SpvOp op, ofz_inst *type, ofz_inst *const *operands,
                   size_t count)
{
    ofz_inst *inst = ofz_draft_new(draft, op, type, count);
    for (size_t i = 0; i < count; i++)
        inst->operands[i].inst = operands[i];
    return inst;
}

ofz_inst *ofz_clone(ofz_draft *draft, const ofz_inst *inst)
{
    ofz_inst *copy = ofz_draft_new(draft, inst->op, inst->type, inst->count);
    memcpy(copy->operands, inst->operands, inst->count * sizeof *inst->operands);
    copy->text = inst->text;
    copy->line = inst->line;
    copy->module = inst->module;
    return copy;
}

void ofz_add_operand(ofz_draft *draft, ofz_inst *inst, ofz_inst *operand)
{
    ofz_term *operands = ofz_draft_new(draft, SpvOpNop, NULL, inst->count + 1)->operands;
    memcpy(operands, inst->operands, inst->count * sizeof *operands);
    operands[inst->count++].inst = operand;
    inst->operands = operands;
}

ofz_cursor ofz_at_start(ofz_draft *draft, const ofz_inst *function)
{
    ofz_cursor at = {draft, ofz_entry_block(function), NULL};
    for (ofz_inst *inst = at.block->last; inst && inst->op != SpvOpVariable; inst = inst->previous)
        at.before = inst;
    return at;
}

ofz_cursor ofz_new_block(ofz_draft *draft, ofz_inst *function, ofz_inst *before)
{
    ofz_inst *label = ofz_draft_new(draft, SpvOpLabel, NULL, 0);
    ofz_insert(function, before, label);
    return (ofz_cursor){draft, label, NULL};
}

ofz_inst *ofz_emit(ofz_cursor at, ofz_inst *inst)
{
    ofz_insert(at.block, at.before, inst);
    inst->line = at.before ? at.before->line : NULL;
    return inst;
}

ofz_inst *ofz_int_type(ofz_draft *draft, unsigned width)
{
    if (width != 32)
        ofz_require(draft, width == 8    ? SpvCapabilityInt8
                           : width == 16 ? SpvCapabilityInt16
                                         : SpvCapabilityInt64);
    return OFZ_DECLARE(draft, SpvOpTypeInt, NULL, ofz_number(width), ofz_number(0));
}

ofz_inst *ofz_pointer_type(ofz_draft *draft, uint64_t storage, ofz_inst *pointee)
{
    return OFZ_DECLARE(draft, SpvOpTypePointer, NULL, ofz_number(storage), pointee);
}

ofz_inst *ofz_int_constant(ofz_draft *draft, unsigned width, uint64_t value)
{
    return OFZ_DECLARE(draft, SpvOpConstant, ofz_int_type(draft, width), ofz_number(value));
}

ofz_inst *ofz_cast_pointer(ofz_cursor at, ofz_inst *pointer, ofz_inst *type)
{
    return pointer->type == type ? pointer : OFZ_EMIT(at, SpvOpBitcast, type, pointer);
}

ofz_inst *ofz_new_local_variable(ofz_draft *draft, const ofz_inst *function, ofz_inst *type)
{
    ofz_inst *block = ofz_entry_block(function);
    ofz_inst *pointer = ofz_pointer_type(draft, SpvStorageClassFunction, type);
    ofz_inst *variable =
        OFZ_MAKE(draft, SpvOpVariable, pointer, ofz_number(SpvStorageClassFunction));
    ofz_insert(block, block->first, variable);
    return variable;
}

void ofz_update_function_type(ofz_draft *draft, ofz_inst *function)
{
    size_t count = 0;
    for (ofz_inst *each = function->first; each && each->op != SpvOpLabel; each = each->next)
        count++;
    ofz_inst *type = ofz_draft_new(draft, SpvOpTypeFunction, NULL, 1 + count);
    type->function_type->result = function->type;
    const ofz_inst *parameter = function->first;
    for (size_t i = 0; i < count; i++, parameter = parameter->next)
        type->function_type->parameters[i] = parameter->type;
    function->function->type = ofz_draft_declare(draft, type);
}

ofz_inst *ofz_new_function(ofz_draft *draft, ofz_inst *result, const char *name)
{
    ofz_inst *function =
        OFZ_MAKE(draft, SpvOpFunction, result, ofz_number(SpvFunctionControlMaskNone), NULL);
    ofz_insert(&draft->functions, NULL, function);
    ofz_update_function_type(draft, function);
    ofz_set_name(draft, function, name);
    return function;
}

ofz_inst *ofz_add_parameter(ofz_draft *draft, ofz_inst *function, ofz_inst *type)
{
    ofz_inst *parameter = ofz_draft_new(draft, SpvOpFunctionParameter, type, 0);
    ofz_insert(function, ofz_entry_block(function), parameter);
    ofz_update_function_type(draft, function);
    return parameter;
}

void ofz_add_entry_point(ofz_draft *draft, ofz_inst *function, const char *name)
{
    ofz_inst *entry =
        OFZ_MAKE(draft, SpvOpEntryPoint, NULL, ofz_number(SpvExecutionModelKernel), function);
    entry->text = name;
    ofz_draft_declare(draft, entry);
}

static const char *name_of_built_in(SpvBuiltIn which)
{
#define NAME(built_in) [SpvBuiltIn##built_in] = "__spirv_BuiltIn" #built_in
    static const char *const names[] = {NAME(NumWorkgroups),      NAME(WorkgroupSize),
                                        NAME(WorkgroupId),        NAME(LocalInvocationId),
                                        NAME(GlobalSize),         NAME(GlobalOffset),
                                        NAME(GlobalInvocationId), NAME(EnqueuedWorkgroupSize)};
#undef NAME
    return names[which];
}

static ofz_inst *declare_built_in(ofz_draft *draft, SpvBuiltIn which)
{
    ofz_inst *triple =
        OFZ_DECLARE(draft, SpvOpTypeVector, NULL, ofz_int_type(draft, 64), ofz_number(3));
    ofz_inst *variable =
        OFZ_DECLARE(draft, SpvOpVariable, ofz_pointer_type(draft, SpvStorageClassInput, triple),
                    ofz_number(SpvStorageClassInput));
    OFZ_DECORATE(draft, variable, ofz_number(SpvDecorationBuiltIn), ofz_number(which));
    OFZ_DECORATE(draft, variable, ofz_number(SpvDecorationConstant));
    ofz_set_linkage(draft, variable, name_of_built_in(which), SpvLinkageTypeImport);
    return variable;
}

ofz_inst *ofz_load_built_in(ofz_cursor at, SpvBuiltIn which)
{
    ofz_inst **variable = &at.draft->built_ins[which];
    if (!*variable || (*variable)->is_removed) {
        *variable = at.draft->declarations.first;
        while (*variable && ofz_built_in_of(*variable) != which)
            *variable = (*variable)->next;
    }
    if (!*variable)
        *variable = declare_built_in(at.draft, which);
    return OFZ_EMIT(at, SpvOpLoad, ofz_pointee_of(*variable), *variable);
}

ofz_inst *ofz_add_note(ofz_inst *target, ofz_inst *note, const char *text)
{
    note->text = text;
    note->next = target->notes;
    return target->notes = note;
}

void ofz_set_name(ofz_draft *draft, ofz_inst *target, const char *name)
{
    ofz_inst *note = target->notes;
    while (note && note->op != SpvOpName)
        note = note->next;
    if (note)
        note->text = name;
    else
        ofz_add_note(target, ofz_draft_new(draft, SpvOpName, NULL, 0), name);
}

void ofz_set_linkage(ofz_draft *draft, ofz_inst *target, const char *name, SpvLinkageType type)
{
    ofz_require(draft, SpvCapabilityLinkage);
    OFZ_DECORATE(draft, target, ofz_number(SpvDecorationLinkageAttributes), ofz_number(type))
        ->text = name;
}

ofz_inst *ofz_declare_text(ofz_draft *draft, SpvOp op, const char *text)
{
    ofz_inst *inst = ofz_draft_new(draft, op, NULL, 0);
    inst->text = text;
    return ofz_draft_declare(draft, inst);
}
