/* Streams are in-order OpenCL queues, and markers their events. */
#include <string.h>

#include "base/clock.h"
#include "driver/opencl/opencl.h"

/* OpenCL queues without limit. So every so many commands one is made a checkpoint, and the stream
 * waits for the checkpoint before it, which leaves the device a full interval of work. */
enum { CHECKPOINT_INTERVAL = 2048 };

struct ofz_backend_stream {
    cl_command_queue queue;
    cl_event last; /* of the newest command, if it has one */
    /* Commands since the last marker, and between it and the one before. A loop that waits makes
     * them equal again, so the command that will be marked can be foreseen and given an event. */
    uint64_t run_length, previous_run_length;
    cl_event checkpoint;
    unsigned since_checkpoint;
};

struct ofz_backend_marker {
    atomic_uint references; /* the core's, and that of a clock reading still to run */
    cl_event event;
    _Atomic uint64_t time;
};

static void replace_event(cl_event *kept, cl_event event)
{
    if (*kept)
        clReleaseEvent(*kept);
    *kept = event;
}

static cl_int pass_checkpoint(ofz_backend_stream *stream)
{
    cl_int error = stream->checkpoint ? clWaitForEvents(1, &stream->checkpoint) : CL_SUCCESS;
    clRetainEvent(stream->last);
    replace_event(&stream->checkpoint, stream->last);
    stream->since_checkpoint = 0;
    return error;
}

/* Accounts for something that was enqueued, with its event or NULL, unless that failed. */
static ze_result_t enqueued(ofz_backend_stream *stream, cl_int error, const cl_event *event)
{
    OFZ_CL_TRY(error);
    replace_event(&stream->last, *event);
    OFZ_CL_TRY(clFlush(stream->queue)); /* a platform need not start it otherwise */
    if (++stream->since_checkpoint >= CHECKPOINT_INTERVAL && stream->last)
        OFZ_CL_TRY(pass_checkpoint(stream));
    return ZE_RESULT_SUCCESS;
}

static cl_int enqueue(cl_command_queue queue, const ofz_backend_command *command, cl_event *event)
{
    if (command->kind == OFZ_BACKEND_LAUNCH)
        return ofz_cl_enqueue_launch(queue, &command->launch, event);
    if (command->kind == OFZ_BACKEND_COPY)
        return ofz_cl_enqueue_copy(queue, &command->copy, event);
    return ofz_cl_enqueue_fill(queue, &command->fill, event);
}

ze_result_t ofz_cl_submit(ofz_backend_stream *stream, const ofz_backend_command *command)
{
    if (command->kind == OFZ_BACKEND_PREFETCH)
        return ZE_RESULT_SUCCESS; /* there is one memory */
    cl_event event = NULL;
    bool wants_event = ++stream->run_length == stream->previous_run_length ||
                       stream->since_checkpoint + 1 >= CHECKPOINT_INTERVAL;
    return enqueued(stream, enqueue(stream->queue, command, wants_event ? &event : NULL), &event);
}

ze_result_t ofz_cl_stream_wait(ofz_backend_stream *stream, ofz_backend_marker *marker)
{
    cl_event event = NULL;
    return enqueued(stream, clEnqueueBarrierWithWaitList(stream->queue, 1, &marker->event, &event),
                    &event);
}

static void release_marker(ofz_backend_marker *marker)
{
    if (--marker->references == 0)
        free(marker);
}

/* Reading the clock in the queue spares every other command the cost of a profiling queue. */
static void CL_CALLBACK take_time(void *arguments)
{
    ofz_backend_marker *marker;
    memcpy(&marker, arguments, sizeof marker);
    marker->time = ofz_now();
    release_marker(marker);
}

static ze_result_t enqueue_clock_reading(ofz_backend_stream *stream, ofz_backend_marker *marker)
{
    cl_event event = NULL;
    marker->references++;
    cl_int error = clEnqueueNativeKernel(stream->queue, take_time, &marker, sizeof marker, 0, NULL,
                                         NULL, 0, NULL, &event);
    if (error != CL_SUCCESS)
        marker->references--;
    return enqueued(stream, error, &event);
}

static ze_result_t ensure_last_event(ofz_backend_stream *stream)
{
    cl_event event = NULL;
    if (stream->run_length > 0)
        stream->previous_run_length = stream->run_length;
    stream->run_length = 0;
    if (stream->last)
        return ZE_RESULT_SUCCESS;
    return enqueued(stream, clEnqueueMarkerWithWaitList(stream->queue, 0, NULL, &event), &event);
}

ze_result_t ofz_cl_marker_create(ofz_backend_stream *stream, bool timed,
                                 ofz_backend_marker **marker)
{
    ofz_backend_marker *made = malloc(sizeof *made);
    OFZ_ZE_CHECK(made, OUT_OF_HOST_MEMORY);
    *made = (ofz_backend_marker){.references = 1};
    ze_result_t result = timed ? enqueue_clock_reading(stream, made) : ensure_last_event(stream);
    if (result != ZE_RESULT_SUCCESS) {
        release_marker(made);
        return result; /* NOLINT(clang-analyzer-unix.Malloc): it cannot count atomics */
    }
    clRetainEvent(stream->last);
    made->event = stream->last;
    *marker = made;
    return ZE_RESULT_SUCCESS;
}

void ofz_cl_marker_destroy(ofz_backend_marker *marker)
{
    clReleaseEvent(marker->event);
    release_marker(marker);
}

ze_result_t ofz_cl_marker_query(ofz_backend_marker *marker)
{
    cl_int status;
    OFZ_CL_TRY(clGetEventInfo(marker->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                              &status, NULL));
    OFZ_ZE_CHECK(status >= CL_COMPLETE, DEVICE_LOST);
    /* OpenCL promises that writes are visible after a wait, but not after a query. */
    return status == CL_COMPLETE ? ofz_cl_marker_wait(marker) : ZE_RESULT_NOT_READY;
}

ze_result_t ofz_cl_marker_wait(ofz_backend_marker *marker)
{
    return ofz_cl_result(clWaitForEvents(1, &marker->event));
}

ze_result_t ofz_cl_marker_time(ofz_backend_marker *marker, uint64_t *time)
{
    *time = marker->time;
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_cl_read_clock(ofz_backend_device *device, uint64_t *time)
{
    (void)device;
    *time = ofz_now();
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_cl_stream_create(ofz_backend_device *device, ofz_backend_stream **stream)
{
    cl_int error;
    ofz_backend_stream *made = calloc(1, sizeof *made);
    OFZ_ZE_CHECK(made, OUT_OF_HOST_MEMORY);
    made->queue = clCreateCommandQueueWithProperties(device->context, device->id, NULL, &error);
    if (error == CL_SUCCESS)
        *stream = made;
    else
        free(made);
    return ofz_cl_result(error);
}

void ofz_cl_stream_destroy(ofz_backend_stream *stream)
{
    replace_event(&stream->last, NULL);
    replace_event(&stream->checkpoint, NULL);
    clReleaseCommandQueue(stream->queue);
    free(stream);
}
