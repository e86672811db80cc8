/* For each value, a range of the ordered blocks outside which no lane needs it. */
#include "compile/flow/steps.h"

/* The outermost loop that has `inside` and lacks `outside`, or NULL. */
static const ofz_block *find_loop(const ofz_flow *flow, uint32_t inside, uint32_t outside)
{
    const ofz_block *blocks = flow->blocks.items, *found = NULL;
    for (uint32_t header = blocks[inside].loop;
         header != OFZ_NO_BLOCK && (outside < header || outside > blocks[header].latch);
         header = blocks[header].outer_loop)
        found = &blocks[header];
    return found;
}

/* A value from before a loop is needed in all of it. One from inside a loop is kept all through it
 * for the lanes that have left. */
static void add_use(const ofz_flow *flow, uint32_t number, uint32_t block)
{
    ofz_node *node = &flow->nodes.items[number];
    if (number == 0)
        return;
    const ofz_block *of_use = find_loop(flow, block, node->block);
    const ofz_block *of_value = find_loop(flow, node->block, block);
    const uint32_t first = of_value ? OFZ_MIN(of_value->loop, block) : block;
    const uint32_t last = of_use ? of_use->latch : block;
    node->first_live = OFZ_MIN(node->first_live, of_use ? OFZ_MIN(of_use->loop, first) : first);
    node->last_live = OFZ_MAX(node->last_live, last);
}

/* A phi has its value from the branch on, and all the while that its lanes wait. */
static void add_move(const ofz_flow *flow, const ofz_move *move, uint32_t from, uint32_t to)
{
    ofz_node *phi = &flow->nodes.items[move->phi];
    const ofz_block *left = find_loop(flow, from, to);
    add_use(flow, move->value.node, from);
    phi->first_live = OFZ_MIN(phi->first_live, left ? left->loop : from);
    phi->last_live = OFZ_MAX(phi->last_live, to);
}

void ofz_flow_find_live_ranges(ofz_flow *flow)
{
    OFZ_EACH (node, &flow->nodes)
        node->first_live = node->last_live = node->block;
    for (uint32_t at = 0; at < flow->blocks.count; at++) {
        const ofz_block *block = &flow->blocks.items[at];
        OFZ_EACH_NODE (node, flow, block)
            OFZ_EACH_INPUT (input, flow, node) {
                add_use(flow, input->node, at);
                add_use(flow, flow->nodes.items[input->node].variable, at);
            }
        OFZ_EACH_EDGE (edge, flow, block)
            OFZ_EACH_MOVE (move, flow, edge)
                add_move(flow, move, at, edge->to);
    }
}
