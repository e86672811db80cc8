#include "base/vector.h"

#include <string.h>

offze_status ofz_vector_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = OFZ_MAX(needed, *capacity ? *capacity * 2 : 4), bytes;
    if (__builtin_mul_overflow(grown, item_size, &bytes))
        return ofz_out_of_memory();
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, bytes);
    if (!items)
        return ofz_out_of_memory();
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return OFFZE_OK;
}
