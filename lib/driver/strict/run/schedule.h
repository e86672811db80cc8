/* Running jobs: as late as possible, as few as possible, and in another order wherever the program
 * has left the order open. */
#ifndef OFZ_STRICT_SCHEDULE_H
#define OFZ_STRICT_SCHEDULE_H

#include "driver/strict/run/command.h"

/* Queues a job of the command, and runs nothing. */
ze_result_t ofz_strict_submit(strict_stream *stream, strict_command *command);

/* They run what it takes to signal an event, or to empty a stream, and say whether that was
 * possible. If not, a signal is missing that only a later call can give. */
bool ofz_strict_bring_about(strict_event *event);
bool ofz_strict_drain(strict_stream *stream);

static inline uint64_t strict_backlog(const strict_stream *stream)
{
    return stream->submitted_count - stream->started_count + stream->started.count;
}

#endif
