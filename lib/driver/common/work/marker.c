#include "driver/common/work/marker.h"

#include <sched.h>

#include "base/clock.h"
#include "driver/common/result.h"
#include "driver/common/work/monitor.h"

enum { SPIN_NS = 100000, LONGEST_NAP_NS = 1000000 };

ze_result_t ofz_core_marker_create(ofz_core_device *device, ofz_backend_stream *stream, bool timed,
                                   ofz_core_marker **marker)
{
    ofz_core_marker *made = malloc(sizeof *made);
    OFZ_ZE_CHECK(made, OUT_OF_HOST_MEMORY);
    *made = (ofz_core_marker){.references = 1, .device = device, .stream = stream};
    ze_result_t result = ofz_driver_backend.marker_create(stream, timed, &made->backend);
    if (result == ZE_RESULT_SUCCESS)
        *marker = made;
    else
        free(made);
    return ofz_core_device_observe(device, result);
}

ofz_core_marker *ofz_core_marker_retain(ofz_core_marker *marker)
{
    if (marker)
        marker->references++;
    return marker;
}

void ofz_core_marker_release(ofz_core_marker *marker)
{
    if (!marker || --marker->references > 0)
        return;
    ofz_driver_backend.marker_destroy(marker->backend);
    free(marker);
}

/* CUDA cannot wait with a timeout. Naps add at most a sixteenth to the wait. */
static ze_result_t poll_until(ofz_backend_marker *marker, uint64_t deadline)
{
    uint64_t start = ofz_now();
    for (;;) {
        ze_result_t result = ofz_driver_backend.marker_query(marker);
        uint64_t now = ofz_now();
        if (result != ZE_RESULT_NOT_READY || now >= deadline)
            return result;
        uint64_t nap = OFZ_MIN((now - start) / 16, LONGEST_NAP_NS);
        struct timespec duration = ofz_timespec(OFZ_MIN(nap, deadline - now));
        if (now - start < SPIN_NS)
            sched_yield();
        else
            nanosleep(&duration, NULL);
    }
}

ze_result_t ofz_core_marker_wait(ofz_core_marker *marker, uint64_t deadline)
{
    if (marker->is_reached)
        return ZE_RESULT_SUCCESS;
    ze_result_t result = deadline == OFZ_NEVER ? ofz_driver_backend.marker_wait(marker->backend)
                                               : poll_until(marker->backend, deadline);
    if (result == ZE_RESULT_SUCCESS)
        marker->is_reached = true;
    return ofz_core_device_observe(marker->device, result);
}
