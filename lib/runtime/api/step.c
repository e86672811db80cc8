/* Beginning and ending steps. See program/step.h. */
#include "runtime/program/step.h"

#include <offze/graph.h>

#include "runtime/api_checks.h"
#include "runtime/queue/queue.h"
#include "runtime/stream/wait.h"

static offze_status begin(offze_queue *queue)
{
    ofz_stream *stream = queue->stream;
    if (queue->is_in_step)
        return ofz_fail(OFFZE_ERROR_RECORDING, "%s is in a step already", stream->name);
    if (!queue->step)
        OFZ_TRY(ofz_step_create(stream, &queue->step));
    stream->step = queue->step;
    queue->is_in_step = true;
    return OFFZE_OK;
}

offze_status offze_queue_begin_step(offze_queue *queue)
{
    OFZ_ENTER(queue);
    ofz_lock_take(&queue->stream->lock);
    offze_status status = begin(queue);
    ofz_lock_release(&queue->stream->lock);
    return status;
}

/* A device that is far behind gains nothing from a list, and may be waiting for this very thread.
 * So the wait for one is brief. */
static void wait_for_a_list(ofz_stream *stream)
{
    const ofz_point blocker = {stream, ofz_step_find_blocker(stream)};
    if (!blocker.sequence)
        return;
    ofz_lock_release(&stream->lock);
    ofz_point_reach(blocker, ofz_now() + OFZ_NS_PER_SECOND / 500);
    ofz_lock_take(&stream->lock);
}

offze_status offze_queue_end_step(offze_queue *queue)
{
    OFZ_ENTER(queue);
    ofz_stream *stream = queue->stream;
    ofz_lock_take(&stream->lock);
    wait_for_a_list(stream);
    ofz_stream_flush(stream);
    const bool was_in_step = queue->is_in_step;
    queue->is_in_step = false;
    stream->step = NULL;
    ofz_lock_release(&stream->lock);
    return was_in_step ? OFFZE_OK
                       : ofz_fail(OFFZE_ERROR_RECORDING, "%s is not in a step", stream->name);
}
