/* A back end's marker, shared by its stream, the events that it signals, and their waiters. */
#ifndef OFZ_DRIVER_MARKER_H
#define OFZ_DRIVER_MARKER_H

#include "driver/common/device.h"

typedef struct ofz_core_marker {
    atomic_uint references;
    atomic_bool is_reached; /* and someone has seen that it is */
    ofz_core_device *device;
    const ofz_backend_stream *stream; /* only to compare: it may be gone */
    ofz_backend_marker *backend;
} ofz_core_marker;

ze_result_t ofz_core_marker_create(ofz_core_device *device, ofz_backend_stream *stream, bool timed,
                                   ofz_core_marker **marker);

/* Both take NULL. */
ofz_core_marker *ofz_core_marker_retain(ofz_core_marker *marker);
void ofz_core_marker_release(ofz_core_marker *marker);

/* NOT_READY if the deadline passes first. */
ze_result_t ofz_core_marker_wait(ofz_core_marker *marker, uint64_t deadline);

#endif
