/* What fences share with events. */
#ifndef OFZ_STRICT_API_EVENT_H
#define OFZ_STRICT_API_EVENT_H

#include "driver/strict/state/event.h"

ze_result_t ofz_strict_reset_event(strict_event *event);
void ofz_strict_dispose_event(void *object);

#endif
