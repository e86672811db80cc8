#include "compile/passes/pass.h"

#include <ctype.h>
#include <spirv/unified1/OpenCL.std.h>
#include <stdarg.h>
#include <stdio.h>

void ofz_refuse_at(const ofz_program *program, const ofz_inst *culprit, offze_status status,
                   const char *format, ...)
{
    char reason[OFZ_MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    const ofz_inst *line = culprit->line;
    for (const ofz_inst *inst = culprit; inst && !line; inst = ofz_next_within(inst, culprit))
        line = inst->line;
    *program->lacks_line = !line;
    const char *file = line ? line->source_line->file->text : "";
    while (ofz_starts_with(file, "./"))
        file += strlen("./");
    if (line)
        ofz_error_set(status, 0, "%s:%u: %s", file, (unsigned)line->source_line->number, reason);
    else
        ofz_error_set(status, 0, "%s: %s", program->files.items[culprit->module].path, reason);
    ofz_arena_fail(program->arena, status);
}

/* Only the names are wanted, and they come first, each after its length. */
const char *ofz_source_name(ofz_arena *arena, const char *symbol)
{
    if (!ofz_starts_with(symbol, "_Z"))
        return symbol;
    const bool is_nested = symbol[2] == 'N';
    const char *name = NULL, *at = symbol + 2 + strspn(symbol + 2, "NLKV");
    if (ofz_starts_with(at, "U3AS")) /* the space of a member function's object */
        at += strlen("U3AS4") + strspn(at + strlen("U3AS4"), "KV");
    while (isdigit((unsigned char)*at) && (is_nested || !name)) {
        char *start;
        const size_t stated = strtoul(at, &start, 10), length = strnlen(start, stated);
        name = ofz_arena_format(arena, "%s%s%.*s", name ? name : "", name ? "::" : "", (int)length,
                                start);
        at = start + length + (is_nested && start[length] == 'L');
    }
    return name ? name : symbol;
}

bool ofz_calls_declared(const ofz_inst *inst, const char *name)
{
    return inst->op == SpvOpFunctionCall && !ofz_entry_block(inst->call->function) &&
           strcmp(ofz_name_of(inst->call->function), name) == 0;
}

bool ofz_is_printf(const ofz_inst *inst)
{
    return inst->op == SpvOpExtInst && !ofz_is_debug(inst) &&
           inst->extended->number == OpenCLstd_Printf;
}

void ofz_spread_to_callers(ofz_draft *draft)
{
    ofz_insts calls = {0};
    OFZ_EACH_WITHIN (inst, &draft->functions)
        if (inst->op == SpvOpFunctionCall)
            OFZ_PUSH(draft->arena, &calls, inst);
    /* Callees come before their callers or after them, so the rounds go both ways in turn. */
    for (size_t round = 0, changes = 1; changes > 0; round++) {
        changes = 0;
        for (size_t i = 0; i < calls.count; i++) {
            const ofz_inst *call = calls.items[round % 2 ? calls.count - 1 - i : i];
            ofz_inst *caller = ofz_function_of(call);
            changes += (call->call->function->mark & ~caller->mark) != 0;
            caller->mark |= call->call->function->mark;
        }
    }
}

bool ofz_are_alike(const ofz_inst *a, const ofz_inst *b)
{
    if (a == b)
        return true;
    if (!a || !b || a->op != b->op || a->count != b->count || a->op == SpvOpVariable ||
        a->op == SpvOpFunction || !ofz_are_alike(a->type, b->type))
        return false;
    if (a->op == SpvOpTypePointer)
        return a->pointer_type->storage == b->pointer_type->storage;
    for (size_t i = 0; i < a->count; i++)
        if (ofz_is_id(a, i) ? !ofz_are_alike(a->operands[i].inst, b->operands[i].inst)
                            : a->operands[i].literal != b->operands[i].literal)
            return false;
    return true;
}

ofz_inst *ofz_cast_address(ofz_draft *draft, ofz_inst *address, ofz_inst *type)
{
    return address->type == type
               ? address
               : OFZ_DECLARE(draft, SpvOpSpecConstantOp, type, ofz_number(SpvOpBitcast), address);
}

ofz_inst *ofz_base_of_address(const ofz_inst *address)
{
    while (address->op == SpvOpSpecConstantOp)
        address = address->constant_op->first;
    return (ofz_inst *)address;
}

ofz_inst *ofz_move_address(ofz_cursor at, const ofz_inst *address, ofz_inst *base)
{
    if (address->op != SpvOpSpecConstantOp)
        return base;
    ofz_inst *step =
        ofz_draft_new(at.draft, (SpvOp)address->constant_op->op, address->type, address->count - 1);
    memcpy(step->operands, address->operands + 1, step->count * sizeof *step->operands);
    step->unary->value = ofz_move_address(at, step->unary->value, base);
    return ofz_emit(at, step);
}

ofz_inst *ofz_new_variable(ofz_draft *draft, SpvStorageClass storage, ofz_inst *type,
                           ofz_inst *initializer)
{
    ofz_inst *variable = OFZ_DECLARE(draft, SpvOpVariable, ofz_pointer_type(draft, storage, type),
                                     ofz_number(storage), initializer);
    variable->count -= !initializer;
    return variable;
}
