/* A treap: a search tree by beginning, which stays balanced because it is also a heap by a hash of
 * each node's address. */
#include "base/intervals.h"

#include <stdbool.h>

#include "base/hash.h"

static uint64_t priority(const ofz_interval *node)
{
    uint64_t mixed = (uintptr_t)node * OFZ_GOLDEN_RATIO;
    return (mixed ^ mixed >> 29) * OFZ_GOLDEN_RATIO;
}

static bool precedes(const ofz_interval *a, const ofz_interval *b)
{
    return a->begin != b->begin ? a->begin < b->begin : (uintptr_t)a < (uintptr_t)b;
}

static ofz_interval *measured(ofz_interval *node)
{
    node->reach = node->end;
    for (int side = 0; side < 2; side++)
        if (node->children[side] && node->children[side]->reach > node->reach)
            node->reach = node->children[side]->reach;
    return node;
}

static ofz_interval *with(ofz_interval *tree, ofz_interval *added)
{
    if (!tree)
        return measured(added);
    bool side = precedes(tree, added);
    ofz_interval *child = tree->children[side] = with(tree->children[side], added);
    if (priority(child) <= priority(tree))
        return measured(tree);
    tree->children[side] = child->children[!side];
    child->children[!side] = measured(tree);
    return measured(child);
}

static ofz_interval *joined(ofz_interval *first, ofz_interval *second)
{
    if (!first || !second)
        return first ? first : second;
    if (priority(first) > priority(second)) {
        first->children[1] = joined(first->children[1], second);
        return measured(first);
    }
    second->children[0] = joined(first, second->children[0]);
    return measured(second);
}

static ofz_interval *without(ofz_interval *tree, const ofz_interval *removed)
{
    if (tree == removed)
        return joined(tree->children[0], tree->children[1]);
    bool side = precedes(tree, removed);
    tree->children[side] = without(tree->children[side], removed);
    return measured(tree);
}

static bool reaches_past(const ofz_interval *tree, size_t place)
{
    return tree && tree->reach > place;
}

/* The first interval that ends past `place`. The tree must have one. */
static ofz_interval *first_past(ofz_interval *tree, size_t place)
{
    for (;;)
        if (reaches_past(tree->children[0], place))
            tree = tree->children[0];
        else if (tree->end <= place)
            tree = tree->children[1];
        else
            return tree;
}

/* The same among those that follow `after`, or NULL. Each node at which the way to `after` turns
 * left follows it, with its right subtree, and a deeper one comes earlier. */
static ofz_interval *next_past(ofz_interval *tree, size_t place, const ofz_interval *after)
{
    ofz_interval *turn = NULL;
    while (reaches_past(tree, place)) {
        const bool follows = precedes(after, tree);
        if (follows && (tree->end > place || reaches_past(tree->children[1], place)))
            turn = tree;
        tree = tree->children[!follows];
    }
    return !turn || turn->end > place ? turn : first_past(turn->children[1], place);
}

void ofz_intervals_add(ofz_intervals *set, ofz_interval *interval)
{
    interval->children[0] = interval->children[1] = NULL;
    set->root = with(set->root, interval);
}

void ofz_intervals_remove(ofz_intervals *set, const ofz_interval *interval)
{
    set->root = without(set->root, interval);
}

void *ofz_intervals_find(const ofz_intervals *set, size_t begin, size_t end, const void *after)
{
    if (!reaches_past(set->root, begin))
        return NULL;
    ofz_interval *found = after ? next_past(set->root, begin, after) : first_past(set->root, begin);
    return found && found->begin < end ? found : NULL;
}
