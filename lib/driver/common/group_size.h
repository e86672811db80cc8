/* The group size that a driver suggests. */
#ifndef OFZ_DRIVER_GROUP_SIZE_H
#define OFZ_DRIVER_GROUP_SIZE_H

#include "driver/common/backend.h"

/* One of at most `limit` items that divides `global`, none of whose extents is 0. */
void ofz_core_choose_group_size(const ofz_device_description *device, uint32_t limit,
                                const uint32_t global[3], uint32_t size[3]);

#endif
