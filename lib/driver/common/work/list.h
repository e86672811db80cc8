#ifndef OFZ_DRIVER_LIST_H
#define OFZ_DRIVER_LIST_H

#include "driver/common/work/stream.h"

typedef struct _ze_command_list_handle_t {
    ofz_core_device *device;
    uint32_t ordinal;
    ofz_core_stream *stream; /* of an immediate list; a regular one has the rest */
    bool is_closed, is_mutable;
    /* Steps get their commands and graphs, and commands their data, when the list is closed. */
    OFZ_VECTOR(ofz_core_step) steps;
    OFZ_VECTOR(ofz_backend_command) commands;
    OFZ_VECTOR(unsigned char) data;
    size_t linked_count; /* of the commands: all, from closing to the next append or reset */
    OFZ_VECTOR(ofz_backend_graph *) graphs; /* one for each step of work; kept over a reset */
} ofz_core_list;

/* The events that come with an append. */
typedef struct ofz_core_append_events {
    ofz_core_event *signal;
    uint32_t wait_count;
    ofz_core_event **waits;
} ofz_core_append_events;

/* `action` is one step, with at most one command, or NULL. Each append follows all earlier ones. */
ze_result_t ofz_core_list_append(ofz_core_list *list, const ofz_core_step *action,
                                 ofz_core_append_events events);

/* Whether closed regular lists may run on a queue group of a device. */
ze_result_t ofz_core_lists_check(uint32_t count, ofz_core_list **lists,
                                 const ofz_core_device *device, uint32_t ordinal);
ze_result_t ofz_core_lists_submit(uint32_t count, ofz_core_list **lists, ofz_core_stream *stream);

/* See OFZ_ZE_NATIVE_STREAM_FUNCTION. */
ze_result_t ofz_core_list_lend_stream(ofz_core_list *list, void **stream);

#endif
