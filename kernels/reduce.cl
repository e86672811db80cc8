/* Reductions, one kernel for each type. Signed integers go through the unsigned kernels. */
#include <offze/kernel/sub_group.h>

#include "reduce_shape.h"

/* Or else the two loops of a dot product could round differently. */
#pragma OPENCL FP_CONTRACT OFF

#define T float
#define LANES 4
#define IS_FLOAT 1
#include "reduce_kernel.cl"

#define T double
#define LANES 2
#define IS_FLOAT 1
#include "reduce_kernel.cl"

#define T uint
#define LANES 4
#define IS_FLOAT 0
#include "reduce_kernel.cl"

#define T ulong
#define LANES 2
#define IS_FLOAT 0
#include "reduce_kernel.cl"
