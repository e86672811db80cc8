/* The page protection that keeps the host out of device memory. That has no access rights except
 * while the engine runs commands that were given it. */
#ifndef OFZ_STRICT_GUARD_H
#define OFZ_STRICT_GUARD_H

#include "driver/strict/state/allocation.h"

/* From now on a fault is explained before it takes its course. */
void ofz_strict_catch_faults(void);

/* Protects device memory, which can then be touched only between opening and closing. */
void ofz_strict_guard(strict_allocation *allocation);
void ofz_strict_unguard(strict_allocation *allocation);
void ofz_strict_open_memory(strict_allocation *allocation);
void ofz_strict_open_all_memory(bool only_resident);
void ofz_strict_close_all_memory(void);

#endif
