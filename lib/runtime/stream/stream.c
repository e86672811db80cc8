#include "runtime/stream/stream.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static ofz_epoch *create_epoch(void)
{
    ofz_epoch *epoch = malloc(sizeof *epoch);
    if (epoch) {
        atomic_init(&epoch->holders, 1);
        atomic_init(&epoch->failed_from, UINT64_MAX);
    }
    return epoch;
}

static void release_epoch(ofz_epoch *epoch)
{
    if (epoch && --epoch->holders == 0)
        free(epoch);
}

offze_status ofz_stream_allocate(offze_device *device, const char *name, ofz_stream **stream)
{
    static _Atomic uint64_t last_id;
    ofz_stream *created = malloc(sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    *created = (ofz_stream){
        .lock = OFZ_LOCK(STREAM),
        .failed_from = UINT64_MAX,
        .epoch = create_epoch(),
        .device = device,
        .id = ++last_id,
        .holders = 1,
        .runner.device = device,
    };
    if ((name ? asprintf(&created->name, "%s", name)
              : asprintf(&created->name, "queue %" PRIu64, created->id)) < 0)
        created->name = NULL;
    if (!created->name || !created->epoch) {
        ofz_stream_release(created);
        return ofz_out_of_memory();
    }
    *stream = created;
    return OFFZE_OK;
}

ofz_stream *ofz_stream_retain(ofz_stream *stream)
{
    if (stream)
        stream->holders++;
    return stream;
}

void ofz_stream_release(ofz_stream *stream)
{
    if (!stream || --stream->holders != 0)
        return;
    ofz_vector_free(&stream->backlog.commands);
    ofz_vector_free(&stream->pending);
    release_epoch(stream->epoch);
    free(stream->name);
    free(stream);
}

ofz_outcome ofz_outcome_retain(ofz_outcome outcome)
{
    if (ofz_stream_retain(outcome.point.stream))
        outcome.epoch->holders++;
    return outcome;
}

void ofz_outcome_release(ofz_outcome outcome)
{
    release_epoch(outcome.epoch);
    ofz_stream_release(outcome.point.stream);
}

ofz_outcome ofz_outcome_of(ofz_point point)
{
    OFZ_ASSERT_HELD(&point.stream->lock);
    return ofz_outcome_retain((ofz_outcome){point, point.stream->epoch});
}

void ofz_stream_fail(ofz_stream *stream, uint64_t sequence, bool for_good)
{
    OFZ_ASSERT_HELD(&stream->lock);
    if (stream->broken || (stream->failed_from <= sequence && !for_good))
        return;
    ofz_error_prefix("%s", stream->name);
    ofz_error_save(&stream->epoch->failure);
    stream->epoch->failed_from = stream->failed_from = OFZ_MIN(stream->failed_from, sequence);
    stream->detours |= OFZ_DETOUR_FAILED;
    stream->broken = for_good;
}

offze_status ofz_stream_check(const ofz_stream *stream)
{
    OFZ_ASSERT_HELD(&stream->lock);
    return ofz_stream_has_failed(stream) ? ofz_error_raise(&stream->epoch->failure) : OFFZE_OK;
}

void ofz_stream_recover(ofz_stream *stream)
{
    OFZ_ASSERT_HELD(&stream->lock);
    ofz_epoch *next = stream->broken ? NULL : create_epoch();
    if (!next) /* without memory, the next wait reports the failure again */
        return;
    release_epoch(stream->epoch);
    stream->epoch = next;
    memset(stream->followed, 0, sizeof stream->followed); /* those waits may have been dropped */
    stream->failed_from = UINT64_MAX;
    stream->detours &= ~(unsigned)OFZ_DETOUR_FAILED;
}
