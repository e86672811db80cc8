/* Literals, addresses of variables, and constant expressions of those. */
#ifndef EXECUTE_IR_CONSTANT_H
#define EXECUTE_IR_CONSTANT_H

#include "ir/type.h"

/* Fills in a word for each scalar of the type. */
void read_constant(module *module, cursor *at, const type *of, word *scalars);

/* The operation of an instruction that converts one value or combines two, or else NULL. */
operation *operation_of(token opcode);

#define CONVERSIONS                                                                                \
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr addrspacecast"
#define BINARY_OPCODES                                                                             \
    "add sub mul udiv sdiv urem srem and or xor shl lshr ashr fadd fsub fmul fdiv frem"

/* Takes the rest of the name of a comparison, such as "fast olt" after "fcmp". */
operation *read_comparison(token opcode, cursor *at);

#endif
