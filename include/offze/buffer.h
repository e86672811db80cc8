/* Buffers: typed arrays that move between the host and devices when, and only when, a copy is
 * stale, and that order the work which uses them across queues. When a device is full, buffers that
 * no work is using leave it, and are copied to the host first if need be. */
#ifndef OFFZE_BUFFER_H
#define OFFZE_BUFFER_H

#include <offze/error.h>
#include <offze/range.h>

OFFZE_BEGIN_DECLARATIONS

/* Build it with OFFZE_BUFFER(T, .range = ..., .host = ...). With a const T the buffer is read-only,
 * so its memory is never written. */
typedef struct offze_buffer_desc {
    size_t struct_size;
    offze_site site;
    offze_type type;
    offze_range range;
    const void *host;    /* the first contents, and where destroy writes back; may be NULL */
    void *device_memory; /* instead of `host`: the caller's device, pinned or shared memory */
    const char *name;    /* for errors, traces and graphs */
} offze_buffer_desc;

#define OFFZE_BUFFER(T, ...)                                                                       \
    OFFZE_DETAIL_DESC(offze_buffer_desc, .type = OFFZE_TYPE(T), __VA_ARGS__)

typedef struct offze_buffer_info {
    uint64_t id;      /* from 1, never reused */
    const char *name; /* or NULL */
    offze_site site;
    offze_type type;
    offze_range range; /* 0 in the unused dimensions */
    size_t bytes;
    void *host;           /* as given, or NULL */
    offze_buffer *parent; /* of a sub-buffer: the outermost buffer that it is part of */
    size_t offset;        /* in elements, from the start of the parent */
    void *device_memory;  /* its first element, if it was made over device memory; or NULL */
} offze_buffer_info;

/* Makes a buffer, the caller's to destroy. Until then it owns the memory it was given, which the
 * host reaches only through offze_buffer_map. Without such memory its contents start undefined.
 * Fails with INVALID_RANGE, OVERFLOW, INVALID_POINTER or OUT_OF_BOUNDS. */
OFFZE_API offze_status offze_buffer_create(const offze_buffer_desc *desc, offze_buffer **buffer);

/* A contiguous part of a buffer: some elements of a row, whole rows, or whole planes. */
typedef struct offze_sub_buffer_desc {
    size_t struct_size;
    offze_site site;
    offze_range range;
    offze_range offset; /* absent means the start; one dimension means a linear offset */
    const char *name;
} offze_sub_buffer_desc;

#define OFFZE_SUB_BUFFER(...) OFFZE_DETAIL_DESC(offze_sub_buffer_desc, __VA_ARGS__)

/* Makes a sub-buffer, the caller's to destroy before its parent. The two stay coherent, and parts
 * that do not overlap move and are ordered independently. Fails with INVALID_RANGE (the part is not
 * contiguous) or OUT_OF_BOUNDS. */
OFFZE_API offze_status offze_buffer_create_sub(offze_buffer *parent,
                                               const offze_sub_buffer_desc *desc,
                                               offze_buffer **buffer);

/* Blocks until the buffer's work is done, writes changed contents back to the memory it was given
 * (a sub-buffer leaves that to its parent), and frees it. A failed write-back is reported, and the
 * buffer is freed all the same. With MAPPED, IN_USE (it has sub-buffers) or DEADLOCK it stays. */
OFFZE_API offze_status offze_buffer_destroy(offze_buffer *buffer);

/* Lives as long as the buffer. NULL for a null buffer. */
OFFZE_API const offze_buffer_info *offze_buffer_get_info(const offze_buffer *buffer);

/* Blocks until the host may use the buffer, and gives its current contents, at the host pointer if
 * it has one. Until the matching unmap, work that would conflict fails with MAPPED: any use after
 * OFFZE_WRITE, a write after OFFZE_READ. Maps nest. Fails with READ_ONLY, DEADLOCK, or the failure
 * of a queue that used the buffer. */
OFFZE_API offze_status offze_buffer_map(offze_buffer *buffer, offze_access access, void **host);
OFFZE_API offze_status offze_buffer_map_at(offze_buffer *buffer, offze_access access, void **host,
                                           offze_site site);
#define offze_buffer_map(buffer, access, host) offze_buffer_map_at(buffer, access, host, OFFZE_HERE)

/* Ends one map. Fails with NOT_MAPPED. */
OFFZE_API offze_status offze_buffer_unmap(offze_buffer *buffer);

/* Declares the contents unwanted: until they are written again they are undefined, and neither a
 * use nor destroy moves them. A device that is full may take their memory back. Fails with MAPPED
 * or READ_ONLY. */
OFFZE_API offze_status offze_buffer_discard(offze_buffer *buffer);

/* Start moving a buffer to the queue's device, or back to the host, ahead of need. The transfer
 * runs beside the queue's kernels, on a copy engine if there is one, ordered only by the buffer's
 * own uses. They fail with MAPPED or RECORDING. */
OFFZE_API offze_status offze_queue_prefetch(offze_queue *queue, offze_buffer *buffer);
OFFZE_API offze_status offze_queue_write_back(offze_queue *queue, offze_buffer *buffer);

/* Enqueues a copy between buffers of one size that do not overlap. Fails with OUT_OF_BOUNDS, MAPPED
 * or READ_ONLY. For a part of a buffer, see offze_queue_copy_region. */
OFFZE_API offze_status offze_queue_copy_buffer(offze_queue *queue, offze_buffer *to,
                                               offze_buffer *from);
OFFZE_API offze_status offze_queue_copy_buffer_at(offze_queue *queue, offze_buffer *to,
                                                  offze_buffer *from, offze_site site);
#define offze_queue_copy_buffer(...) offze_queue_copy_buffer_at(__VA_ARGS__, OFFZE_HERE)

/* Enqueues setting every element to `*element`. Fails with MAPPED or READ_ONLY. */
OFFZE_API offze_status offze_queue_fill_buffer(offze_queue *queue, offze_buffer *to,
                                               const void *element);
OFFZE_API offze_status offze_queue_fill_buffer_at(offze_queue *queue, offze_buffer *to,
                                                  const void *element, offze_site site);
#define offze_queue_fill_buffer(...) offze_queue_fill_buffer_at(__VA_ARGS__, OFFZE_HERE)

OFFZE_END_DECLARATIONS
#endif
