/* What offze adds to OpenCL C. This header is for kernels, not for the host. A kernel needs
 * fp64 or 64-bit atomics only if it calls a function that uses them. */
#ifndef OFFZE_KERNEL_H
#define OFFZE_KERNEL_H

#include <offze/kernel/assert.h>
#include <offze/kernel/atomic.h>
#include <offze/kernel/constant.h>
#include <offze/kernel/group.h>
#include <offze/kernel/ids.h>
#include <offze/kernel/memory.h>
#include <offze/kernel/sub_group.h>
#include <offze/vectors.h>

#endif
