/* Orders each block's nodes so that they need few loops over the lanes, and finds which values need
 * a home. A node that only computes can wait until something needs it. */
#include "compile/cpu/gang.h"

/* Nodes that wait to be written as one loop. */
typedef struct batch {
    uint32_t *nodes;
    uint32_t count, loop;
} batch;

/* The batch `in_turn` comes before the batch `in_lanes`. */
typedef struct scheduler {
    ofz_gang *gang;
    batch in_turn, in_lanes;
    uint32_t loop_count, next; /* `next` is the next place in the gang's order */
} scheduler;

static bool only_computes(const ofz_node *node)
{
    return node->result && node->kind != OFZ_NODE_OUTCOME &&
           !(node->facts & (OFZ_FACT_USES_MEMORY | OFZ_FACT_COLLECTIVE));
}

static void choose_manners(ofz_gang *self)
{
    const ofz_flow *flow = &self->flow;
    OFZ_EACH (move, &flow->moves)
        self->slots[move->value.node].is_used = self->slots[move->value.node].has_home = true;
    for (const ofz_block *block = flow->blocks.items + flow->blocks.count;
         block-- > flow->blocks.items;) {
        for (uint32_t i = block->node_count; i-- > 0;) {
            const ofz_node *node = &flow->nodes.items[block->first_node + i];
            ofz_slot *slot = ofz_slot_of(self, node);
            if (only_computes(node) && !slot->is_used)
                continue;
            slot->manner = ofz_choose_manner(self, node);
            OFZ_EACH_INPUT (input, flow, node)
                self->slots[input->node].is_used = true;
        }
    }
}

static void flush(scheduler *self, batch *waiting)
{
    memcpy(self->gang->order + self->next, waiting->nodes, waiting->count * sizeof(uint32_t));
    self->next += waiting->count;
    waiting->count = 0;
    waiting->loop = ++self->loop_count;
}

static bool needs(const ofz_gang *gang, const ofz_node *node, const batch *waiting)
{
    OFZ_EACH_INPUT (input, &gang->flow, node)
        if (gang->slots[input->node].loop == waiting->loop)
            return true;
    return false;
}

static void schedule_node(scheduler *self, const ofz_node *node)
{
    ofz_gang *gang = self->gang;
    ofz_slot *slot = ofz_slot_of(gang, node);
    const bool needs_lanes = slot->manner != OFZ_IN_LANES && needs(gang, node, &self->in_lanes);
    const bool has_loop = slot->manner == OFZ_IN_LANES || slot->manner == OFZ_IN_TURN;
    const bool stands_alone = gang->flow.options.is_in_step && node->facts & OFZ_FACT_USES_MEMORY &&
                              !ofz_node_is(node, SpvOpLoad);
    if (needs_lanes || stands_alone ||
        (!has_loop && !(slot->manner == OFZ_ONCE && only_computes(node))))
        flush(self, &self->in_turn);
    if (needs_lanes)
        flush(self, &self->in_lanes);
    if (!has_loop) {
        gang->order[self->next++] = ofz_node_number(gang, node);
        return;
    }
    batch *joined = slot->manner == OFZ_IN_LANES ? &self->in_lanes : &self->in_turn;
    joined->nodes[joined->count++] = ofz_node_number(gang, node);
    slot->loop = joined->loop;
    if (stands_alone)
        flush(self, &self->in_turn);
}

static void find_homes(ofz_gang *self, ofz_node *node)
{
    ofz_slot *slot = ofz_slot_of(self, node);
    const bool is_needed = slot->manner != OFZ_SKIPPED || node->kind == OFZ_NODE_BRANCH;
    slot->has_home |= node->result && !slot->loop && (is_needed || slot->is_used);
    OFZ_EACH_INPUT (input, &self->flow, node)
        if (is_needed && self->slots[input->node].loop != slot->loop)
            self->slots[input->node].has_home = true;
    /* Such a value is computed from the widening one at each of its uses. */
    ofz_node *widening = &self->flow.nodes.items[node->shape.widening];
    widening->first_live = OFZ_MIN(widening->first_live, node->first_live);
    widening->last_live = OFZ_MAX(widening->last_live, node->last_live);
}

static void heat(ofz_gang *self, uint32_t node)
{
    self->slots[node].is_hot = self->slots[self->flow.nodes.items[node].shape.widening].is_hot =
        true;
}

/* Each stop has code for each hot value, so a function with very many stops does without. */
static void find_hot_values(ofz_gang *self)
{
    enum { MOST_STOPS = 24 };
    const ofz_flow *flow = &self->flow;
    if (ofz_is_plain(self) || flow->blocks.items[flow->blocks.count - 1].stops_before > MOST_STOPS)
        return;
    OFZ_EACH (block, &flow->blocks) {
        if (block->loop == OFZ_NO_BLOCK ||
            ofz_stops_between(self, block->loop, flow->blocks.items[block->loop].latch))
            continue;
        OFZ_EACH_NODE (node, flow, block) {
            heat(self, ofz_node_number(self, node));
            OFZ_EACH_INPUT (input, flow, node)
                heat(self, input->node);
        }
    }
}

static void schedule_blocks(scheduler *self)
{
    ofz_gang *gang = self->gang;
    OFZ_EACH (block, &gang->flow.blocks) {
        self->next = block->first_node;
        OFZ_EACH_NODE (node, &gang->flow, block)
            if (ofz_slot_of(gang, node)->manner != OFZ_SKIPPED)
                schedule_node(self, node);
        flush(self, &self->in_turn);
        flush(self, &self->in_lanes);
    }
    OFZ_EACH (block, &gang->flow.blocks)
        OFZ_EACH_NODE (node, &gang->flow, block)
            find_homes(gang, node);
    gang->slots->has_home = false;
}

offze_status ofz_gang_schedule(ofz_translator *translator, const ofz_definition *function,
                               size_t kernel, ofz_flow_options options, ofz_gang *gang)
{
    *gang = (ofz_gang){.values = {ofz_put_operand, 1},
                       .translator = translator,
                       .function = function,
                       .kernel = kernel};
    OFZ_TRY(ofz_flow_build(&translator->calls, function, options, &gang->flow));
    const size_t count = gang->flow.nodes.count;
    gang->slots = calloc(count, sizeof *gang->slots);
    gang->order = calloc(count, sizeof *gang->order);
    uint32_t *waiting = gang->slots && gang->order ? calloc(2 * count, sizeof *waiting) : NULL;
    if (!waiting)
        return ofz_out_of_memory();
    choose_manners(gang);
    find_hot_values(gang);
    schedule_blocks(&(scheduler){gang, {waiting, 0, 1}, {waiting + count, 0, 2}, 2, 0});
    free(waiting);
    return OFFZE_OK;
}

void ofz_gang_free(ofz_gang *gang)
{
    ofz_flow_free(&gang->flow);
    free(gang->slots);
    free(gang->order);
}
