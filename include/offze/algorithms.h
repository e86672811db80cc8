/* Device-wide scans, sorts, selections and reductions over a region. Link with offze::algorithms,
 * or with -loffze_algorithms before -loffze.
 *
 * An array is OFFZE_USE(buffer) or OFFZE_POINTER(memory). A `count` is in elements, and one that is
 * left out means all of the first buffer. Arrays that are written must not overlap any other.
 * A number is a float, a double, or a signed or unsigned integer of 32 or 64
 * bits. Each call enqueues a few kernels, takes its scratch memory from the queue's pool, and can
 * be recorded in a graph unless it gives a result to the host. For one device and one request, the
 * result has the same bits on every run. Each fails as offze_queue_reduce does. All but a
 * reduction need a device with atomics of 64 bits. */
#ifndef OFFZE_ALGORITHMS_H
#define OFFZE_ALGORITHMS_H

#include <offze/offze.h>

OFFZE_BEGIN_DECLARATIONS

/* Build it with OFFZE_SCAN(T, .from = ..., .to = ...), where T is a number. */
typedef struct offze_scan {
    size_t struct_size;
    offze_site site;
    offze_type type;
    offze_operation operation; /* OFFZE_SUM, OFFZE_MIN or OFFZE_MAX */
    offze_arg from;
    offze_arg to; /* absent means in place; otherwise it is `from`, or does not overlap it */
    size_t count;
    bool exclusive; /* an element's result leaves the element out, so the first is the identity */
} offze_scan;

#define OFFZE_SCAN(T, ...) OFFZE_DETAIL_COUNTED_DESC(offze_scan, .type = OFFZE_TYPE(T), __VA_ARGS__)

/* Combines each element with all before it. Integers wrap, and min and max pass over NaN. */
OFFZE_API offze_status offze_queue_scan(offze_queue *queue, const offze_scan *scan);

/* Build it with OFFZE_SORT(T, .keys = ..., .values = ...), where T is the keys' type, a number. */
typedef struct offze_sort {
    size_t struct_size;
    offze_site site;
    offze_type type;
    offze_arg keys;
    offze_arg values;  /* they move with their keys; may be absent */
    size_t value_size; /* a multiple of 4 bytes; 0 means that of the buffer's elements */
    size_t count;      /* under 2^32 */
    bool descending;
    unsigned
        key_bits; /* a promise that integer keys are from 0 to 2^key_bits - 1, to save passes */
} offze_sort;

#define OFFZE_SORT(T, ...) OFFZE_DETAIL_COUNTED_DESC(offze_sort, .type = OFFZE_TYPE(T), __VA_ARGS__)

/* Sorts in place. Equal keys keep their order, and -0.0 equals 0.0. A NaN goes beyond the infinity
 * of its sign. The scratch memory is a little larger than the arrays. */
OFFZE_API offze_status offze_queue_sort(offze_queue *queue, const offze_sort *sort);

/* Build it with OFFZE_SELECTION(T, .from = ..., .flags = ..., .to = ..., .result = &selected),
 * where T is any type whose size is a multiple of 4 bytes. */
typedef struct offze_selection {
    size_t struct_size;
    offze_site site;
    offze_type type;
    offze_arg from;
    offze_arg
        flags; /* one for each element; any but 0 selects it, and in a buffer of reals -0.0 is 0 */
    size_t flag_size; /* 1, 2, 4 or 8 bytes; 0 means that of the buffer's elements */
    offze_arg to;     /* has room for `count` elements */
    size_t count;
    size_t *result;          /* gets the number selected, on the host; may be NULL */
    offze_arg device_result; /* gets it as a 64-bit integer; may be absent */
} offze_selection;

#define OFFZE_SELECTION(T, ...)                                                                    \
    OFFZE_DETAIL_COUNTED_DESC(offze_selection, .type = OFFZE_TYPE(T), __VA_ARGS__)

/* Copies the selected elements, in order, to the start of `to`, and leaves the rest of that alone.
 * With `result` it blocks until the number is there. */
OFFZE_API offze_status offze_queue_select(offze_queue *queue, const offze_selection *selection);

#define OFFZE_NOWHERE SIZE_MAX

/* Build it with OFFZE_REGION_REDUCTION(T, .operation = ..., .x = ..., .range = ..., .result = ...),
 * where T is a number. Any of the four outputs may be left out. */
typedef struct offze_region_reduction {
    size_t struct_size;
    offze_site site;
    offze_type type;
    offze_operation operation;
    offze_arg x, y;     /* `y` is for OFFZE_DOT only, and has the same shape */
    offze_range shape;  /* of the whole array; absent means the buffer's, or else the region's */
    offze_range offset; /* of the region in the array; absent means its start */
    offze_range range;  /* of the region; absent means the whole array */
    void *result;
    offze_arg device_result;
    /* For OFFZE_MIN and OFFZE_MAX: the linear id, in the whole array, of the first element that has
     * the result; or OFFZE_NOWHERE if the region has no number. See offze_range_id. */
    size_t *location;
    offze_arg device_location; /* gets it as a 64-bit integer */
} offze_region_reduction;

#define OFFZE_REGION_REDUCTION(T, ...)                                                             \
    OFFZE_DETAIL_DESC(offze_region_reduction, .type = OFFZE_TYPE(T), __VA_ARGS__)

/* Reduces a part of an array, such as all but its halo, as offze_queue_reduce would. With `result`
 * or `location` it blocks until they are there. It also fails with INVALID_RANGE. */
OFFZE_API offze_status offze_queue_reduce_region(offze_queue *queue,
                                                 const offze_region_reduction *reduction);

OFFZE_END_DECLARATIONS

#endif
