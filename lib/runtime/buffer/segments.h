/* Which copies of a storage are current, for each of its bytes. A set of copies is a mask of their
 * numbers, and is empty while the contents are undefined. */
#ifndef OFZ_RUNTIME_BUFFER_SEGMENTS_H
#define OFZ_RUNTIME_BUFFER_SEGMENTS_H

#include "base/error.h"
#include "base/intervals.h"

/* Bytes that have the same current copies. */
typedef struct ofz_run {
    size_t begin, end;
    uint64_t current;
} ofz_run;

offze_status ofz_segments_create(ofz_intervals *segments, size_t bytes, uint64_t current);
void ofz_segments_destroy(ofz_intervals *segments);

/* Each view keeps a border at its two ends, so that noting a change can never fail. */
offze_status ofz_segments_keep_border(ofz_intervals *segments, size_t offset);
void ofz_segments_drop_border(ofz_intervals *segments, size_t offset);

/* The longest run from an offset up to a later border. */
ofz_run ofz_segments_run(const ofz_intervals *segments, size_t begin, size_t limit);

/* The run must begin and end at borders. */
void ofz_segments_set(ofz_intervals *segments, ofz_run run);

#endif
