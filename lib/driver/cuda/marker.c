/* Markers are CUDA events, which are kept for reuse.
 *
 * CUDA gives only the time between two events, as a float. So that this stays exact, a timed marker
 * is measured from an epoch: a marker of known time, made at most a second before it. */
#include <stdlib.h>

#include "base/clock.h"
#include "driver/cuda/parts.h"

struct ofz_backend_marker {
    ofz_backend_device *device;
    CUevent event;
    bool timed;
    bool is_reached; /* from the start, so that the event was not recorded */
    atomic_uint references;
    ofz_backend_marker *epoch; /* if it is timed and no epoch itself */
    uint64_t time;             /* of an epoch */
    ofz_backend_marker *next_spare;
};

static CUresult take(ofz_backend_device *device, bool timed, ofz_backend_marker **taken)
{
    pthread_mutex_lock(&device->lock);
    ofz_backend_marker *marker = device->spare_markers[timed];
    if (marker)
        device->spare_markers[timed] = marker->next_spare;
    pthread_mutex_unlock(&device->lock);

    CUevent event = marker ? marker->event : NULL;
    if (!marker) {
        OFZ_CUDA_TRY(
            ofz_cuda.cuEventCreate(&event, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING));
        marker = malloc(sizeof *marker);
    }
    if (!marker) {
        ofz_cuda.cuEventDestroy(event);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *marker =
        (ofz_backend_marker){.device = device, .event = event, .timed = timed, .references = 1};
    *taken = marker;
    return CUDA_SUCCESS;
}

void ofz_cuda_marker_destroy(ofz_backend_marker *marker)
{
    if (!marker || atomic_fetch_sub(&marker->references, 1) > 1)
        return;
    ofz_cuda_marker_destroy(marker->epoch);
    ofz_backend_device *device = marker->device;
    pthread_mutex_lock(&device->lock);
    marker->next_spare = device->spare_markers[marker->timed];
    device->spare_markers[marker->timed] = marker;
    pthread_mutex_unlock(&device->lock);
}

static CUresult measure(const ofz_backend_marker *epoch, const ofz_backend_marker *marker,
                        uint64_t *time)
{
    float milliseconds;
    OFZ_CUDA_TRY(ofz_cuda.elapsed_time(&milliseconds, epoch->event, marker->event));
    *time = epoch->time + (uint64_t)((double)OFZ_MAX(milliseconds, 0.0F) * 1e6);
    return CUDA_SUCCESS;
}

static CUresult stamp_epoch(ofz_backend_device *device, ofz_backend_marker *epoch)
{
    if (!device->clock_stream)
        OFZ_CUDA_TRY(ofz_cuda.cuStreamCreate(&device->clock_stream, CU_STREAM_NON_BLOCKING));
    OFZ_CUDA_TRY(ofz_cuda.cuEventRecord(epoch->event, device->clock_stream));
    OFZ_CUDA_TRY(ofz_cuda.cuEventSynchronize(epoch->event));
    epoch->time = ofz_now();
    return device->epoch ? measure(device->epoch, epoch, &epoch->time) : CUDA_SUCCESS;
}

static CUresult start_epoch(ofz_backend_device *device)
{
    ofz_backend_marker *epoch;
    OFZ_CUDA_TRY(take(device, true, &epoch));
    CUresult result = stamp_epoch(device, epoch);
    ofz_cuda_marker_destroy(result == CUDA_SUCCESS ? device->epoch : epoch);
    OFZ_CUDA_TRY(result);
    device->epoch = epoch;
    device->epoch_host_time = ofz_now();
    return CUDA_SUCCESS;
}

/* Gives a reference to an epoch that is younger than `age`. */
static CUresult get_epoch(ofz_backend_device *device, uint64_t age, ofz_backend_marker **epoch)
{
    pthread_mutex_lock(&device->clock_lock);
    bool is_young = device->epoch && ofz_now() - device->epoch_host_time < age;
    CUresult result = is_young ? CUDA_SUCCESS : start_epoch(device);
    if (result == CUDA_SUCCESS) {
        *epoch = device->epoch;
        atomic_fetch_add(&device->epoch->references, 1);
    }
    pthread_mutex_unlock(&device->clock_lock);
    return result;
}

static CUresult record(ofz_backend_stream *stream, bool timed, ofz_backend_marker **recorded)
{
    ofz_backend_marker *marker;
    OFZ_CUDA_TRY(take(stream->device, timed, &marker));
    CUresult result =
        timed ? get_epoch(stream->device, OFZ_NS_PER_SECOND, &marker->epoch) : CUDA_SUCCESS;
    marker->is_reached = stream->is_idle && !timed;
    if (result == CUDA_SUCCESS && !marker->is_reached)
        result = ofz_cuda.cuEventRecord(marker->event, stream->handle);
    if (result == CUDA_SUCCESS)
        *recorded = marker;
    else
        ofz_cuda_marker_destroy(marker);
    return result;
}

ze_result_t ofz_cuda_marker_create(ofz_backend_stream *stream, bool timed,
                                   ofz_backend_marker **marker)
{
    return ofz_cuda_translate(OFZ_CUDA_ON(stream->device, record(stream, timed, marker)));
}

/* Whatever CUDA calls the failure, the work before the marker is lost. */
static ze_result_t outcome_of(CUresult result)
{
    return ofz_cuda_translate(result) == ZE_RESULT_SUCCESS ? ZE_RESULT_SUCCESS
                                                           : ZE_RESULT_ERROR_DEVICE_LOST;
}

ze_result_t ofz_cuda_marker_query(ofz_backend_marker *marker)
{
    if (marker->is_reached)
        return ZE_RESULT_SUCCESS;
    CUresult result = OFZ_CUDA_ON(marker->device, ofz_cuda.cuEventQuery(marker->event));
    if (result == CUDA_ERROR_NOT_READY)
        return ZE_RESULT_NOT_READY;
    /* Only a wait brings out what kernels have printed. */
    return result == CUDA_SUCCESS ? ofz_cuda_marker_wait(marker) : outcome_of(result);
}

ze_result_t ofz_cuda_marker_wait(ofz_backend_marker *marker)
{
    if (marker->is_reached)
        return ZE_RESULT_SUCCESS;
    return outcome_of(OFZ_CUDA_ON(marker->device, ofz_cuda.cuEventSynchronize(marker->event)));
}

ze_result_t ofz_cuda_marker_time(ofz_backend_marker *marker, uint64_t *time)
{
    return ofz_cuda_translate(OFZ_CUDA_ON(marker->device, measure(marker->epoch, marker, time)));
}

ze_result_t ofz_cuda_stream_wait(ofz_backend_stream *stream, ofz_backend_marker *marker)
{
    if (marker->is_reached)
        return ZE_RESULT_SUCCESS;
    stream->is_idle = false;
    return ofz_cuda_translate(
        OFZ_CUDA_ON(stream->device, ofz_cuda.cuStreamWaitEvent(stream->handle, marker->event, 0)));
}

ze_result_t ofz_cuda_read_clock(ofz_backend_device *device, uint64_t *time)
{
    ofz_backend_marker *epoch = NULL;
    CUresult result = OFZ_CUDA_ON(device, get_epoch(device, 0, &epoch));
    if (epoch)
        *time = epoch->time;
    ofz_cuda_marker_destroy(epoch);
    return ofz_cuda_translate(result);
}
