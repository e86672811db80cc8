/* The instructions that end a block, and phis. Every block leaves a value for each phi of each of
 * its successors, in registers that only the phi reads. It then computes where each lane goes. */
#include "decode/decoder.h"
#include "machine/actions.h"

static value incoming_value(decoder *self, token phi, const type *of)
{
    if (!meaning_of(&self->incoming_values, phi))
        define_value(self, &self->incoming_values, phi, new_registers(self, of));
    return *(value *)meaning_of(&self->incoming_values, phi);
}

value decode_phi(decoder *self, token opcode, cursor *at)
{
    cursor line = opcode.start;
    while (line[-1] != '\n')
        line--;
    const value incoming = incoming_value(self, peek(line), read_type(self->module, at));
    const value made = new_registers(self, incoming.type);
    emit_move(self, made.scalars[0], incoming);
    return made;
}

static void feed_phi(decoder *self, token phi, cursor at)
{
    const type *of = read_type(self->module, &at);
    do {
        expect(&at, "[");
        cursor candidate = at;
        while (!accept(&at, ",")) /* another block's value may not be decoded yet */
            skip(&at);
        if (block_named(&self->flow, take(&at)) == self->block) {
            const value given = read_value(self, &candidate, of);
            emit_move(self, incoming_value(self, phi, of).scalars[0], given);
            return;
        }
        expect(&at, "]");
    } while (accept_comma(&at));
    stop_at(phi.start, "a phi lacks a predecessor");
}

static void jump(decoder *self, operand place)
{
    OFZ_EACH (successor, &self->block->successors) {
        for (cursor line = (*successor)->start;; line = next_line(line)) {
            cursor at = line;
            const token name = take(&at);
            if (!accept(&at, "=") || !accept(&at, "phi"))
                break;
            feed_phi(self, name, at);
        }
    }
    PUSH(&self->steps, (step){do_jump, .in = {place}});
}

static operand read_place(decoder *self, cursor *at)
{
    accept(at, ",");
    expect(at, "label");
    return constant(self, place_of_edge(self->block, block_named(&self->flow, take(at))));
}

value decode_branch(decoder *self, token opcode, cursor *at)
{
    (void)opcode;
    if (is(peek(*at), "label")) {
        jump(self, read_place(self, at));
        return (value){0};
    }
    const operand condition = read_typed_value(self, at).scalars[0];
    const operand then = read_place(self, at);
    jump(self, compute(self, "select", 32, 32, condition, then, read_place(self, at)));
    return (value){0};
}

value decode_switch(decoder *self, token opcode, cursor *at)
{
    (void)opcode;
    const operand chooser = read_typed_value(self, at).scalars[0];
    operand place = read_place(self, at);
    for (expect(at, "["); !accept(at, "]");) {
        const operand matches =
            compute(self, "icmp_eq", 64, 64, chooser, read_typed_value(self, at).scalars[0], 0);
        place = compute(self, "select", 32, 32, matches, read_place(self, at), place);
    }
    jump(self, place);
    return (value){0};
}

value decode_return(decoder *self, token opcode, cursor *at)
{
    (void)opcode;
    if (!accept(at, "void"))
        emit_move(self, register_operand(0), read_typed_value(self, at));
    PUSH(&self->steps, (step){.action = do_return});
    return (value){0};
}

value decode_unreachable(decoder *self, token opcode, cursor *at)
{
    (void)opcode, (void)at;
    PUSH(&self->steps, (step){do_stop, .text = "it reaches code that was compiled as unreachable"});
    return (value){0};
}
