#include "runtime/memory/registry.h"

#include <search.h>
#include <stdlib.h>

static ofz_lock lock = OFZ_LOCK(REGISTRY); /* guards the tree */
static void *tree;

/* Allocations never overlap, so any overlap is a match. */
static int compare(const void *left, const void *right)
{
    const ofz_allocation *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    if (a_start < b_start)
        return b_start - a_start >= a->bytes ? -1 : 0;
    return a_start - b_start >= b->bytes;
}

offze_status ofz_registry_add(const ofz_allocation *allocation)
{
    ofz_allocation *copy = malloc(sizeof *copy);
    if (!copy)
        return ofz_out_of_memory();
    *copy = *allocation;
    ofz_lock_take(&lock);
    void **node = tsearch(copy, &tree, compare);
    ofz_allocation *known = node ? *node : NULL;
    const bool is_shared =
        known && known != copy && known->borrowed && copy->borrowed && known->start == copy->start;
    if (is_shared)
        known->borrowers++;
    ofz_lock_release(&lock);
    if (known != copy)
        free(copy);
    if (known == copy || is_shared)
        return OFFZE_OK;
    return node ? ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p is known to offze already",
                           (void *)allocation->start)
                : ofz_out_of_memory();
}

void ofz_registry_remove(const ofz_allocation *allocation)
{
    ofz_lock_take(&lock);
    void **node = tfind(allocation, &tree, compare);
    void *copy = node ? *node : NULL;
    tdelete(allocation, &tree, compare);
    ofz_lock_release(&lock);
    free(copy);
}

void ofz_registry_give_back(const ofz_allocation *allocation)
{
    ofz_lock_take(&lock);
    ofz_allocation **node = tfind(allocation, &tree, compare);
    ofz_allocation *ended = node && --(*node)->borrowers == 0 ? *node : NULL;
    if (ended)
        tdelete(allocation, &tree, compare);
    ofz_lock_release(&lock);
    free(ended);
    allocation->device->context->frees++;
}

bool ofz_registry_find(const void *pointer, ofz_allocation *allocation)
{
    return ofz_registry_note_users(pointer, 0, allocation);
}

bool ofz_registry_note_users(const void *pointer, uint64_t users, ofz_allocation *allocation)
{
    ofz_allocation key = {.start = (char *)pointer, .bytes = 1};
    ofz_lock_take(&lock);
    ofz_allocation **node = tfind(&key, &tree, compare);
    if (node) {
        (*node)->users |= users;
        *allocation = **node;
    }
    ofz_lock_release(&lock);
    return node != NULL;
}

bool ofz_registry_retire(ofz_allocation *allocation)
{
    ofz_lock_take(&lock);
    ofz_allocation **node = tfind(allocation, &tree, compare);
    bool is_first = node && !(*node)->retired;
    if (is_first) {
        (*node)->retired = true;
        (*node)->block = NULL;
        allocation->users = (*node)->users;
    }
    ofz_lock_release(&lock);
    allocation->device->context->frees++;
    return is_first;
}
