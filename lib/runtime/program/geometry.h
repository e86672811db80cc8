/* From an nd_range to Level Zero's group size, group count and offset. */
#ifndef OFZ_RUNTIME_PROGRAM_GEOMETRY_H
#define OFZ_RUNTIME_PROGRAM_GEOMETRY_H

#include "runtime/program/binding.h"

/* With the stream's lock held: checks a range against the kernel and the device, and makes it the
 * binding's shape. */
offze_status ofz_geometry_set_shape(ofz_binding *binding, const offze_nd_range *range);

#endif
