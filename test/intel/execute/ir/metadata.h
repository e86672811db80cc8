/* The notes that Intel's compiler keeps on each function. They are a tree of metadata nodes, each
 * of which has a key, and then a value or its children. */
#ifndef EXECUTE_IR_METADATA_H
#define EXECUTE_IR_METADATA_H

#include "ir/module.h"

/* The compiler adds these after a kernel's own parameters. One that stands for a part of a struct
 * that is passed by value says which part, and any other has -1 for both. */
typedef struct implicit_parameter {
    long owner, offset;
} implicit_parameter;

typedef OFZ_VECTOR(implicit_parameter) implicit_parameters;

/* The caller frees the vector. */
implicit_parameters implicit_parameters_of(const module *module, token function);

/* Gives the local variables that the function uses the addresses that they have in it. */
void place_local_variables(module *module, token function);

#endif
