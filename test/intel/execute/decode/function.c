/* A function's parameters and blocks, and which decoder each instruction goes to. */
#include <string.h>

#include "decode/decoder.h"
#include "ir/constant.h"
#include "ir/metadata.h"
#include "machine/actions.h"

static const struct {
    const char *opcodes;
    instruction_decoder *decode;
} decoders[] = {
    {"fadd fsub", decode_sum},
    {BINARY_OPCODES " icmp fcmp", decode_binary},
    {"call tail notail", decode_call},
    {CONVERSIONS, decode_conversion},
    {"bitcast", decode_bitcast},
    {"fneg freeze", decode_unary},
    {"select", decode_select},
    {"extractelement insertelement", decode_element},
    {"extractvalue insertvalue", decode_member},
    {"shufflevector", decode_shuffle},
    {"alloca", decode_alloca},
    {"getelementptr", decode_address},
    {"load", decode_load},
    {"store", decode_store},
    {"phi", decode_phi},
    {"br", decode_branch},
    {"switch", decode_switch},
    {"ret", decode_return},
    {"unreachable", decode_unreachable},
};

/* Gives the line after the instruction, which may have several. */
static cursor decode_instruction(decoder *self, cursor at)
{
    const token name = *peek(at).start == '%' ? take(&at) : (token){0};
    accept(&at, "=");
    const token opcode = take(&at);
    for (size_t i = 0; i < OFZ_COUNT(decoders); i++) {
        if (!is_one_of(opcode, decoders[i].opcodes))
            continue;
        const value result = decoders[i].decode(self, opcode, &at);
        if (name.length)
            define_value(self, &self->values, name, result);
        return next_line(at);
    }
    stop_at(opcode.start, "the instruction is not supported");
}

bool read_declaration(decoder *self, cursor *at, declaration *read)
{
    if (accept(at, ")"))
        return false;
    read->type = read_type(self->module, at);
    const cursor attributes = *at;
    read->by_value = skip_attributes(self->module, at);
    const size_t length = (size_t)(*at - attributes);
    read->is_read_only = memmem(attributes, length, " read", strlen(" read")); /* -only or -none */
    read->name = take(at);
    return true;
}

void define_parameter(decoder *self, const declaration *parameter, value passed)
{
    const type *copied = parameter->by_value;
    if (copied) {
        const operand copy = new_private_memory(self, copied->size, MAX_ALIGNMENT);
        PUSH(&self->steps,
             (step){do_copy, .in = {copy, passed.scalars[0], constant(self, copied->size)}});
        passed = scalar_value(self, parameter->type, copy);
    }
    define_value(self, &self->values, parameter->name, passed);
}

cursor begin_function(decoder *self, module *module, callees *callees, token name)
{
    *self = (decoder){.module = module, .callees = callees};
    place_local_variables(module, name);
    cursor at = meaning_of(&module->functions, name);
    self->made.result_count = self->made.register_count = read_type(module, &at)->scalar_count;
    take(&at);
    expect(&at, "(");
    return at;
}

function end_function(decoder *self, cursor in_first_line)
{
    arena *arena = &self->module->arena;
    self->flow = read_flow(next_line(in_first_line));
    find_products(self);
    uint32_t *places = NEW(arena, uint32_t, self->flow.place_count);
    for (size_t place = 0; place < self->flow.place_count; place++) {
        const block *next = self->block = self->flow.by_place[place];
        if (!next)
            continue;
        places[place] = place == next->place ? (uint32_t)self->steps.count : places[next->place];
        for (cursor line = next->start; place == next->place && line < next->end;)
            line = decode_instruction(self, line);
    }
    self->made.register_count++; /* an input that a step does not use is register 0 */
    self->made.places = places;
    self->made.steps = arena_copy(arena, self->steps.items, self->steps.count * sizeof(step));
    self->made.constants =
        arena_copy(arena, self->constants.items, self->constants.count * sizeof(row));

    free_flow(&self->flow);
    forget_names(&self->values);
    forget_names(&self->incoming_values);
    forget_names(&self->constant_indices);
    forget_names(&self->products);
    ofz_vector_free(&self->steps);
    ofz_vector_free(&self->constants);
    return self->made;
}

const function *callee_named(decoder *self, token name)
{
    OFZ_EACH (known, self->callees)
        if (are_same(known->name, name))
            return known->function;
    const callee added = {name, NEW(&self->module->arena, function, 1)};
    PUSH(self->callees, added);
    return added.function;
}

static function decode_callee(module *module, callees *callees, token name)
{
    decoder self;
    const cursor first = begin_function(&self, module, callees, name);
    declaration parameter;
    for (cursor at = first; read_declaration(&self, &at, &parameter);)
        self.made.parameter_count += parameter.type->scalar_count;
    self.made.register_count += self.made.parameter_count;

    size_t next = self.made.result_count;
    for (cursor at = first; read_declaration(&self, &at, &parameter);) {
        const value passed = blank_value(&self, parameter.type);
        for (size_t i = 0; i < parameter.type->scalar_count; i++)
            passed.scalars[i] = register_operand(next++);
        define_parameter(&self, &parameter, passed);
    }
    return end_function(&self, first);
}

void decode_callees(module *module, callees *callees)
{
    for (size_t i = 0; i < callees->count; i++) { /* each may add more */
        const callee next = callees->items[i];
        *next.function = decode_callee(module, callees, next.name);
    }
}
