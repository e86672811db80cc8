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
} ofz_core_event;

/* Takes over the signal's references. The event may be destroyed before this returns. */
void ofz_core_event_set(ofz_core_event *event, ofz_core_signal signal);

/* The event's signal, to be released, or none if the deadline passes first. */
ofz_core_signal ofz_core_event_get(ofz_core_event *event, uint64_t deadline);
void ofz_core_signal_release(ofz_core_signal signal);
ze_result_t ofz_core_signal_wait(ofz_core_signal signal, uint64_t deadline);

ze_result_t ofz_core_event_synchronize(ofz_core_event *event, uint64_t timeout);
ze_result_t ofz_core_event_query(ofz_core_event *event);
ze_result_t ofz_core_event_reset(ofz_core_event *event);
ze_result_t ofz_core_event_create(bool is_timed, ofz_core_event **event);
ze_result_t ofz_core_event_destroy(ofz_core_event *event);

#endif
