/* Events and fences. A fence is an event with host scope whose parent is a queue. */
#ifndef OFZ_STRICT_EVENT_H
#define OFZ_STRICT_EVENT_H

#include <sys/types.h>

#include "driver/strict/state/object.h"
#include "driver/strict/state/order.h"
#include "driver/strict/state/topology.h"

typedef struct strict_pool {
    strict_object object;
    ze_event_pool_flags_t flags;
    uint32_t cards;              /* a bit for each that may use its events */
    ze_event_pool_handle_t real; /* only to take the time of commands */
    uint32_t count;
    bool is_taken[];
} strict_pool;

typedef struct strict_event {
    strict_object object;
    strict_pool *pool; /* NULL for a fence, and for a counter-based event */
    ze_event_pool_flags_t flags;
    uint32_t cards;
    uint32_t index;
    ze_event_scope_flags_t signal_scope, wait_scope;

    /* Each append that signals a counter-based event makes a plain one to stand for it. */
    bool is_counting;
    struct strict_event *latest;
    bool is_converted; /* it has timestamps, and an in-order immediate list has been given it */
    strict_object *signaller; /* the immediate list, until the host sees the signal or resets it */
    struct strict_kernel *printer; /* whose output comes out at a wait for this event */

    OFZ_VECTOR(struct strict_job *) signallers; /* submitted, and yet to run */
    unsigned polls;                             /* in vain */
    pid_t held_thread; /* whose append behind a wait for this event may block until it is set */

    /* The rest describe the signal, once there is one. */
    bool is_signalled;
    strict_order order;
    const strict_device *device; /* NULL for the host */
    uint64_t ticket;
    ze_event_handle_t real; /* has the span, if `real_ticket` is not 0 */
    uint64_t real_ticket;
    ze_kernel_timestamp_data_t span;
} strict_event;

#endif
