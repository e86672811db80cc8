/* Moving a buffer ahead of need, beside a queue's kernels. */
#include "runtime/api_checks.h"
#include "runtime/buffer/coherence.h"
#include "runtime/memory/memory.h"
#include "runtime/queue/queue.h"
#include "runtime/stream/wait.h"

static offze_status start_transfer(offze_queue *queue, offze_buffer *buffer, const char *name,
                                   offze_status (*move)(offze_buffer *, ofz_stream *, ofz_cause))
{
    ofz_stream *stream;
    offze_status status;
    OFZ_TRY(ofz_queue_check_live(queue, name));
    OFZ_TRY(ofz_queue_get_copy_stream(queue, &stream));
    OFZ_TRY(ofz_stream_wait_for_room(stream));
    do {
        ofz_lock_take(&buffer->storage->lock);
        status = ofz_view_check_usable(buffer, OFFZE_READ);
        if (status == OFFZE_OK)
            status = move(buffer, stream, (ofz_cause){.name = name});
        ofz_lock_release(&buffer->storage->lock);
    } while (ofz_memory_wants_room(status) &&
             ofz_queue_make_room(queue, &(ofz_use){.buffer = buffer}, 1));
    return status;
}

offze_status offze_queue_prefetch(offze_queue *queue, offze_buffer *buffer)
{
    OFZ_ENTER(queue);
    OFZ_ENTER(buffer);
    return start_transfer(queue, buffer, "prefetch", ofz_coherence_upload);
}

offze_status offze_queue_write_back(offze_queue *queue, offze_buffer *buffer)
{
    OFZ_ENTER(queue);
    OFZ_ENTER(buffer);
    return start_transfer(queue, buffer, "write-back", ofz_coherence_download);
}
