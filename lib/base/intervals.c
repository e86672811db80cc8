/* A treap: a search tree by beginning, which stays balanced because it is also a heap by a hash of
 * each node's address. */
#include "base/intervals.h"

#include <stdbool.h>
#include <stdint.h>

static uint64_t priority(const ofz_interval *node)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = (uintptr_t)node * golden_ratio;
    return (mixed ^ mixed >> 29) * golden_ratio;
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

static ofz_interval *find(ofz_interval *tree, size_t begin, size_t end, const ofz_interval *after)
{
    for (; tree && tree->reach > begin; tree = tree->children[1]) {
        if (after && !precedes(after, tree))
            continue;
        ofz_interval *earlier = find(tree->children[0], begin, end, after);
        if (earlier || tree->begin >= end)
            return earlier;
        if (tree->end > begin)
            return tree;
    }
    return NULL;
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
    return find(set->root, begin, end, after);
}
