/* Reductions. For one device, type and count, the result has the same bits on every run. */
#ifndef OFFZE_REDUCE_H
#define OFFZE_REDUCE_H

#include <offze/launch.h>

OFFZE_BEGIN_DECLARATIONS

typedef enum offze_operation {
    OFFZE_SUM = 0,
    OFFZE_MIN = 1,
    OFFZE_MAX = 2,
    OFFZE_DOT = 3
} offze_operation;

/* As a count: all the elements of a buffer. The macros give it for a count that is left out, and a
 * count of 0 means none. Without a macro and a `struct_size`, a 0 is taken as left out. */
#define OFFZE_ALL (SIZE_MAX / 2 + 1)

/* Build it with OFFZE_REDUCTION(T, .operation = ..., .x = OFFZE_USE(buffer), .result = &sum).
 * T is float, double, or a signed or unsigned integer of 32 or 64 bits. */
typedef struct offze_reduction {
    size_t struct_size;
    offze_site site;
    offze_type type;
    offze_operation operation;
    offze_arg x, y;          /* buffers or pointers; `y` is for OFFZE_DOT only */
    size_t count;            /* of elements; left out, it means all of a buffer */
    void *result;            /* a variable of the host's; give either this or the next */
    offze_arg device_result; /* a buffer or pointer, whose first element gets the value */
} offze_reduction;

#define OFFZE_REDUCTION(T, ...)                                                                    \
    OFFZE_DETAIL_COUNTED_DESC(offze_reduction, .type = OFFZE_TYPE(T), __VA_ARGS__)

/* Enqueues a reduction. With `result` it blocks until the value is there, and cannot be recorded.
 * No elements give the operation's identity; integers wrap; min and max pass over NaN. Fails as
 * offze_queue_launch does, and with OUT_OF_BOUNDS or RECORDING. */
OFFZE_API offze_status offze_queue_reduce(offze_queue *queue, const offze_reduction *reduction);

OFFZE_END_DECLARATIONS
#endif
