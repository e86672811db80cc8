/* What fences and appends need of events. */
#ifndef OFZ_STRICT_API_EVENT_H
#define OFZ_STRICT_API_EVENT_H

#include "driver/strict/state/event.h"
#include "driver/strict/state/kernel.h"

/* The plain event that a wait for this one means now. */
static inline strict_event *strict_meaning_of(strict_event *event)
{
    return event->latest ? event->latest : event;
}

/* Gives a counter-based event a new meaning, for an append to signal. */
ze_result_t ofz_strict_renew_event(strict_event *event);

/* `kernel` may be NULL. */
void ofz_strict_set_printer(strict_event *event, strict_kernel *kernel);

ze_result_t ofz_strict_reset_event(strict_event *event);
void ofz_strict_dispose_event(void *object);

/* The list may be NULL. */
void ofz_strict_set_signaller(strict_event *event, strict_object *list);

#endif
