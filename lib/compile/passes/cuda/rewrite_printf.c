/* Makes CUDA's printf OpenCL's. That wants its format and its strings in constant memory, and has
 * `l` as the only length of 64 bits. */
#include "compile/passes/pass.h"

enum { MOST_CHOICES = 16 }; /* of `?:` in each other. It also ends a loop of phis */

static bool adds_nothing(const ofz_inst *derived, size_t first_index)
{
    for (size_t i = first_index; i < derived->count; i++)
        if (ofz_is_id(derived, i) && derived->operands[i].inst->op != SpvOpConstantNull &&
            (derived->operands[i].inst->op != SpvOpConstant ||
             derived->operands[i].inst->constant->bits != 0))
            return false;
    return true;
}

static const ofz_inst *without_casts(const ofz_inst *pointer)
{
    for (;;) {
        const size_t base = pointer->op == SpvOpSpecConstantOp;
        if ((!base && !ofz_derives_pointer(pointer)) || !adds_nothing(pointer, base + 1))
            return pointer;
        pointer = pointer->operands[base].inst;
    }
}

/* NULL if it does not point to the start of a constant string. */
static char *read_text(ofz_arena *arena, const ofz_inst *pointer)
{
    pointer = without_casts(pointer);
    if (pointer->op != SpvOpVariable || pointer->count < 2 ||
        !ofz_find_decoration(pointer, SpvDecorationConstant))
        return NULL;
    const ofz_inst *all = pointer->variable->initializer;
    char *text = ofz_arena_allocate(arena, all->count + 1, 1);
    for (size_t i = 0; i < all->count; i++)
        text[i] = (char)all->operands[i].inst->constant->bits;
    return text;
}

static ofz_inst *text_type(ofz_draft *draft)
{
    return ofz_pointer_type(draft, SpvStorageClassUniformConstant, ofz_int_type(draft, 8));
}

static ofz_inst *new_text(ofz_cursor at, const char *text)
{
    ofz_draft *draft = at.draft;
    const size_t count = strlen(text) + 1;
    ofz_inst *type = OFZ_DECLARE(draft, SpvOpTypeArray, NULL, ofz_int_type(draft, 8),
                                 ofz_int_constant(draft, 64, count));
    ofz_inst *all = ofz_draft_new(draft, SpvOpConstantComposite, type, count);
    for (size_t i = 0; i < count; i++)
        all->operands[i].inst = ofz_int_constant(draft, 8, (unsigned char)text[i]);
    ofz_inst *variable = ofz_new_variable(draft, SpvStorageClassUniformConstant, type,
                                          ofz_draft_declare(draft, all));
    OFZ_DECORATE(draft, variable, ofz_number(SpvDecorationConstant));
    return ofz_cast_pointer(at, variable, text_type(draft));
}

static ofz_inst *move_string(const ofz_program *program, ofz_inst *call, ofz_inst *pointer,
                             unsigned depth)
{
    ofz_draft *draft = program->draft;
    const char *text = read_text(program->arena, pointer);
    if (text)
        return new_text(ofz_at_start(draft, ofz_function_of(call)), text);
    ofz_inst *choice = (ofz_inst *)without_casts(pointer);
    if ((choice->op != SpvOpSelect && choice->op != SpvOpPhi) || depth == MOST_CHOICES)
        ofz_refuse_at(program, call, OFFZE_ERROR_UNSUPPORTED,
                      "the %%s of a kernel's printf takes only a string literal");
    ofz_inst *moved = ofz_clone(draft, choice);
    moved->type = text_type(draft);
    OFZ_EACH_ID (operand, moved)
        if (ofz_is_pointer(operand->inst))
            operand->inst = move_string(program, call, operand->inst, depth + 1);
    return ofz_emit(ofz_before(draft, choice), moved);
}

static void rewrite(const ofz_program *program, ofz_inst *call)
{
    ofz_inst **argument = call->extended->arguments, **end = argument + call->count - 2;
    char *format = read_text(program->arena, *argument), *out = format;
    if (!format)
        ofz_refuse_at(program, call, OFFZE_ERROR_UNSUPPORTED,
                      "the format of a kernel's printf must be a string literal");
    for (const char *in = format; *in;) {
        if ((*out++ = *in++) != '%')
            continue;
        while (*in && strchr("-+ #0123456789.h", *in))
            *out++ = *in++;
        const size_t lengths = strspn(in, "lLjzt");
        const char letter = *(in += lengths);
        if (letter != '%' && (!letter || !strchr("diouxXfFeEgGaAcsp", letter) || ++argument == end))
            ofz_refuse_at(program, call, OFFZE_ERROR_UNSUPPORTED,
                          "a kernel's printf has no value, or no meaning, for %%%.1s", in);
        if (lengths > 0 && strchr("diouxX", letter))
            *out++ = 'l';
        if (letter == 's')
            *argument = move_string(program, call, *argument, 0);
        *out++ = *in++;
    }
    *out = '\0';
    call->extended->arguments[0] = new_text(ofz_before(program->draft, call), format);
}

void ofz_rewrite_printf(ofz_program *program)
{
    OFZ_EACH_WITHIN (inst, &program->draft->functions)
        if (ofz_is_printf(inst))
            rewrite(program, inst);
}
