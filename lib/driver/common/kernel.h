#ifndef OFZ_DRIVER_KERNEL_H
#define OFZ_DRIVER_KERNEL_H

#include "driver/common/device.h"

/* The launch of a kernel as its handle now stands. It points to the handle's own arguments. */
ze_result_t ofz_kernel_describe_launch(ze_kernel_handle_t kernel, const ofz_device *device,
                                       const ze_group_count_t *groups, ofz_launch_command *launch);

/* A group size of at most `limit` items that divides `global`, none of whose extents is 0. */
void ofz_choose_group_size(const ofz_device_description *device, uint32_t limit,
                           const uint32_t global[3], uint32_t size[3]);

#endif
