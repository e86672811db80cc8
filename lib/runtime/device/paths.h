/* Paths: the optional features of a driver that save time, and that OFFZE_DISABLE turns off. */
#ifndef OFZ_RUNTIME_DEVICE_PATHS_H
#define OFZ_RUNTIME_DEVICE_PATHS_H

#include <offze/device.h>

#include "runtime/device/context.h"

typedef struct ofz_engine_of_device {
    ofz_context *context;
    ze_device_handle_t handle;
    uint32_t ordinal; /* of a compute engine */
} ofz_engine_of_device;

/* Sets the paths in `info`, whose other members are known, and whether a mutable list can change
 * a launch's range as well as its arguments. */
offze_status ofz_paths_choose(const ofz_engine_of_device *device, offze_device_info *info,
                              bool *changes_ranges);

#endif
