#include "driver/strict/run/wait.h"

#include "base/clock.h"
#include "driver/strict/run/cache.h"
#include "driver/strict/run/engine.h"
#include "driver/strict/run/history.h"
#include "driver/strict/run/schedule.h"
#include "driver/strict/state/threads.h"

enum {
    POLLS_IN_VAIN = 2,      /* before polling makes work run */
    MAX_DEFERRED = 2048,    /* jobs of a stream, beyond which they run unasked */
    MAX_BLOCKED = 16384,    /* jobs behind a missing signal, beyond which the submitter is slowed */
    PATIENCE_NS = 250000000 /* between looks for a thread that could end a wait */
};

static uint64_t progress;
static size_t stuck_threads; /* in a wait with no timeout, since the last progress */

void ofz_strict_note_progress(void)
{
    progress++;
    stuck_threads = 0;
    ofz_strict_wake();
}

static ze_result_t await_progress(uint64_t deadline, const strict_object *awaited)
{
    uint64_t seen = progress;
    stuck_threads += deadline == UINT64_MAX;
    for (uint64_t now; progress == seen;) {
        if ((now = ofz_now()) >= deadline)
            return ZE_RESULT_NOT_READY;
        bool is_woken = ofz_strict_sleep(OFZ_MIN(deadline, now + PATIENCE_NS));
        if (!is_woken && progress == seen && deadline == UINT64_MAX &&
            stuck_threads >= ofz_strict_count_program_threads()) {
            stuck_threads--;
            return strict_violation(INVALID_SYNCHRONIZATION_OBJECT,
                                    "the wait for %s can never end: it needs a signal that no "
                                    "command can give, and every thread is waiting",
                                    awaited->name);
        }
    }
    return ZE_RESULT_SUCCESS;
}

static uint64_t deadline_after(uint64_t timeout)
{
    uint64_t now = ofz_now();
    return timeout > UINT64_MAX - now ? UINT64_MAX : now + timeout;
}

static ze_result_t observe(strict_order order, uint64_t ticket, uint64_t deadline)
{
    OFZ_ZE_TRY(ofz_strict_await_ticket(ticket, deadline));
    ofz_strict_host_learns(&order);
    return ofz_strict_take_failure();
}

static ze_result_t await_event(strict_event *event, uint64_t deadline)
{
    while (!ofz_strict_bring_about(event))
        OFZ_ZE_TRY(await_progress(deadline, &event->object));
    strict_order order = event->order;
    if (event->wait_scope > ZE_EVENT_SCOPE_FLAG_SUBDEVICE)
        order.flushed = order.done;
    return observe(order, event->ticket, deadline);
}

ze_result_t ofz_strict_wait_for_event(strict_event *event, uint64_t timeout)
{
    if (timeout == 0 && !event->is_signalled && event->polls < POLLS_IN_VAIN) {
        event->polls++;
        return ZE_RESULT_NOT_READY;
    }
    event->object.references++;
    ze_result_t result = await_event(event, deadline_after(timeout));
    ofz_strict_release(&event->object);
    return result;
}

static ze_result_t await_stream(strict_stream *stream, uint64_t deadline)
{
    for (uint64_t last = stream->submitted_count;
         !ofz_strict_drain(stream) && stream->started_count < last;)
        OFZ_ZE_TRY(await_progress(deadline, stream->owner));
    ofz_strict_flush_writes_of(&stream->all.done);
    return observe((strict_order){stream->all.done, stream->all.done}, stream->ticket, deadline);
}

ze_result_t ofz_strict_wait_for_stream(strict_stream *stream, uint64_t timeout)
{
    stream->owner->references++;
    ze_result_t result = await_stream(stream, deadline_after(timeout));
    ofz_strict_release(stream->owner);
    return result;
}

/* Gives other threads a second to catch up. Waiting for good could be a deadlock of our making. */
static void throttle(strict_stream *stream)
{
    uint64_t deadline = deadline_after(OFZ_NS_PER_SECOND);
    while (strict_backlog(stream) > MAX_DEFERRED &&
           await_progress(deadline, stream->owner) == ZE_RESULT_SUCCESS)
        ofz_strict_drain(stream);
    stream->tolerated_backlog = strict_backlog(stream);
}

ze_result_t ofz_strict_after_submission(strict_stream *stream)
{
    ofz_strict_note_progress();
    if (stream->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS)
        return ofz_strict_wait_for_stream(stream, UINT64_MAX);
    if (strict_backlog(stream) > MAX_DEFERRED && !ofz_strict_drain(stream) &&
        strict_backlog(stream) > stream->tolerated_backlog + MAX_BLOCKED)
        throttle(stream);
    return ZE_RESULT_SUCCESS;
}
