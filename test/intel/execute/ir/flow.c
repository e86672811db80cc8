#include "ir/flow.h"

#include <limits.h>

static block *add_block(flow *flow, cursor start)
{
    block *added = allocate(sizeof *added);
    added->start = added->end = start;
    PUSH(&flow->blocks, added);
    return added;
}

static void find_blocks(flow *flow, cursor body)
{
    block *current = NULL;
    for (cursor line = body; *line && *line != '}'; line = next_line(line)) {
        if (*line == ' ') {
            current = current ? current : add_block(flow, line);
            current->end = next_line(line);
        } else if (*line != '\n') {
            current = add_block(flow, next_line(line));
            define_name(&flow->labels, bare(peek(line)), current);
        }
    }
    if (!current)
        stop_at(body, "a function is empty");
}

block *block_named(const flow *flow, token label)
{
    block *found = meaning_of(&flow->labels, bare(label));
    return found ? found : flow->blocks.items[0];
}

static void find_successors(const flow *flow, block *from)
{
    for (cursor line = from->start; line < from->end; line = next_line(line))
        for (cursor at = line; (at = find_in_line(at, " label %"));) {
            expect(&at, "label");
            PUSH(&from->successors, block_named(flow, take(&at)));
        }
}

/* Bourdoncle's weak topological order, which is found from its end. */
typedef struct search {
    flow *flow;
    uint32_t last_place;
    unsigned visits;
    OFZ_VECTOR(block *) stack;
} search;

enum { UNSEEN = 0, PLACED = INT_MAX };

static uint32_t take_place(search *search, block *owner)
{
    search->flow->by_place[--search->last_place] = owner;
    return search->last_place;
}

/* Gives the earliest visit that the block leads back to. */
static unsigned visit(search *search, block *self)
{
    const size_t depth = search->stack.count;
    PUSH(&search->stack, self);
    self->visit = ++search->visits;
    unsigned earliest = PLACED;
    OFZ_EACH (next, &self->successors) {
        const unsigned reached = (*next)->visit == UNSEEN ? visit(search, *next) : (*next)->visit;
        earliest = OFZ_MIN(earliest, reached);
    }
    if (earliest < self->visit)
        return earliest;

    const bool starts_loop = earliest == self->visit;
    while (search->stack.count > depth)
        search->stack.items[--search->stack.count]->visit = UNSEEN;
    self->visit = PLACED;
    if (starts_loop) { /* without this block, the rest of the loop can be put in order */
        self->repeat_place = take_place(search, self);
        OFZ_EACH (next, &self->successors)
            if ((*next)->visit == UNSEEN)
                visit(search, *next);
    }
    self->place = take_place(search, self);
    return PLACED;
}

flow read_flow(cursor body)
{
    flow flow = {0};
    find_blocks(&flow, body);
    OFZ_EACH (each, &flow.blocks)
        find_successors(&flow, *each);
    flow.place_count = 2 * flow.blocks.count;
    flow.by_place = allocate(flow.place_count * sizeof *flow.by_place);
    search search = {.flow = &flow, .last_place = (uint32_t)flow.place_count};
    visit(&search, flow.blocks.items[0]);
    ofz_vector_free(&search.stack);
    return flow;
}

void free_flow(flow *flow)
{
    OFZ_EACH (each, &flow->blocks) {
        ofz_vector_free(&(*each)->successors);
        free(*each);
    }
    ofz_vector_free(&flow->blocks);
    forget_names(&flow->labels);
    free(flow->by_place);
}
