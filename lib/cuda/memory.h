/* Allocating, registering and freeing memory. */
#ifndef OFZ_CUDA_MEMORY_H
#define OFZ_CUDA_MEMORY_H

#include "cuda/device.h"

/* Frees and unregisters all that the program has on the device. */
void ofz_cuda_free_all(const ofz_cuda_device *device);

#endif
