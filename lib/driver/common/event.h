/* An event changes when a signal or reset is handed to the back end, not when the device gets
 * there. That is the same to any program whose waits do not race with its resets. */
#ifndef OFZ_DRIVER_EVENT_H
#define OFZ_DRIVER_EVENT_H

#include "driver/common/marker.h"

typedef struct ofz_signal {
    ze_result_t result; /* NOT_READY for no signal, or the failure of the work before it */
    ofz_marker *end;    /* where it takes effect; NULL for at once */
    ofz_marker *start;  /* of the command that it times, if any */
} ofz_signal;

#define OFZ_NO_SIGNAL ((ofz_signal){.result = ZE_RESULT_NOT_READY})

typedef struct _ze_event_handle_t {
    ofz_signal signal; /* under the monitor */
    bool is_timed;
} ofz_event;

/* Takes over the signal's references. The event may be destroyed before this returns. */
void ofz_event_set(ofz_event *event, ofz_signal signal);

/* The event's signal, to be released, or none if the deadline passes first. */
ofz_signal ofz_event_get(ofz_event *event, uint64_t deadline);
void ofz_signal_release(ofz_signal signal);

ze_result_t ofz_event_synchronize(ofz_event *event, uint64_t timeout);
ze_result_t ofz_event_query(ofz_event *event);
ze_result_t ofz_event_reset(ofz_event *event);
ze_result_t ofz_event_create(bool is_timed, ofz_event **event);
ze_result_t ofz_event_destroy(ofz_event *event);

#endif
