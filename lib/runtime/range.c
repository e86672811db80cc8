#include "runtime/range.h"

#include <stdio.h>

#include "base/vector.h"

static size_t dims_of(offze_range range)
{
    return OFZ_MIN(range.dims, OFZ_COUNT(range.extent));
}

offze_range offze_range_reverse(offze_range range)
{
    offze_range reversed = {.dims = range.dims};
    for (size_t d = 0; d < dims_of(range); d++)
        reversed.extent[d] = range.extent[dims_of(range) - 1 - d];
    return reversed;
}

size_t offze_range_count(offze_range range)
{
    size_t count = range.dims != 0;
    for (size_t d = 0; d < dims_of(range); d++)
        if (__builtin_mul_overflow(count, range.extent[d], &count))
            count = SIZE_MAX;
    return count;
}

size_t offze_range_linear_id(offze_range range, offze_range id)
{
    size_t linear = 0;
    for (size_t d = dims_of(range); d-- > 0;)
        linear = linear * range.extent[d] + ofz_extent(&id, d, 0);
    return linear;
}

offze_range offze_range_id(offze_range range, size_t linear_id)
{
    offze_range id = {.dims = range.dims};
    for (size_t d = 0; d < dims_of(range) && range.extent[d]; d++) {
        id.extent[d] = linear_id % range.extent[d];
        linear_id /= range.extent[d];
    }
    return id;
}

/* A launch's three ranges, and a work-item's place in each. */
typedef struct placement {
    offze_range global, local, groups;
    offze_range global_id, local_id, group_id;
} placement;

static placement place(const offze_nd_range *range, offze_range id)
{
    if (!range)
        return (placement){0};
    offze_range zero = {.dims = range->global.dims};
    placement p = {zero, zero, zero, zero, zero, zero};
    for (size_t d = 0; d < dims_of(zero); d++) {
        size_t global = range->global.extent[d];
        size_t local = OFZ_MAX(ofz_extent(&range->local, d, global), 1);
        size_t item = ofz_extent(&id, d, 0) - ofz_extent(&range->offset, d, 0);
        p.local.extent[d] = local;
        p.groups.extent[d] = ofz_divide_up(global, local);
        p.global.extent[d] = p.groups.extent[d] * local;
        p.global_id.extent[d] = item;
        p.local_id.extent[d] = item % local;
        p.group_id.extent[d] = item / local;
    }
    return p;
}

size_t offze_nd_range_global_linear_id(const offze_nd_range *range, offze_range id)
{
    placement p = place(range, id);
    return offze_range_linear_id(p.global, p.global_id);
}

size_t offze_nd_range_local_linear_id(const offze_nd_range *range, offze_range id)
{
    placement p = place(range, id);
    return offze_range_linear_id(p.local, p.local_id);
}

size_t offze_nd_range_group_linear_id(const offze_nd_range *range, offze_range id)
{
    placement p = place(range, id);
    return offze_range_linear_id(p.groups, p.group_id);
}

offze_range offze_nd_range_groups(const offze_nd_range *range)
{
    return place(range, (offze_range){0}).groups;
}

/* An extent beyond PTRDIFF_MAX was a negative number to its caller. */
ofz_range_text ofz_range_format(offze_range range)
{
    ofz_range_text out = {"("};
    size_t length = 1;
    for (size_t d = 0; d < dims_of(range); d++)
        length += (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%td",
                                   d ? ", " : "", (ptrdiff_t)range.extent[d]);
    out.text[length] = ')';
    return out;
}

__attribute__((cold, noinline)) static offze_status
refuse(const char *what, const offze_range *range, size_t element_size)
{
    if (range->dims == 0 || range->dims != dims_of(*range))
        return ofz_fail(OFFZE_ERROR_INVALID_RANGE,
                        "the %s has %zu dimensions, not 1 to 3: set it with OFFZE_RANGE", what,
                        range->dims);
    for (size_t d = 0; d < range->dims; d++)
        if (range->extent[d] > PTRDIFF_MAX && offze_range_count(*range) != 0)
            return ofz_fail(OFFZE_ERROR_OVERFLOW, "the %s %s is negative in dimension %zu", what,
                            OFZ_RANGE_TEXT(*range), d);
    if (element_size == 0)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the element size is 0");
    return ofz_fail(OFFZE_ERROR_OVERFLOW, "the %s %s times %zu overflows the limit of %td", what,
                    OFZ_RANGE_TEXT(*range), element_size, PTRDIFF_MAX);
}

offze_status ofz_range_bytes(const char *what, const offze_range *range, size_t element_size,
                             size_t *bytes)
{
    if (range->dims == 0 || range->dims != dims_of(*range) || element_size == 0)
        return refuse(what, range, element_size);
    size_t product = element_size;
    for (size_t d = 0; d < range->dims; d++)
        if (__builtin_mul_overflow(product, range->extent[d], &product))
            product = SIZE_MAX;
    *bytes = product;
    return product <= PTRDIFF_MAX ? OFFZE_OK : refuse(what, range, element_size);
}

offze_status ofz_range_check_inside(const offze_range *part, const offze_range *offset,
                                    const offze_range *whole)
{
    if (offset->dims > whole->dims)
        return ofz_fail(OFFZE_ERROR_INVALID_RANGE, "offset %s has more dimensions than %s",
                        OFZ_RANGE_TEXT(*offset), OFZ_RANGE_TEXT(*whole));
    for (size_t d = 0; d < OFZ_MAX(part->dims, whole->dims); d++) {
        size_t limit = ofz_extent(whole, d, 1), start = ofz_extent(offset, d, 0);
        if (start > limit || ofz_extent(part, d, 1) > limit - start)
            return ofz_fail(
                OFFZE_ERROR_OUT_OF_BOUNDS, "range %s at offset %s leaves %s in dimension %zu",
                OFZ_RANGE_TEXT(*part), OFZ_RANGE_TEXT(*offset), OFZ_RANGE_TEXT(*whole), d);
    }
    return OFFZE_OK;
}
