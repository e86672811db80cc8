#include "runtime/buffer/segments.h"

#include <stdlib.h>

typedef struct segment {
    ofz_interval bytes;
    uint64_t current;
    size_t keepers; /* of the border at its end */
} segment;

static segment *segment_at(const ofz_intervals *segments, size_t offset)
{
    return ofz_intervals_find(segments, offset, offset + 1, NULL);
}

static offze_status add(ofz_intervals *segments, ofz_run run, size_t keepers)
{
    segment *added = malloc(sizeof *added);
    if (!added)
        return ofz_out_of_memory();
    *added = (segment){{.begin = run.begin, .end = run.end}, run.current, keepers};
    ofz_intervals_add(segments, &added->bytes);
    return OFFZE_OK;
}

static void set_begin(ofz_intervals *segments, segment *changed, size_t begin)
{
    ofz_intervals_remove(segments, &changed->bytes);
    changed->bytes.begin = begin;
    ofz_intervals_add(segments, &changed->bytes);
}

offze_status ofz_segments_create(ofz_intervals *segments, size_t bytes, uint64_t current)
{
    return bytes ? add(segments, (ofz_run){0, bytes, current}, 1) : OFFZE_OK;
}

void ofz_segments_destroy(ofz_intervals *segments)
{
    for (ofz_interval *root; (root = segments->root); free(root))
        ofz_intervals_remove(segments, root);
}

offze_status ofz_segments_keep_border(ofz_intervals *segments, size_t offset)
{
    if (offset == 0)
        return OFFZE_OK;
    segment *around = segment_at(segments, offset - 1);
    if (around->bytes.end == offset) {
        around->keepers++;
        return OFFZE_OK;
    }
    OFZ_TRY(add(segments, (ofz_run){around->bytes.begin, offset, around->current}, 1));
    set_begin(segments, around, offset);
    return OFFZE_OK;
}

/* Joins a segment to the next, unless something parts them. The last one always has a keeper. */
static void merge_forward(ofz_intervals *segments, segment *first)
{
    segment *second = first->keepers ? NULL : segment_at(segments, first->bytes.end);
    if (!second || second->current != first->current)
        return;
    ofz_intervals_remove(segments, &first->bytes);
    set_begin(segments, second, first->bytes.begin);
    free(first);
}

void ofz_segments_drop_border(ofz_intervals *segments, size_t offset)
{
    if (offset == 0)
        return;
    segment *before = segment_at(segments, offset - 1);
    before->keepers--;
    merge_forward(segments, before);
}

ofz_run ofz_segments_run(const ofz_intervals *segments, size_t begin, size_t limit)
{
    const segment *next = segment_at(segments, begin);
    ofz_run run = {begin, next->bytes.end, next->current};
    while (run.end < limit && (next = segment_at(segments, run.end))->current == run.current)
        run.end = next->bytes.end;
    return run;
}

void ofz_segments_set(ofz_intervals *segments, ofz_run run)
{
    segment *previous = NULL;
    for (size_t offset = run.begin; offset < run.end; offset = previous->bytes.end) {
        segment *next = segment_at(segments, offset);
        next->current = run.current;
        if (previous)
            merge_forward(segments, previous);
        previous = next;
    }
}
