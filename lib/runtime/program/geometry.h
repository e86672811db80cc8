/* From an nd_range to Level Zero's group size, group count and offset. */
#ifndef OFZ_RUNTIME_PROGRAM_GEOMETRY_H
#define OFZ_RUNTIME_PROGRAM_GEOMETRY_H

#include "runtime/program/binding.h"

offze_status ofz_geometry_set_shape(ofz_binding *binding, const offze_nd_range *range);

_Static_assert(offsetof(offze_nd_range, offset) - offsetof(offze_nd_range, global) ==
                   offsetof(struct ofz_shape, offset),
               "a shape is compared with a range's three ranges at once");

/* With the stream's lock held: checks a range against the kernel and the device, unless it is the
 * same as the last, and gives its geometry. */
static inline offze_status ofz_geometry_get(ofz_binding *binding, const offze_nd_range *range,
                                            ofz_geometry *geometry)
{
    if (!range->global.dims || binding->shape_padded != range->pad ||
        memcmp(&binding->shape, (const char *)range + offsetof(offze_nd_range, global),
               sizeof binding->shape) != 0)
        OFZ_TRY(ofz_geometry_set_shape(binding, range));
    *geometry = binding->geometry;
    return OFFZE_OK;
}

#endif
