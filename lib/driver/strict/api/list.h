/* Command lists, and the steps that all appends share. */
#ifndef OFZ_STRICT_LIST_H
#define OFZ_STRICT_LIST_H

#include "driver/strict/run/command.h"

typedef struct strict_list {
    strict_object object;
    const strict_device *device;
    uint32_t ordinal;
    bool is_immediate, is_in_order, is_closed, is_mutable;
    bool offloads_copies;
    bool has_waited;      /* for an event, since the host last made a copy for it */
    size_t kept_patterns; /* of fills, since the host last waited for the list itself */
    OFZ_VECTOR(strict_kernel *) printers; /* that it has launched since then */
    size_t append_count, next_id;
    strict_stream stream;                  /* of an immediate list */
    OFZ_VECTOR(strict_command *) commands; /* of a regular one */
} strict_list;

/* The events that an append was given. */
typedef struct strict_events {
    ze_event_handle_t signal;
    uint32_t wait_count;
    const ze_event_handle_t *waits;
} strict_events;

/* Begins an append, and declares `list`. */
#define STRICT_APPEND(function, handle)                                                            \
    STRICT_CALL_ALONE(function, handle);                                                           \
    STRICT_FIND(strict_list, list, handle, STRICT_LIST);                                           \
    STRICT_RULE(!list->is_closed, INVALID_ARGUMENT, "%s is closed", list->object.name)

/* Declares `command`, which is released at the end of the function unless the list has kept it. */
#define STRICT_COMMAND(kind, origin, bytes, size)                                                  \
    __attribute__((cleanup(strict_drop_command))) strict_command *command =                        \
        ofz_strict_new_command(kind, origin, bytes, size);                                         \
    if (!command)                                                                                  \
    return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY

static inline void strict_drop_command(strict_command **command)
{
    if (*command)
        ofz_strict_release_command(*command);
}

/* Checks that the list may use an event, and has the command keep it. `event` points to the
 * command's `signal` or to its `event`. */
ze_result_t ofz_strict_add_event(const strict_list *list, strict_command *command,
                                 ze_event_handle_t handle, strict_event **event);

/* Appends the waits, and then the command. */
ze_result_t ofz_strict_append(strict_list *list, strict_command *command, strict_events events);

/* Sets up the stream of a queue or an immediate list, and ends it once its owner is idle. */
ze_result_t ofz_strict_open_stream(strict_stream *stream, strict_object *owner,
                                   const strict_device *device,
                                   const ze_command_queue_desc_t *desc);
void ofz_strict_close_stream(strict_stream *stream);

#endif
