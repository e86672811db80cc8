/* The driver's side of a stream: issuing commands, and learning which have completed. Every
 * function here needs the stream's lock. */
#ifndef OFZ_RUNTIME_STREAM_ISSUE_H
#define OFZ_RUNTIME_STREAM_ISSUE_H

#include "runtime/stream/stream.h"

/* Gives the driver command number `issued` + 1. The caller counts it. */
offze_status ofz_progress_issue(ofz_stream *stream, const ofz_command *command);

/* A checkpoint at or after a command that is issued and not completed. The caller releases its
 * signal. */
offze_status ofz_progress_checkpoint(ofz_stream *stream, uint64_t sequence, ofz_hold *checkpoint);

/* Notes that the commands up to `sequence` have completed. */
void ofz_progress_advance(ofz_stream *stream, uint64_t sequence);

/* Notes the checkpoints that have fired, oldest first. */
void ofz_progress_poll(ofz_stream *stream);

/* Waits for all that was issued, allocating nothing. If even that fails, the stream breaks. */
void ofz_progress_drain(ofz_stream *stream);

/* After a failure to issue, which is the thread's last error: a part of the command may have been
 * appended, with no number to be waited for by, so this waits for it. */
void ofz_progress_abandon(ofz_stream *stream);

/* Makes the thread's last error the stream's, from command `sequence` on, unless it has one. */
void ofz_progress_fail(ofz_stream *stream, uint64_t sequence, bool for_good);

#endif
