#include "runtime/stream/trace_hooks.h"

#include "base/clock.h"

uint64_t ofz_trace_next_command(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

offze_trace_record ofz_trace_record(offze_trace_kind kind, const ofz_stream *stream,
                                    const ofz_traced_buffer *buffer)
{
    offze_trace_record record = {.kind = kind};
    if (stream) {
        record.queue = stream->id;
        record.queue_name = stream->name;
        record.device = stream->device;
    }
    if (buffer) {
        record.buffer = &buffer->info;
        record.parent = buffer->parent_id;
    }
    return record;
}

void ofz_trace_complete(const ofz_stream *stream, uint64_t command, const char *name,
                        uint64_t start, uint64_t duration)
{
    offze_trace_record record = ofz_trace_record(OFFZE_TRACE_COMPLETE, stream, NULL);
    record.command = command;
    record.name = name;
    record.time = start;
    record.duration = duration;
    ofz_trace_emit(&record);
}

uint64_t ofz_trace_time(void)
{
    return ofz_tracing() ? ofz_now() : 0;
}

void ofz_trace_wait(const char *name, const ofz_stream *stream, const ofz_traced_buffer *buffer,
                    uint64_t start)
{
    if (!start)
        return;
    offze_trace_record record = ofz_trace_record(OFFZE_TRACE_WAIT, stream, buffer);
    record.name = name;
    record.time = start;
    record.duration = ofz_now() - start;
    ofz_trace_emit(&record);
}

offze_status ofz_timing_start(const ofz_command *command, ofz_timing **timing)
{
    *timing = malloc(sizeof **timing);
    if (!*timing)
        return ofz_out_of_memory();
    **timing = (ofz_timing){command->id, ofz_now(), ofz_command_name(command),
                            ofz_pooled_event_retain(command->awaited)};
    return OFFZE_OK;
}

static uint64_t nanoseconds_between(const offze_device *device, uint64_t from, uint64_t to)
{
    return (uint64_t)(ofz_device_seconds_between(device, from, to) * OFZ_NS_PER_SECOND);
}

/* Level Zero cannot read the kernels' clock together with the host's. So each command is placed
 * after the one before it by the device's count, and moved, if need be, into the time between its
 * issue and now. That also absorbs drift, and gaps longer than the counter's period. */
static void report(const ofz_timing *timing, ofz_stream *stream, ze_kernel_timestamp_data_t ticks)
{
    struct ofz_anchor *anchor = &stream->anchor;
    uint64_t duration = nanoseconds_between(stream->device, ticks.kernelStart, ticks.kernelEnd);
    uint64_t now = ofz_now(), start = 0;
    if (anchor->time)
        start =
            anchor->time + nanoseconds_between(stream->device, anchor->ticks, ticks.kernelStart);
    start = OFZ_MIN(start, now - OFZ_MIN(duration, now));
    start = OFZ_MAX(start, timing->issued_at);
    *anchor = (struct ofz_anchor){ticks.kernelStart, start};
    ofz_trace_complete(stream, timing->command, timing->name, start, duration);
}

void ofz_timing_finish(ofz_timing *timing, ofz_stream *stream, const ofz_pooled_event *end)
{
    ze_kernel_timestamp_data_t ticks, before;
    if (end && ofz_pooled_event_read_ticks(end, &ticks) == OFFZE_OK) {
        if (timing->start && ofz_pooled_event_read_ticks(timing->start, &before) == OFFZE_OK)
            ticks.kernelStart = before.kernelEnd;
        report(timing, stream, ticks);
    }
    ofz_pooled_event_release(timing->start);
    free(timing);
}
