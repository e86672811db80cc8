/* A command list, immediate or regular, whose commands run in order. Not thread-safe. */
#ifndef OFZ_RUNTIME_DEVICE_LIST_H
#define OFZ_RUNTIME_DEVICE_LIST_H

#include "runtime/device/device.h"

typedef struct ofz_list {
    const ofz_ze *ze;
    ze_command_list_handle_t handle;
    const ofz_engine *engine;
    uint32_t queue_index; /* of an immediate list, within its engine */
    bool in_order;        /* the driver keeps the order; otherwise barriers do */
    bool is_mutable;
    bool needs_barrier; /* before the next command */
    bool has_waited;    /* for an event, since the last copy that the host may have made itself */
    ofz_signaller *signaller; /* of an immediate list that the library owns */
    ofz_reports reports;      /* that its appends have taken */
    size_t kept_patterns;     /* fills whose pattern Intel's driver stores until the list goes */
} ofz_list;

/* For an immediate list of the user's. A borrowed one must not be destroyed. */
offze_status ofz_list_adopt(ofz_list *list, offze_device *device, ze_command_list_handle_t handle,
                            bool is_borrowed);

offze_status ofz_list_create_immediate(ofz_list *list, offze_device *device,
                                       const ofz_engine *engine, uint32_t queue_index);

/* It is mutable only if that is wanted and the driver can make it so. */
offze_status ofz_list_create_regular(ofz_list *list, offze_device *device, bool wants_mutable);

/* Takes one that was never created, too. */
void ofz_list_destroy(ofz_list *list);

static inline offze_status ofz_list_wait(ofz_list *list, ze_event_handle_t event)
{
    list->has_waited = true;
    return OFZ_ZE(list->ze, zeCommandListAppendWaitOnEvents, list->handle, 1, &event);
}

/* Here and in every append, `signal` may be NULL. It fires when the command, and all before it, are
 * done. */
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
