/* The events that users hold. */
#ifndef OFZ_RUNTIME_API_EVENT_H
#define OFZ_RUNTIME_API_EVENT_H

#include "runtime/queue/submit.h"

struct offze_event {
    ofz_outcome outcome; /* zeros for an adopted event */
    ofz_pooled_event *signal;
    const offze_device *device;
    bool times_command; /* a mark takes no time of its own */
};

/* Submits a command with a new event to signal. */
offze_status ofz_event_submit(offze_queue *queue, ofz_submission submission, offze_event **event);

#endif
