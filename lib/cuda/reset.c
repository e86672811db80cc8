/* Giving up all that the program has on a device. As in CUDA, no other thread may be using it. */
#include <string.h>

#include "cuda/event.h"
#include "cuda/memory.h"
#include "cuda/module.h"
#include "cuda/stream.h"

cudaError_t cudaDeviceReset(void)
{
    ofz_cuda_device *device;
    TRY(ofz_cuda_get_current_device(&device));
    const offze_status status = offze_device_wait(device->handle);
    if (status == OFFZE_ERROR_DEADLOCK || status == OFFZE_ERROR_FORKED)
        return ofz_cuda_check(device, status);
    ofz_cuda_clear_events(device);
    ofz_cuda_free_all(device);
    ofz_cuda_destroy_streams(device);
    ofz_cuda_unload_programs(device);
    memset(&device->settings, 0, sizeof device->settings);
    device->sticky.error = device->refusal.error = cudaSuccess;
    ofz_cuda_this_thread.last_error = cudaSuccess;
    return ofz_cuda_check(device, ofz_cuda_wait_and_collect(device));
}

cudaError_t cudaThreadExit(void)
{
    return cudaDeviceReset();
}
