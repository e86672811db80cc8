/* From an nd_range to Level Zero's group size, group count and offset. */
#ifndef OFZ_RUNTIME_PROGRAM_GEOMETRY_H
#define OFZ_RUNTIME_PROGRAM_GEOMETRY_H

#include "runtime/program/binding.h"
#include "runtime/range.h"

offze_status ofz_geometry_set_shape(ofz_binding *binding, const offze_nd_range *range);

/* With the stream's lock held: makes the binding's geometry that of a range, which it checks
 * against the kernel and the device unless it is the same as the last. */
static inline offze_status ofz_geometry_update(ofz_binding *binding, const offze_nd_range *range)
{
    const struct ofz_shape *last = &binding->shape;
    const bool is_same = range->global.dims && ofz_range_is(&last->global, &range->global) &&
                         ofz_range_is(&last->local, &range->local) &&
                         ofz_range_is(&last->offset, &range->offset) && last->pad == range->pad;
    return OFZ_LIKELY(is_same) ? OFFZE_OK : ofz_geometry_set_shape(binding, range);
}

#endif
