/* Moving data ahead of need. */
#include "runtime/api_checks.h"
#include "runtime/buffer/coherence.h"
#include "runtime/memory/memory.h"
#include "runtime/queue/submit.h"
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

typedef struct prefetch_command {
    ofz_command command;
    const void *memory;
    size_t bytes;
} prefetch_command;

static offze_status append_prefetch(const ofz_command *command, ofz_list *list,
                                    ze_event_handle_t signal)
{
    const prefetch_command *self = (const prefetch_command *)command;
    (void)signal;
    OFZ_TRY(ofz_list_order(list));
    return OFZ_ZE(list->ze, zeCommandListAppendMemoryPrefetch, list->handle, self->memory,
                  self->bytes);
}

static const ofz_command_type prefetch_type = {"prefetch", sizeof(prefetch_command),
                                               OFZ_COMMAND_RECORDS, .append = append_prefetch};

offze_status offze_queue_prefetch_memory(offze_queue *queue, const void *memory, size_t bytes)
{
    OFZ_ENTER(queue);
    offze_device *device = queue->stream->device;
    prefetch_command command = {{.type = &prefetch_type}, memory, bytes};
    ofz_allocation allocation;
    if (bytes == 0)
        return OFFZE_OK;
    OFZ_TRY(offze_memory_check(device, memory, bytes));
    OFZ_TRY(ofz_memory_identify(device, queue->stream, memory, &allocation, &(bool){false}));
    return allocation.kind == OFFZE_MEMORY_SHARED
               ? ofz_submit(queue, &(ofz_submission){.command = &command.command})
               : OFFZE_OK;
}
