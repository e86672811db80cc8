/* The state of decoding one function, and what this folder's files do with it. */
#ifndef EXECUTE_DECODE_DECODER_H
#define EXECUTE_DECODE_DECODER_H

#include "ir/flow.h"
#include "ir/type.h"

/* Values share operands, so taking a vector apart or putting one together costs no step. */
typedef struct value {
    const type *type;
    operand *scalars;
} value;

typedef struct callee {
    token name;
    function *function;
} callee;

/* The functions that one kernel needs. */
typedef OFZ_VECTOR(callee) callees;

typedef struct decoder {
    module *module;
    callees *callees;
    flow flow;
    const block *block;
    names values, incoming_values; /* the second is what a phi's predecessors leave for it */
    names constant_indices, products;
    OFZ_VECTOR(step) steps;
    OFZ_VECTOR(row) constants;
    function made; /* its counts, so far */
} decoder;

/* decoder.c */

/* Gives the step a new register for its result, and gives that. */
operand emit(decoder *self, step step);
operand compute(decoder *self, const char *operation, int bits, int input_bits, operand a,
                operand b, operand c);
/* Emits the step once for each scalar of the result. An input that is a scalar serves them all. */
value emit_each(decoder *self, step step, const type *result, const value *inputs, size_t count);
/* Copies a value to the registers from `first` on. */
void emit_move(decoder *self, operand first, value from);

operand constant(decoder *self, word bits);
bool is_constant(const decoder *self, operand operand, word *bits);
operand new_private_memory(decoder *self, size_t size, size_t alignment);

/* The caller fills in the first one's scalars. The second has new registers, in a row. */
value blank_value(decoder *self, const type *of);
value new_registers(decoder *self, const type *of);
value scalar_value(decoder *self, const type *of, operand scalar);

value read_value(decoder *self, cursor *at, const type *of);
value read_typed_value(decoder *self, cursor *at);
void define_value(decoder *self, names *names, token name, value value);

/* Each decoder of an instruction starts after its opcode, and gives its result if it has one. */
typedef value instruction_decoder(decoder *self, token opcode, cursor *at);

/* values.c */
value operate(decoder *self, operation *operation, const type *result, const value *inputs,
              size_t count);
instruction_decoder decode_unary, decode_binary, decode_conversion, decode_bitcast, decode_select;
instruction_decoder decode_element, decode_member, decode_shuffle;

/* fusion.c. The products of a function must be found before its sums are decoded. */
void find_products(decoder *self);
instruction_decoder decode_sum;

/* memory.c */
instruction_decoder decode_alloca, decode_address, decode_load, decode_store;
value emit_load(decoder *self, const type *of, operand address, size_t alignment);
void emit_store(decoder *self, value stored, operand address, size_t alignment);

/* branches.c */
instruction_decoder decode_phi, decode_branch, decode_switch, decode_return, decode_unreachable;

/* calls.c */
instruction_decoder decode_call;

/* intrinsics.c and payload.c. These give false for a name that they do not know. */
bool decode_intrinsic(decoder *self, const char *name, const value *arguments, size_t count,
                      value *result);
bool decode_payload(decoder *self, const char *intrinsic, value *result);
bool decode_implicit_parameter(decoder *self, token name, value *result);

/* function.c */

/* Starts a function, and gives a cursor at its first parameter. */
cursor begin_function(decoder *self, module *module, callees *callees, token name);
/* Decodes its body, once the parameters have their values. */
function end_function(decoder *self, cursor in_first_line);

/* Of a parameter. */
typedef struct declaration {
    token name;
    const type *type, *by_value;
    bool is_read_only;
} declaration;

/* Gives false after the last. */
bool read_declaration(decoder *self, cursor *at, declaration *read);
/* A struct that is passed by value is copied. */
void define_parameter(decoder *self, const declaration *parameter, value passed);

/* The function of that name, which decode_callees fills in later. */
const function *callee_named(decoder *self, token name);
void decode_callees(module *module, callees *callees);

#endif
