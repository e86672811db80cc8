/* One way of doing the steps whose cost on the host is counted. Each side launches the kernel of
 * step.cl over one group, with two arrays and a value, on one in-order queue. */
#ifndef OFZ_TEST_INTEL_COST_SIDE_H
#define OFZ_TEST_INTEL_COST_SIDE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GROUP_ITEMS = 64, GRAPH_KERNELS = 100 };

/* A step gets a value that differs from the last. One that the side cannot do is NULL. */
typedef void step_function(uint32_t value);

typedef struct side {
    const char *name;
    /* Makes the queue, the arrays and the graphs. */
    void (*start)(void);
    void (*wait)(void);
    step_function *launch, *launch_and_wait, *replay_and_wait, *replay_then_launch;
    /* Changes the value of one launch in the graph, replays it and waits. */
    step_function *change_and_replay;
} side;

/* The sides in this program, up to a NULL. */
extern const side *const sides[];

__attribute__((noreturn)) void give_up(const char *what, const char *why);

#ifdef __cplusplus
}
#endif
#endif
