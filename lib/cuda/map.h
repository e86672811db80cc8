/* A map from addresses to objects, which launches read without a lock. */
#ifndef OFZ_CUDA_MAP_H
#define OFZ_CUDA_MAP_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A key keeps its slot once it has one, and at most half of the slots have keys. */
typedef struct ofz_cuda_table {
    size_t mask, used;
    struct ofz_cuda_table *outgrown; /* never freed, since another thread may be reading it */
    struct ofz_cuda_slot {
        _Atomic(const void *) key;
        _Atomic(void *) value;
    } slots[];
} ofz_cuda_table;

/* NULL is an empty one. */
typedef _Atomic(ofz_cuda_table *) ofz_cuda_map;

/* The key's slot, or the empty one that it would get. */
static inline struct ofz_cuda_slot *ofz_cuda_probe(ofz_cuda_table *table, const void *key,
                                                   bool *has_key)
{
    for (size_t i = (uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32;; i++) {
        struct ofz_cuda_slot *slot = &table->slots[i & table->mask];
        const void *found = slot->key;
        *has_key = found != NULL;
        if (found == key || !found)
            return slot;
    }
}

static inline void *ofz_cuda_map_get(ofz_cuda_map *map, const void *key)
{
    ofz_cuda_table *table = *map;
    bool has_key = false;
    struct ofz_cuda_slot *slot = table ? ofz_cuda_probe(table, key, &has_key) : NULL;
    return has_key ? slot->value : NULL;
}

/* One thread at a time. A null value removes the key. False without memory, which only a key that
 * the map lacks can need. */
bool ofz_cuda_map_set(ofz_cuda_map *map, const void *key, void *value);

#endif
