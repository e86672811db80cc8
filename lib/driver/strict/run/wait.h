/* The host's waits, which are what makes deferred work run. */
#ifndef OFZ_STRICT_WAIT_H
#define OFZ_STRICT_WAIT_H

#include "driver/strict/run/command.h"

/* The timeout is Level Zero's. They give up the lock meanwhile, and report a deferred failure. */
ze_result_t ofz_strict_wait_for_event(strict_event *event, uint64_t timeout);
ze_result_t ofz_strict_wait_for_stream(strict_stream *stream, uint64_t timeout);

/* Follows a submission: waits if the stream is synchronous, and keeps its backlog bounded. */
ze_result_t ofz_strict_after_submission(strict_stream *stream);

/* Has the waiting threads look again. */
void ofz_strict_note_progress(void);

#endif
