#ifndef OFZ_DRIVER_DEVICE_H
#define OFZ_DRIVER_DEVICE_H

#include <stdatomic.h>

#include "driver/common/backend.h"

typedef struct _ze_device_handle_t {
    ofz_device_description is;
    _Atomic uint64_t allocated_bytes; /* of device memory */
    atomic_bool is_lost;
} ofz_core_device;

typedef struct _ze_driver_handle_t {
    ofz_core_device devices[OFZ_MAX_DEVICES];
    uint32_t device_count;
} ofz_driver;

extern ofz_driver ofz_the_driver;

/* Queue group 0 does everything. Group 1, if there is one, only copies and fills. */
enum { OFZ_COMPUTE_GROUP = 0 };

static inline uint32_t ofz_core_queue_group_count(const ofz_core_device *device)
{
    return device->is.has_copy_engine ? 2 : 1;
}

/* Passes on a back end's result, and remembers if it tells of a lost device. */
static inline ze_result_t ofz_core_device_observe(ofz_core_device *device, ze_result_t result)
{
    if (result == ZE_RESULT_ERROR_DEVICE_LOST)
        device->is_lost = true;
    return result;
}

#endif
