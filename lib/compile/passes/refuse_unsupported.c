/* Refuses what no device could run, with the place and the name of the construct. llvm-spirv is
 * told to let these through, since its own messages name neither. It also refuses whatever is used
 * and not defined, over which Intel's driver would fail every kernel of the module. */
#include "compile/passes/pass.h"

/* The construct for which clang uses a function of its own, or NULL. */
static const char *construct_behind(const char *name)
{
    static const char *const constructs[][2] = {
        {"_Znw", "operator new"},
        {"_Zna", "operator new"},
        {"_Zdl", "operator delete"},
        {"_Zda", "operator delete"},
        {"__atomic_", "this atomic operation: use OpenCL's own"}};
    for (size_t i = 0; i < OFZ_COUNT(constructs); i++)
        if (ofz_starts_with(name, constructs[i][0]))
            return constructs[i][1];
    return NULL;
}

static bool is_undefined(const ofz_inst *inst)
{
    if (inst->op == SpvOpFunction)
        return !ofz_entry_block(inst) && strcmp(ofz_name_of(inst), "offze_detail_leave") != 0;
    return inst->op == SpvOpVariable && inst->count < 2 && ofz_built_in_of(inst) == SpvBuiltInMax &&
           inst->variable->storage != SpvStorageClassFunction &&
           inst->variable->storage != SpvStorageClassWorkgroup;
}

static void check_defined(const ofz_program *program, const ofz_inst *user, const ofz_inst *used)
{
    used = ofz_base_of_address(used);
    if (!is_undefined(used))
        return;
    const char *name = ofz_name_of(used);
    if (construct_behind(name))
        ofz_refuse_at(program, user, OFFZE_ERROR_UNSUPPORTED, "a kernel cannot have %s",
                      construct_behind(name));
    if (ofz_starts_with(name, "llvm."))
        ofz_refuse_at(program, user, OFFZE_ERROR_UNSUPPORTED,
                      "SPIR-V has no form of clang's built-in function %.*s",
                      (int)strcspn(name + strlen("llvm."), "."), name + strlen("llvm."));
    ofz_refuse_at(program, user, OFFZE_ERROR_NOT_FOUND, "%s is declared and used, but not defined",
                  ofz_source_name(program->arena, name));
}

static bool is_by_value(const ofz_inst *parameter)
{
    for (const ofz_inst *note = parameter->notes; note; note = note->next)
        if (note->op == SpvOpDecorate && note->decoration->kind == SpvDecorationFuncParamAttr &&
            note->decoration->value == SpvFunctionParameterAttributeByVal)
            return true;
    return false;
}

/* clang passes a class with a copy constructor or a destructor by an address, which no host has. */
static void check_kernel(const ofz_program *program, const ofz_inst *entry)
{
    OFZ_EACH_CHILD (parameter, entry->entry_point->function)
        if (ofz_is_pointer(parameter) &&
            parameter->type->pointer_type->storage == SpvStorageClassFunction &&
            !is_by_value(parameter))
            ofz_refuse_at(program, parameter->parent, OFFZE_ERROR_UNSUPPORTED,
                          "a parameter of kernel %s is not trivially copyable", entry->text);
}

/* clang tests a flag before it initializes such a variable, and the work-items would race for it.
 */
static void check_not_flag(const ofz_program *program, const ofz_inst *user, const ofz_inst *used)
{
    used = ofz_base_of_address(used);
    if (used->op == SpvOpVariable && ofz_starts_with(ofz_name_of(used), "_ZGVZ"))
        ofz_refuse_at(program, user, OFFZE_ERROR_UNSUPPORTED,
                      "a function's static variable needs a constant initializer: make that "
                      "constexpr, or move the variable to file scope");
}

static void check(const ofz_program *program, const ofz_inst *inst)
{
    if (inst->type && inst->type->op == SpvOpTypeFloat && inst->type->number_type->width > 64)
        ofz_refuse_at(program, inst, OFFZE_ERROR_UNSUPPORTED, "a kernel cannot have long double");
    if (inst->op == SpvOpVariableLengthArrayINTEL)
        ofz_refuse_at(program, inst, OFFZE_ERROR_UNSUPPORTED,
                      "a kernel cannot have an array whose length is known only when it runs");
    OFZ_EACH_ID (operand, inst) {
        check_defined(program, inst, operand->inst);
        check_not_flag(program, inst, operand->inst);
    }
}

void ofz_refuse_unsupported(ofz_program *program)
{
    OFZ_EACH_WITHIN (inst, &program->draft->functions)
        check(program, inst);
    OFZ_EACH_CHILD (inst, &program->draft->declarations)
        check_defined(program, inst, inst);
    OFZ_EACH_CHILD (inst, &program->draft->preamble)
        if (inst->op == SpvOpEntryPoint)
            check_kernel(program, inst);
}
