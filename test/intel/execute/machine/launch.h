/* Running a kernel over a range, on the calling thread. */
#ifndef EXECUTE_MACHINE_LAUNCH_H
#define EXECUTE_MACHINE_LAUNCH_H

#include "machine/code.h"

typedef struct launch {
    const kernel *kernel;
    uint8_t *arguments; /* a local parameter's place holds its size, as a word */
    uint32_t width;     /* of a sub-group */
    uint32_t fixed_local_size;
    uint32_t group_size[3], group_count[3], global_offset[3];
} launch;

void run_launch(const launch *launch);

#endif
