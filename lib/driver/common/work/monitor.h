/* The lock over every event's state, and where threads sleep until another thread submits or
 * signals what they wait for. No other lock is taken, and no back end called, while it is held. */
#ifndef OFZ_DRIVER_MONITOR_H
#define OFZ_DRIVER_MONITOR_H

#include <stdbool.h>
#include <stdint.h>

#define OFZ_NEVER UINT64_MAX

/* The time on ofz_now's clock at which a Level Zero timeout ends, or OFZ_NEVER. */
uint64_t ofz_core_deadline(uint64_t timeout);

void ofz_core_monitor_init(void);
void ofz_core_monitor_enter(void);
void ofz_core_monitor_leave(void);
void ofz_core_monitor_wake_and_leave(void);

/* Returns false, at once, if the deadline has passed. */
bool ofz_core_monitor_sleep(uint64_t deadline);

#endif
