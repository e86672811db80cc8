#include "runtime/memory/registry.h"

#include <stdlib.h>

#include "base/intervals.h"

typedef struct entry {
    ofz_interval addresses;
    ofz_allocation allocation;
} entry;

static ofz_lock lock = OFZ_LOCK(REGISTRY); /* guards the entries, which never overlap */
static ofz_intervals entries;

static entry *find(const void *start, size_t bytes)
{
    OFZ_ASSERT_HELD(&lock);
    return ofz_intervals_find(&entries, (uintptr_t)start, (uintptr_t)start + bytes, NULL);
}

offze_status ofz_registry_add(const ofz_allocation *allocation)
{
    const uintptr_t start = (uintptr_t)allocation->start;
    entry *added = malloc(sizeof *added);
    if (!added)
        return ofz_out_of_memory();
    *added = (entry){{.begin = start, .end = start + allocation->bytes}, *allocation};
    ofz_lock_take(&lock);
    entry *known = find(allocation->start, allocation->bytes);
    const bool is_shared = known && known->allocation.borrowed && allocation->borrowed &&
                           known->allocation.start == allocation->start;
    if (is_shared)
        known->allocation.borrowers++;
    else if (!known)
        ofz_intervals_add(&entries, &added->addresses);
    ofz_lock_release(&lock);
    if (known)
        free(added);
    if (known && !is_shared)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p is known to offze already",
                        (void *)allocation->start);
    return OFFZE_OK;
}

static void discard(entry *known)
{
    ofz_intervals_remove(&entries, &known->addresses);
    free(known);
}

void ofz_registry_remove(const ofz_allocation *allocation)
{
    ofz_lock_take(&lock);
    entry *known = find(allocation->start, allocation->bytes);
    if (known)
        discard(known);
    ofz_lock_release(&lock);
}

void ofz_registry_give_back(const ofz_allocation *allocation)
{
    ofz_lock_take(&lock);
    entry *known = find(allocation->start, allocation->bytes);
    if (known && --known->allocation.borrowers == 0)
        discard(known);
    ofz_lock_release(&lock);
    allocation->device->context->frees++;
}

bool ofz_registry_find(const void *pointer, ofz_allocation *allocation)
{
    return ofz_registry_note_users(pointer, 0, allocation);
}

bool ofz_registry_note_users(const void *pointer, uint64_t users, ofz_allocation *allocation)
{
    ofz_lock_take(&lock);
    entry *known = find(pointer, 1);
    if (known) {
        known->allocation.users |= users;
        *allocation = known->allocation;
    }
    ofz_lock_release(&lock);
    return known != NULL;
}

bool ofz_registry_retire(ofz_allocation *allocation)
{
    ofz_lock_take(&lock);
    entry *known = find(allocation->start, allocation->bytes);
    const bool is_first = known && !known->allocation.retired;
    if (is_first) {
        known->allocation.retired = true;
        known->allocation.block = NULL;
        allocation->users = known->allocation.users;
    }
    ofz_lock_release(&lock);
    allocation->device->context->frees++;
    return is_first;
}
