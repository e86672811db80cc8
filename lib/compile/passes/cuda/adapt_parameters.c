/* Gives a CUDA kernel parameters that Level Zero can set, with the names and the types that they
 * have in the source.
 *
 * A bool arrives as a byte. And the library would refuse a pointer outside the device's memory,
 * which CUDA's programs pass for the end of an array, or where a kernel has no use for it. So one
 * that is at most compared becomes a number. */
#include "compile/passes/pass.h"

enum { IS_FOLLOWED = 1 };

/* Gives the parameter that takes its place. The old one is left for its users. */
static ofz_inst *retype(ofz_draft *draft, ofz_inst *old, unsigned width)
{
    ofz_inst *function = old->parent;
    ofz_inst *parameter =
        ofz_draft_new(draft, SpvOpFunctionParameter, ofz_int_type(draft, width), 0);
    ofz_set_name(draft, parameter, ofz_name_of(old));
    ofz_insert(function, old, parameter);
    ofz_remove(old);
    ofz_update_function_type(draft, function);
    return parameter;
}

static void adapt(const ofz_program *program, ofz_inst *parameter)
{
    ofz_draft *draft = program->draft;
    const char *name = ofz_name_of(parameter); /* clang has put ".coerce" after a pointer's */
    ofz_set_name(draft, parameter,
                 ofz_arena_format(program->arena, "%.*s", (int)strcspn(name, "."), name));
    if (parameter->type->op == SpvOpTypeBool) {
        ofz_inst *byte = retype(draft, parameter, 8);
        parameter->replacement = OFZ_EMIT(ofz_at_start(draft, byte->parent), SpvOpINotEqual,
                                          parameter->type, byte, ofz_int_constant(draft, 8, 0));
    } else if (program->has_host_half && !parameter->mark && ofz_is_pointer(parameter) &&
               parameter->type->pointer_type->storage == SpvStorageClassCrossWorkgroup) {
        ofz_inst *number = retype(draft, parameter, 64);
        parameter->replacement = OFZ_EMIT(ofz_at_start(draft, number->parent), SpvOpConvertUToPtr,
                                          parameter->type, number);
    }
}

static void put_list(const ofz_program *program, const char *topic, const char *kernel,
                     const char *list)
{
    ofz_declare_text(program->draft, SpvOpString,
                     ofz_arena_format(program->arena, "kernel_arg_%s.%s.%s", topic, kernel, list));
}

/* In the lists that the reader of signatures knows. */
static void describe(const ofz_program *program, const ofz_inst *entry,
                     const ofz_declaration *declaration)
{
    static const ofz_declared_parameter dynamic_shared = {"uint4", "", .is_pointer = true};
    ofz_arena *arena = program->arena;
    const char *types = "", *qualifiers = "", *layouts = "";
    const ofz_inst *parameter = entry->entry_point->function->first;
    for (size_t i = 0; parameter->op == SpvOpFunctionParameter; i++, parameter = parameter->next) {
        const ofz_declared_parameter *each =
            i < declaration->parameters.count ? &declaration->parameters.items[i] : &dynamic_shared;
        types = ofz_arena_format(arena, "%s%s%s,", types, each->type, each->is_pointer ? "*" : "");
        qualifiers = ofz_arena_format(arena, "%s%s,", qualifiers, each->is_const ? "const" : "");
        layouts = ofz_arena_format(arena, "%s%s,", layouts, each->layout);
    }
    put_list(program, "type", entry->text, types);
    put_list(program, "type_qual", entry->text, qualifiers);
    put_list(program, "layout", entry->text, layouts);
}

/* Where numbers become pointers, a pointer that becomes a number may yet be followed. */
static void mark_followed(const ofz_inst *user, bool makes_pointers)
{
    const SpvOp op = user->op;
    if (ofz_derives_pointer(user) || op == SpvOpPtrEqual || op == SpvOpPtrNotEqual ||
        op == SpvOpPtrDiff || (op == SpvOpConvertPtrToU && !makes_pointers))
        return;
    OFZ_EACH_ID (operand, user) {
        ofz_inst *origin = operand->inst;
        while (ofz_derives_pointer(origin))
            origin = origin->unary->value;
        origin->mark = IS_FOLLOWED;
    }
}

void ofz_adapt_parameters(ofz_program *program)
{
    bool makes_pointers = false;
    OFZ_EACH_WITHIN (inst, &program->draft->functions)
        makes_pointers |= inst->op == SpvOpConvertUToPtr;
    OFZ_EACH_WITHIN (inst, &program->draft->functions)
        mark_followed(inst, makes_pointers);
    OFZ_EACH (symbol, &program->symbols)
        if (symbol->inst)
            symbol->inst->data = symbol;
    OFZ_EACH_CHILD (entry, &program->draft->preamble) {
        const ofz_symbol *symbol =
            entry->op == SpvOpEntryPoint ? entry->entry_point->function->data : NULL;
        if (!symbol)
            continue;
        for (ofz_inst *parameter = symbol->inst->first, *next;
             parameter->op == SpvOpFunctionParameter; parameter = next) {
            next = parameter->next;
            adapt(program, parameter);
        }
        if (symbol->declaration)
            describe(program, entry, symbol->declaration);
        if (symbol->launch_bounds[0])
            put_list(program, "bounds", entry->text,
                     ofz_arena_format(program->arena, "%u,%u,", symbol->launch_bounds[0],
                                      symbol->launch_bounds[1]));
    }
}
