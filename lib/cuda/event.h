/* Events. CUDA's can be recorded again and again, so each holds the latest of a series of offze's.
 */
#ifndef OFZ_CUDA_EVENT_H
#define OFZ_CUDA_EVENT_H

#include "cuda/device.h"

/* The events that were last recorded on the device become as if they never had been. */
void ofz_cuda_clear_events(const ofz_cuda_device *device);

#endif
