/* Telling the program's threads from the real driver's, to know when nobody is left to end a
 * wait. */
#ifndef OFZ_STRICT_THREADS_H
#define OFZ_STRICT_THREADS_H

#include "driver/strict/state/layer.h"

/* Calls `function`. The threads that it starts, and theirs, do not count as the program's. */
ze_result_t ofz_strict_mark_new_threads(ze_result_t (*function)(void));

bool ofz_strict_is_marked_thread(void);

/* Never too few: SIZE_MAX if the system does not say. */
size_t ofz_strict_count_program_threads(void);

#endif
