/* An event changes when a signal or reset is handed to the back end, not when the device gets
 * there. That is the same to any program whose waits do not race with its resets. */
#ifndef OFZ_DRIVER_EVENT_H
#define OFZ_DRIVER_EVENT_H

#include "driver/common/work/marker.h"

typedef struct ofz_core_signal {
    ze_result_t result;     /* NOT_READY for no signal, or the failure of the work before it */
    ofz_core_marker *end;   /* where it takes effect; NULL for at once */
    ofz_core_marker *start; /* of the command that it times, if any */
} ofz_core_signal;

#define OFZ_CORE_NO_SIGNAL ((ofz_core_signal){.result = ZE_RESULT_NOT_READY})

typedef struct _ze_event_handle_t {
    ofz_core_signal signal; /* under the monitor */
    bool is_timed;
    atomic_uint references; /* its handle's, and those of held steps and of waiters */
    /* A counter-based event has no signal of its own. Each append that signals it makes a plain
     * event to stand for it, so that a wait keeps the meaning that it had when it was made. */
    bool is_counting;
    struct _ze_event_handle_t *latest; /* under the monitor */
} ofz_core_event;

/* Takes over the signal's references. The event may be destroyed before this returns. */
void ofz_core_event_set(ofz_core_event *event, ofz_core_signal signal);

/* The event's signal, to be released, or none if the deadline passes first. */
ofz_core_signal ofz_core_event_get(ofz_core_event *event, uint64_t deadline);
void ofz_core_signal_release(ofz_core_signal signal);
ze_result_t ofz_core_signal_wait(ofz_core_signal signal, uint64_t deadline);

/* A reference to the plain event that a wait for this one means now. */
ofz_core_event *ofz_core_event_resolve(ofz_core_event *event);

/* A reference to the plain event for an append to signal. It becomes a counter-based event's
 * meaning at ofz_core_event_commit, once the append has succeeded. */
ze_result_t ofz_core_event_renew(ofz_core_event *event, ofz_core_event **plain);
void ofz_core_event_commit(ofz_core_event *event, ofz_core_event *plain);

/* Both take NULL. */
ofz_core_event *ofz_core_event_retain(ofz_core_event *event);
void ofz_core_event_release(ofz_core_event *event);

/* Of a timed event. NOT_READY if it has no signal, or that takes effect only after the deadline. */
ze_result_t ofz_core_event_read_times(ofz_core_event *event, uint64_t deadline,
                                      ze_kernel_timestamp_result_t *times);

ze_result_t ofz_core_event_synchronize(ofz_core_event *event, uint64_t timeout);
ze_result_t ofz_core_event_query(ofz_core_event *event);
ze_result_t ofz_core_event_reset(ofz_core_event *event);
ze_result_t ofz_core_event_create(bool is_timed, ofz_core_event **event);
ze_result_t ofz_core_event_destroy(ofz_core_event *event);

#endif
