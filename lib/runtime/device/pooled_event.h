/* Level Zero events, counted and recycled. Whoever may still signal or wait for one holds it, so it
 * is reset only when every waiter has passed. */
#ifndef OFZ_RUNTIME_DEVICE_POOLED_EVENT_H
#define OFZ_RUNTIME_DEVICE_POOLED_EVENT_H

#include "base/lock.h"
#include "base/vector.h"
#include "runtime/device/context.h"

/* Only PLAIN events may be given to a regular list. When an in-order immediate list signals a TIMED
 * one, Intel's driver moves its storage, and a regular list would then poll the old place. */
typedef enum ofz_event_sort {
    OFZ_EVENT_PLAIN,
    OFZ_EVENT_TIMED,
    OFZ_EVENT_COUNTING, /* for in-order immediate lists; it needs no reset */
    OFZ_EVENT_SORTS
} ofz_event_sort;

/* An immediate list, with a count of its holders. Intel's driver writes to the list that signalled
 * an event when the host next waits for that event or resets it, however much later. */
typedef struct ofz_signaller {
    atomic_size_t holders;
    const ofz_ze *ze;
    ze_command_list_handle_t handle;
} ofz_signaller;

offze_status ofz_signaller_create(const ofz_ze *ze, ze_command_list_handle_t handle,
                                  ofz_signaller **signaller);

/* The last holder destroys the list. It takes NULL. */
void ofz_signaller_release(ofz_signaller *signaller);

typedef struct ofz_pooled_event {
    ze_event_handle_t handle;
    const ofz_ze *ze;
    atomic_size_t holders;
    struct ofz_event_pool *pool; /* NULL for an event that the user made */
    ofz_signaller *signaller;    /* if the event is held past the end of its command */
    uint64_t issued_at, seen_at; /* of a user's event: the host's times around its command */
    bool borrowed;
    struct ofz_pooled_event *next; /* among the pool's spares */
} ofz_pooled_event;

typedef struct ofz_event_pool {
    ofz_context *context;
    ze_device_handle_t device;
    ofz_event_sort sort;

    ofz_lock lock;                              /* guards all below */
    OFZ_VECTOR(ze_event_pool_handle_t) handles; /* all but the last are full; they stay for good */
    uint32_t used;
    ofz_pooled_event *spares;
} ofz_event_pool;

/* An event that flushes to the host, and that nothing has yet been told to signal. */
offze_status ofz_pooled_event_acquire(ofz_event_pool *pool, ofz_pooled_event **event);

offze_status ofz_pooled_event_adopt(const ofz_ze *ze, ze_event_handle_t handle, bool borrowed,
                                    ofz_pooled_event **event);

/* For a holder of a signalled event: makes it safe to use once its list has gone. `signaller` is
 * NULL for a list that the library cannot keep. */
void ofz_pooled_event_outlive_list(ofz_pooled_event *event, ofz_signaller *signaller);

void ofz_pooled_event_recycle(ofz_pooled_event *event);

/* Both take NULL. */
static inline ofz_pooled_event *ofz_pooled_event_retain(ofz_pooled_event *event)
{
    if (event)
        atomic_fetch_add_explicit(&event->holders, 1, memory_order_relaxed);
    return event;
}

static inline void ofz_pooled_event_release(ofz_pooled_event *event)
{
    if (event && atomic_fetch_sub(&event->holders, 1) == 1)
        ofz_pooled_event_recycle(event);
}

/* `deadline` is on ofz_now()'s clock; with 0 this only asks. */
offze_status ofz_pooled_event_wait(const ofz_pooled_event *event, uint64_t deadline,
                                   bool *signalled);

/* The device's ticks at the start and the end of the command that signalled a timed event. */
offze_status ofz_pooled_event_read_ticks(const ofz_pooled_event *event,
                                         ze_kernel_timestamp_data_t *ticks);

#endif
