#include "runtime/stream/staged_copy.h"

#include "runtime/stream/stream.h"

enum { MAX_PIECE_BYTES = 16 << 20 };

typedef struct relay {
    ofz_call call;
    ofz_copy copy;
    offze_device *to, *from;
} relay;

static size_t bytes_of(const ofz_copy *copy)
{
    return copy->width * copy->height * copy->depth;
}

static offze_status copy_now(offze_device *device, ofz_copy copy)
{
    ofz_stream *stream;
    OFZ_TRY(ofz_stream_get_service(device, &stream));
    pthread_mutex_lock(&stream->lock);
    offze_status status =
        ofz_stream_submit(stream, &(ofz_command){.kind = OFZ_COMMAND_COPY, .copy = copy});
    ofz_point end = ofz_stream_end(stream);
    pthread_mutex_unlock(&stream->lock);
    if (status == OFFZE_OK)
        status = ofz_point_wait(end, OFZ_FOREVER);
    ofz_stream_release(stream);
    return status;
}

static offze_status pass_on(const relay *self, const ofz_copy *copy, char *staging)
{
    if (bytes_of(copy) > MAX_PIECE_BYTES) {
        ofz_copy halves[2];
        ofz_copy_split(copy, halves);
        OFZ_TRY(pass_on(self, &halves[0], staging));
        return pass_on(self, &halves[1], staging);
    }
    ofz_copy down = *copy, up = *copy;
    down.to = up.from = (struct ofz_copy_end){staging, copy->width, copy->width * copy->height};
    OFZ_TRY(copy_now(self->from, down));
    return copy_now(self->to, up);
}

static offze_status run(const ofz_call *call)
{
    const relay *self = (const relay *)call;
    char *staging = malloc(OFZ_MIN(bytes_of(&self->copy), MAX_PIECE_BYTES));
    if (!staging)
        return ofz_out_of_memory();
    offze_status status = pass_on(self, &self->copy, staging);
    free(staging);
    return status;
}

static void destroy(ofz_call *call)
{
    free(call);
}

offze_status ofz_relay_create(const ofz_copy *copy, offze_device *to, offze_device *from,
                              ofz_call **call)
{
    relay *created = malloc(sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    *created = (relay){{1, run, destroy}, *copy, to, from};
    *call = &created->call;
    return OFFZE_OK;
}
