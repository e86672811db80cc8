/* The device memory of a few small buffers that have just gone. A loop that makes a temporary
 * buffer thus calls no allocator, and causes no free, after which every argument must be set again.
 * They are kept only while their device has a queue. */
#ifndef OFZ_RUNTIME_MEMORY_SPARES_H
#define OFZ_RUNTIME_MEMORY_SPARES_H

#include "runtime/device/device.h"

/* Memory of just that size, or NULL. */
void *ofz_spares_take(offze_device *device, size_t bytes);

/* Keeps or frees device memory that no work is using. */
void ofz_spares_give(offze_device *device, size_t bytes, void *memory);

void ofz_spares_free(offze_device *device);

#endif
