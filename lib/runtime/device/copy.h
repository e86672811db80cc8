/* Copies, solid or strided, as a list takes them. */
#ifndef OFZ_RUNTIME_DEVICE_COPY_H
#define OFZ_RUNTIME_DEVICE_COPY_H

#include "runtime/device/list.h"

/* A copy of `depth` planes of `height` rows of `width` bytes. */
typedef struct ofz_copy {
    struct ofz_copy_end {
        char *base; /* that of a buffer is known only when the copy is submitted */
        size_t offset, row_pitch, plane_pitch;
    } to, from;
    size_t width, height, depth;
} ofz_copy;

/* A copy that passes through other memory is cut into pieces of at most this size. */
enum { OFZ_MAX_PIECE_BYTES = 16 << 20 };

static inline ofz_copy ofz_copy_of_bytes(void *to, const void *from, size_t bytes)
{
    return (ofz_copy){{to, 0, bytes, bytes}, {(char *)from, 0, bytes, bytes}, bytes, 1, 1};
}

static inline size_t ofz_copy_bytes(const ofz_copy *copy)
{
    return copy->width * copy->height * copy->depth;
}

/* The bytes from the first that one end of a copy touches to its last. */
static inline size_t ofz_copy_span(const ofz_copy *copy, const struct ofz_copy_end *end)
{
    return (copy->depth - 1) * end->plane_pitch + (copy->height - 1) * end->row_pitch + copy->width;
}

static inline bool ofz_copy_is_solid(const ofz_copy *copy, const struct ofz_copy_end *end)
{
    return ofz_copy_span(copy, end) == ofz_copy_bytes(copy);
}

/* Whether the ends share a byte, if they start at these places. They may interleave. */
bool ofz_copy_overlaps_itself(const ofz_copy *copy, uintptr_t to, uintptr_t from);

/* An end that has the copy's rows side by side. */
static inline struct ofz_copy_end ofz_copy_packed_end(const ofz_copy *copy, char *base)
{
    return (struct ofz_copy_end){base, 0, copy->width, copy->width * copy->height};
}

/* Halves the slowest dimension that is over 1. */
void ofz_copy_split(const ofz_copy *copy, ofz_copy halves[2]);

/* A strided copy takes a command for each row, so api/region.h is the way for those that it can do.
 */
offze_status ofz_copy_append(const ofz_copy *copy, ofz_list *list, ze_event_handle_t signal);

/* Makes the copy at once. The host must be able to touch both ends. */
void ofz_copy_on_host(const ofz_copy *copy);

#endif
