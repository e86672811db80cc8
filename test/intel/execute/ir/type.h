/* LLVM's types, laid out as on a 64-bit SPIR target. */
#ifndef EXECUTE_IR_TYPE_H
#define EXECUTE_IR_TYPE_H

#include "ir/module.h"

typedef enum type_kind { VOID, INTEGER, REAL, POINTER, VECTOR, ARRAY, STRUCT } type_kind;

enum { LOCAL_SPACE = 3 };

typedef struct type {
    type_kind kind;
    uint8_t bits; /* of a scalar, or of a vector's elements */
    unsigned space;
    size_t size, alignment;
    size_t scalar_count;
    size_t count;                 /* of elements or members */
    const struct type *element;   /* of a vector or an array */
    const struct member *members; /* of a struct */
} type;

typedef struct member {
    const type *type;
    size_t offset, first_scalar;
} member;

/* Skips any flags and attributes before the type. */
const type *read_type(module *module, cursor *at);

/* Skips the attributes that may follow the type of a parameter or an argument. Gives the type that
 * it points to if that is passed by value, and otherwise NULL. */
const type *skip_attributes(module *module, cursor *at);

/* A member of a struct, or an element of anything else. */
member member_at(const type *whole, size_t index);

/* The scalars of a type are numbered in the order of their offsets. `offset` may be NULL. */
const type *scalar_at(const type *whole, size_t index, size_t *offset);

const type *vector_of(module *module, size_t count, const type *element);

/* The type of a comparison of this one. */
const type *condition_of(module *module, const type *compared);

#endif
