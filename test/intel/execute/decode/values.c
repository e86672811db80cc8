/* The instructions that only make values of other values. */
#include <string.h>

#include "decode/decoder.h"
#include "ir/constant.h"
#include "machine/actions.h"
#include "machine/operations.h"

value operate(decoder *self, operation *operation, const type *result, const value *inputs,
              size_t count)
{
    return emit_each(self, (step){do_operation, .operation = operation}, result, inputs, count);
}

value decode_unary(decoder *self, token opcode, cursor *at)
{
    const value input = read_typed_value(self, at);
    return operate(self, operation_of(opcode), input.type, &input, 1);
}

value decode_binary(decoder *self, token opcode, cursor *at)
{
    const bool compares = is_one_of(opcode, "icmp fcmp");
    operation *operation = compares ? read_comparison(opcode, at) : operation_of(opcode);
    value inputs[2] = {read_typed_value(self, at)};
    expect(at, ",");
    const type *of = inputs[0].type;
    inputs[1] = read_value(self, at, of);
    return operate(self, operation, compares ? condition_of(self->module, of) : of, inputs, 2);
}

value decode_conversion(decoder *self, token opcode, cursor *at)
{
    const value input = read_typed_value(self, at);
    const type *result = read_type(self->module, at);
    if (is_one_of(opcode, "zext inttoptr addrspacecast")) /* the word stays as it is */
        return (value){result, input.scalars};
    return operate(self, operation_of(opcode), result, &input, 1);
}

/* The `bits` bits of a value that start at bit `first`. */
static operand bits_of(decoder *self, value whole, size_t first, int bits)
{
    const size_t each = whole.type->bits;
    size_t next = first / each;
    operand made = compute(self, "lshr", bits, (int)each, whole.scalars[next],
                           constant(self, first % each), 0);
    while (++next * each < first + bits)
        made = compute(self, "splice", bits, bits, made, whole.scalars[next],
                       constant(self, next * each - first));
    return made;
}

value decode_bitcast(decoder *self, token opcode, cursor *at)
{
    (void)opcode;
    const value input = read_typed_value(self, at);
    const type *result = read_type(self->module, at);
    if (result->bits == input.type->bits)
        return (value){result, input.scalars};
    const value made = blank_value(self, result);
    for (size_t i = 0; i < result->scalar_count; i++)
        made.scalars[i] = bits_of(self, input, i * result->bits, result->bits);
    return made;
}

value decode_select(decoder *self, token opcode, cursor *at)
{
    value inputs[3];
    for (int i = 0; i < 3; i++)
        inputs[i] = read_typed_value(self, at);
    return operate(self, operation_of(opcode), inputs[1].type, inputs, 3);
}

static value copy_of(decoder *self, value original)
{
    const value copy = blank_value(self, original.type);
    memcpy(copy.scalars, original.scalars, original.type->scalar_count * sizeof(operand));
    return copy;
}

/* `then` where the index is `position`, and elsewhere `otherwise`. */
static operand choose(decoder *self, operand index, size_t position, operand then,
                      operand otherwise)
{
    word known;
    if (is_constant(self, index, &known))
        return known == position ? then : otherwise;
    const operand matches = compute(self, "icmp_eq", 64, 64, index, constant(self, position), 0);
    return compute(self, "select", 64, 64, matches, then, otherwise);
}

value decode_element(decoder *self, token opcode, cursor *at)
{
    const value vector = read_typed_value(self, at);
    if (is(opcode, "extractelement")) {
        const operand index = read_typed_value(self, at).scalars[0];
        operand found = vector.scalars[0];
        for (size_t i = 1; i < vector.type->count; i++)
            found = choose(self, index, i, vector.scalars[i], found);
        return scalar_value(self, vector.type->element, found);
    }
    const operand element = read_typed_value(self, at).scalars[0];
    const operand index = read_typed_value(self, at).scalars[0];
    const value made = blank_value(self, vector.type);
    for (size_t i = 0; i < vector.type->count; i++)
        made.scalars[i] = choose(self, index, i, element, vector.scalars[i]);
    return made;
}

value decode_member(decoder *self, token opcode, cursor *at)
{
    const bool inserts = is(opcode, "insertvalue");
    const value whole = copy_of(self, read_typed_value(self, at));
    const value inserted = inserts ? read_typed_value(self, at) : whole;
    value part = whole;
    while (accept_comma(at)) {
        const member inner = member_at(part.type, (size_t)take_number(at));
        part = (value){inner.type, part.scalars + inner.first_scalar};
    }
    if (!inserts)
        return part;
    memcpy(part.scalars, inserted.scalars, part.type->scalar_count * sizeof(operand));
    return whole;
}

value decode_shuffle(decoder *self, token opcode, cursor *at)
{
    (void)opcode;
    value halves[2];
    for (int i = 0; i < 2; i++)
        halves[i] = read_typed_value(self, at);
    const value positions = read_typed_value(self, at);
    const size_t count = halves[0].type->count;
    const value made =
        blank_value(self, vector_of(self->module, positions.type->count, halves[0].type->element));
    for (size_t i = 0; i < positions.type->count; i++) {
        word position;
        is_constant(self, positions.scalars[i], &position);
        made.scalars[i] = halves[position / count % 2].scalars[position % count];
    }
    return made;
}
