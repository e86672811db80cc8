/* Pinned memory that a stream's small uploads pass through. Given ordinary host memory, Intel's
 * driver first waits for all that the list has, and so would keep the host from running ahead.
 * There are two halves, so that one fills while the device reads the other. Not thread-safe. */
#ifndef OFZ_RUNTIME_DEVICE_STAGING_H
#define OFZ_RUNTIME_DEVICE_STAGING_H

#include "runtime/device/device.h"

/* No driver is known to wait before a larger upload. */
enum { OFZ_MAX_STAGED_BYTES = 10 << 20 };

/* Zeros are an unused one. */
typedef struct ofz_staging {
    struct ofz_staging_half {
        char *memory;
        size_t capacity, used;
        uint64_t last_use;
    } halves[2];
    size_t current;
} ofz_staging;

/* Room for command `sequence` of a stream that has done `completed`, or NULL if there is none. */
char *ofz_staging_take(ofz_staging *staging, const offze_device *device, size_t bytes,
                       uint64_t sequence, uint64_t completed);

/* Once its uploads are done. */
void ofz_staging_destroy(ofz_staging *staging, const offze_device *device);

#endif
