#ifndef OFZ_DRIVER_KERNEL_H
#define OFZ_DRIVER_KERNEL_H

#include "driver/common/device.h"

/* The launch of a kernel as its handle now stands. It points to the handle's own arguments. */
ze_result_t ofz_core_kernel_describe_launch(ze_kernel_handle_t kernel,
                                            const ofz_core_device *device,
                                            const ze_group_count_t *groups,
                                            ofz_launch_command *launch);

/* Fails for a count over the device's limits. */
ze_result_t ofz_core_launch_set_groups(ofz_launch_command *launch, const ofz_core_device *device,
                                       const ze_group_count_t *groups);

#endif
