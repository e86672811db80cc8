/* The places where devices come from, each opened at its first need. */
#ifndef OFZ_RUNTIME_DEVICE_DISCOVERY_H
#define OFZ_RUNTIME_DEVICE_DISCOVERY_H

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
offze_status ofz_source_open(ofz_source_id id, const ofz_source **source);

/* Whether the user has pointed the loader at drivers other than Intel's. */
bool ofz_loader_has_other_drivers(void);

#endif
