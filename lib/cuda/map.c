#include "cuda/map.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 64 };

static void insert(ofz_cuda_table *table, const void *key, void *value)
{
    bool has_key;
    struct ofz_cuda_slot *slot = ofz_cuda_probe(table, key, &has_key);
    slot->value = value;
    slot->key = key;
    table->used += !has_key;
}

static ofz_cuda_table *grow(ofz_cuda_table *old)
{
    const size_t count = old ? 2 * (old->mask + 1) : FIRST_SLOTS;
    ofz_cuda_table *table = calloc(1, sizeof *table + count * sizeof *table->slots);
    if (!table)
        return NULL;
    table->mask = count - 1;
    table->outgrown = old;
    for (size_t i = 0; old && i <= old->mask; i++)
        if (old->slots[i].value)
            insert(table, old->slots[i].key, old->slots[i].value);
    return table;
}

bool ofz_cuda_map_set(ofz_cuda_map *map, const void *key, void *value)
{
    ofz_cuda_table *table = *map;
    bool has_key = false;
    if (table)
        ofz_cuda_probe(table, key, &has_key);
    if (!has_key && (!table || table->used > table->mask / 2) && !(table = grow(table)))
        return false;
    insert(table, key, value);
    *map = table;
    return true;
}
