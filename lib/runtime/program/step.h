/* Steps: loops that record themselves.
 *
 * Within a step, a stream counts its dispatches as issued but holds them back. Whatever needs them
 * to run, such as another kind of command or a checkpoint, first flushes them as one run. So
 * nothing else has to know of steps. A run that has the pattern of an earlier one goes to the
 * driver as a regular list, in which only what differs is changed. Any other is appended as it is.
 */
#ifndef OFZ_RUNTIME_PROGRAM_STEP_H
#define OFZ_RUNTIME_PROGRAM_STEP_H

#include "runtime/program/dispatch.h"

typedef struct ofz_step ofz_step;

/* Gives NULL, and succeeds, if the driver cannot change and append lists. */
offze_status ofz_step_create(const ofz_stream *stream, ofz_step **step);

/* Once its stream's work is done. It takes NULL. */
void ofz_step_destroy(ofz_step *step);

/* The rest need the stream's lock. */

/* Holds back a dispatch that is command `sequence`. False, with nothing left held, if it cannot. */
bool ofz_step_hold(ofz_stream *stream, const ofz_dispatch *dispatch, uint64_t sequence);

/* The command to wait for so that a flush finds an idle list; or 0 if there is no need to. */
uint64_t ofz_step_find_blocker(ofz_stream *stream);

/* Gives the stream a dispatch that signals nothing, by a step or at once. */
static inline offze_status ofz_step_issue(ofz_stream *stream, const ofz_dispatch *dispatch,
                                          uint64_t sequence)
{
    return stream->step && ofz_step_hold(stream, dispatch, sequence)
               ? OFFZE_OK
               : ofz_dispatch_append(dispatch, &stream->list, NULL);
}

#endif
