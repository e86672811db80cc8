/* Past the third dimension, OpenCL gives every id as 0 and every size as 1. llvm-spirv would read
 * past the end of a vector. */
#ifndef OFZ_COMPILE_FRONTEND_IR_AXES_H
#define OFZ_COMPILE_FRONTEND_IR_AXES_H

#include <stdbool.h>
#include <stdio.h>

/* Writes what replaces the line, which calls `callee`, if that may ask about such a dimension. */
bool ofz_ir_put_axis_query(FILE *out, const char *line, const char *callee);

#endif
