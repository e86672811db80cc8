/* Choosing the group of a launch that gives none. */
#ifndef OFZ_RUNTIME_PROGRAM_GROUP_H
#define OFZ_RUNTIME_PROGRAM_GROUP_H

#include "runtime/program/binding.h"

/* With the stream's lock held, for a range of `items`, which is not 0. The group divides the range
 * in each dimension whose bit is not in `loose_axes`. */
offze_status ofz_group_choose(ofz_binding *binding, const offze_range *global, size_t items,
                              unsigned loose_axes, offze_range *local);

#endif
