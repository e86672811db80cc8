/* Blaming a kernel for an access outside its arguments.
 *
 * An access in a fence faults, and is explained then. A write to the slack is found when the real
 * list is idle. That list runs behind the layer, so whenever another kernel's turn comes it gets
 * commands that save the slack as the last one left it, and that note the new launch's title. */
#ifndef OFZ_STRICT_STRAYS_H
#define OFZ_STRICT_STRAYS_H

#include "driver/strict/state/allocation.h"

/* Call before a launch on the real list. `title` lasts until that list is idle. */
ze_result_t ofz_strict_watch_kernel(ze_command_list_handle_t list, const char *title);

/* The kernel is given the allocation, or a copy of it, at `start`. */
ze_result_t ofz_strict_watch_argument(const strict_allocation *allocation, unsigned char *start);

/* Call when the real list is idle, and device memory still open. */
void ofz_strict_report_strays(void);

/* For a signal handler, on a thread of the real driver's. */
void ofz_strict_explain_stray(const void *address);

#endif
