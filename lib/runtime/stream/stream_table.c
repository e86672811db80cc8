#include "runtime/stream/stream_table.h"

offze_status ofz_stream_table_set(ofz_stream_table *table, size_t index, void *entry)
{
    size_t count = ofz_stream_table_count(table);
    if (index >= count) {
        size_t wanted = OFZ_MAX(2 * count, index + 1);
        ofz_stream_rows *grown = calloc(1, sizeof *grown + wanted * sizeof *grown->entries);
        if (!grown)
            return ofz_out_of_memory();
        grown->count = wanted;
        grown->outgrown = *table;
        for (size_t i = 0; i < count; i++)
            grown->entries[i] = grown->outgrown->entries[i];
        *table = grown;
    }
    (*table)->entries[index] = entry;
    return OFFZE_OK;
}

void ofz_stream_table_clear(ofz_stream_table *table)
{
    for (ofz_stream_rows *rows = atomic_exchange(table, NULL), *older; rows; rows = older) {
        older = rows->outgrown;
        free(rows);
    }
}
