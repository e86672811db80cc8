/* Regular command lists, and the command queue that runs them where a driver cannot append them to
 * an immediate list. */
#ifndef OFZ_RUNTIME_DEVICE_BATCH_H
#define OFZ_RUNTIME_DEVICE_BATCH_H

#include "runtime/device/list.h"

/* Zeros are an unused one. The last three fields serve only a batch that a runner runs. */
typedef struct ofz_batch {
    ofz_list list;
    struct ofz_runner *runner;
    ze_fence_handle_t fence;
    bool running; /* the fence has not yet been seen to fire */
} ofz_batch;

/* A batch of one command, which waits for an event or signals one: a command queue has no other way
 * to keep order with an immediate list. */
typedef struct ofz_bridge {
    ofz_batch batch;
    struct ofz_bridge *next;
} ofz_bridge;

typedef struct ofz_runner {
    offze_device *device;
    ofz_seat seat;
    ze_command_queue_handle_t queue; /* made with the first batch */
    ofz_bridge *newest_bridge;       /* they form a ring, in which the oldest is the next */
} ofz_runner;

/* Leaves an idle batch open and empty. `runner` is NULL if it will be appended to a list. */
offze_status ofz_batch_open(ofz_batch *batch, offze_device *device, ofz_runner *runner,
                            bool wants_mutable);
offze_status ofz_batch_close(ofz_batch *batch);

static inline offze_status ofz_batch_append(ofz_batch *batch, ofz_list *list,
                                            ze_event_handle_t signal)
{
    OFZ_TRY(ofz_list_settle(list));
    return OFZ_ZE(list->ze, zeCommandListImmediateAppendCommandListsExp, list->handle, 1,
                  &batch->list.handle, signal, 0, NULL);
}

/* Runs it on its runner. */
offze_status ofz_batch_run(ofz_batch *batch);

/* Waits for the fence of a running batch, and changes nothing. With deadline 0 it only asks. */
offze_status ofz_batch_wait(const ofz_batch *batch, uint64_t deadline, bool *done);

/* Once its commands are done. */
void ofz_batch_destroy(ofz_batch *batch);

/* The events must be plain. */
offze_status ofz_runner_wait(ofz_runner *runner, ze_event_handle_t event);
offze_status ofz_runner_signal(ofz_runner *runner, ze_event_handle_t event);

/* After the batches that were opened on it. */
void ofz_runner_destroy(ofz_runner *runner);

#endif
