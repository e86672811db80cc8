#include "driver/common/work/event.h"

#include "driver/common/result.h"
#include "driver/common/work/monitor.h"

void ofz_core_signal_release(ofz_core_signal signal)
{
    ofz_core_marker_release(signal.start);
    ofz_core_marker_release(signal.end);
}

void ofz_core_event_set(ofz_core_event *event, ofz_core_signal signal)
{
    ofz_core_monitor_enter();
    ofz_core_signal old = event->signal;
    event->signal = signal;
    ofz_core_monitor_wake_and_leave();
    ofz_core_signal_release(old);
}

ofz_core_signal ofz_core_event_get(ofz_core_event *event, uint64_t deadline)
{
    ofz_core_monitor_enter();
    while (event->signal.result == ZE_RESULT_NOT_READY && ofz_core_monitor_sleep(deadline))
        continue;
    ofz_core_signal signal = event->signal;
    ofz_core_marker_retain(signal.start);
    ofz_core_marker_retain(signal.end);
    ofz_core_monitor_leave();
    return signal;
}

ze_result_t ofz_core_signal_wait(ofz_core_signal signal, uint64_t deadline)
{
    return signal.end ? ofz_core_marker_wait(signal.end, deadline) : signal.result;
}

ofz_core_event *ofz_core_event_retain(ofz_core_event *event)
{
    if (event)
        event->references++;
    return event;
}

void ofz_core_event_release(ofz_core_event *event)
{
    if (!event || --event->references > 0)
        return;
    ofz_core_signal_release(event->signal);
    ofz_core_event_release(event->latest);
    free(event);
}

ofz_core_event *ofz_core_event_resolve(ofz_core_event *event)
{
    if (!event->is_counting)
        return ofz_core_event_retain(event);
    ofz_core_monitor_enter();
    ofz_core_event *plain = ofz_core_event_retain(event->latest ? event->latest : event);
    ofz_core_monitor_leave();
    return plain;
}

ze_result_t ofz_core_event_renew(ofz_core_event *event, ofz_core_event **plain)
{
    if (event && event->is_counting)
        return ofz_core_event_create(event->is_timed, plain);
    *plain = ofz_core_event_retain(event);
    return ZE_RESULT_SUCCESS;
}

void ofz_core_event_commit(ofz_core_event *event, ofz_core_event *plain)
{
    if (event == plain)
        return;
    ofz_core_monitor_enter();
    ofz_core_event *earlier = event->latest;
    event->latest = ofz_core_event_retain(plain);
    ofz_core_monitor_leave();
    ofz_core_event_release(earlier);
}

ze_result_t ofz_core_event_synchronize(ofz_core_event *event, uint64_t timeout)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    uint64_t deadline = ofz_core_deadline(timeout);
    ofz_core_event *plain = ofz_core_event_resolve(event);
    ofz_core_signal signal = ofz_core_event_get(plain, deadline);
    ofz_core_event_release(plain);
    ze_result_t result = ofz_core_signal_wait(signal, deadline);
    ofz_core_signal_release(signal);
    return result;
}

/* A signal with no command takes no time, and one from the host has no time at all. */
static ze_result_t read_times(ofz_core_signal signal, uint64_t deadline,
                              ze_kernel_timestamp_data_t *span)
{
    *span = (ze_kernel_timestamp_data_t){0};
    OFZ_ZE_TRY(ofz_core_signal_wait(signal, deadline));
    if (!signal.end)
        return ZE_RESULT_SUCCESS;
    const ofz_core_marker *start = signal.start ? signal.start : signal.end;
    OFZ_ZE_TRY(ofz_driver_backend.marker_time(start->backend, &span->kernelStart));
    return ofz_driver_backend.marker_time(signal.end->backend, &span->kernelEnd);
}

ze_result_t ofz_core_event_read_times(ofz_core_event *event, uint64_t deadline,
                                      ze_kernel_timestamp_result_t *times)
{
    ze_kernel_timestamp_data_t span;
    ofz_core_event *plain = ofz_core_event_resolve(event);
    ofz_core_signal signal = ofz_core_event_get(plain, 0);
    ze_result_t result = read_times(signal, deadline, &span);
    ofz_core_signal_release(signal);
    ofz_core_event_release(plain);
    if (result == ZE_RESULT_SUCCESS)
        times->global = times->context = span;
    return result;
}

ze_result_t ofz_core_event_query(ofz_core_event *event)
{
    return ofz_core_event_synchronize(event, 0);
}

ze_result_t ofz_core_event_reset(ofz_core_event *event)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    OFZ_ZE_CHECK(!event->is_counting, UNSUPPORTED_FEATURE);
    ofz_core_event_set(event, OFZ_CORE_NO_SIGNAL);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_core_event_create(bool is_timed, ofz_core_event **event)
{
    *event = malloc(sizeof **event);
    OFZ_ZE_CHECK(*event, OUT_OF_HOST_MEMORY);
    **event = (ofz_core_event){OFZ_CORE_NO_SIGNAL, is_timed, .references = 1};
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_core_event_destroy(ofz_core_event *event)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    ofz_core_event_release(event);
    return ZE_RESULT_SUCCESS;
}
