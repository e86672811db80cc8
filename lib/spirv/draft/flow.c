/* The method is that of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". */
#include "spirv/draft/flow.h"

static void connect(const ofz_flow *flow, ofz_node *from, ofz_node *to)
{
    OFZ_PUSH(flow->arena, &from->ahead, to);
    OFZ_PUSH(flow->arena, &to->behind, from);
}

static void connect_block(ofz_flow *flow, const ofz_inst *block, ofz_direction direction)
{
    ofz_node *node = ofz_node_of(flow, block);
    const ofz_inst *end = block->last;
    flow->visits++;
    if (direction == OFZ_FORWARD ? block->mark == 1
                                 : end->op == SpvOpReturn || end->op == SpvOpReturnValue)
        connect(flow, flow->nodes, node);
    OFZ_EACH_ID (target, end) {
        ofz_node *next = target->inst->op == SpvOpLabel ? ofz_node_of(flow, target->inst) : NULL;
        if (!next || next->visit == flow->visits)
            continue;
        next->visit = flow->visits;
        if (direction == OFZ_FORWARD)
            connect(flow, node, next);
        else
            connect(flow, next, node);
    }
}

/* A search in depth. It takes the last branch first, which keeps the order of the source. */
static void rank_nodes(ofz_flow *flow)
{
    struct step {
        ofz_node *node;
        size_t left;
    };
    OFZ_VECTOR(struct step) path = {0};
    flow->nodes->visit = ++flow->visits;
    OFZ_PUSH(flow->arena, &path, (struct step){flow->nodes, flow->nodes->ahead.count});
    while (path.count > 0) {
        struct step *last = &path.items[path.count - 1];
        if (last->left == 0) {
            OFZ_PUSH(flow->arena, &flow->reached, last->node);
            last->node->rank = flow->reached.count;
            path.count--;
            continue;
        }
        ofz_node *next = last->node->ahead.items[--last->left];
        if (next->visit != flow->visits)
            OFZ_PUSH(flow->arena, &path, (struct step){next, next->ahead.count});
        next->visit = flow->visits;
    }
}

static ofz_node *common_dominator(ofz_node *a, ofz_node *b)
{
    while (a != b) {
        if (a->rank < b->rank)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* The root is the last that was reached. */
static void find_dominators(const ofz_flow *flow)
{
    flow->nodes->dominator = flow->nodes;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = flow->reached.count; i > 1; i--) {
            ofz_node *node = flow->reached.items[i - 2], *found = NULL;
            OFZ_EACH (from, &node->behind)
                if ((*from)->dominator)
                    found = found ? common_dominator(found, *from) : *from;
            has_changed |= node->dominator != found;
            node->dominator = found;
        }
    }
}

static void find_frontiers(ofz_flow *flow)
{
    OFZ_EACH (node, &flow->reached) {
        flow->visits++;
        OFZ_EACH (from, &(*node)->behind)
            for (ofz_node *above = *from;
                 above->dominator && above != (*node)->dominator && above->visit != flow->visits;
                 above = above->dominator) {
                above->visit = flow->visits;
                OFZ_PUSH(flow->arena, &above->frontier, *node);
            }
    }
}

ofz_flow ofz_find_flow(ofz_arena *arena, const ofz_inst *function, ofz_direction direction)
{
    uint32_t count = 0;
    ofz_inst *entry = ofz_entry_block(function);
    for (ofz_inst *block = entry; block; block = block->next)
        block->mark = ++count;
    ofz_flow flow = {.arena = arena,
                     .nodes = ofz_arena_allocate(arena, count + 1, sizeof(ofz_node))};
    for (ofz_inst *block = entry; block; block = block->next) {
        ofz_node_of(&flow, block)->block = block;
        connect_block(&flow, block, direction);
    }
    rank_nodes(&flow);
    find_dominators(&flow);
    find_frontiers(&flow);
    return flow;
}

ofz_nodes ofz_whole_frontier(ofz_flow *flow, const ofz_nodes *nodes)
{
    ofz_nodes found = {0};
    flow->visits++;
    for (size_t i = 0; i < nodes->count + found.count; i++) {
        const ofz_node *node = i < nodes->count ? nodes->items[i] : found.items[i - nodes->count];
        OFZ_EACH (next, &node->frontier) {
            if ((*next)->visit != flow->visits)
                OFZ_PUSH(flow->arena, &found, *next);
            (*next)->visit = flow->visits;
        }
    }
    return found;
}
