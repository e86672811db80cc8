#include "runtime/stream/copy_command.h"

#include "runtime/stream/checkpoint.h"

static const ofz_copy *copy_of(const ofz_command *command)
{
    return &((const ofz_copy_command *)command)->copy;
}

void ofz_copy_command_describe(const ofz_command *command, offze_trace_record *record)
{
    record->bytes = ofz_copy_bytes(copy_of(command));
}

static offze_status append(const ofz_command *command, ofz_list *list, ze_event_handle_t signal)
{
    list->has_waited = false;
    return ofz_copy_append(copy_of(command), list, signal);
}

const ofz_command_type ofz_copy_type = {
    "copy",           sizeof(ofz_copy_command), OFZ_COMMAND_RECORDS,
    OFFZE_TRACE_COPY, .append = append,         .describe = ofz_copy_command_describe};

/* Intel's driver has the host make a small copy of pinned memory, and first wait for all that an
 * in-order list has, unless that list has waited for an event. Its own latest will do. */
static offze_status keep_host_ahead(ofz_stream *stream)
{
    ofz_pending_event end;
    if (!stream->list.in_order || stream->list.has_waited || stream->completed >= stream->issued)
        return OFFZE_OK;
    OFZ_TRY(ofz_checkpoint_get(stream, stream->issued, false, &end));
    offze_status status = ofz_list_wait(&stream->list, end.event->handle);
    if (status == OFFZE_OK)
        ofz_checkpoint_keep(stream, (ofz_pending_event){stream->issued + 1, .event = end.event});
    ofz_pooled_event_release(end.event);
    return status;
}

static offze_status issue_pinned(const ofz_command *command, ofz_stream *stream,
                                 ze_event_handle_t signal)
{
    OFZ_TRY(keep_host_ahead(stream));
    return ofz_copy_append(copy_of(command), &stream->list, signal);
}

static const ofz_command_type small_pinned_type = {"copy",
                                                   sizeof(ofz_copy_command),
                                                   OFZ_COMMAND_RECORDS,
                                                   OFFZE_TRACE_COPY,
                                                   .append = append,
                                                   .issue = issue_pinned,
                                                   .describe = ofz_copy_command_describe};

const ofz_command_type *ofz_copy_type_for_pinned(const offze_device *device, size_t bytes)
{
    enum { MAX_COPIED_BY_HOST = 50 << 10 };
    return device->info.has_copy_engine && bytes <= MAX_COPIED_BY_HOST ? &small_pinned_type
                                                                       : &ofz_copy_type;
}

/* An idle list takes the upload as it is, and so does one whose staging memory is full, which then
 * holds the host back. */
static offze_status issue_upload(const ofz_command *command, ofz_stream *stream,
                                 ze_event_handle_t signal)
{
    ofz_copy copy = *copy_of(command), packing = copy;
    char *room = NULL;
    ofz_checkpoint_poll(stream);
    if (stream->completed < stream->issued)
        room = ofz_staging_take(&stream->staging, stream->device, ofz_copy_bytes(&copy),
                                stream->issued + 1, stream->completed);
    if (!room)
        return append(command, &stream->list, signal);
    packing.to = copy.from = ofz_copy_packed_end(&copy, room);
    ofz_copy_on_host(&packing);
    OFZ_TRY(keep_host_ahead(stream));
    return ofz_copy_append(&copy, &stream->list, signal);
}

static const ofz_command_type small_upload_type = {
    "copy",           sizeof(ofz_copy_command), OFZ_COMMAND_RECORDS | OFZ_COMMAND_CHECKPOINTS,
    OFFZE_TRACE_COPY, .issue = issue_upload,    .describe = ofz_copy_command_describe};

const ofz_command_type *ofz_copy_type_for_upload(const offze_device *device, size_t bytes)
{
    return device->info.has_copy_engine && bytes <= OFZ_MAX_STAGED_BYTES ? &small_upload_type
                                                                         : &ofz_copy_type;
}
