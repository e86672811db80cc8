#include "driver/strict/run/box.h"

#include <stdint.h>

static uintptr_t row_start(const strict_box *box, size_t row)
{
    return (uintptr_t)box->start + strict_row_offset(box, row);
}

bool ofz_strict_boxes_meet(const strict_box *a, const strict_box *b)
{
    if (row_start(a, 0) + strict_span(a) <= row_start(b, 0) ||
        row_start(b, 0) + strict_span(b) <= row_start(a, 0))
        return false;
    /* Rows ascend, so two boxes are compared as two sorted lists are merged. */
    for (size_t i = 0, j = 0; i < strict_row_count(a) && j < strict_row_count(b);) {
        if (row_start(a, i) + a->width <= row_start(b, j))
            i++;
        else if (row_start(b, j) + b->width <= row_start(a, i))
            j++;
        else
            return true;
    }
    return false;
}
