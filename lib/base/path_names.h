/* The names of a driver's optional paths, as OFFZE_DISABLE takes them and the command prints them.
 */
#ifndef OFZ_BASE_PATH_NAMES_H
#define OFZ_BASE_PATH_NAMES_H

#include <offze/device.h>

#include "base/error.h"

enum { OFZ_PATH_COUNT = 7 };

/* A path comes before those that it needs. Its member of offze_device_info is "has_" and this. */
const char *ofz_path_name(size_t path);
bool ofz_path_is_taken(const offze_device_info *device, size_t path);

/* Clears those that OFFZE_DISABLE names. Fails with INVALID_ARGUMENT for a name that is none. */
offze_status ofz_paths_disable(offze_device_info *device);

#endif
