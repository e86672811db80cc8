/* Making room on a device that is full. */
#ifndef OFZ_RUNTIME_BUFFER_EVICTION_H
#define OFZ_RUNTIME_BUFFER_EVICTION_H

#include "runtime/buffer/view.h"

/* Blocks until some memory has been given back: that of earlier frees, of the device's pools, or
 * else the copy of one buffer that none of the `spared` uses needs, which is written back first if
 * it must be. It waits for host tasks only if nothing else can go. False if nothing can. A NULL
 * device stands for pinned memory. Call with no lock held. It keeps the thread's last error. */
bool ofz_eviction_make_room(offze_device *device, const ofz_use *spared, size_t spared_count);

/* Whether a call that has failed for want of room is worth making again. */
bool ofz_eviction_helps(offze_status status, offze_device *device);

#endif
