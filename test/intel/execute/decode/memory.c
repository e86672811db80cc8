/* The instructions that make and use addresses. */
#include <string.h>

#include "decode/decoder.h"
#include "machine/actions.h"
#include "machine/numbers.h"
#include "stop.h"

static size_t alignment_in_line(cursor at)
{
    at = find_in_line(at, ", align ");
    if (!at)
        return 1;
    at += strlen(", align ");
    return (size_t)take_number(&at);
}

value decode_alloca(decoder *self, token opcode, cursor *at)
{
    const type *allocated = read_type(self->module, at);
    const size_t alignment = alignment_in_line(*at);
    word count = 1;
    if (accept_comma(at) && !is(peek(*at), "align") &&
        !is_constant(self, read_typed_value(self, at).scalars[0], &count))
        stop_at(opcode.start, "an array of variable length is not supported");
    cursor pointer = "ptr";
    return scalar_value(self, read_type(self->module, &pointer),
                        new_private_memory(self, count * allocated->size, alignment));
}

value decode_address(decoder *self, token opcode, cursor *at)
{
    const type *target = read_type(self->module, at);
    const value base = read_typed_value(self, at);
    operand address = base.scalars[0];
    word offset = 0;
    for (bool is_first = true; accept_comma(at); is_first = false) {
        const value index = read_typed_value(self, at);
        if (index.type->kind == VECTOR)
            stop_at(opcode.start, "a vector of addresses is not supported");
        word known;
        const bool is_known = is_constant(self, index.scalars[0], &known);
        const size_t position = (size_t)as_signed(known, index.type->bits);
        offset += is_first ? position * target->size : member_at(target, position).offset;
        target = is_first ? target : member_at(target, position).type;
        if (!is_known)
            address = compute(self, "index", 64, index.type->bits, index.scalars[0],
                              constant(self, target->size), address);
    }
    if (offset)
        address = compute(self, "add", 64, 64, address, constant(self, offset), 0);
    return scalar_value(self, base.type, address);
}

/* A GPU needs each scalar aligned, if the code says that it is, but not a whole vector. */
static step access_to(const type *whole, size_t index, operand address, size_t alignment)
{
    size_t offset;
    const type *scalar = scalar_at(whole, index, &offset);
    if (whole->kind == VECTOR && scalar->bits != 8 * scalar->size)
        stop("Intel's IR keeps a vector of %d-bit elements in memory", scalar->bits);
    const size_t limits = alignment | scalar->size | offset;
    return (step){.in = {address},
                  .bits = scalar->bits,
                  .alignment = (uint8_t)(limits & -limits),
                  .number = offset};
}

value emit_load(decoder *self, const type *of, operand address, size_t alignment)
{
    const value made = blank_value(self, of);
    for (size_t i = 0; i < of->scalar_count; i++) {
        step load = access_to(of, i, address, alignment);
        load.action = do_load;
        made.scalars[i] = emit(self, load);
    }
    return made;
}

void emit_store(decoder *self, value stored, operand address, size_t alignment)
{
    for (size_t i = 0; i < stored.type->scalar_count; i++) {
        step store = access_to(stored.type, i, address, alignment);
        store.action = do_store;
        store.in[1] = stored.scalars[i];
        PUSH(&self->steps, store);
    }
}

value decode_load(decoder *self, token opcode, cursor *at)
{
    (void)opcode;
    const type *loaded = read_type(self->module, at);
    const operand address = read_typed_value(self, at).scalars[0];
    return emit_load(self, loaded, address, alignment_in_line(*at));
}

value decode_store(decoder *self, token opcode, cursor *at)
{
    (void)opcode;
    const value stored = read_typed_value(self, at);
    const operand address = read_typed_value(self, at).scalars[0];
    emit_store(self, stored, address, alignment_in_line(*at));
    return (value){0};
}
