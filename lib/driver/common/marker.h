/* A back end's marker, shared by its stream, the events that it signals, and their waiters. */
#ifndef OFZ_DRIVER_MARKER_H
#define OFZ_DRIVER_MARKER_H

#include "driver/common/device.h"

typedef struct ofz_marker {
    atomic_uint references;
    atomic_bool is_reached; /* and someone has seen that it is */
    ofz_device *device;
    const ofz_backend_stream *stream; /* only to compare: it may be gone */
    ofz_backend_marker *backend;
} ofz_marker;

ze_result_t ofz_marker_create(ofz_device *device, ofz_backend_stream *stream, bool timed,
                              ofz_marker **marker);

/* Both take NULL. */
ofz_marker *ofz_marker_retain(ofz_marker *marker);
void ofz_marker_release(ofz_marker *marker);

/* NOT_READY if the deadline passes first. */
ze_result_t ofz_marker_wait(ofz_marker *marker, uint64_t deadline);

#endif
