/* How a function runs when several work-items, its lanes, go through it together.
 *
 * The function, with the calls that are inlined, becomes blocks of nodes. The blocks are put in an
 * order in which every branch goes forward, but for the one at the end of each loop. The lanes then
 * always run the earliest block that any of them wants. Those that want a later one wait at its
 * start, and such a block is a meeting. So lanes that part come together again as soon as they can.
 *
 * Each value has a shape, which says how it differs between the lanes. A branch on a uniform value
 * parts no lanes, and needs no meeting. */
#ifndef OFZ_COMPILE_FLOW_H
#define OFZ_COMPILE_FLOW_H

#include "compile/flow/facts.h"

#define OFZ_NO_BLOCK UINT32_MAX

/* Node 0 is no node: the value is then a constant, or a variable of the module. */
typedef struct ofz_value {
    const ofz_definition *definition;
    uint32_t node;
} ofz_value;

typedef struct ofz_shape {
    enum { OFZ_UNSET, OFZ_UNIFORM, OFZ_LINEAR, OFZ_VARYING } kind;
    /* A linear value grows by `stride` from each lane to the next. If it stems from a 32-bit one,
     * `widening` is the node that extended that, and it jumps where the 32 bits wrap. */
    uint32_t widening;
    int64_t stride;
} ofz_shape;

/* Where the lanes' copies of a private variable are. */
typedef enum ofz_layout {
    OFZ_SHARED,      /* all would hold the same, so there is one */
    OFZ_INTERLEAVED, /* each element is beside the same element of the next lane */
    OFZ_SEPARATE     /* each is whole, and after the one before */
} ofz_layout;

typedef enum ofz_node_kind {
    OFZ_NODE_INSTRUCTION,
    OFZ_NODE_ARGUMENT,
    OFZ_NODE_PHI,      /* also the result of an inlined call with several returns */
    OFZ_NODE_VARIABLE, /* the address of a private variable, or of a parameter's own copy */
    OFZ_NODE_COPY,     /* fills that copy; its inputs are the target and the source */
    OFZ_NODE_ID,       /* one axis of a built-in variable, which is its input */
    OFZ_NODE_OUTCOME,  /* the value of an instruction that stopped in the block before */
    OFZ_NODE_RETURN,   /* gives the function's own result */
    OFZ_NODE_BRANCH
} ofz_node_kind;

typedef struct ofz_node {
    ofz_node_kind kind;
    const uint32_t *code, *line;  /* `line` is an OpLine, or NULL */
    const ofz_definition *result; /* or NULL */
    uint32_t facts, axis;
    uint32_t scope;                    /* see ofz_flow_resolve */
    uint32_t first_input, input_count; /* one for each operand after the result */
    uint32_t block;
    uint32_t first_live, last_live; /* the blocks between which its value may be needed */
    ofz_shape shape;
    bool is_contested; /* waiting lanes may need an older value while it gets a new one */

    uint32_t variable; /* of a pointer: the private variable that it is derived from, or 0 */
    ofz_layout layout; /* of a variable */
    uint32_t element;  /* of a variable: the size of all its accesses; 0 if they differ */
} ofz_node;

/* A phi takes its value on the way to its block. */
typedef struct ofz_move {
    uint32_t phi;
    ofz_value value;
} ofz_move;

typedef struct ofz_edge {
    uint32_t to; /* for an edge back to a loop's header, this is the loop's latch */
    uint32_t first_move, move_count;
} ofz_edge;

/* A loop is the blocks from its header to its latch, an added block that leads back. The last block
 * of all, the exit, is added too. */
typedef struct ofz_block {
    const ofz_definition *label; /* of the block of SPIR-V that it is a part of, or NULL */
    uint32_t first_node, node_count;
    uint32_t first_edge, edge_count; /* true and then false; or a switch's default and then cases */
    uint32_t loop;                   /* the header of the innermost loop that it is in */
    uint32_t latch, outer_loop;      /* of a header */
    uint32_t stops_before;           /* how many earlier blocks end with a stop */
    bool ends_with_stop, parts_lanes;
    uint32_t waits_from; /* of a meeting: the earliest moment at which lanes may wait for it */
} ofz_block;

/* Time is counted in moments. A block has two: its body, and its branch. */
static inline uint32_t ofz_body_of(uint32_t block)
{
    return 2 * block;
}

static inline uint32_t ofz_branch_of(uint32_t block)
{
    return 2 * block + 1;
}

