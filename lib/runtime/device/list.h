/* A command list, immediate or regular, whose commands run in order. Not thread-safe. */
#ifndef OFZ_RUNTIME_DEVICE_LIST_H
#define OFZ_RUNTIME_DEVICE_LIST_H

#include "runtime/device/device.h"

typedef struct ofz_list {
    const ofz_ze *ze;
    ze_command_list_handle_t handle;
    const ofz_engine *engine;
    bool in_order;      /* the driver keeps the order; otherwise barriers do */
    bool needs_barrier; /* before the next command */
} ofz_list;

/* A copy of `depth` planes of `height` rows of `width` bytes. */
typedef struct ofz_copy {
    struct ofz_copy_end {
        char *start;
        size_t row_pitch, plane_pitch;
    } to, from;
    size_t width, height, depth;
} ofz_copy;

typedef struct ofz_fill {
    char *to;
    const char *element;
    size_t element_size, bytes;
} ofz_fill;

static inline ofz_copy ofz_linear_copy(void *to, const void *from, size_t bytes)
{
    return (ofz_copy){{to, bytes, bytes}, {(char *)from, bytes, bytes}, bytes, 1, 1};
}

/* The bytes from the first that one end of a copy touches to its last. */
static inline size_t ofz_copy_span(const ofz_copy *copy, const struct ofz_copy_end *end)
{
    return (copy->depth - 1) * end->plane_pitch + (copy->height - 1) * end->row_pitch + copy->width;
}

/* Halves the slowest dimension that is over 1. */
void ofz_copy_split(const ofz_copy *copy, ofz_copy halves[2]);

offze_status ofz_list_create_immediate(ofz_list *list, offze_device *device,
                                       const ofz_engine *engine);
offze_status ofz_list_create_regular(ofz_list *list, offze_device *device);

/* In all of these `signal` may be NULL. It fires when the command, and all before it, are done. */

offze_status ofz_list_copy(ofz_list *list, const ofz_copy *copy, ze_event_handle_t signal);
offze_status ofz_list_fill(ofz_list *list, const ofz_fill *fill, ze_event_handle_t signal);
offze_status ofz_list_wait(ofz_list *list, ze_event_handle_t event);

static inline offze_status ofz_list_barrier(ofz_list *list, ze_event_handle_t signal)
{
    OFZ_TRY(OFZ_ZE(list->ze, zeCommandListAppendBarrier, list->handle, signal, 0, NULL));
    list->needs_barrier = false;
    return OFFZE_OK;
}

/* Call before appending a command, to make it start after all earlier ones have ended. */
static inline offze_status ofz_list_order(ofz_list *list)
{
    if (list->needs_barrier)
        OFZ_TRY(ofz_list_barrier(list, NULL));
    list->needs_barrier = !list->in_order;
    return OFFZE_OK;
}

#endif
