/* Where a module allows it, Intel's optimizer splits each `mad` into a product and a sum, and its
 * code generator fuses them again. The accuracy of the built-in functions depends on that. So a
 * product that has no other use is fused with its sum here too. */
#include "decode/decoder.h"
#include "ir/constant.h"
#include "machine/operations.h"

typedef struct product {
    cursor factors;
    size_t mentions; /* its definition is one */
} product;

static void note_product(decoder *self, cursor line)
{
    const token name = take(&line);
    if (*name.start != '%' || !accept(&line, "=") || !accept(&line, "fmul"))
        return;
    const product found = {line, 0};
    define_name(&self->products, name, arena_copy(&self->module->arena, &found, sizeof found));
}

void find_products(decoder *self)
{
    if (!self->module->allows_fusion)
        return;
    OFZ_EACH (each, &self->flow.blocks)
        for (cursor line = (*each)->start; line < (*each)->end; line = next_line(line))
            note_product(self, line);
    OFZ_EACH (each, &self->flow.blocks)
        for (cursor at = (*each)->start; at < (*each)->end; at++) {
            product *mentioned = *at == '%' ? meaning_of(&self->products, peek(at)) : NULL;
            if (mentioned)
                mentioned->mentions++;
        }
}

/* Gives NULL unless the value there is a product that is used once. */
static cursor factors_of(const decoder *self, cursor term)
{
    const product *found = meaning_of(&self->products, peek(term));
    return found && found->mentions == 2 ? found->factors : NULL;
}

value decode_sum(decoder *self, token opcode, cursor *at)
{
    const type *of = read_type(self->module, at);
    const cursor left_factors = factors_of(self, *at);
    value terms[2] = {read_value(self, at, of)};
    expect(at, ",");
    cursor factors = left_factors ? left_factors : factors_of(self, *at);
    terms[1] = read_value(self, at, of);
    if (!factors)
        return operate(self, operation_of(opcode), of, terms, 2);

    value inputs[3] = {read_typed_value(self, &factors), [2] = terms[left_factors ? 1 : 0]};
    expect(&factors, ",");
    inputs[1] = read_value(self, &factors, of);
    value *subtracted = &inputs[left_factors ? 2 : 0];
    if (is(opcode, "fsub"))
        *subtracted = operate(self, find_operation("fneg"), of, subtracted, 1);
    return operate(self, find_operation("fma"), of, inputs, 3);
}
