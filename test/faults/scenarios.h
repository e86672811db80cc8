/* Small programs that take the examples' paths, and stop at their first failure.
 *
 * Each changes `y` only by combine(x, y), so after a failure the host can still tell an earlier
 * state of its data from damage. */
#ifndef OFZ_TEST_FAULTS_SCENARIOS_H
#define OFZ_TEST_FAULTS_SCENARIOS_H

#include "runtime/common.h"

/* All that a scenario makes, for the sweep to destroy. */
typedef struct stage {
    offze_device *other_device; /* given */
    offze_queue *queue, *other_queue;
    offze_buffer *x, *y, *scratch, *halves[2];
    offze_event *start, *end;
    offze_graph *graph;
    offze_program *program, *adopted;
    void *memory, *remote_memory;
    uint32_t host_x[COUNT], host_y[COUNT];
    int steps; /* how often `y` is to be combined */
} stage;

offze_status play_saxpy(stage *it);
offze_status play_halo_exchange(stage *it);
offze_status play_recorded_solver(stage *it);
offze_status play_host_tasks(stage *it);
offze_status play_two_devices(stage *it);
offze_status play_loaded_program(stage *it);

#endif
