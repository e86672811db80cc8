/* Paths: the optional features of a driver that save time, and that OFFZE_DISABLE turns off. */
#ifndef OFZ_RUNTIME_DEVICE_PATHS_H
#define OFZ_RUNTIME_DEVICE_PATHS_H

#include <offze/device.h>

#include "runtime/device/device.h"

/* Sets the paths in `info`, whose other members are known. `ordinal` is that of a compute engine.
 */
offze_status ofz_paths_choose(offze_device *device);

#endif
