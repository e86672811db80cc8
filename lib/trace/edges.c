/* Edges come from playing the history through, while keeping the uses that a later one may have to
 * wait for. */
#include "trace/edges.h"

/* A use, or the part of it that no write has covered since. */
typedef struct live_use {
    const ofz_dot_node *node;
    const ofz_dot_use *use;
    size_t begin, end;
} live_use;

typedef struct player {
    OFZ_VECTOR(live_use) live, spare;        /* oldest first */
    OFZ_VECTOR(const ofz_dot_node *) latest; /* of each queue */
    ofz_edges *edges;
} player;

static bool overlap(const live_use *a, const live_use *b)
{
    return a->use->root == b->use->root && a->begin < b->end && b->begin < a->end;
}

/* Two reads are free to run together, unless the first brings the data to the place of the other.
 */
static bool must_precede(const live_use *first, const live_use *second)
{
    offze_trace_kind kind = first->node->kind;
    bool supplies = (kind == OFFZE_TRACE_UPLOAD || kind == OFFZE_TRACE_DOWNLOAD) &&
                    first->use->place == second->use->place;
    return first->node != second->node && overlap(first, second) &&
           (supplies || ((first->use->access | second->use->access) & OFFZE_WRITE));
}

/* Whether a use between the two already orders them. */
static bool is_implied(const player *p, const live_use *first, const live_use *last)
{
    size_t begin = OFZ_MAX(first->begin, last->begin), end = OFZ_MIN(first->end, last->end);
    for (const live_use *middle = first + 1; middle < p->live.items + p->live.count; middle++)
        if (middle->begin <= begin && middle->end >= end && must_precede(first, middle) &&
            must_precede(middle, last))
            return true;
    return false;
}

static offze_status link_use(player *p, const live_use *use)
{
    OFZ_EACH (earlier, &p->live)
        if (must_precede(earlier, use) && !is_implied(p, earlier, use))
            OFZ_TRY(ofz_vector_push(p->edges, (ofz_edge){earlier->node, use->node, use->use}));
    return OFFZE_OK;
}

/* Makes a use the newest, in place of its earlier repeat and of all that it overwrites. */
static offze_status keep_use(player *p, const live_use *use)
{
    p->spare.count = 0;
    OFZ_TRY(ofz_vector_reserve(&p->spare, 2 * p->live.count + 1));
    live_use *kept = p->spare.items;
    OFZ_EACH (old, &p->live) {
        if (!overlap(old, use) || (old->use != use->use && !(use->use->access & OFFZE_WRITE))) {
            *kept++ = *old;
            continue;
        }
        if (old->begin < use->begin)
            *kept++ = (live_use){old->node, old->use, old->begin, use->begin};
        if (old->end > use->end)
            *kept++ = (live_use){old->node, old->use, use->end, old->end};
    }
    *kept++ = *use;
    p->spare.count = (size_t)(kept - p->spare.items);
    __typeof__(p->live) old = p->live;
    p->live = p->spare;
    p->spare = old;
    return OFFZE_OK;
}

static offze_status link_in_queue(player *p, const ofz_dot_node *node)
{
    OFZ_EACH (latest, &p->latest) {
        const ofz_dot_node *previous = *latest;
        if (previous->queue != node->queue)
            continue;
        *latest = node;
        if (previous->serial >= node->serial)
            return OFFZE_OK;
        return ofz_vector_push(p->edges, (ofz_edge){previous, node, NULL});
    }
    return ofz_vector_push(&p->latest, node);
}

static offze_status play_node(player *p, const ofz_dot_node *node)
{
    const ofz_dot_use *end = node->uses + node->use_count;
    for (const ofz_dot_use *use = node->uses; use < end; use++)
        OFZ_TRY(link_use(p, &(live_use){node, use, use->begin, use->end}));
    for (const ofz_dot_use *use = node->uses; use < end; use++)
        OFZ_TRY(keep_use(p, &(live_use){node, use, use->begin, use->end}));
    return link_in_queue(p, node);
}

static offze_status play(player *p, const ofz_step *steps, size_t length)
{
    for (const ofz_step *step = steps; step < steps + length; step++) {
        if (step->node)
            OFZ_TRY(play_node(p, step->node));
        /* A second pass finds all that one repeat leaves to the next. */
        for (int pass = 0; step->body && pass < 2; pass++)
            OFZ_TRY(play(p, step->body, step->length));
    }
    return OFFZE_OK;
}

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_edges(const void *first, const void *second)
{
    const ofz_edge *a = first, *b = second;
    if (a->from != b->from)
        return compare(a->from->serial, b->from->serial);
    if (a->to != b->to)
        return compare(a->to->serial, b->to->serial);
    return compare((uintptr_t)a->use, (uintptr_t)b->use);
}

static void sort_distinct(ofz_edges *edges)
{
    if (edges->count == 0)
        return;
    qsort(edges->items, edges->count, sizeof *edges->items, compare_edges);
    ofz_edge *last = edges->items;
    OFZ_EACH (edge, edges)
        if (compare_edges(last, edge) != 0)
            *++last = *edge;
    edges->count = (size_t)(last + 1 - edges->items);
}

offze_status ofz_find_edges(const ofz_history *history, ofz_edges *edges)
{
    player p = {.edges = edges};
    offze_status status = play(&p, history->steps, history->length);
    ofz_vector_free(&p.live);
    ofz_vector_free(&p.spare);
    ofz_vector_free(&p.latest);
    sort_distinct(edges);
    return status;
}
