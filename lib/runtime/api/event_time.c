/* The device time of events. A device's counter may wrap, so the host's clock must show how often.
 */
#include <math.h>

#include "runtime/api/event.h"
#include "runtime/api_checks.h"
#include "runtime/stream/wait.h"

static offze_status read_ticks(const offze_event *event, ze_kernel_timestamp_data_t *ticks)
{
    if (!event->outcome.point.stream)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "an adopted event has no device time");
    OFZ_TRY(ofz_outcome_wait(event->outcome, OFZ_FOREVER));
    return ofz_pooled_event_read_ticks(event->signal, ticks);
}

static double seconds_between(uint64_t from, uint64_t to)
{
    return (double)(int64_t)(to - from) / OFZ_NS_PER_SECOND;
}

/* The time from a tick of one event to a tick of another. It is the counter's difference plus some
 * whole periods, and lies within what the host saw of the two. It may be negative. */
static offze_status measure(const offze_event *first, uint64_t from, const offze_event *last,
                            uint64_t to, double *seconds)
{
    const offze_device *device = first->device;
    const double forward = ofz_device_seconds_between(device, from, to);
    if (device->timestamp_mask == UINT64_MAX) {
        *seconds = to >= from ? forward : -ofz_device_seconds_between(device, to, from);
        return OFFZE_OK;
    }
    const double period = ((double)device->timestamp_mask + 1) * device->info.timer_resolution;
    const double slack = period / 100; /* for the drift of the two clocks */
    double least = seconds_between(first->signal->seen_at, last->signal->issued_at) - slack;
    double most = seconds_between(first->signal->issued_at, last->signal->seen_at) + slack;
    if (first->outcome.point.stream == last->outcome.point.stream)
        least = OFZ_MAX(least, 0);
    *seconds = forward + period * ceil((least - forward) / period);
    if (*seconds + period <= most + ofz_device_read_lead(device))
        return ofz_fail(OFFZE_ERROR_OVERFLOW,
                        "the span is %g s or %g s, since the counter of %s wraps every %g s: wait "
                        "for each event sooner after it is enqueued",
                        *seconds, *seconds + period, device->name, period);
    return OFFZE_OK;
}

offze_status offze_event_get_duration(offze_event *event, double *seconds)
{
    OFZ_ENTER(event);
    OFZ_REQUIRE(seconds);
    ze_kernel_timestamp_data_t ticks;
    double duration = 0;
    OFZ_TRY(read_ticks(event, &ticks));
    if (event->times_command)
        OFZ_TRY(measure(event, ticks.kernelStart, event, ticks.kernelEnd, &duration));
    *seconds = OFZ_MAX(duration, 0);
    return OFFZE_OK;
}

static offze_status refuse_order(void)
{
    return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the first event comes after the last");
}

offze_status offze_event_get_elapsed(offze_event *first, offze_event *last, double *seconds)
{
    OFZ_ENTER(first);
    OFZ_ENTER(last);
    OFZ_REQUIRE(seconds);
    if (last->device != first->device)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the events are of two devices, %s and %s",
                        first->device->selector, last->device->selector);
    ofz_point start = first->outcome.point, end = last->outcome.point;
    if (start.stream == end.stream && start.sequence > end.sequence)
        return refuse_order();
    ze_kernel_timestamp_data_t from, to;
    double elapsed;
    OFZ_TRY(read_ticks(first, &from));
    OFZ_TRY(read_ticks(last, &to));
    OFZ_TRY(measure(first, from.kernelEnd, last, to.kernelEnd, &elapsed));
    if (elapsed < 0 && start.stream != end.stream)
        return refuse_order();
    *seconds = OFZ_MAX(elapsed, 0);
    return OFFZE_OK;
}
