/* What the generator, the host's run and the device's run agree on. */
#ifndef TEST_RANDOM_SHAPE_H
#define TEST_RANDOM_SHAPE_H

/* Each work-item runs each program of a kernel, on inputs of its own. */
enum { ITEMS = 32, INPUTS = 8, OUTPUTS = 16, PROGRAMS_IN_KERNEL = 10 };
enum { KERNEL_OUTPUTS = ITEMS * PROGRAMS_IN_KERNEL * OUTPUTS };

#endif
