/* Random programs about control flow: barriers under branches that a whole group takes, and
 * sub-group functions after loops that its work-items leave at different times.
 *
 * Each program keeps OpenCL's rules, and has one right result. A seed gives its tree, from which
 * write.c makes a kernel and interpret.c that result. */
#ifndef OFZ_TEST_FLOW_PROGRAM_H
#define OFZ_TEST_FLOW_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The work-items that agree on a value, or that reach a statement together. */
typedef enum scope { GROUP, SUB_GROUP, ITEM, SCOPE_COUNT } scope;

enum {
    MAX_ITEMS = 96, /* in a group */
    GROUPS = 2,
    INPUTS = 1024,
    MAX_LOOP_DEPTH = 3,
    MAX_FUNCTIONS = 3,
    ARRAY_LENGTH = 8,

    /* A function's variables are these, by scope, and then the counters of its loops. */
    VARIABLES_IN_SCOPE = 3,
    FIRST_COUNTER = SCOPE_COUNT * VARIABLES_IN_SCOPE,
    VARIABLE_COUNT = FIRST_COUNTER + MAX_LOOP_DEPTH,

    /* The outputs are rows, with a number for each work-item. */
    STORED_ROWS = 3,
    RESULT_ROW = STORED_ROWS,
    SUB_GROUP_ROW,
    LANE_ROW,
    ROW_COUNT
};

/* The comments name a node's number and its parts a, b and c. All values are of type uint. */
typedef enum kind {
    CONSTANT, /* number */
    VARIABLE, /* number */
    GROUP_ID,
    GROUP_SIZE,
    SUB_GROUP_ID,
    LOCAL_X,
    LOCAL_LINEAR_ID,
    INPUT,     /* at a */
    NEIGHBOUR, /* the input at number plus the work-item's x, times number modulo 3 */
    ELEMENT,   /* of the private array, at a */
    SUM,
    DIFFERENCE,
    PRODUCT,
    QUOTIENT,
    EXCLUSIVE_OR,
    SHIFT,
    LESS,
    CHOICE, /* b if a is odd, and else c */

    /* These assign to the variable `number`. */
    ASSIGNMENT, /* a */
    CALL,       /* of the function `target`, with a for the group and b for the work-item */
    EXCHANGE,   /* the a of work-item b, through local memory */
    GROUP_SUM,  /* of a, as in all that follow */
    GROUP_SCAN,
    SUB_GROUP_MAX,
    SUB_GROUP_SCAN,
    BALLOT,
    SHUFFLE, /* from lane b */

    SET_ELEMENT, /* at a, to b */
    STORE,       /* a, in row `number` */
    RETRY,       /* adds a to a total, in a loop that retries an atomic */
    BRANCH,      /* to b if `number` divides a, and else to c */
    SWITCH,      /* to b, c or neither, by a modulo 3 */
    LOOP,        /* b, for a modulo 5 turns, which the variable `number` counts */
    BREAK,       /* the loop `target`, as in the next */
    CONTINUE,
    RETURN
} kind;

typedef struct node {
    kind kind;
    uint32_t number;
    const struct node *a, *b, *c, *target;
    const struct node *next; /* statement */
} node;

/* A function is a node whose `a` is its body and whose `number` is its place. The last is what the
 * kernel calls. Each gives a hash of its variables. */
typedef struct program {
    uint64_t seed;
    bool has_barriers, has_sub_groups;
    uint32_t function_count, node_count;
    node functions[MAX_FUNCTIONS], nodes[1 << 14];
} program;

void make_program(uint64_t seed, program *made);

/* As the kernel flow_SEED(in, out, total). */
void write_program(const program *it, FILE *out);

typedef struct launch {
    uint32_t width, height; /* of a group */
    uint32_t in[INPUTS], out[ROW_COUNT * GROUPS * MAX_ITEMS], total;
} launch;

/* The device chooses the sub-groups, so the rows that tell of them must be filled in already. */
void interpret_program(const program *it, launch *run);

#endif
