/* The pointers that have passed a queue's checks of kernel arguments since the latest free in its
 * context. They need no second check. The stream's lock guards them. */
#ifndef OFZ_RUNTIME_QUEUE_KNOWN_POINTERS_H
#define OFZ_RUNTIME_QUEUE_KNOWN_POINTERS_H

#include "base/hash.h"
#include "runtime/memory/allocation.h"

enum { OFZ_KNOWN_POINTER_BITS = 9, OFZ_KNOWN_POINTER_ENTRIES = 1 << OFZ_KNOWN_POINTER_BITS };

/* A hash table with linear probing, which is at most half full. Zeros are an empty one. */
typedef struct ofz_known_pointers {
    struct ofz_known_pointer {
        const void *pointer;
        const ofz_block *block; /* if it is a pool's; giving that back is no free */
    } entries[OFZ_KNOWN_POINTER_ENTRIES];
    size_t count;
    uint64_t frees; /* the context's count when they were checked */
} ofz_known_pointers;

/* The pointer's entry, or the empty one that it would get. */
struct ofz_known_pointer *ofz_known_pointers_find(ofz_known_pointers *known, const void *pointer);

/* NULL is always known. The table must be up to date. */
static inline bool ofz_known_pointers_have(ofz_known_pointers *known, const void *pointer)
{
    const struct ofz_known_pointer *entry =
        &known->entries[ofz_hash_address(pointer, OFZ_KNOWN_POINTER_BITS)];
    if (OFZ_UNLIKELY(entry->pointer != pointer))
        entry = ofz_known_pointers_find(known, pointer);
    return entry->pointer == pointer && (OFZ_LIKELY(!entry->block) || entry->block->in_use);
}

void ofz_known_pointers_clear(ofz_known_pointers *known, uint64_t frees);

/* Forgets them all if the context's count of frees has changed. */
static inline void ofz_known_pointers_update(ofz_known_pointers *known, uint64_t frees)
{
    if (known->frees != frees)
        ofz_known_pointers_clear(known, frees);
}

/* `frees` is the count from before the pointer was checked. */
void ofz_known_pointers_add(ofz_known_pointers *known, const void *pointer, const ofz_block *block,
                            uint64_t frees);

#endif
