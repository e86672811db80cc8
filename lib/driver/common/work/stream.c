#include "driver/common/work/stream.h"

#include <pthread.h>
#include <string.h>
#include <sys/queue.h>

#include "driver/common/result.h"
#include "driver/common/work/monitor.h"

enum { MAX_HELD_STEPS = 1 << 16 };

typedef struct held_step {
    STAILQ_ENTRY(held_step) link;
    ofz_core_step step;
    ofz_backend_command command;
    unsigned char data[];
} held_step;

struct ofz_core_stream {
    ofz_core_device *device;
    bool is_synchronous;
    LIST_ENTRY(ofz_core_stream) in_stalled; /* these two under stalled_lock */
    bool is_stalled;
    atomic_size_t held_count;

    pthread_mutex_t lock; /* over the rest; taken after stalled_lock */
    ofz_backend_stream *backend;
    STAILQ_HEAD(, held_step) held;
    ze_result_t failure;    /* of a held step, whose caller had returned: later work is not run */
    ofz_core_marker *timer; /* where the command being timed starts */
    ofz_core_marker *tail;  /* after all the work so far; NULL when there is newer work */
};

static pthread_mutex_t stalled_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, ofz_core_stream) stalled_streams;
static atomic_size_t stalled_count;

static void forget(ofz_core_marker **marker)
{
    ofz_core_marker_release(*marker);
    *marker = NULL;
}

