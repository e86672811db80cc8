/* CUDA frees memory and unloads modules only once the whole GPU is idle, and blocks until then. So
 * while any stream of the driver is busy these are put off: until a later allocation or disposal
 * finds them all idle, or an allocation needs the room. */
#ifndef OFZ_DRIVER_CUDA_DISPOSAL_H
#define OFZ_DRIVER_CUDA_DISPOSAL_H

#include "driver/cuda/device.h"

typedef struct ofz_cuda_waste {
    CUresult (*dispose)(ofz_backend_device *device, void *object);
    ofz_backend_device *device;
    void *object;
    size_t host_bytes;
} ofz_cuda_waste;

void ofz_cuda_dispose(ofz_cuda_waste waste);

/* Carries out what was put off if the GPUs are idle, if it holds much of the host's memory, or with
 * `needs_room`. Says whether there was anything. */
bool ofz_cuda_collect(bool needs_room);

/* Every stream that runs the program's work, from its creation to just before its destruction. */
bool ofz_cuda_watch_stream(CUstream stream);
void ofz_cuda_unwatch_stream(CUstream stream);

#endif
