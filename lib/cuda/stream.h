/* Streams. Each is a queue; this adds the default streams, and their order with the blocking ones.
 */
#ifndef OFZ_CUDA_STREAM_H
#define OFZ_CUDA_STREAM_H

#include "cuda/device.h"
#include "cuda/map.h"
#include "cuda/staging.h"

/* A stream that this library made. The program's own queues have no such record. */
typedef struct ofz_cuda_stream {
    offze_queue *queue;
    ofz_cuda_device *device;
    bool is_blocking; /* it is ordered with the legacy stream */
    int priority;
    const ofz_cuda_thread *owner; /* if it is that thread's cudaStreamPerThread */
    atomic_size_t holders;        /* the program, and each allocation from the queue's pool */
    ofz_cuda_staging staging;
    struct ofz_cuda_stream *next;
} ofz_cuda_stream;

/* Where a call's work goes. */
typedef struct ofz_cuda_target {
    offze_queue *queue;
    ofz_cuda_device *device;
    ofz_cuda_stream *stream; /* or NULL */
} ofz_cuda_target;

extern ofz_cuda_map ofz_cuda_streams __attribute__((visibility("hidden"))); /* by their queues */

/* Makes the stream's queue follow those that it synchronizes with. */
cudaError_t ofz_cuda_order(const ofz_cuda_stream *stream);

/* A call that does not tell what its stream 0 is gets the legacy stream, which orders the most. */
static inline cudaStream_t ofz_cuda_resolve(cudaStream_t handle)
{
    return handle ? handle : ofz_cuda_this_thread.stream_0;
}

static inline bool ofz_cuda_is_legacy(cudaStream_t handle)
{
    return (uintptr_t)handle <= (uintptr_t)cudaStreamLegacy;
}

/* NULL for cudaStreamPerThread, for a queue of the program's, and for a legacy stream that is still
 * to be made. */
static inline ofz_cuda_stream *ofz_cuda_look_up_stream(int ordinal, cudaStream_t handle)
{
    return ofz_cuda_is_legacy(handle) ? ofz_cuda_devices[ordinal].legacy
                                      : ofz_cuda_map_get(&ofz_cuda_streams, handle);
}

/* Call it before anything is enqueued. It fails with the device's sticky error, and makes the queue
 * follow the streams that this one synchronizes with. */
cudaError_t ofz_cuda_use_stream(cudaStream_t stream, ofz_cuda_target *target);

/* The same for a launch, which has the thread's ordinal at hand and no time to lose. */
static inline cudaError_t ofz_cuda_use_stream_from(int ordinal, cudaStream_t handle,
                                                   ofz_cuda_target *target)
{
    ofz_cuda_stream *stream = ofz_cuda_look_up_stream(ordinal, handle);
    if (!stream || stream->device->sticky.error)
        return ofz_cuda_use_stream(handle, target);
    *target = (ofz_cuda_target){stream->queue, stream->device, stream};
    return stream->device->blocking_count ? ofz_cuda_order(stream) : cudaSuccess;
}

void ofz_cuda_stream_release(ofz_cuda_stream *stream);

/* Destroys all of the device's streams, the default ones too. */
void ofz_cuda_destroy_streams(ofz_cuda_device *device);

#endif