/* A new reference to a marker after the work so far. */
static ze_result_t mark(ofz_core_stream *stream, bool timed, ofz_core_marker **marker)
{
    if (timed)
        forget(&stream->tail);
    if (!stream->tail)
        OFZ_ZE_TRY(ofz_core_marker_create(stream->device, stream->backend, timed, &stream->tail));
    *marker = ofz_core_marker_retain(stream->tail);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t issue_work(ofz_core_stream *stream, const ofz_core_step *step)
{
    OFZ_ZE_TRY(stream->failure);
    forget(&stream->tail);
    if (step->graph)
        return ofz_driver_backend.graph_launch(stream->backend, step->graph);
    for (size_t i = 0; i < step->command_count; i++)
        OFZ_ZE_TRY(ofz_driver_backend.submit(stream->backend, &step->commands[i]));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t issue_wait(ofz_core_stream *stream, ofz_core_event *event)
{
    ofz_core_signal signal = ofz_core_event_get(event, 0);
    ze_result_t result = signal.result;
    if (signal.end && signal.end->stream != stream->backend && !signal.end->is_reached) {
        forget(&stream->tail);
        result = ofz_driver_backend.stream_wait(stream->backend, signal.end->backend);
    }
    ofz_core_signal_release(signal);
    return result;
}

/* An event is signalled even with a failure, so that its waiters hear of it. */
static ze_result_t issue_signal(ofz_core_stream *stream, ofz_core_event *event)
{
    ofz_core_signal signal = {.start = stream->timer};
    stream->timer = NULL;
    signal.result = stream->failure != ZE_RESULT_SUCCESS
                        ? stream->failure
                        : mark(stream, event->is_timed, &signal.end);
    ofz_core_event_set(event, signal);
    return signal.result;
}

static ze_result_t take_time(ofz_core_stream *stream, uint64_t *time)
{
    ofz_core_marker *marker;
    OFZ_ZE_TRY(mark(stream, true, &marker));
    ze_result_t result = ofz_core_marker_wait(marker, OFZ_NEVER);
    if (result == ZE_RESULT_SUCCESS)
        result = ofz_driver_backend.marker_time(marker->backend, time);
    ofz_core_marker_release(marker);
    return result;
}

/* Only the host can read a marker's time, so this waits for it, and the device then writes it. */
static ze_result_t write_times(ofz_core_stream *stream, const ofz_core_step *step)
{
    union {
        ze_kernel_timestamp_result_t of_event;
        uint64_t words[4];
    } times;
    OFZ_ZE_TRY(step->event ? ofz_core_event_read_times(step->event, OFZ_NEVER, &times.of_event)
                           : take_time(stream, times.words));
    for (size_t i = 0; i < (step->event ? OFZ_COUNT(times.words) : 1); i++) {
        ofz_backend_command fill = {
            OFZ_BACKEND_FILL, .fill = {step->times + i, step->place_of_times, sizeof(uint64_t),
                                       sizeof(uint64_t), (unsigned char *)&times.words[i]}};
        OFZ_ZE_TRY(issue_work(stream, &(ofz_core_step){.commands = &fill, .command_count = 1}));
    }
    return ZE_RESULT_SUCCESS;
}

/* NOT_READY for a wait that must be held. */
static ze_result_t issue(ofz_core_stream *stream, const ofz_core_step *step)
{
    switch (step->kind) {
    case OFZ_CORE_WORK:
        return ofz_core_device_observe(stream->device, issue_work(stream, step));
    case OFZ_CORE_WAIT:
        return issue_wait(stream, step->event);
    case OFZ_CORE_START_TIMER:
        forget(&stream->timer);
        return mark(stream, true, &stream->timer);
    case OFZ_CORE_SIGNAL:
        return issue_signal(stream, step->event);
    case OFZ_CORE_RESET:
        return ofz_core_event_reset(step->event);
    case OFZ_CORE_WRITE_TIMES:
        return write_times(stream, step);
    }
    return ZE_RESULT_ERROR_UNKNOWN;
}

static ze_result_t hold_one(ofz_core_stream *stream, const ofz_core_step *step,
                            const ofz_backend_command *command)
{
    ofz_core_step_data data = command ? ofz_core_step_get_data(command) : (ofz_core_step_data){0};
    held_step *held = malloc(sizeof *held + data.size);
    OFZ_ZE_CHECK(held, OUT_OF_HOST_MEMORY);
    held->step = *step;
    held->step.commands = &held->command;
    held->step.command_count = command != NULL;
    held->step.graph = NULL;
    ofz_core_event_retain(step->event);
    if (command) {
        held->command = *command;
        ofz_core_step_set_data(&held->command, held->data);
    }
    if (data.size > 0)
        memcpy(held->data, data.bytes, data.size);
    STAILQ_INSERT_TAIL(&stream->held, held, link);
    stream->held_count++;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t hold(ofz_core_stream *stream, const ofz_core_step *step)
{
    if (step->kind != OFZ_CORE_WORK)
        return hold_one(stream, step, NULL);
    for (size_t i = 0; i < step->command_count; i++)
        OFZ_ZE_TRY(hold_one(stream, step, &step->commands[i]));
    return ZE_RESULT_SUCCESS;
}

static void drop_first_held(ofz_core_stream *stream)
{
    held_step *first = STAILQ_FIRST(&stream->held);
    STAILQ_REMOVE_HEAD(&stream->held, link);
    ofz_core_event_release(first->step.event);
    free(first);
    stream->held_count--;
}

static void set_stalled(ofz_core_stream *stream, bool is_stalled)
{
    if (is_stalled && !stream->is_stalled) {
        LIST_INSERT_HEAD(&stalled_streams, stream, in_stalled);
        stalled_count++;
    } else if (!is_stalled && stream->is_stalled) {
        LIST_REMOVE(stream, in_stalled);
        stalled_count--;
    }
    stream->is_stalled = is_stalled;
}

/* Issues held steps up to a wait that still has no signal. Returns whether there were any. */
static bool resume(ofz_core_stream *stream)
{
    bool moved = false;
    pthread_mutex_lock(&stream->lock);
    while (!STAILQ_EMPTY(&stream->held)) {
        ze_result_t result = issue(stream, &STAILQ_FIRST(&stream->held)->step);
        if (result == ZE_RESULT_NOT_READY)
            break;
        if (stream->failure == ZE_RESULT_SUCCESS)
            stream->failure = result;
        drop_first_held(stream);
        moved = true;
    }
    set_stalled(stream, !STAILQ_EMPTY(&stream->held));
    pthread_mutex_unlock(&stream->lock);
    return moved;
}

void ofz_core_streams_resume(void)
{
    if (stalled_count == 0)
        return;
    pthread_mutex_lock(&stalled_lock);
    /* One that moves may have signalled any other, so the search starts over. */
    for (ofz_core_stream *stream = LIST_FIRST(&stalled_streams), *next; stream; stream = next) {
        next = LIST_NEXT(stream, in_stalled);
        if (resume(stream))
            next = LIST_FIRST(&stalled_streams);
    }
    pthread_mutex_unlock(&stalled_lock);
    ofz_core_monitor_enter();
    ofz_core_monitor_wake_and_leave();
}

ze_result_t ofz_core_stream_submit(ofz_core_stream *stream, const ofz_core_step *step)
{
    pthread_mutex_lock(&stream->lock);
    bool was_flowing = STAILQ_EMPTY(&stream->held);
    ze_result_t result = was_flowing ? issue(stream, step) : ZE_RESULT_NOT_READY;
    bool stalls = was_flowing && result == ZE_RESULT_NOT_READY;
    if (result == ZE_RESULT_NOT_READY)
        result = hold(stream, step);
    else if (result != ZE_RESULT_SUCCESS)
        forget(&stream->timer); /* the append ends here, without its signal */
    pthread_mutex_unlock(&stream->lock);

    if (stalls) {
        pthread_mutex_lock(&stalled_lock);
        set_stalled(stream, true);
        pthread_mutex_unlock(&stalled_lock);
    }
    /* The signal for a stream that stalls may have come before it was on the list. */
    if (stalls || (was_flowing && step->kind == OFZ_CORE_SIGNAL))
        ofz_core_streams_resume();
    return result;
}

static bool wait_until_holding_at_most(ofz_core_stream *stream, size_t count, uint64_t deadline)
{
    if (stream->held_count <= count)
        return true;
    bool in_time = true;
    ofz_core_monitor_enter();
    while (in_time && stream->held_count > count)
        in_time = ofz_core_monitor_sleep(deadline);
    ofz_core_monitor_leave();
    return in_time;
}

static ze_result_t wait_for_issued(ofz_core_stream *stream, uint64_t deadline)
{
    ofz_core_marker *marker = NULL;
    pthread_mutex_lock(&stream->lock);
    ze_result_t failure = stream->failure;
    ze_result_t result = mark(stream, false, &marker);
    pthread_mutex_unlock(&stream->lock);
    if (marker)
        result = ofz_core_marker_wait(marker, deadline);
    ofz_core_marker_release(marker);
    return failure != ZE_RESULT_SUCCESS ? failure : result;
}

ze_result_t ofz_core_stream_synchronize(ofz_core_stream *stream, uint64_t timeout)
{
    uint64_t deadline = ofz_core_deadline(timeout);
    if (!wait_until_holding_at_most(stream, 0, deadline))
        return ZE_RESULT_NOT_READY;
    return wait_for_issued(stream, deadline);
}

void *ofz_core_stream_lend(ofz_core_stream *stream)
{
    wait_until_holding_at_most(stream, 0, OFZ_NEVER);
    pthread_mutex_lock(&stream->lock);
    forget(&stream->tail);
    void *handle = ofz_driver_backend.stream_lend(stream->backend);
    pthread_mutex_unlock(&stream->lock);
    return handle;
}

void ofz_core_stream_begin(ofz_core_stream *stream)
{
    wait_until_holding_at_most(stream, MAX_HELD_STEPS, OFZ_NEVER);
}

ze_result_t ofz_core_stream_end(ofz_core_stream *stream)
{
    return stream->is_synchronous ? ofz_core_stream_synchronize(stream, UINT64_MAX)
                                  : ZE_RESULT_SUCCESS;
}

ze_result_t ofz_core_stream_create(ofz_core_device *device, const ze_command_queue_desc_t *desc,
                                   ofz_core_stream **stream)
{
    OFZ_ZE_CHECK(desc->ordinal < ofz_core_queue_group_count(device), INVALID_ARGUMENT);
    ofz_core_stream *made = malloc(sizeof *made);
    OFZ_ZE_CHECK(made, OUT_OF_HOST_MEMORY);
    *made = (ofz_core_stream){.device = device,
                              .is_synchronous = desc->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .held = STAILQ_HEAD_INITIALIZER(made->held)};
    ze_result_t result = ofz_driver_backend.stream_create(device->is.device, &made->backend);
    if (result != ZE_RESULT_SUCCESS) {
        free(made);
        return result;
    }
    *stream = made;
    return ZE_RESULT_SUCCESS;
}

void ofz_core_stream_destroy(ofz_core_stream *stream)
{
    pthread_mutex_lock(&stalled_lock);
    set_stalled(stream, false);
    pthread_mutex_unlock(&stalled_lock);
    while (!STAILQ_EMPTY(&stream->held))
        drop_first_held(stream);
    wait_for_issued(stream, OFZ_NEVER);
    forget(&stream->timer);
    forget(&stream->tail);
    ofz_driver_backend.stream_destroy(stream->backend);
    pthread_mutex_destroy(&stream->lock);
    free(stream);
}
