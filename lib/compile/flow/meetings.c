/* Finds the blocks at which lanes wait. All but the first target of a branch that parts lanes is
 * one. So is any target beyond a block at which lanes may be waiting, for those must run first. */
#include "compile/flow/steps.h"

/* Lanes that leave a loop wait through all of its later turns. */
static bool wait_at(ofz_flow *flow, uint32_t from, uint32_t to)
{
    ofz_block *blocks = flow->blocks.items;
    uint32_t moment = ofz_branch_of(from);
    for (uint32_t header = blocks[from].loop; header != OFZ_NO_BLOCK && blocks[header].latch < to;
         header = blocks[header].outer_loop)
        moment = ofz_body_of(header);
    if (moment >= blocks[to].waits_from)
        return false;
    blocks[to].waits_from = moment;
    return true;
}

static bool add_waits(ofz_flow *flow, uint32_t from)
{
    ofz_block *block = &flow->blocks.items[from];
    const uint32_t meeting = flow->next_meeting[ofz_branch_of(from)];
    uint32_t first = OFZ_NO_BLOCK;
    bool has_changed = false;
    block->parts_lanes =
        block->edge_count > 1 &&
        ofz_input_node(flow, &flow->nodes.items[block->first_node + block->node_count - 1], 0)
                ->shape.kind > OFZ_UNIFORM;
    OFZ_EACH_EDGE (edge, flow, block)
        first = OFZ_MIN(first, edge->to);
    OFZ_EACH_EDGE (edge, flow, block)
        if ((block->parts_lanes && edge->to > first) ||
            (meeting != OFZ_NO_BLOCK && edge->to > meeting))
            has_changed |= wait_at(flow, from, edge->to);
    return has_changed;
}

bool ofz_flow_update_meetings(ofz_flow *flow, uint32_t *stack)
{
    const ofz_block *blocks = flow->blocks.items;
    bool has_changed = false;
    for (uint32_t block = 0; block < flow->blocks.count; block++)
        has_changed |= add_waits(flow, block);

    /* Going backwards, the stack has the meetings that lie ahead, with the nearest on top. */
    size_t height = 0;
    for (uint32_t moment = ofz_body_of((uint32_t)flow->blocks.count); moment-- > 0;) {
        const uint32_t block = moment / 2;
        while (height > 0 && blocks[stack[height - 1]].waits_from > moment)
            height--;
        flow->next_meeting[moment] = height > 0 ? stack[height - 1] : OFZ_NO_BLOCK;
        if (moment == ofz_body_of(block) && ofz_is_meeting(&blocks[block]))
            stack[height++] = block;
    }
    return has_changed;
}
