/* A command list, immediate or regular, whose commands run in order. Not thread-safe. */
#ifndef OFZ_RUNTIME_DEVICE_LIST_H
#define OFZ_RUNTIME_DEVICE_LIST_H

#include "runtime/device/device.h"

/* Where a stream's work goes within its engine. */
typedef struct ofz_seat {
    uint32_t index;
    ze_command_queue_priority_t priority;
} ofz_seat;

typedef struct ofz_list {
    const ofz_ze *ze;
    ze_command_list_handle_t handle;
    const ofz_engine *engine;
    bool in_order; /* the driver keeps the order; otherwise barriers do */
    bool is_mutable;
    bool needs_barrier; /* before the next command */
    bool has_waited;    /* for an event, since the last copy that the host may have made itself */
    ze_event_handle_t awaited; /* by whatever is appended next, or NULL */
    ofz_signaller *signaller;  /* of an immediate list that the library owns */
    ofz_reports reports;       /* that its appends have taken */
    size_t kept_patterns;      /* fills whose pattern Intel's driver stores until the list goes */
} ofz_list;

/* For an immediate list of the user's. A borrowed one must not be destroyed. */
offze_status ofz_list_adopt(ofz_list *list, offze_device *device, ze_command_list_handle_t handle,
                            bool is_borrowed);

offze_status ofz_list_create_immediate(ofz_list *list, offze_device *device,
                                       const ofz_engine *engine, ofz_seat seat);

/* Each append waits for its command. It is for work that is a part of building a module. */
offze_status ofz_list_create_synchronous(ofz_list *list, offze_device *device);

/* It is mutable only if that is wanted and the driver can make it so. */
offze_status ofz_list_create_regular(ofz_list *list, offze_device *device, bool wants_mutable);

/* Takes one that was never created, too. */
void ofz_list_destroy(ofz_list *list);

/* Appends the wait that has been put off, if there is one. */
static inline offze_status ofz_list_settle(ofz_list *list)
{
    if (!list->awaited)
        return OFFZE_OK;
    OFZ_TRY(OFZ_ZE(list->ze, zeCommandListAppendWaitOnEvents, list->handle, 1, &list->awaited));
    list->awaited = NULL;
    list->has_waited = true;
    return OFFZE_OK;
}

/* A launch can wait for an event at a fraction of the cost of a command that only waits. */
static inline offze_status ofz_list_wait_later(ofz_list *list, ze_event_handle_t event)
{
    OFZ_TRY(ofz_list_settle(list));
    list->awaited = event;
    return OFFZE_OK;
}

static inline offze_status ofz_list_wait(ofz_list *list, ze_event_handle_t event)
{
    OFZ_TRY(ofz_list_wait_later(list, event));
    const offze_status status = ofz_list_settle(list);
    list->awaited = NULL; /* the caller keeps the event only if this succeeds */
    return status;
}

/* Here and in every append, `signal` may be NULL. It fires when the command, and all before it, are
 * done. */
static inline offze_status ofz_list_barrier(ofz_list *list, ze_event_handle_t signal)
{
    OFZ_TRY(ofz_list_settle(list));
    OFZ_TRY(OFZ_ZE(list->ze, zeCommandListAppendBarrier, list->handle, signal, 0, NULL));
    list->needs_barrier = false;
    return OFFZE_OK;
}

static inline offze_status ofz_list_follow(ofz_list *list)
{
    if (list->needs_barrier)
        OFZ_TRY(ofz_list_barrier(list, NULL));
    list->needs_barrier = !list->in_order;
    return OFFZE_OK;
}

/* Call before appending a command, to make it start after all earlier ones have ended. */
static inline offze_status ofz_list_order(ofz_list *list)
{
    OFZ_TRY(ofz_list_settle(list));
    return ofz_list_follow(list);
}

static inline offze_status ofz_list_launch(ofz_list *list, ze_kernel_handle_t kernel,
                                           const ze_group_count_t *groups, ze_event_handle_t signal)
{
    OFZ_TRY(ofz_list_follow(list));
    OFZ_TRY(OFZ_ZE(list->ze, zeCommandListAppendLaunchKernel, list->handle, kernel, groups, signal,
                   list->awaited != NULL, list->awaited ? &list->awaited : NULL));
    list->awaited = NULL;
    return OFFZE_OK;
}

#endif
