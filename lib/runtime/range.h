/* Checking and printing ranges. */
#ifndef OFZ_RUNTIME_RANGE_H
#define OFZ_RUNTIME_RANGE_H

#include <offze/range.h>

#include "base/error.h"
#include "call/numbers.h"

typedef struct ofz_range_text {
    char text[72];
} ofz_range_text;

ofz_range_text ofz_range_format(offze_range range);

/* Such as "(96, 40)", until the end of the full expression. */
#define OFZ_RANGE_TEXT(range) (ofz_range_format(range).text)

/* The extent of any of the three dimensions; `unused` past the range's own. */
static inline size_t ofz_extent(const offze_range *range, size_t dim, size_t unused)
{
    return dim < range->dims ? range->extent[dim] : unused;
}

/* `valid` has at most three dimensions. */
static inline bool ofz_range_is(const offze_range *valid, const offze_range *other)
{
    if (valid->dims != other->dims)
        return false;
    for (size_t d = 0; d < valid->dims; d++)
        if (valid->extent[d] != other->extent[d])
            return false;
    return true;
}

/* Checks that a range has 1 to 3 dimensions, and that its size in bytes can be represented. */
offze_status ofz_range_bytes(const char *what, const offze_range *range, size_t element_size,
                             size_t *bytes);

/* Checks that `part` at `offset` lies inside `whole`. Only the offset may be invalid. */
offze_status ofz_range_check_inside(const offze_range *part, const offze_range *offset,
                                    const offze_range *whole);

#endif
