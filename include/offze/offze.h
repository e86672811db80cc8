/* offze: offline-compiled SPIR-V kernels on Level Zero. This header is the whole host API, but for
 * offze/algorithms.h and offze/interop.h.
 *
 * These hold for every function, unless its comment says otherwise:
 *  - It may be called from any thread, and does not wait for a device.
 *  - It keeps none of the pointers that it is given.
 *  - On failure it changes nothing, and offze_last_error() says why. Besides the statuses that a
 *    comment names, any call may give INVALID_ARGUMENT, OUT_OF_MEMORY, DRIVER, DEVICE_LOST or
 *    FORKED. A call that enqueues or waits may give an earlier failure of its queue.
 *  - Where a macro has the function's name, it calls the form that ends in `_at`, which also takes
 *    the caller's file and line.
 *  - Destroying or freeing NULL succeeds.
 *  - A descriptor's fields are defaults where they are zero. Its macro sets `struct_size`; 0 stands
 *    for the layout of release 2.0. A larger size than the library knows fails with TOO_NEW. */
#ifndef OFFZE_OFFZE_H
#define OFFZE_OFFZE_H

#include <offze/buffer.h>
#include <offze/device.h>
#include <offze/error.h>
#include <offze/graph.h>
#include <offze/launch.h>
#include <offze/memory.h>
#include <offze/program.h>
#include <offze/queue.h>
#include <offze/range.h>
#include <offze/reduce.h>
#include <offze/task.h>
#include <offze/trace.h>
#include <offze/vectors.h>

#endif
