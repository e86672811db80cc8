/* The code that the machine runs. Like a GPU, it runs one step at a time for all the active lanes
 * of a sub-group. It knows only scalars: a vector or a struct takes a register for each one. */
#ifndef EXECUTE_MACHINE_CODE_H
#define EXECUTE_MACHINE_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_LANES = 32, MAX_INPUTS = 4 };

/* That of the widest vector. */
enum { MAX_ALIGNMENT = 128 };

/* The bits of a scalar of any type, with zeros above them. */
typedef uint64_t word;

/* A register or a constant. */
typedef struct row {
    word lanes[MAX_LANES];
} row;

/* Twice the index of a function's register, plus one if it is a constant's instead. */
typedef uint32_t operand;

static inline operand register_operand(size_t index)
{
    return (operand)(2 * index);
}

static inline operand constant_operand(size_t index)
{
    return (operand)(2 * index + 1);
}

/* Computes `count` results of `bits` bits. The first input has `input_bits`. It never traps. */
typedef void operation(word *restrict out, const word *const in[MAX_INPUTS], int count, int bits,
                       int input_bits);

typedef struct sub_group sub_group;
typedef struct step step;
typedef void action(sub_group *self, const step *step);

/* Each action says which members it uses. */
struct step {
    action *action;
    operand out, in[MAX_INPUTS];
    uint8_t bits, input_bits;
    uint8_t alignment;
    int rounding; /* as fesetround takes it */
    operation *operation;
    union {
        word number;
        const char *text;
        const struct call *call;
    };
};

/* Its registers start with its results and then its parameters. A lane that jumps waits at a
 * numbered place, and the lanes at the lowest place run next: that is how they meet again. */
typedef struct function {
    const step *steps;
    const uint32_t *places; /* the index of the step at each */
    const row *constants;
    size_t register_count, result_count, parameter_count;
    size_t private_size;
} function;

/* The results go to the registers from the step's `out` on. */
typedef struct call {
    const function *callee;
    const operand *arguments;
} call;

/* Where a parameter that the host sets lies in the launch's block of arguments. */
typedef struct parameter {
    size_t offset, size;
    bool is_local;
} parameter;

typedef struct kernel {
    const char *name;
    const function *entry;
    const parameter *parameters;
    size_t parameter_count, argument_size;
} kernel;

#endif
