/* Regular command lists, and the command queue on which a stream runs them. */
#ifndef OFZ_RUNTIME_DEVICE_BATCH_H
#define OFZ_RUNTIME_DEVICE_BATCH_H

#include "runtime/device/list.h"

/* A regular list, and the fence that says when it may be touched again. Zeros are an unused one. */
typedef struct ofz_batch {
    ofz_list list;
    ze_fence_handle_t fence;
    bool running;
} ofz_batch;

/* A bridge is a batch of one command, which waits for an event or signals one: a command queue has
 * no other way to keep order with an immediate list. Two are spent for each change of sides. */
enum { OFZ_BRIDGES = 16 };

typedef struct ofz_runner {
    offze_device *device;
    ze_command_queue_handle_t queue; /* made with the first batch */
    ofz_batch bridges[OFZ_BRIDGES];
    size_t bridges_used;
} ofz_runner;

/* Leaves an idle batch open and empty. */
offze_status ofz_batch_open(ofz_batch *batch, ofz_runner *runner);
offze_status ofz_batch_close(ofz_batch *batch);
offze_status ofz_batch_run(ofz_batch *batch, ofz_runner *runner);

/* Makes the batch idle if it has finished, or once it has when `block` is set. */
offze_status ofz_batch_settle(ofz_batch *batch, bool block);

/* Blocks until the batch is idle. */
void ofz_batch_destroy(ofz_batch *batch);

offze_status ofz_runner_wait(ofz_runner *runner, ze_event_handle_t event);
offze_status ofz_runner_signal(ofz_runner *runner, ze_event_handle_t event);

/* After the batches that were opened on it. */
void ofz_runner_destroy(ofz_runner *runner);

#endif
