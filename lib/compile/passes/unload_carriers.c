/* Gives a kernel back the struct parameter that its source was rewritten to take through a carrier;
 * see source/rewrite.h. The variable that the kernel copies the struct to becomes the parameter, so
 * a device's compiler sees the struct's own members, and nothing of the carrier is left. */
#include "compile/passes/pass.h"
#include "compile/source/rewrite.h"

/* Of a pointer to the carried struct, and of the variable that holds the carrier. */
enum { IS_OF_CARRIER = 1 };

static ofz_inst *unload(ofz_draft *draft, ofz_inst *carrier, const char *name);

static ofz_inst *parameter_at(const ofz_inst *function, size_t position)
{
    ofz_inst *parameter = function->first;
    while (position-- > 0)
        parameter = parameter->next;
    return parameter;
}

/* Removes the instruction if it only moves the carrier. If it tells which type the struct has, this
 * gives a pointer to that: the variable that is copied to, or the parameter of a kernel's body. */
static ofz_inst *follow(ofz_draft *draft, ofz_inst *inst, ofz_inst *carrier, const char *name)
{
    ofz_inst *target = NULL;
    if ((ofz_derives_pointer(inst) || inst->op == SpvOpLoad) && inst->unary->value->mark) {
        inst->mark = IS_OF_CARRIER;
        ofz_replace(inst, carrier);
    } else if (inst->op == SpvOpStore && inst->store->value->mark) {
        for (target = inst->store->pointer; ofz_derives_pointer(target);
             target = target->unary->value)
            target->mark = IS_OF_CARRIER;
        target->mark = IS_OF_CARRIER;
        ofz_remove(inst);
        return NULL;
    } else if (inst->op == SpvOpCopyMemorySized && inst->copy->source->mark) {
        for (target = inst->copy->target; ofz_derives_pointer(target);)
            target = target->unary->value;
        ofz_remove(inst);
    }
    for (size_t i = 0; inst->op == SpvOpFunctionCall && i + 1 < inst->count; i++)
        if (inst->call->arguments[i]->mark)
            target = unload(draft, parameter_at(inst->call->function, i), name);
    return target;
}

/* Gives the parameter that takes the carrier's place. */
static ofz_inst *unload(ofz_draft *draft, ofz_inst *carrier, const char *name)
{
    ofz_inst *function = carrier->parent, *target = NULL;
    OFZ_EACH_WITHIN (inst, function)
        inst->mark = inst == carrier;
    OFZ_EACH_WITHIN (inst, function) {
        ofz_inst *found = follow(draft, inst, carrier, name);
        target = found ? found : target;
    }
    /* An empty class is not copied. */
    ofz_inst *type = ofz_pointee_of(target ? target : carrier);
    const ofz_inst *alignment = target ? ofz_find_decoration(target, SpvDecorationAlignment) : NULL;
    carrier->type = ofz_pointer_type(draft, SpvStorageClassFunction, type);
    carrier->notes = NULL;
    if (alignment)
        ofz_add_note(carrier, ofz_clone(draft, alignment), NULL);
    OFZ_DECORATE(draft, carrier, ofz_number(SpvDecorationFuncParamAttr),
                 ofz_number(SpvFunctionParameterAttributeByVal));
    ofz_set_name(draft, carrier, name);
    ofz_update_function_type(draft, function);
    if (target && target->op == SpvOpVariable)
        ofz_replace(target, carrier);
    OFZ_EACH_WITHIN (inst, function)
        if (inst->mark && inst != carrier)
            ofz_remove(inst);
    return carrier;
}

void ofz_unload_carriers(ofz_program *program)
{
    OFZ_EACH_CHILD (entry, &program->draft->preamble) {
        if (entry->op != SpvOpEntryPoint)
            continue;
        OFZ_EACH_CHILD (parameter, entry->entry_point->function)
            if (ofz_starts_with(ofz_name_of(parameter), OFZ_CARRIER_PREFIX))
                unload(program->draft, parameter,
                       ofz_name_of(parameter) + strlen(OFZ_CARRIER_PREFIX));
    }
}
