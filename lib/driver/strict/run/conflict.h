/* Whether two jobs are certain to race. Copies and fills have exact extents. A kernel's is unknown,
 * so its writes are found by watching which bytes change, and it is taken to touch a byte only if
 * that holds of every byte from its pointer on. */
#ifndef OFZ_STRICT_CONFLICT_H
#define OFZ_STRICT_CONFLICT_H

#include "driver/strict/run/command.h"

/* Around the execution of a job: they fill in `changes` for a launch that might race. */
void ofz_strict_begin_watch(strict_job *job);
void ofz_strict_end_watch(strict_job *job);

/* Reports a conflict, if there is one, and fails the next wait. `is_done` says that `earlier` is
 * known to be complete, though not that its writes are flushed. */
bool ofz_strict_report_conflict(const strict_job *earlier, const strict_job *later, bool is_done);

#endif
