#include "cuda/event.h"

#include <stdlib.h>

#include "cuda/stream.h"

/* One recording. A thread that waits for it holds it, since another may record the event anew. */
typedef struct mark {
    offze_event *event;
    ofz_cuda_device *device;
    atomic_size_t holders;
} mark;

struct CUevent_st {
    bool is_timed;
    mark *latest;
    cudaEvent_t previous, next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the links, and each `latest` */
static cudaEvent_t newest;

#define REQUIRE_EVENT(event)                                                                       \
    do {                                                                                           \
        if (!(event))                                                                              \
            return FAIL(cudaErrorInvalidResourceHandle, "%s: %s is NULL", __func__, #event);       \
    } while (0)

static mark *hold(cudaEvent_t event)
{
    pthread_mutex_lock(&lock);
    mark *latest = event->latest;
    if (latest)
        latest->holders++;
    pthread_mutex_unlock(&lock);
    return latest;
}

static void release(mark *held)
{
    if (!held || --held->holders != 0)
        return;
    offze_event_destroy(held->event);
    free(held);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    REQUIRE(event);
    if (flags & cudaEventInterprocess)
        return FAIL(cudaErrorNotSupported, "offze shares no events between processes");
    REQUIRE_FLAGS(flags, cudaEventBlockingSync | cudaEventDisableTiming);
    cudaEvent_t made = malloc(sizeof *made);
    if (!made)
        return FAIL(cudaErrorMemoryAllocation, "out of host memory");
    pthread_mutex_lock(&lock);
    *made = (struct CUevent_st){!(flags & cudaEventDisableTiming), .next = newest};
    if (newest)
        newest->previous = made;
    *event = newest = made;
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    REQUIRE_EVENT(event);
    pthread_mutex_lock(&lock);
    *(event->previous ? &event->previous->next : &newest) = event->next;
    if (event->next)
        event->next->previous = event->previous;
    pthread_mutex_unlock(&lock);
    release(event->latest);
    free(event);
    return cudaSuccess;
}

void ofz_cuda_clear_events(const ofz_cuda_device *device)
{
    pthread_mutex_lock(&lock);
    for (cudaEvent_t event = newest; event; event = event->next)
        if (event->latest && event->latest->device == device) {
            release(event->latest);
            event->latest = NULL;
        }
    pthread_mutex_unlock(&lock);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    REQUIRE_EVENT(event);
    ofz_cuda_target target;
    TRY(ofz_cuda_use_stream(stream, &target));
    mark *made = malloc(sizeof *made);
    if (!made)
        return FAIL(cudaErrorMemoryAllocation, "out of host memory");
    *made = (mark){.device = target.device, .holders = 1};
    const offze_status status = offze_queue_mark(target.queue, &made->event);
    if (status != OFFZE_OK) {
        free(made);
        return ofz_cuda_check(target.device, status);
    }
    pthread_mutex_lock(&lock);
    mark *earlier = event->latest;
    event->latest = made;
    pthread_mutex_unlock(&lock);
    release(earlier);
    return cudaSuccess;
}

/* cudaErrorNotReady is an answer, so it does not become the thread's last error. */
static cudaError_t query(const mark *held)
{
    bool is_complete;
    TRY(ofz_cuda_check_health(held->device));
    TRY(ofz_cuda_check(held->device, offze_event_query(held->event, &is_complete)));
    return is_complete ? cudaSuccess : cudaErrorNotReady;
}

static cudaError_t wait_for(const mark *held)
{
    TRY(ofz_cuda_check_health(held->device));
    TRY(ofz_cuda_check(held->device, offze_event_wait(held->event)));
    return ofz_cuda_check_refusal(held->device);
}

/* An event that was never recorded counts as complete. */
static cudaError_t with_latest(cudaEvent_t event, cudaError_t action(const mark *held))
{
    mark *held = hold(event);
    const cudaError_t error = held ? action(held) : cudaSuccess;
    release(held);
    return error;
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    REQUIRE_EVENT(event);
    return with_latest(event, query);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    REQUIRE_EVENT(event);
    return with_latest(event, wait_for);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    REQUIRE_EVENT(event);
    REQUIRE_FLAGS(flags, 0);
    ofz_cuda_target target;
    TRY(ofz_cuda_use_stream(stream, &target));
    mark *held = hold(event);
    const cudaError_t error = ofz_cuda_check(
        target.device, held ? offze_queue_depend(target.queue, held->event) : OFFZE_OK);
    release(held);
    return error;
}

static cudaError_t measure(const mark *start, const mark *end, float *milliseconds)
{
    if (!start || !end)
        return FAIL(cudaErrorInvalidResourceHandle, "an event has not been recorded");
    if (start->device != end->device)
        return FAIL(cudaErrorInvalidResourceHandle, "the events are of two devices");
    TRY(query(start));
    TRY(query(end));
    double seconds, sign = 1;
    offze_status status = offze_event_get_elapsed(start->event, end->event, &seconds);
    if (status == OFFZE_ERROR_INVALID_ARGUMENT) { /* CUDA gives a negative time for this order */
        sign = -1;
        status = offze_event_get_elapsed(end->event, start->event, &seconds);
    }
    TRY(ofz_cuda_check(start->device, status));
    *milliseconds = (float)(sign * seconds * 1e3);
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    REQUIRE(milliseconds);
    REQUIRE_EVENT(start);
    REQUIRE_EVENT(end);
    if (!start->is_timed || !end->is_timed)
        return FAIL(cudaErrorInvalidResourceHandle, "an event has cudaEventDisableTiming");
    mark *first = hold(start), *last = hold(end);
    const cudaError_t error = measure(first, last, milliseconds);
    release(first);
    release(last);
    return error;
}
