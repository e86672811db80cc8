/* What an object keeps for each stream, found in constant time and without a lock. An entry stays
 * when its stream closes, and passes to the next stream that gets the same index. */
#ifndef OFZ_RUNTIME_STREAM_STREAM_TABLE_H
#define OFZ_RUNTIME_STREAM_STREAM_TABLE_H

#include "runtime/stream/stream.h"

typedef struct ofz_stream_rows {
    size_t count;
    struct ofz_stream_rows *outgrown; /* a reader may still be in it */
    _Atomic(void *) entries[];
} ofz_stream_rows;

/* NULL is an empty one. */
typedef _Atomic(ofz_stream_rows *) ofz_stream_table;

static inline size_t ofz_stream_table_count(const ofz_stream_table *table)
{
    const ofz_stream_rows *rows = *table;
    return rows ? rows->count : 0;
}

/* NULL if there is none. */
static inline void *ofz_stream_table_get(const ofz_stream_table *table, size_t index)
{
    const ofz_stream_rows *rows = *table;
    return rows && index < rows->count ? rows->entries[index] : NULL;
}

/* For one thread at a time. */
offze_status ofz_stream_table_set(ofz_stream_table *table, size_t index, void *entry);

/* It leaves the table empty, and the entries to the caller. */
void ofz_stream_table_clear(ofz_stream_table *table);

#endif
