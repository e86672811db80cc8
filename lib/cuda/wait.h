/* The host's waits for streams and devices. */
#ifndef OFZ_CUDA_WAIT_H
#define OFZ_CUDA_WAIT_H

#include "cuda/stream.h"

/* Neither reports a refused launch. The second waits even if the device has a sticky error. */
cudaError_t ofz_cuda_wait_for_stream(const ofz_cuda_target *target);
cudaError_t ofz_cuda_wait_for_device(ofz_cuda_device *device);

#endif
