/* A function's blocks, in the order in which the lanes of a sub-group go through them. A block
 * comes after all that lead to it, except around a loop, and a loop comes whole before what follows
 * it. Lanes that have parted thus meet again as early as they can. */
#ifndef EXECUTE_IR_FLOW_H
#define EXECUTE_IR_FLOW_H

#include "ir/text.h"
#include "storage.h"

typedef struct block {
    cursor start, end;
    uint32_t place;
    uint32_t repeat_place; /* of a loop's first block: where lanes wait for the loop's next turn */
    OFZ_VECTOR(struct block *) successors;
    unsigned visit;
} block;

typedef struct flow {
    OFZ_VECTOR(block *) blocks; /* as they are written, so the entry is first */
    names labels;
    size_t place_count;
    block **by_place; /* NULL at a place that is not used */
} flow;

/* `body` is the line after the function's first. */
flow read_flow(cursor body);
void free_flow(flow *flow);

/* A label that no block has is the entry's, which is not written if it is only a number. */
block *block_named(const flow *flow, token label);

static inline uint32_t place_of_edge(const block *from, const block *to)
{
    return to->place <= from->place ? to->repeat_place : to->place;
}

#endif
