/* Joins the files of each variant, as a linker would: all uses of a name lead to one definition.
 * Two files that define a name, or that disagree about its type, are an error that names both. */
#include "compile/passes/pass.h"

typedef struct candidate {
    size_t variant;
    ofz_symbol *symbol;
} candidate;

/* Of those with one name in one variant, the winner comes first. */
static int compare(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    const int order = strcmp(a->symbol->name, b->symbol->name);
    if (a->variant != b->variant)
        return a->variant < b->variant ? -1 : 1;
    if (order != 0)
        return order;
    if (a->symbol->linkage != b->symbol->linkage)
        return a->symbol->linkage > b->symbol->linkage ? -1 : 1;
    return a->symbol < b->symbol ? -1 : 1;
}

static const ofz_inst *element_of(const ofz_inst *type)
{
    while (type->op == SpvOpTypeArray)
        type = type->array_type->element;
    return type;
}

/* An array may be declared without its length, and clang gives a variable a struct type of its own
 * if its initializer needs one. */
static bool agree(const ofz_inst *a, const ofz_inst *b)
{
    if (a->op != b->op)
        return false;
    if (a->op == SpvOpFunction)
        return ofz_are_alike(a->function->type, b->function->type);
    const ofz_inst *first = element_of(ofz_pointee_of(a)), *second = element_of(ofz_pointee_of(b));
    return a->variable->storage == b->variable->storage &&
           (first->op == SpvOpTypeStruct || second->op == SpvOpTypeStruct ||
            ofz_are_alike(first, second));
}

static const ofz_inst *find_use(const ofz_draft *draft, const ofz_inst *used)
{
    OFZ_EACH_WITHIN (inst, &draft->functions)
        OFZ_EACH_ID (operand, inst)
            if (operand->inst == used)
                return inst;
    return used;
}

static void resolve(const ofz_program *program, ofz_symbol *loser, const ofz_symbol *winner)
{
    const char *other = program->files.items[winner->file].path;
    const char *name = ofz_source_name(program->arena, loser->name);
    if (loser->linkage == OFZ_STRONG)
        ofz_refuse_at(program, loser->inst, OFFZE_ERROR_BUILD, "%s is also defined in %s", name,
                      other);
    if (!agree(loser->inst, winner->inst))
        ofz_refuse_at(program, find_use(program->draft, loser->inst), OFFZE_ERROR_BUILD,
                      "%s is declared with another type than it has in %s", name, other);
    OFZ_EACH_CHILD (entry, &program->draft->preamble) /* files may share a kernel's template */
        if (entry->op == SpvOpEntryPoint && entry->entry_point->function == loser->inst)
            ofz_remove(entry);
    ofz_replace(loser->inst,
                loser->inst->op == SpvOpFunction
                    ? winner->inst
                    : ofz_cast_address(program->draft, winner->inst, loser->inst->type));
    loser->inst = NULL;
}

/* Each file has its own idea of what a pointer points to. */
static void cast_for_callee(ofz_draft *draft, ofz_inst *call)
{
    const ofz_inst *callee = ofz_actual(call->call->function), *parameter = callee->first;
    for (size_t i = 0; i + 1 < call->count && parameter; i++, parameter = parameter->next) {
        ofz_inst *argument = ofz_actual(call->call->arguments[i]);
        if (ofz_is_pointer(parameter))
            call->call->arguments[i] =
                ofz_cast_pointer(ofz_before(draft, call), argument, parameter->type);
    }
    if (call->type == callee->type || !ofz_is_pointer(call))
        return;
    ofz_inst *result = ofz_emit(ofz_before(draft, call), ofz_clone(draft, call));
    result->type = callee->type;
    ofz_replace(call, ofz_cast_pointer(ofz_before(draft, call), result, call->type));
}

/* Each file declares the built-in variables that it reads. Intel's compiler knows only the first
 * declaration of each, and takes the others for variables that nothing defines. */
static void share_built_ins(const ofz_program *program)
{
    ofz_insts firsts = {0};
    OFZ_EACH_CHILD (variable, &program->draft->declarations) {
        const SpvBuiltIn which = ofz_built_in_of(variable);
        if (which == SpvBuiltInMax)
            continue;
        size_t i = 0;
        while (i < firsts.count && ofz_built_in_of(firsts.items[i]) != which)
            i++;
        if (i < firsts.count)
            ofz_replace(variable, firsts.items[i]);
        else
            OFZ_PUSH(program->arena, &firsts, variable);
    }
}

void ofz_link(ofz_program *program)
{
    share_built_ins(program);
    OFZ_VECTOR(candidate) all = {0};
    OFZ_EACH (symbol, &program->symbols)
        if (symbol->inst && symbol->linkage != OFZ_LOCAL)
            OFZ_PUSH(program->arena, &all,
                     (candidate){program->files.items[symbol->file].variant, symbol});
    if (all.count > 0)
        qsort(all.items, all.count, sizeof *all.items, compare);
    const candidate *winner = NULL;
    OFZ_EACH (each, &all) {
        if (winner && winner->variant == each->variant &&
            strcmp(winner->symbol->name, each->symbol->name) == 0)
            resolve(program, each->symbol, winner->symbol);
        else if (each->symbol->linkage != OFZ_UNDEFINED)
            winner = each;
    }
    OFZ_EACH_WITHIN (inst, &program->draft->functions)
        if (inst->op == SpvOpFunctionCall)
            cast_for_callee(program->draft, inst);
}
