/* A device: its properties, read once, and what its queues share. */
#ifndef OFZ_RUNTIME_DEVICE_DEVICE_H
#define OFZ_RUNTIME_DEVICE_DEVICE_H

#include <offze/device.h>

#include "runtime/device/context.h"
#include "runtime/device/pooled_event.h"
#include "runtime/device/report.h"
#include "spirv/atomics.h"

/* A queue group. */
typedef struct ofz_engine {
    uint32_t ordinal;
    size_t max_fill_pattern;
    /* Where a group has several queues, each may be only a part of the device, so streams take them
     * in turn. */
    uint32_t queue_count;
    _Atomic uint32_t next_queue;
} ofz_engine;

struct offze_device {
    offze_device_info info;
    ofz_context *context;
    const ofz_ze *ze;
    ze_device_handle_t handle;
    ofz_engine compute, copy;            /* the same, without a copy engine */
    bool changes_ranges;                 /* its mutable lists do, as well as arguments */
    uint64_t timestamp_mask, clock_mask; /* of the kernels' counter, and of the device's own */
    struct ofz_clock_reading {
        uint64_t ticks, time;
    } clock_origin;
    ofz_float_atomics float_atomics;
    unsigned spirv_minor_version;  /* the newest that its driver takes */
    atomic_size_t allocated_bytes; /* of its own memory, by the library */
    atomic_size_t queue_count;
    struct ofz_spare {
        void *memory;
        size_t bytes;
    } spares[4]; /* see memory/spares.h */
    offze_device **sub_devices;
    ofz_event_pool events[OFZ_EVENT_SORTS];
    ofz_report_pool reports;
    char name[ZE_MAX_DEVICE_NAME], selector[32];

    /* Under the lock of the open streams. */
    struct ofz_stream *service; /* see ofz_streams_get_service */
    OFZ_VECTOR(struct ofz_stream *) failed_services;
    OFZ_VECTOR(size_t) free_indices; /* of its closed streams */
};

/* Describes a device and its sub-devices. Gives NULL for one that runs no kernels, such as an
 * inference accelerator. */
offze_status ofz_device_create(ofz_context *context, ze_device_handle_t handle,
                               offze_device **device);

/* Only for a device that was never used. */
void ofz_device_destroy(offze_device *device);

/* Whether the kernels and copies of `device` can use memory that was allocated on `owner`. */
bool ofz_device_reaches(const offze_device *device, const offze_device *owner);

/* The seconds between two readings of a counter that may have wrapped once. */
double ofz_device_seconds_between(const offze_device *device, uint64_t from, uint64_t to);

/* The seconds by which the device's own clock has run ahead of the host's, or 0. */
double ofz_device_read_lead(const offze_device *device);

static inline ze_device_handle_t ofz_device_card(const offze_device *device)
{
    return (device->info.parent ? device->info.parent : device)->handle;
}

/* A card shares its memory with its tiles, and with itself in another context. */
static inline bool ofz_devices_share_memory(const offze_device *a, const offze_device *b)
{
    return a->handle == b->handle || a->handle == ofz_device_card(b) ||
           b->handle == ofz_device_card(a);
}

#endif
