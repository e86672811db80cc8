/* Level Zero events, counted and recycled. Whoever may still signal or wait for one holds it, so it
 * is reset only when every waiter has passed. */
#ifndef OFZ_RUNTIME_DEVICE_POOLED_EVENT_H
#define OFZ_RUNTIME_DEVICE_POOLED_EVENT_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/vector.h"
#include "ze/api.h"

#define OFZ_FOREVER UINT64_MAX

typedef struct ofz_signal {
    ze_event_handle_t handle;
    offze_device *device;
    atomic_size_t holders;
    struct ofz_signal_pool *pool; /* NULL for a user's event */
    bool borrowed;
    struct ofz_signal *next; /* among the pool's spares */
} ofz_signal;

typedef struct ofz_signal_pool {
    pthread_mutex_t lock;
    offze_device *device;
    bool timed;
    OFZ_VECTOR(ze_event_pool_handle_t) handles; /* all but the last are full; they stay for good */
    uint32_t used;
    ofz_signal *spares;
} ofz_signal_pool;

/* An unsignalled event that flushes to the host. */
offze_status ofz_signal_acquire(ofz_signal_pool *pool, ofz_signal **signal);

offze_status ofz_signal_adopt(offze_device *device, ze_event_handle_t handle, bool borrowed,
                              ofz_signal **signal);

/* Both take NULL. */
ofz_signal *ofz_signal_retain(ofz_signal *signal);
void ofz_signal_release(ofz_signal *signal);

/* `deadline` is on ofz_now()'s clock; with 0 this only asks. */
offze_status ofz_signal_wait(const ofz_signal *signal, uint64_t deadline, bool *signalled);

/* The device's ticks at the start and the end of the command that signalled a timed event. */
offze_status ofz_signal_read_ticks(const ofz_signal *signal, ze_kernel_timestamp_data_t *ticks);

/* The seconds between two readings of a counter that may have wrapped once. */
double ofz_seconds_between(const offze_device *device, uint64_t from, uint64_t to);

#endif
