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

ze_result_t ofz_core_event_synchronize(ofz_core_event *event, uint64_t timeout)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    uint64_t deadline = ofz_core_deadline(timeout);
    ofz_core_signal signal = ofz_core_event_get(event, deadline);
    ze_result_t result = ofz_core_signal_wait(signal, deadline);
    ofz_core_signal_release(signal);
    return result;
}

ze_result_t ofz_core_event_query(ofz_core_event *event)
{
    return ofz_core_event_synchronize(event, 0);
}

ze_result_t ofz_core_event_reset(ofz_core_event *event)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    ofz_core_event_set(event, OFZ_CORE_NO_SIGNAL);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_core_event_create(bool is_timed, ofz_core_event **event)
{
    *event = malloc(sizeof **event);
    OFZ_ZE_CHECK(*event, OUT_OF_HOST_MEMORY);
    **event = (ofz_core_event){OFZ_CORE_NO_SIGNAL, is_timed};
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_core_event_destroy(ofz_core_event *event)
{
    OFZ_ZE_TRY(ofz_core_event_reset(event));
    free(event);
    return ZE_RESULT_SUCCESS;
}
