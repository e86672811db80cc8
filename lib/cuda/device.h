/* The devices that a program sees, and the errors that outlast a call on each. */
#ifndef OFZ_CUDA_DEVICE_H
#define OFZ_CUDA_DEVICE_H

#include <pthread.h>
#include <stdatomic.h>

#include "cuda/thread.h"

enum { OFZ_CUDA_MAX_DEVICES = 64, OFZ_CUDA_LIMITS = cudaLimitPersistingL2CacheSize + 1 };

/* What CUDA allows a launch on any device. */
enum {
    OFZ_CUDA_WARP = 32,
    OFZ_CUDA_MAX_BLOCK = 1024,
    OFZ_CUDA_MAX_BLOCK_Z = 64,
    OFZ_CUDA_MAX_GRID_YZ = 65535
};

typedef struct ofz_cuda_failure {
    _Atomic cudaError_t error;
    bool was_reported;
    char message[OFZ_CUDA_MESSAGE_BYTES];
} ofz_cuda_failure;

typedef struct ofz_cuda_device {
    offze_device *handle;
    int ordinal; /* or cudaInvalidDeviceId, if only a queue of the program's own has shown it */

    pthread_mutex_t stream_lock; /* guards these three; the atomics may be read without it */
    _Atomic(struct ofz_cuda_stream *) legacy;
    struct ofz_cuda_stream *streams; /* the others */
    atomic_size_t blocking_count;

    struct ofz_cuda_settings {
        atomic_size_t limits[OFZ_CUDA_LIMITS];
        atomic_uint flags, cache_config, bank_config;
        _Atomic uint64_t peers; /* a bit for each ordinal that is enabled */
    } settings;
    atomic_bool has_unknown_symbols; /* its driver takes a variable's address for the host's */

    ofz_cuda_failure sticky;  /* fails all work until a reset */
    ofz_cuda_failure refusal; /* of a launch that CUDA would have run */
} ofz_cuda_device;

/* By ordinal. All zeros until the first call that needs a device. */
extern ofz_cuda_device ofz_cuda_devices[OFZ_CUDA_MAX_DEVICES] __attribute__((visibility("hidden")));

cudaError_t ofz_cuda_get_device(int ordinal, ofz_cuda_device **device);
cudaError_t ofz_cuda_get_current_device(ofz_cuda_device **device);
cudaError_t ofz_cuda_get_device_of(offze_device *handle, ofz_cuda_device **device);

__attribute__((cold)) cudaError_t ofz_cuda_report(ofz_cuda_failure *failure);
__attribute__((cold)) cudaError_t ofz_cuda_blame(ofz_cuda_device *device, offze_status status);

/* Turns the status of a call on the device into CUDA's code, and keeps one that is sticky. */
static inline cudaError_t ofz_cuda_check(ofz_cuda_device *device, offze_status status)
{
    if (status == OFFZE_OK)
        return cudaSuccess;
    const cudaError_t error = ofz_cuda_blame(device, status);
    if (error == cudaSuccess)
        __builtin_unreachable();
    return error;
}

/* Gives the sticky error, if there is one. */
static inline cudaError_t ofz_cuda_check_health(ofz_cuda_device *device)
{
    return device->sticky.error ? ofz_cuda_report(&device->sticky) : cudaSuccess;
}

/* Few programs check a launch, so the thread's last error becomes the result of the device's waits.
 * That lasts until one has reported it, and cudaGetLastError has then been called. */
void ofz_cuda_keep_refusal(ofz_cuda_device *device);
void ofz_cuda_forgive_refusal(ofz_cuda_device *device);

static inline cudaError_t ofz_cuda_check_refusal(ofz_cuda_device *device)
{
    return device->refusal.error ? ofz_cuda_report(&device->refusal) : cudaSuccess;
}

#endif
