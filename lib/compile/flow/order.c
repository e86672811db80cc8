/* Puts the blocks in reverse postorder, with each loop's blocks together and a latch after them. A
 * loop with several entries takes as its header the one that the search reaches first. */
#include "compile/flow/steps.h"

typedef struct vertex {
    uint32_t entered, left; /* the search's clock; 0 if it never came here */
    uint32_t next_edge, searched_from;
    uint32_t first_incoming;
    uint32_t header; /* of the innermost loop around it, not counting one that it heads */
    uint32_t walked_for;
    uint32_t size; /* of the loop that it heads, with the latch; or 0 */
    uint32_t position, next_position;
} vertex;

/* Incoming edges make a list for each block, by their numbers from 1. */
typedef struct incoming {
    uint32_t from, next;
} incoming;

typedef struct orderer {
    ofz_flow *flow;
    vertex *vertices;
    incoming *incomings;
    uint32_t *postorder, *pending;
    uint32_t reached;
} orderer;

/* The exit is left out, for it must come last even after a loop that never ends. */
static void search(orderer *self)
{
    const ofz_flow *flow = self->flow;
    uint32_t clock = 0, at = OFZ_UNORDERED_ENTRY;
    self->vertices[at] = (vertex){.entered = ++clock, .searched_from = OFZ_NO_BLOCK};
    while (at != OFZ_NO_BLOCK) {
        vertex *here = &self->vertices[at];
        const ofz_block *block = &flow->blocks.items[at];
        if (here->next_edge == block->edge_count) {
            here->left = ++clock;
            here->header = here->walked_for = OFZ_NO_BLOCK;
            self->postorder[self->reached++] = at;
            at = here->searched_from;
            continue;
        }
        /* The last edge is followed first, so that the first one's blocks come first. */
        const uint32_t edge = block->first_edge + block->edge_count - ++here->next_edge;
        const uint32_t to = flow->edges.items[edge].to;
        vertex *there = &self->vertices[to];
        self->incomings[edge + 1] = (incoming){at, there->first_incoming};
        there->first_incoming = edge + 1;
        if (there->entered || to == OFZ_UNORDERED_EXIT)
            continue;
        there->entered = ++clock;
        there->searched_from = at;
        at = to;
    }
}

/* Adds to `pending` the blocks below `header` in the search that lead to `block`. */
static void walk_back(orderer *self, uint32_t header, uint32_t block, uint32_t *pending_count)
{
    vertex *top = &self->vertices[header];
    for (uint32_t i = self->vertices[block].first_incoming; i; i = self->incomings[i].next) {
        const uint32_t from = self->incomings[i].from;
        vertex *source = &self->vertices[from];
        if (source->entered < top->entered || source->left > top->left)
            continue;
        top->size = 2;
        if (from == header || source->walked_for == header)
            continue;
        source->walked_for = header;
        if (source->header == OFZ_NO_BLOCK)
            source->header = header;
        self->pending[(*pending_count)++] = from;
    }
}

/* Gives how many blocks there will be before the exit. In postorder, inner loops come first. */
static uint32_t find_loops(orderer *self)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < self->reached; i++) {
        uint32_t pending_count = 0;
        walk_back(self, self->postorder[i], self->postorder[i], &pending_count);
        while (pending_count > 0) {
            const uint32_t block = self->pending[--pending_count];
            walk_back(self, self->postorder[i], block, &pending_count);
        }
    }
    for (uint32_t i = 0; i < self->reached; i++) {
        const vertex *each = &self->vertices[self->postorder[i]];
        *(each->header == OFZ_NO_BLOCK ? &total : &self->vertices[each->header].size) +=
            OFZ_MAX(each->size, 1);
    }
    return total;
}

static void choose_positions(orderer *self)
{
    uint32_t outside = 0;
    for (uint32_t i = self->reached; i-- > 0;) {
        vertex *each = &self->vertices[self->postorder[i]];
        uint32_t *next =
            each->header == OFZ_NO_BLOCK ? &outside : &self->vertices[each->header].next_position;
        each->position = *next;
        each->next_position = *next + 1;
        *next += OFZ_MAX(each->size, 1);
    }
    self->vertices[OFZ_UNORDERED_EXIT].position = outside;
}

static offze_status place(const orderer *self, uint32_t number, ofz_block *ordered)
{
    ofz_flow *flow = self->flow;
    const vertex *own = &self->vertices[number];
    ofz_block *block = &ordered[own->position];
    *block = flow->blocks.items[number];
    block->loop = own->header == OFZ_NO_BLOCK ? OFZ_NO_BLOCK : self->vertices[own->header].position;
    OFZ_EACH_NODE (node, flow, block)
        node->block = own->position;
    OFZ_EACH_EDGE (edge, flow, block) {
        const vertex *target = &self->vertices[edge->to];
        edge->to = target->position + (target->position <= own->position ? target->size - 1 : 0);
    }
    if (own->size == 0)
        return OFFZE_OK;
    block->outer_loop = block->loop;
    block->loop = own->position;
    block->latch = own->position + own->size - 1;
    ordered[block->latch] = (ofz_block){
        .first_edge = (uint32_t)flow->edges.count, .edge_count = 1, .loop = own->position};
    return ofz_vector_push(&flow->edges, (ofz_edge){.to = own->position});
}

static offze_status reorder(orderer *self)
{
    ofz_flow *flow = self->flow;
    search(self);
    const uint32_t count = find_loops(self) + 1;
    choose_positions(self);
    ofz_block *ordered = calloc(count, sizeof *ordered);
    if (!ordered)
        return ofz_out_of_memory();
    offze_status status = OFFZE_OK;
    for (uint32_t i = 0; i < self->reached && status == OFFZE_OK; i++)
        status = place(self, self->postorder[i], ordered);
    ordered[count - 1].loop = OFZ_NO_BLOCK;
    for (uint32_t i = 1; i < count; i++)
        ordered[i].stops_before = ordered[i - 1].stops_before + ordered[i - 1].ends_with_stop;
    free(flow->blocks.items);
    flow->blocks.items = ordered;
    flow->blocks.count = flow->blocks.capacity = count;
    return status;
}

offze_status ofz_flow_order(ofz_flow *flow)
{
    const size_t count = flow->blocks.count;
    orderer self = {flow,
                    calloc(count, sizeof(vertex)),
                    calloc(flow->edges.count + 1, sizeof(incoming)),
                    calloc(count, sizeof(uint32_t)),
                    calloc(count, sizeof(uint32_t)),
                    0};
    const offze_status status = self.vertices && self.incomings && self.postorder && self.pending
                                    ? reorder(&self)
                                    : ofz_out_of_memory();
    free(self.vertices);
    free(self.incomings);
    free(self.postorder);
    free(self.pending);
    return status;
}
