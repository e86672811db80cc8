#include "runtime/stream/staged_copy.h"

#include "runtime/stream/open_streams.h"
#include "runtime/stream/order.h"
#include "runtime/stream/wait.h"

static offze_status copy_now(offze_device *device, ofz_copy copy)
{
    if (!device) {
        ofz_copy_on_host(&copy);
        return OFFZE_OK;
    }
    ofz_stream *stream;
    ofz_copy_command command = {{.type = &ofz_copy_type}, copy};
    OFZ_TRY(ofz_streams_get_service(device, &stream));
    ofz_lock_take(&stream->lock);
    offze_status status = ofz_order_command(stream, &command.command);
    ofz_point end = ofz_stream_end(stream);
    ofz_lock_release(&stream->lock);
    if (status == OFFZE_OK)
        status = ofz_point_wait(end, OFZ_FOREVER);
    ofz_stream_release(stream);
    return status;
}

static offze_status pass_on(const ofz_staged_copy *self, const ofz_copy *copy, char *piece)
{
    if (ofz_copy_bytes(copy) > OFZ_MAX_PIECE_BYTES) {
        ofz_copy halves[2];
        ofz_copy_split(copy, halves);
        OFZ_TRY(pass_on(self, &halves[0], piece));
        return pass_on(self, &halves[1], piece);
    }
    ofz_copy down = *copy, up = *copy;
    down.to = up.from = ofz_copy_packed_end(copy, piece);
    OFZ_TRY(copy_now(self->from, down));
    return copy_now(self->to, up);
}

static offze_status run(const ofz_command *command)
{
    const ofz_staged_copy *self = (const ofz_staged_copy *)command;
    char *piece = malloc(OFZ_MIN(ofz_copy_bytes(&self->plain.copy), OFZ_MAX_PIECE_BYTES));
    if (!piece)
        return ofz_out_of_memory();
    offze_status status = pass_on(self, &self->plain.copy, piece);
    free(piece);
    return status;
}

const ofz_command_type ofz_staged_copy_type = {"copy",
                                               sizeof(ofz_staged_copy),
                                               OFZ_COMMAND_RECORDS | OFZ_COMMAND_FOLLOWS_DEVICE,
                                               OFFZE_TRACE_COPY,
                                               .run = run,
                                               .describe = ofz_copy_command_describe};
