/* Raw memory, copies and fills. The library orders raw memory within a queue only: across queues
 * use events. Host memory in a copy must stay alive, and unchanged, until the copy is done. */
#ifndef OFFZE_MEMORY_H
#define OFFZE_MEMORY_H

#include <offze/error.h>
#include <offze/range.h>

OFFZE_BEGIN_DECLARATIONS

typedef enum offze_memory_kind {
    OFFZE_MEMORY_DEVICE = 0, /* the host cannot touch it */
    OFFZE_MEMORY_PINNED = 1, /* on the host; kernels reach it, and copies of it are fastest */
    OFFZE_MEMORY_SHARED = 2  /* migrates; the host may touch it only while no kernel uses it */
} offze_memory_kind;

/* Allocates memory at a multiple of 256 bytes, the caller's to free; 0 bytes give NULL. It may
 * block when memory is short, for earlier frees to finish. Fails with OUT_OF_MEMORY (more than the
 * device has, or has free), TOO_LARGE (over its limit for one allocation) or UNSUPPORTED. */
OFFZE_API offze_status offze_memory_alloc(offze_device *device, offze_memory_kind kind,
                                          size_t bytes, void **memory);
OFFZE_API offze_status offze_memory_alloc_at(offze_device *device, offze_memory_kind kind,
                                             size_t bytes, void **memory, offze_site site);
#define offze_memory_alloc(...) offze_memory_alloc_at(__VA_ARGS__, OFFZE_HERE)

/* Frees the memory once the work enqueued so far is done. Fails with INVALID_POINTER. */
OFFZE_API offze_status offze_memory_free(void *memory);

/* Fails with INVALID_POINTER or OUT_OF_BOUNDS unless the device's kernels can use all these bytes.
 */
OFFZE_API offze_status offze_memory_check(offze_device *device, const void *memory, size_t bytes);

typedef struct offze_allocation {
    size_t struct_size; /* set it before the call; later releases add fields */
    void *start;        /* NULL for ordinary host memory, and then so is the rest */
    size_t bytes;
    offze_device *device;
    offze_memory_kind kind;
} offze_allocation;

/* Finds the allocation that holds an address, among the library's own and those that the device's
 * driver knows. Fails with INVALID_POINTER for one that is known to have been freed. */
OFFZE_API offze_status offze_memory_find(offze_device *device, const void *memory,
                                         offze_allocation *allocation);

/* Pins ordinary memory of the program's, so that copies between it and the device are as fast as
 * those of pinned memory. Kernels still cannot use it. On a device without has_host_import this
 * has no effect. It may block for the work on a buffer that has this memory. Fails with IN_USE if
 * the program has pinned a part of it already, or DEADLOCK. */
OFFZE_API offze_status offze_memory_pin(offze_device *device, void *memory, size_t bytes);

/* Blocks until the work enqueued so far is done, and unpins what was pinned from this address. Call
 * it before the memory is freed. Fails with INVALID_POINTER or DEADLOCK. */
OFFZE_API offze_status offze_memory_unpin(void *memory);

/* The device memory that is free now. It is at most the device's size less what the library holds,
 * and counts what other processes use only where the driver knows that. */
OFFZE_API offze_status offze_device_get_free_memory(offze_device *device, size_t *bytes);

/* Device memory from the queue's pool, usable by work enqueued between the two calls. Once the pool
 * is warm neither reaches the driver. What is not freed goes with the queue. They fail as
 * offze_memory_alloc and offze_memory_free do. */
OFFZE_API offze_status offze_queue_alloc(offze_queue *queue, size_t bytes, void **memory);
OFFZE_API offze_status offze_queue_free(offze_queue *queue, void *memory);

/* As offze_queue_alloc, for memory that the work enqueued until its offze_queue_free writes before
 * it reads it. A graph then uses the same memory for each such stretch of its work. */
OFFZE_API offze_status offze_queue_alloc_scratch(offze_queue *queue, size_t bytes, void **memory);

/* Gives the pool's unused memory back to the driver. */
OFFZE_API offze_status offze_queue_trim(offze_queue *queue);

/* Enqueues a copy between any two places that do not overlap: ordinary host memory, or memory of
 * any device. It may block while the driver reads or writes ordinary host memory. Fails with
 * OUT_OF_BOUNDS, INVALID_POINTER, or INVALID_ARGUMENT for an overlap. */
OFFZE_API offze_status offze_queue_copy(offze_queue *queue, void *to, const void *from,
                                        size_t bytes);
OFFZE_API offze_status offze_queue_copy_at(offze_queue *queue, void *to, const void *from,
                                           size_t bytes, offze_site site);
#define offze_queue_copy(...) offze_queue_copy_at(__VA_ARGS__, OFFZE_HERE)

/* offze_queue_copy and then offze_queue_wait, with the failures of both: on return the copy is
 * done, as is all earlier work of the queue. While the queue records, nothing is enqueued. */
OFFZE_API offze_status offze_queue_copy_and_wait(offze_queue *queue, void *to, const void *from,
                                                 size_t bytes);
OFFZE_API offze_status offze_queue_copy_and_wait_at(offze_queue *queue, void *to, const void *from,
                                                    size_t bytes, offze_site site);
#define offze_queue_copy_and_wait(...) offze_queue_copy_and_wait_at(__VA_ARGS__, OFFZE_HERE)

/* Enqueues setting `count` elements of any size to `*element`, in memory that the queue's device
 * can use. Fails with OVERFLOW, OUT_OF_BOUNDS or INVALID_POINTER. */
OFFZE_API offze_status offze_queue_fill(offze_queue *queue, void *to, const void *element,
                                        size_t element_size, size_t count);
OFFZE_API offze_status offze_queue_fill_at(offze_queue *queue, void *to, const void *element,
                                           size_t element_size, size_t count, offze_site site);
#define offze_queue_fill(...) offze_queue_fill_at(__VA_ARGS__, OFFZE_HERE)

/* Enqueues a hint to move shared memory to the queue's device before the work after it. Other kinds
 * of memory stay where they are. Fails as offze_memory_check does. */
OFFZE_API offze_status offze_queue_prefetch_memory(offze_queue *queue, const void *memory,
                                                   size_t bytes);

/* One end of a strided copy: a buffer or a pointer. */
typedef struct offze_place {
    offze_buffer *buffer;
    const void *pointer;
    offze_range shape;  /* of the whole array; absent means the buffer's, or else the region's */
    offze_range offset; /* of the region in the array; absent means its start */
} offze_place;

/* Build it with OFFZE_REGION(T, .range = ..., .to.pointer = ..., .from.buffer = ...). */
typedef struct offze_region {
    size_t struct_size;
    offze_site site;
    offze_type type;
    offze_range range; /* in elements */
    offze_place to, from;
} offze_region;

#define OFFZE_REGION(T, ...) OFFZE_DETAIL_DESC(offze_region, .type = OFFZE_TYPE(T), __VA_ARGS__)

/* Enqueues a strided copy of 1 to 3 dimensions, such as a halo. The ends may interleave, but share
 * no element. Blocks and fails as offze_queue_copy does, and with INVALID_RANGE, OVERFLOW,
 * ARGUMENT_TYPE, MAPPED or READ_ONLY. */
OFFZE_API offze_status offze_queue_copy_region(offze_queue *queue, const offze_region *region);

OFFZE_END_DECLARATIONS
#endif
