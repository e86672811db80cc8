/* In-order queues, and the events that order and time work across them. */
#ifndef OFFZE_QUEUE_H
#define OFFZE_QUEUE_H

#include <offze/error.h>

OFFZE_BEGIN_DECLARATIONS

/* A hint to the driver, for queues whose work could start at the same time. */
typedef enum offze_priority {
    OFFZE_PRIORITY_NORMAL = 0,
    OFFZE_PRIORITY_LOW = 1,
    OFFZE_PRIORITY_HIGH = 2
} offze_priority;

typedef struct offze_queue_desc {
    size_t struct_size;
    offze_site site;
    offze_device *device; /* NULL means offze_device_select(NULL) */
    const char *name;     /* for errors, traces and graphs */
    offze_priority priority;
} offze_queue_desc;

#define OFFZE_QUEUE(...) OFFZE_DETAIL_DESC(offze_queue_desc, __VA_ARGS__)

/* Makes a queue, the caller's to destroy. `desc` may be NULL. Fails with NO_DEVICE. */
OFFZE_API offze_status offze_queue_create(const offze_queue_desc *desc, offze_queue **queue);

/* Waits as offze_queue_wait does, then frees the queue and its pool, even if the wait reports a
 * failure. Events and buffers outlive it. From one of its own host tasks it fails with DEADLOCK
 * and frees nothing. */
OFFZE_API offze_status offze_queue_destroy(offze_queue *queue);

/* NULL for a null queue. */
OFFZE_API offze_device *offze_queue_get_device(const offze_queue *queue);

/* Blocks until all that was enqueued is done, and reports the queue's failure if it has one. A
 * failed queue drops its launches and host tasks, and refuses new work, until this call has
 * reported the failure; after DEVICE_LOST, or when the library cannot carry out a command that it
 * had accepted, it refuses work for good. Fails with RECORDING or DEADLOCK. */
OFFZE_API offze_status offze_queue_wait(offze_queue *queue);

/* As offze_queue_wait, but it gives up with TIMEOUT after that time. The work then goes on. */
OFFZE_API offze_status offze_queue_wait_for(offze_queue *queue, double seconds);

/* Waits as offze_queue_wait does for every queue of the device and of its sub-devices. It reports
 * the failure of the oldest queue that has one, and all of them can then work again. Of a queue
 * that is recording, it waits for the work from before that. From a host task of one of these
 * queues it fails with DEADLOCK. */
OFFZE_API offze_status offze_device_wait(offze_device *device);

/* Makes an event, the caller's to destroy, that completes when the work enqueued so far has.
 * Fails with RECORDING. */
OFFZE_API offze_status offze_queue_mark(offze_queue *queue, offze_event **event);

/* Makes the queue's later work wait for an event of any queue or device. The event may be
 * destroyed at once. Fails with RECORDING. */
OFFZE_API offze_status offze_queue_depend(offze_queue *queue, offze_event *event);

/* Makes the queue's later work wait for all that has been enqueued on `other` so far. It adds no
 * command if that work is done, or if the queue follows it already; otherwise it fails with
 * RECORDING while the queue records. */
OFFZE_API offze_status offze_queue_follow(offze_queue *queue, offze_queue *other);

/* Block until the event completes. They fail with its queue's failure, DEADLOCK or TIMEOUT. */
OFFZE_API offze_status offze_event_wait(offze_event *event);
OFFZE_API offze_status offze_event_wait_for(offze_event *event, double seconds);

/* Says whether the event has completed. Fails with its queue's failure. */
OFFZE_API offze_status offze_event_query(offze_event *event, bool *complete);

/* Block as offze_event_wait does, then give device time: that of the event's own launch (0 for an
 * empty one), or from the end of `first` to the end of `last`. Those two must be of one device, and
 * `last` must not end before `first`. Some Intel GPUs have a counter that wraps every 6 minutes. A
 * span fails with OVERFLOW if the host's clock cannot tell how often that has happened. */
OFFZE_API offze_status offze_event_get_duration(offze_event *event, double *seconds);
OFFZE_API offze_status offze_event_get_elapsed(offze_event *first, offze_event *last,
                                               double *seconds);

/* Frees the event; its work need not be done. */
OFFZE_API offze_status offze_event_destroy(offze_event *event);

OFFZE_END_DECLARATIONS
#endif
