/* The life of a job, from submission until it leaves the window, and what the host knows. */
#ifndef OFZ_STRICT_HISTORY_H
#define OFZ_STRICT_HISTORY_H

#include "driver/strict/run/command.h"

/* A job that uses its command's objects until the host learns of its end. NULL if memory is
 * short. */
strict_job *ofz_strict_new_job(strict_command *command, strict_stream *stream);

/* Takes over a job that is about to run, and gives it a serial number. */
void ofz_strict_remember(strict_job *job);

/* Reports the first conflict between a job that has run and an earlier one. */
void ofz_strict_find_conflict(strict_job *job);

/* What some thread has waited for. All threads are given the benefit of it. */
strict_order *ofz_strict_host_order(void);
void ofz_strict_host_learns(strict_order *order);

#endif
