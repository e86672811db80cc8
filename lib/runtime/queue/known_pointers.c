#include "runtime/queue/known_pointers.h"

#include <string.h>

struct ofz_known_pointer *ofz_known_pointers_find(ofz_known_pointers *known, const void *pointer)
{
    size_t index = ofz_hash_address(pointer, OFZ_KNOWN_POINTER_BITS);
    while (known->entries[index].pointer && known->entries[index].pointer != pointer)
        index = (index + 1) % OFZ_KNOWN_POINTER_ENTRIES;
    return &known->entries[index];
}

void ofz_known_pointers_clear(ofz_known_pointers *known, uint64_t frees)
{
    if (known->count)
        memset(known->entries, 0, sizeof known->entries);
    known->count = 0;
    known->frees = frees;
}

void ofz_known_pointers_add(ofz_known_pointers *known, const void *pointer, const ofz_block *block,
                            uint64_t frees)
{
    if (known->frees != frees || known->count == OFZ_KNOWN_POINTER_ENTRIES / 2)
        ofz_known_pointers_clear(known, frees);
    struct ofz_known_pointer *entry = ofz_known_pointers_find(known, pointer);
    known->count += !entry->pointer;
    *entry = (struct ofz_known_pointer){pointer, block};
}
