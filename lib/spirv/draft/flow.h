/* How control flows between a function's blocks, and which of them dominate which. Seen backward, a
 * block's dominator is the nearest one that every way from it to a return passes. */
#ifndef OFZ_SPIRV_DRAFT_FLOW_H
#define OFZ_SPIRV_DRAFT_FLOW_H

#include "spirv/draft/draft.h"

typedef OFZ_VECTOR(struct ofz_node *) ofz_nodes;

typedef struct ofz_node {
    ofz_inst *block; /* NULL for the root */
    ofz_nodes ahead, behind;
    struct ofz_node *dominator; /* NULL if the root does not reach it. The root is its own */
    ofz_nodes frontier;         /* where its dominance ends */
    size_t rank;                /* its place in `reached`, from 1 */
    size_t visit;
} ofz_node;

typedef struct ofz_flow {
    ofz_arena *arena;
    ofz_node *nodes;   /* the first is the root, which leads to the entry or to the returns */
    ofz_nodes reached; /* each before the one by which it was reached */
    size_t visits;
} ofz_flow;

typedef enum ofz_direction { OFZ_FORWARD, OFZ_BACKWARD } ofz_direction;

/* It numbers the blocks, from 1, in their marks. */
ofz_flow ofz_find_flow(ofz_arena *arena, const ofz_inst *function, ofz_direction direction);

static inline ofz_node *ofz_node_of(const ofz_flow *flow, const ofz_inst *block)
{
    return &flow->nodes[block->mark];
}

/* The frontiers of the nodes, those of the frontiers, and so on. Forward, these are where values
 * from the nodes meet others. Backward, they have the branches that decide whether a node runs. */
ofz_nodes ofz_whole_frontier(ofz_flow *flow, const ofz_nodes *nodes);

#endif
