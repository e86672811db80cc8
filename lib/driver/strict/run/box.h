/* Rows of bytes, in slices: what a copy or fill touches. */
#ifndef OFZ_STRICT_BOX_H
#define OFZ_STRICT_BOX_H

#include <stdbool.h>
#include <stddef.h>

/* Never empty. The pitches are at least the width and a slice's span. */
typedef struct strict_box {
    unsigned char *start;
    size_t width, height, depth;
    size_t row_pitch, slice_pitch;
} strict_box;

static inline strict_box strict_line(const void *start, size_t size)
{
    return (strict_box){(unsigned char *)start, size, 1, 1, size, size};
}

static inline size_t strict_row_count(const strict_box *box)
{
    return box->height * box->depth;
}

static inline size_t strict_row_offset(const strict_box *box, size_t row)
{
    return row / box->height * box->slice_pitch + row % box->height * box->row_pitch;
}

/* From the first byte to just past the last. */
static inline size_t strict_span(const strict_box *box)
{
    return strict_row_offset(box, strict_row_count(box) - 1) + box->width;
}

/* Whether they have a byte in common. */
bool ofz_strict_boxes_meet(const strict_box *a, const strict_box *b);

#endif
