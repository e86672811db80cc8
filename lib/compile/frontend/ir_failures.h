/* What offze/kernel/failure.h declares and OpenCL C 1.2 cannot define: a global variable, and a
 * return from whichever function has failed. */
#ifndef OFZ_COMPILE_FRONTEND_IR_FAILURES_H
#define OFZ_COMPILE_FRONTEND_IR_FAILURES_H

#include <stdbool.h>
#include <stdio.h>

/* Whether the line declares a function in which work-items wait for each other. */
bool ofz_ir_declares_collective(const char *line);

/* Writes what replaces the line, if anything does. `function` is the line that opened the present
 * function. Unless it `may_leave`, a work-item that has failed goes on. */
bool ofz_ir_put_failure(FILE *out, const char *line, const char *function, bool may_leave);

#endif
