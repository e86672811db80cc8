/* The form of a kernel that runs for a gang (see kernels/built_ins/cpu_gangs.h).
 *
 * A C compiler vectorizes only inner loops whose addresses it can follow. So the kernel's flow says
 * which values are uniform or linear, and those are computed once. The rest of each block becomes
 * short loops over the lanes, which any compiler vectorizes. Branches work on masks of lanes.
 *
 * At a barrier the gang's function returns, and is later resumed. What lives across a barrier is in
 * the gang's frame. A function with barriers that is not inlined has a frame inside its caller's.
 */
#ifndef OFZ_COMPILE_CPU_GANG_H
#define OFZ_COMPILE_CPU_GANG_H

#include "compile/translate/translator.h"

/* How a node is carried out. */
typedef enum ofz_manner {
    OFZ_SKIPPED,
    OFZ_ONCE,       /* for lane 0 */
    OFZ_IN_LANES,   /* in a loop over all lanes, to be vectorized */
    OFZ_IN_TURN,    /* in a loop over the active lanes */
    OFZ_AS_RUN,     /* a load or a store of neighbouring items */
    OFZ_AS_STRIDES, /* the same, of items that are evenly apart */
    OFZ_AS_GATHER,
    OFZ_AS_WORDS, /* a copy to or from an interleaved variable */
    OFZ_AS_MATH,  /* a call of the vector library */
    OFZ_TOGETHER  /* a collective */
} ofz_manner;

typedef struct ofz_slot {
    ofz_manner manner;
    uint32_t loop; /* the number of the loop over lanes that it shares with others, or 0 */
    bool is_used;
    bool has_home; /* without one, a varying value is only a variable of its loop */
    bool is_hot;   /* a loop without stops works on it */
} ofz_slot;

typedef struct ofz_gang {
    ofz_values values; /* first, so that a pointer to it leads here */
    ofz_translator *translator;
    const ofz_definition *function;
    size_t kernel; /* its number, since each kernel has functions of its own */
    ofz_flow flow;
    ofz_slot *slots; /* by node */
    uint32_t *order; /* in the places of each block's nodes: those nodes, as they are written */

    /* The node that is being written, its loop, and whether `l` may be other than 0. */
    const ofz_node *node;
    uint32_t loop;
    bool is_in_lane;
} ofz_gang;

static inline uint32_t ofz_node_number(const ofz_gang *self, const ofz_node *node)
{
    return (uint32_t)(node - self->flow.nodes.items);
}

static inline ofz_slot *ofz_slot_of(const ofz_gang *self, const ofz_node *node)
{
    return &self->slots[ofz_node_number(self, node)];
}

/* Only functions with collectives are inlined into these, and none of their loops is vectorized.
 * That is for debuggers, and for kernels so long that anything else would take minutes to compile.
 */
static inline bool ofz_is_plain(const ofz_gang *self)
{
    return self->flow.options.inlining != OFZ_INLINE_MOST;
}

static inline bool ofz_calls_gang(const ofz_node *node)
{
    return ofz_node_is(node, SpvOpFunctionCall) && node->facts & OFZ_FACT_COLLECTIVE;
}

/* manners.c */

ofz_manner ofz_choose_manner(const ofz_gang *self, const ofz_node *node);

/* The shortest row of work-items for which the gang is expected to be faster than they are one by
 * one, or 0 if it never is. */
uint32_t ofz_find_shortest_row(const ofz_gang *self);

/* Whether the gang gives the very bits that its work-items would give one by one. */
bool ofz_rounds_as_items_do(const ofz_gang *self);

/* schedule.c. Free the gang whether or not this succeeds. */
offze_status ofz_gang_schedule(ofz_translator *translator, const ofz_definition *function,
                               size_t kernel, ofz_flow_options options, ofz_gang *gang);
void ofz_gang_free(ofz_gang *gang);

/* homes.c */

/* Whether a stop lies between two blocks' starts. */
static inline bool ofz_stops_between(const ofz_gang *self, uint32_t first, uint32_t last)
{
    return self->flow.blocks.items[last].stops_before > self->flow.blocks.items[first].stops_before;
}

/* Declares those that are in the frame, or else those that are not. */
void ofz_declare_homes(const ofz_gang *self, bool of_frame);

/* Copies the hot values that live across the stop at a block's end into the frame, or back. */
void ofz_put_saving(const ofz_gang *self, uint32_t block, bool restores);
void ofz_put_home(const ofz_gang *self, const ofz_node *node);

/* The 32 bits that a widening node extends in lane 0, as a number that wraps after all ones. */
void ofz_put_start(const ofz_gang *self, const ofz_node *widening);

/* The value in lane `l`, or one component of it. This is also the gang's ofz_values. */
void ofz_put_gang_value(ofz_gang *self, ofz_value value, uint32_t component);
void ofz_put_operand(ofz_values *values, const ofz_definition *operand, uint32_t component);

/* Stores a variable, `prefix` and a number, as lane `l` of a node's home. If `lanes` is not NULL,
 * only the lanes of that mask change. */
void ofz_put_homecoming(const ofz_gang *self, const ofz_node *node, char prefix, uint32_t number,
                        const char *lanes);

/* statements.c */
void ofz_put_block_body(ofz_gang *self, const ofz_block *block);

/* The name of a gang's function or of its frame's type. */
void ofz_put_gang_name(const ofz_gang *self, const char *kind, const ofz_definition *function);

/* branches.c */
void ofz_declare_waits(const ofz_gang *self, bool of_frame);
void ofz_put_gang_blocks(ofz_gang *self);

/* functions.c: writes the function and its frame, after those of the functions that it calls. */
void ofz_define_gang(ofz_gang *self);

/* entry.c */
void ofz_define_cpu_entry(ofz_translator *translator, const ofz_entry *entry);

#endif
