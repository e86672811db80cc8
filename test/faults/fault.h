/* Failing the library's allocations and Level Zero calls, which the linker's --wrap brings here.
 *
 * A call is known by its stack, and by how often that stack has occurred in the run. Each run fails
 * the first call that has not failed before, so a sweep also reaches the calls that are made only
 * once in a process, and does not depend on how threads interleave. */
#ifndef OFZ_TEST_FAULTS_FAULT_H
#define OFZ_TEST_FAULTS_FAULT_H

#include <stdbool.h>

typedef enum fault_mode {
    FAIL_ONCE,   /* one allocation or Level Zero call */
    STARVE,      /* one allocation, and all after it */
    LOSE_DEVICE, /* one Level Zero call, and all after it */
} fault_mode;

typedef enum fault_source { ALLOCATION, LEVEL_ZERO } fault_source;

void fault_begin_sweep(fault_mode mode);

/* With `again`, the run fails the same call as the one before. */
void fault_begin_run(bool again);

/* The function that failed first, or NULL if the sweep is complete. */
const char *fault_end_run(void);

/* Prints the stack of the last call that was chosen to fail. Safe in a signal handler. */
void fault_print_stack(void);

/* For the wrappers. */
bool fault_strikes(fault_source source, const char *function);
fault_mode fault_current_mode(void);

/* What the library holds now. */
long live_allocations(void);
long live_level_zero_objects(void);

#endif
