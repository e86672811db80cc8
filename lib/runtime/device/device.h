/* A device: its properties, read once, and what its queues share. */
#ifndef OFZ_RUNTIME_DEVICE_DEVICE_H
#define OFZ_RUNTIME_DEVICE_DEVICE_H

#include <pthread.h>

#include <offze/device.h>

#include "runtime/device/context.h"
#include "runtime/device/pooled_event.h"

/* A queue group. */
typedef struct ofz_engine {
    uint32_t ordinal;
    size_t max_fill_pattern;
} ofz_engine;

struct offze_device {
    offze_device_info info;
    ofz_context *context;
    const ofz_ze *ze;
    ze_device_handle_t handle;
    ofz_engine compute, copy; /* the same, without a copy engine */
    uint64_t timestamp_mask;
    offze_device **sub_devices;
    ofz_signal_pool plain_signals, timed_signals;
    struct ofz_stream *service; /* see ofz_stream_get_service */
    char name[ZE_MAX_DEVICE_NAME], selector[32];
};

/* Describes a device and its sub-devices. Gives NULL for one that runs no kernels, such as an
 * inference accelerator. */
offze_status ofz_device_create(ofz_context *context, ze_device_handle_t handle,
                               offze_device **device);

/* Only for a device that was never used. */
void ofz_device_destroy(offze_device *device);

/* Whether the kernels and copies of `device` can use memory that was allocated on `owner`. */
bool ofz_device_reaches(const offze_device *device, const offze_device *owner);

#endif
