#include "decode/decoder.h"

#include "ir/constant.h"
#include "machine/actions.h"
#include "machine/operations.h"
#include "stop.h"

operand emit(decoder *self, step step)
{
    step.out = register_operand(self->made.register_count++);
    PUSH(&self->steps, step);
    return step.out;
}

operand compute(decoder *self, const char *operation, int bits, int input_bits, operand a,
                operand b, operand c)
{
    return emit(self,
                (step){do_operation, .in = {a, b, c}, .bits = (uint8_t)bits,
                       .input_bits = (uint8_t)input_bits, .operation = find_operation(operation)});
}

value emit_each(decoder *self, step step, const type *result, const value *inputs, size_t count)
{
    const value made = blank_value(self, result);
    for (size_t i = 0; i < result->scalar_count; i++) {
        for (size_t k = 0; k < count && k < MAX_INPUTS; k++)
            step.in[k] = inputs[k].scalars[inputs[k].type->kind < VECTOR ? 0 : i];
        step.bits = scalar_at(result, i, NULL)->bits;
        step.input_bits = count && inputs[0].type->bits ? inputs[0].type->bits : step.bits;
        made.scalars[i] = emit(self, step);
    }
    return made;
}

void emit_move(decoder *self, operand first, value from)
{
    for (size_t i = 0; i < from.type->scalar_count; i++)
        PUSH(&self->steps, (step){do_operation,
                                  first + register_operand(i),
                                  {from.scalars[i]},
                                  .bits = 64,
                                  .input_bits = 64,
                                  .operation = find_operation("move")});
}

operand constant(decoder *self, word bits)
{
    struct known {
        word bits;
        operand operand;
    } *known = meaning_of(&self->constant_indices, (token){(char *)&bits, sizeof bits});
    if (known)
        return known->operand;
    known = NEW(&self->module->arena, struct known, 1);
    *known = (struct known){bits, constant_operand(self->constants.count)};
    define_name(&self->constant_indices, (token){(char *)&known->bits, sizeof bits}, known);
    row repeated;
    for (int lane = 0; lane < MAX_LANES; lane++)
        repeated.lanes[lane] = bits;
    PUSH(&self->constants, repeated);
    return known->operand;
}

bool is_constant(const decoder *self, operand operand, word *bits)
{
    *bits = operand % 2 ? self->constants.items[operand / 2].lanes[0] : 0;
    return operand % 2;
}

operand new_private_memory(decoder *self, size_t size, size_t alignment)
{
    const size_t offset = round_up(self->made.private_size, alignment);
    self->made.private_size = offset + size;
    return emit(self, (step){do_private_address, .number = offset});
}

value blank_value(decoder *self, const type *of)
{
    return (value){of, NEW(&self->module->arena, operand, of->scalar_count)};
}

value new_registers(decoder *self, const type *of)
{
    const value made = blank_value(self, of);
    for (size_t i = 0; i < of->scalar_count; i++)
        made.scalars[i] = register_operand(self->made.register_count++);
    return made;
}

value scalar_value(decoder *self, const type *of, operand scalar)
{
    if (of->scalar_count != 1)
        stop("Intel's IR has a vector where only a scalar is supported");
    const value made = blank_value(self, of);
    made.scalars[0] = scalar;
    return made;
}

value read_value(decoder *self, cursor *at, const type *of)
{
    if (*peek(*at).start == '%') {
        const token name = take(at);
        const value *named = meaning_of(&self->values, name);
        if (!named)
            stop_at(name.start, "a value is used that the harness cannot provide");
        return *named;
    }
    word *scalars = allocate(of->scalar_count * sizeof *scalars);
    read_constant(self->module, at, of, scalars);
    const value made = blank_value(self, of);
    for (size_t i = 0; i < of->scalar_count; i++)
        made.scalars[i] = constant(self, scalars[i]);
    free(scalars);
    return made;
}

value read_typed_value(decoder *self, cursor *at)
{
    const type *of = read_type(self->module, at);
    skip_attributes(self->module, at);
    return read_value(self, at, of);
}

void define_value(decoder *self, names *names, token name, value value)
{
    define_name(names, name, arena_copy(&self->module->arena, &value, sizeof value));
}
