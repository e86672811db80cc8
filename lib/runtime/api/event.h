/* The events that users hold. */
#ifndef OFZ_RUNTIME_API_EVENT_H
#define OFZ_RUNTIME_API_EVENT_H

#include "runtime/queue/queue.h"

struct offze_event {
    ofz_point point; /* without a stream for an adopted event */
    ofz_signal *signal;
    bool times_launch;
};

/* Submits the work with a new event to signal. */
offze_status ofz_queue_submit_timed(offze_queue *queue, ofz_work *work, offze_event **event);

#endif