typedef struct ofz_flow_options {
    enum { OFZ_INLINE_NONE, OFZ_INLINE_COLLECTIVES, OFZ_INLINE_MOST } inlining;
    uint32_t width;  /* the number of lanes */
    bool spans_rows; /* the lanes may differ in any local id, and not only in the first */
    bool is_kernel;  /* so that all lanes have the same arguments */
    bool keeps_variables_separate;
    /* Every lane makes one access to memory before any makes the next, as on a GPU. Code that
     * requires a size of sub-group may count on that. */
    bool is_in_step;
} ofz_flow_options;

typedef struct ofz_flow {
    const ofz_calls *calls;
    const ofz_spirv_index *index;
    ofz_flow_options options;
    OFZ_VECTOR(ofz_node) nodes;
    OFZ_VECTOR(ofz_block) blocks;
    OFZ_VECTOR(ofz_edge) edges;
    OFZ_VECTOR(ofz_move) moves;
    OFZ_VECTOR(ofz_value) inputs, scopes;
    uint32_t *next_meeting; /* by moment: the first block at which lanes may be waiting */
} ofz_flow;

/* The function has a body and a summary. Free the flow whether or not this succeeds. */
offze_status ofz_flow_build(const ofz_calls *calls, const ofz_definition *function,
                            ofz_flow_options options, ofz_flow *flow);
void ofz_flow_free(ofz_flow *flow);

/* What an operand stands for in one inlined copy of its function. A scope starts with the function,
 * and has an item for each of its definitions. */
static inline ofz_value ofz_flow_resolve(const ofz_flow *flow, uint32_t scope,
                                         const ofz_definition *operand)
{
    const ofz_value *values = flow->scopes.items + scope;
    /* A kernel also owns the strings that describe it, which come before it. */
    if (operand->owner != values->definition || operand <= operand->owner ||
        !values[operand - operand->owner].definition)
        return (ofz_value){operand, 0};
    return values[operand - operand->owner];
}

static inline ofz_value ofz_input(const ofz_flow *flow, const ofz_node *node, uint32_t number)
{
    return number < node->input_count ? flow->inputs.items[node->first_input + number]
                                      : (ofz_value){flow->index->definitions, 0};
}

static inline ofz_node *ofz_input_node(const ofz_flow *flow, const ofz_node *node, uint32_t number)
{
    return &flow->nodes.items[ofz_input(flow, node, number).node];
}

static inline bool ofz_node_is(const ofz_node *node, SpvOp op)
{
    return node->kind == OFZ_NODE_INSTRUCTION && ofz_spirv_op(node->code) == op;
}

static inline bool ofz_node_copies(const ofz_node *node)
{
    return node->kind == OFZ_NODE_COPY || ofz_node_is(node, SpvOpCopyMemory) ||
           ofz_node_is(node, SpvOpCopyMemorySized);
}

/* Of a load, a store or a copy. */
static inline ofz_memory_access ofz_flow_describe_access(const ofz_flow *flow, const ofz_node *node)
{
    return node->kind == OFZ_NODE_COPY
               ? ofz_describe_own_copy(flow->index, ofz_spirv_operand(flow->index, node->code, 2))
               : ofz_describe_access(flow->index, node->code);
}

static inline bool ofz_is_meeting(const ofz_block *block)
{
    return block->waits_from != OFZ_NO_BLOCK;
}

/* Loops with `item` pointing to each of `count` items of a vector, from `first` on. */
#define OFZ_EACH_OF(item, vector, first, count)                                                    \
    for (__typeof__(*(vector).items) *(item) = (count) ? (vector).items + (first) : NULL;          \
         (item) && (item) < (vector).items + (first) + (count); (item)++)

#define OFZ_EACH_NODE(node, flow, block)                                                           \
    OFZ_EACH_OF (node, (flow)->nodes, (block)->first_node, (block)->node_count)
#define OFZ_EACH_EDGE(edge, flow, block)                                                           \
    OFZ_EACH_OF (edge, (flow)->edges, (block)->first_edge, (block)->edge_count)
#define OFZ_EACH_MOVE(move, flow, edge)                                                            \
    OFZ_EACH_OF (move, (flow)->moves, (edge)->first_move, (edge)->move_count)
#define OFZ_EACH_INPUT(input, flow, node)                                                          \
    OFZ_EACH_OF (input, (flow)->inputs, (node)->first_input, (node)->input_count)

#endif
