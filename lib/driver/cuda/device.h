/* A GPU, and entering its primary context, which the CUDA runtime and its libraries share. */
#ifndef OFZ_DRIVER_CUDA_DEVICE_H
#define OFZ_DRIVER_CUDA_DEVICE_H

#include <pthread.h>
#include <stdatomic.h>

#include "driver/common/backend.h"
#include "driver/cuda/library.h"

struct ofz_backend_device {
    /* NULL until the first use, since a context takes time and memory on a GPU that may be another
     * process's to use. */
    _Atomic(CUcontext) context;
    CUdevice handle;
    char architecture[sizeof "sm_42949672954294967295"];
    uint32_t multiprocessors, max_grid[3], max_pitch, max_local_bytes;
    uint32_t early_start_groups; /* the most that a kernel may have to start early; 0 if none can */
    atomic_size_t modules_unloaded;

    pthread_mutex_t lock; /* over the context's creation and the next three */
    size_t managed_bytes;
    CUfunction fill;
    ofz_backend_marker *spare_markers[2]; /* untimed and timed */

    pthread_mutex_t clock_lock;
    CUstream clock_stream;
    ofz_backend_marker *epoch;
    uint64_t epoch_host_time;

    pthread_mutex_t staging_lock;
    struct ofz_cuda_staging *staging;
};

offze_status ofz_cuda_discover(ofz_device_description *descriptions, uint32_t *count);
bool ofz_cuda_can_access_peer(ofz_backend_device *device, ofz_backend_device *peer);

/* A device that has its context already, or else `otherwise`. */
ofz_backend_device *ofz_cuda_find_started(ofz_backend_device *otherwise);

CUresult ofz_cuda_switch_context(ofz_backend_device *device, CUcontext current, bool *pushed);

static inline CUresult ofz_cuda_enter(ofz_backend_device *device, bool *pushed)
{
    CUcontext current = NULL;
    *pushed = false;
    OFZ_CUDA_TRY(ofz_cuda.cuCtxGetCurrent(&current));
    if (current && current == atomic_load_explicit(&device->context, memory_order_acquire))
        return CUDA_SUCCESS;
    return ofz_cuda_switch_context(device, current, pushed);
}

/* Gives the CUresult of `call`, made in the device's context. The thread then has the context that
 * it had before. */
#define OFZ_CUDA_ON(device, call)                                                                  \
    __extension__({                                                                                \
        bool ofz_pushed;                                                                           \
        CUresult ofz_result = ofz_cuda_enter(device, &ofz_pushed);                                 \
        if (ofz_result == CUDA_SUCCESS)                                                            \
            ofz_result = (call);                                                                   \
        if (ofz_pushed)                                                                            \
            ofz_cuda.cuCtxPopCurrent(&(CUcontext){NULL});                                          \
        ofz_result;                                                                                \
    })

#endif
