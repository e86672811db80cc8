/* Streams. Each is a queue; this adds the default streams, and their order with the blocking ones.
 */
#ifndef OFZ_CUDA_STREAM_H
#define OFZ_CUDA_STREAM_H

#include "cuda/device.h"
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

/* Call it before anything is enqueued. It fails with the device's sticky error, and makes the queue
 * follow the streams that this one synchronizes with. */
cudaError_t ofz_cuda_use_stream(cudaStream_t stream, ofz_cuda_target *target);

void ofz_cuda_stream_release(ofz_cuda_stream *stream);

/* Destroys all of the device's streams, the default ones too. */
void ofz_cuda_destroy_streams(ofz_cuda_device *device);

#endif
