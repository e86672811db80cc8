/* Finding devices. They come from three sources, each opened at its first need. */
#ifndef OFZ_RUNTIME_DEVICE_DISCOVERY_H
#define OFZ_RUNTIME_DEVICE_DISCOVERY_H

#include <offze/interop.h>

#include "base/vector.h"
#include "runtime/device/device.h"
#include "ze/library.h"

typedef enum ofz_source_id {
    OFZ_SOURCE_LOADER,
    OFZ_SOURCE_CUDA,
    OFZ_SOURCE_CPU,
    OFZ_SOURCE_COUNT
} ofz_source_id;

typedef struct ofz_source {
    offze_driver_info info;
    OFZ_VECTOR(ofz_context *) contexts;
    OFZ_VECTOR(offze_device *) devices;
    ofz_ze_library library;
    bool opened;
    char problem[512];
} ofz_source;

/* A source without devices is no failure: its info says why. Once open, it never changes. */
offze_status ofz_discovery_open(ofz_source_id id, const ofz_source **source);

/* Whether the user has pointed the loader at drivers other than Intel's. */
bool ofz_discovery_has_other_drivers(void);

/* The device with these handles, which is made if the context is not the library's own. */
offze_status ofz_discovery_adopt(const offze_ze_device *handles, offze_device **device);

#endif
