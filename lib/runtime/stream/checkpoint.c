#include "runtime/stream/checkpoint.h"

#include <string.h>

#include "runtime/stream/trace_hooks.h"

offze_status ofz_checkpoint_take_event(ofz_stream *stream, ofz_pooled_event **event)
{
    *event = stream->spare;
    stream->spare = NULL;
    if (*event)
        return OFFZE_OK;
    bool counts = stream->list.in_order && stream->device->info.has_counter_events;
    return ofz_pooled_event_acquire(
        &stream->device->events[counts ? OFZ_EVENT_COUNTING : OFZ_EVENT_PLAIN], event);
}

static offze_status take_event(ofz_stream *stream, bool plain, ofz_pooled_event **event)
{
    offze_status status =
        plain ? ofz_pooled_event_acquire(&stream->device->events[OFZ_EVENT_PLAIN], event)
              : ofz_checkpoint_take_event(stream, event);
    if (status == OFFZE_OK || !stream->reserve)
        return status;
    *event = stream->reserve;
    stream->reserve = NULL;
    return OFFZE_OK;
}

static offze_status append_checkpoint(ofz_stream *stream, bool plain)
{
    ofz_pooled_event *event;
    OFZ_TRY(ofz_vector_reserve(&stream->pending, 1));
    OFZ_TRY(take_event(stream, plain, &event));
    offze_status status = stream->detours & OFZ_DETOUR_RUNNER
                              ? ofz_runner_signal(&stream->runner, event->handle)
                              : ofz_list_barrier(&stream->list, event->handle);
    if (status == OFFZE_OK)
        ofz_checkpoint_keep(
            stream, (ofz_pending_event){stream->issued, event, true, .is_checkpoint = true});
    ofz_pooled_event_release(event);
    return status;
}

offze_status ofz_checkpoint_append_batch(ofz_stream *stream, ofz_batch *batch, uint64_t sequence)
{
    ofz_pooled_event *end;
    OFZ_TRY(ofz_checkpoint_take_event(stream, &end));
    offze_status status = ofz_batch_append(batch, &stream->list, end->handle);
    if (status == OFFZE_OK)
        ofz_checkpoint_keep(stream,
                            (ofz_pending_event){sequence, end, true, .is_checkpoint = true});
    ofz_pooled_event_release(end);
    return status;
}

static const ofz_pending_event *find(const ofz_stream *stream, uint64_t sequence, bool plain)
{
    const ofz_pending_event *items = stream->pending.items, *found = NULL;
    for (size_t i = stream->pending.count; i-- > 0 && items[i].sequence >= sequence;)
        if (items[i].is_checkpoint && (!plain || items[i].event->pool->sort == OFZ_EVENT_PLAIN))
            found = &items[i];
    return found;
}

offze_status ofz_checkpoint_get(ofz_stream *stream, uint64_t sequence, bool plain,
                                ofz_pending_event *checkpoint)
{
    OFZ_ASSERT_HELD(&stream->lock);
    const ofz_pending_event *found = find(stream, sequence, plain);
    if (!found && stream->flush) {
        ofz_stream_flush(stream);
        found = find(stream, sequence, plain);
    }
    if (!found) {
        OFZ_TRY(append_checkpoint(stream, plain));
        found = &stream->pending.items[stream->pending.count - 1];
    }
    *checkpoint = *found;
    ofz_pooled_event_retain(found->event);
    return OFFZE_OK;
}

static void let_go(ofz_stream *stream, const ofz_pending_event *pending)
{
    ofz_pooled_event *event = pending->event;
    /* Intel's driver prints a kernel's output only at a wait for the kernel's own event. */
    if (pending->prints)
        event->ze->zeEventHostSynchronize(event->handle, 0);
    if (pending->timing)
        ofz_timing_finish(pending->timing, stream, stream->broken ? NULL : event);
    bool is_shared = event->holders > 1;
    if (pending->is_own && is_shared) {
        event->seen_at = ofz_now();
        ofz_pooled_event_outlive_list(event, stream->list.signaller);
    }
    if (pending->is_own && !is_shared && !stream->spare && event->pool->sort == OFZ_EVENT_COUNTING)
        stream->spare = event;
    else
        ofz_pooled_event_release(event);
}

/* A failure must be known before its command is seen to be complete, so that nothing takes that for
 * a success. */
__attribute__((noinline)) static void read_reports(ofz_stream *stream, uint64_t sequence)
{
    ofz_reports ended = ofz_reports_take_until(&stream->reports, sequence);
    for (const ofz_report *report = ended.first; report; report = report->next) {
        if (!*report->record && !report->parts)
            continue;
        ofz_error before;
        ofz_error_save(&before);
        if (ofz_report_read(report))
            ofz_stream_fail(stream, report->sequence, false);
        ofz_error_raise(&before);
    }
    if (!stream->broken) /* or a kernel might still write to them */
        ofz_reports_give_back(&ended);
}

void ofz_checkpoint_advance(ofz_stream *stream, uint64_t sequence)
{
    OFZ_ASSERT_HELD(&stream->lock);
    ofz_pending_event *items = stream->pending.items;
    size_t count = 0;
    if (stream->reports.first)
        read_reports(stream, sequence);
    for (; count < stream->pending.count && items[count].sequence <= sequence; count++)
        let_go(stream, &items[count]);
    stream->pending.count -= count;
    if (count && stream->pending.count)
        memmove(items, items + count, stream->pending.count * sizeof *items);
    if (sequence > stream->completed)
        atomic_store_explicit(&stream->completed, sequence, memory_order_release);
}

void ofz_checkpoint_poll(ofz_stream *stream)
{
    uint64_t reached = 0;
    OFZ_EACH (pending, &stream->pending) {
        bool fired;
        if (!pending->is_checkpoint)
            continue;
        if (ofz_pooled_event_wait(pending->event, 0, &fired) == OFFZE_ERROR_DEVICE_LOST) {
            ofz_checkpoint_give_up(stream);
            return;
        }
        if (!fired)
            break;
        reached = pending->sequence;
    }
    ofz_checkpoint_advance(stream, reached);
}

void ofz_checkpoint_give_up(ofz_stream *stream)
{
    ofz_stream_fail(stream, stream->completed + 1, true);
    ofz_checkpoint_advance(stream, stream->issued);
}
