/* Copies, solid or strided, as a list takes them. */
#ifndef OFZ_RUNTIME_DEVICE_COPY_H
#define OFZ_RUNTIME_DEVICE_COPY_H

#include "runtime/device/list.h"

/* A copy of `depth` planes of `height` rows of `width` bytes. */
typedef struct ofz_copy {
    struct ofz_copy_end {
        char *start;
        size_t row_pitch, plane_pitch;
    } to, from;
    size_t width, height, depth;
} ofz_copy;

static inline ofz_copy ofz_copy_of_bytes(void *to, const void *from, size_t bytes)
{
    return (ofz_copy){{to, bytes, bytes}, {(char *)from, bytes, bytes}, bytes, 1, 1};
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

/* An end that has the copy's rows side by side. */
static inline struct ofz_copy_end ofz_copy_packed_end(const ofz_copy *copy, char *start)
{
    return (struct ofz_copy_end){start, copy->width, copy->width * copy->height};
}

/* Halves the slowest dimension that is over 1. */
void ofz_copy_split(const ofz_copy *copy, ofz_copy halves[2]);

offze_status ofz_copy_append(const ofz_copy *copy, ofz_list *list, ze_event_handle_t signal);

/* Makes the copy at once. The host must be able to touch both ends. */
void ofz_copy_on_host(const ofz_copy *copy);

#endif
