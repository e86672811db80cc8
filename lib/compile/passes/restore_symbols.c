/* Undoes what lib/compile/bitcode did to get the files through llvm-spirv. Each symbol finds its
 * instruction and gets its name back, and stand-ins and first values go. A kernel gets its
 * variant's suffix, and loses the function that llvm-spirv wrapped around it, unless other kernels
 * call it. */
#include "compile/passes/pass.h"

enum { IS_CALLED = 1, IS_CALLED_AGAIN };

/* `rest` is what follows the number. */
static ofz_symbol *find_symbol(const ofz_program *program, const char *name, char **rest)
{
    if (!ofz_starts_with(name, OFZ_SYMBOL_PREFIX))
        return NULL;
    const size_t number = strtoul(name + strlen(OFZ_SYMBOL_PREFIX), rest, 10);
    return number < program->symbols.count ? &program->symbols.items[number] : NULL;
}

static void restore(const ofz_program *program, ofz_inst *inst)
{
    ofz_symbol *symbol = find_symbol(program, ofz_name_of(inst), NULL);
    if (symbol) {
        symbol->inst = inst;
        ofz_set_name(program->draft, inst, symbol->name);
    }
    if (symbol || ofz_entry_block(inst))
        ofz_remove_decorations(inst, SpvDecorationLinkageAttributes);
}

static const char *kernel_name(const ofz_program *program, const ofz_symbol *symbol)
{
    return ofz_arena_format(program->arena, "%s%s", symbol->name,
                            program->files.items[symbol->file].suffix);
}

/* Such a string reads "kernel_arg_type.KERNEL.float*,float,". */
static void restore_list(const ofz_program *program, ofz_inst *string)
{
    const char *dot = strchr(string->text, '.');
    char *rest;
    const ofz_symbol *symbol = ofz_starts_with(string->text, "kernel_arg_") && dot
                                   ? find_symbol(program, dot + 1, &rest)
                                   : NULL;
    if (symbol && symbol->linkage == OFZ_UNDEFINED)
        ofz_remove(string);
    else if (symbol)
        string->text = ofz_arena_format(program->arena, "%.*s.%s%s", (int)(dot - string->text),
                                        string->text, kernel_name(program, symbol), rest);
}

static void unwrap(const ofz_program *program, ofz_inst *entry, ofz_inst *kernel)
{
    ofz_inst *wrapper = entry->entry_point->function;
    if (kernel->mark == IS_CALLED) {
        for (ofz_inst *note = wrapper->notes, *next; note; note = next) {
            next = note->next;
            if (note->op == SpvOpExecutionMode)
                ofz_add_note(kernel, note, NULL);
        }
        ofz_replace(wrapper, kernel);
        return;
    }
    ofz_set_name(program->draft, wrapper, ofz_name_of(kernel));
    for (ofz_inst *outer = wrapper->first, *inner = kernel->first; inner->op != SpvOpLabel;
         outer = outer->next, inner = inner->next)
        if (*ofz_name_of(inner))
            ofz_set_name(program->draft, outer, ofz_name_of(inner));
}

static void restore_entry_point(const ofz_program *program, ofz_inst *entry)
{
    const ofz_symbol *symbol = find_symbol(program, entry->text, NULL);
    if (!symbol || !symbol->inst || symbol->linkage == OFZ_UNDEFINED) {
        ofz_remove(entry);
        return;
    }
    entry->text = kernel_name(program, symbol);
    entry->count = 2; /* the last pass lists its variables */
    if (entry->entry_point->function != symbol->inst)
        unwrap(program, entry, symbol->inst);
}

static ofz_inst *copy_in(ofz_draft *draft, const ofz_inst *original, SpvStorageClass storage)
{
    ofz_inst *copy =
        ofz_new_variable(draft, storage, ofz_pointee_of(original), original->variable->initializer);
    const ofz_inst *alignment = ofz_find_decoration(original, SpvDecorationAlignment);
    if (alignment)
        ofz_add_note(copy, ofz_clone(draft, alignment), NULL);
    OFZ_DECORATE(draft, copy, ofz_number(SpvDecorationConstant));
    return copy;
}

/* The subject is constant, so a copy of it in the space that the cast leads to is as good. A
 * stand-in has its subject as its `data`, and a copy for each of the two spaces after that. */
static void resolve_cast(ofz_draft *draft, ofz_inst *cast)
{
    const bool is_constant = cast->op == SpvOpSpecConstantOp;
    const uint64_t op = is_constant ? cast->constant_op->op : cast->op;
    if (op != SpvOpGenericCastToPtr)
        return;
    const ofz_inst *source = is_constant ? cast->constant_op->first : cast->unary->value;
    while (source->op == SpvOpBitcast)
        source = source->unary->value;
    ofz_inst **known = source->op == SpvOpVariable ? source->data : NULL;
    if (!known)
        return;
    const SpvStorageClass storage = (SpvStorageClass)cast->type->pointer_type->storage;
    ofz_inst **copy = &known[1 + (storage == SpvStorageClassFunction)];
    *copy = *copy ? *copy : copy_in(draft, known[0], storage);
    ofz_replace(cast, ofz_cast_address(draft, *copy, cast->type));
}

static void resolve_spare(const ofz_program *program, const ofz_symbol *spare)
{
    ofz_symbol *subject = &program->symbols.items[spare->subject];
    if (!spare->inst || !subject->inst)
        return;
    ofz_set_name(program->draft, spare->inst, subject->name);
    if (spare->role == OFZ_FIRST_VALUE) {
        subject->inst->variable->initializer = spare->inst->variable->initializer;
        subject->inst->count = 2;
        ofz_remove(spare->inst);
    } else if (!ofz_find_decoration(subject->inst, SpvDecorationConstant)) {
        return; /* it stays undefined, which is an error if it is used */
    } else if (spare->inst->variable->storage != SpvStorageClassGeneric) {
        ofz_replace(spare->inst,
                    copy_in(program->draft, subject->inst, SpvStorageClassCrossWorkgroup));
    } else {
        ofz_inst **known = spare->inst->data = ofz_arena_allocate(program->arena, 3, sizeof *known);
        known[0] = subject->inst;
    }
}

void ofz_restore_symbols(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    OFZ_EACH_WITHIN (inst, &draft->all) {
        if (inst->op == SpvOpFunction || inst->op == SpvOpVariable)
            restore(program, inst);
        if (inst->op == SpvOpFunctionCall)
            inst->call->function->mark = inst->call->function->mark ? IS_CALLED_AGAIN : IS_CALLED;
    }
    OFZ_EACH_CHILD (inst, &draft->preamble) {
        if (inst->op == SpvOpEntryPoint)
            restore_entry_point(program, inst);
        else if (inst->op == SpvOpString)
            restore_list(program, inst);
    }
    OFZ_EACH (symbol, &program->symbols)
        if (symbol->role != OFZ_OF_SOURCE)
            resolve_spare(program, symbol);
    OFZ_EACH_WITHIN (inst, &draft->all)
        resolve_cast(draft, inst);
}
