/* A stream is a line of tasks, and a marker a count of those. */
#include "base/clock.h"
#include "driver/cpu/parts.h"
#include "driver/cpu/team.h"

/* An append waits for half of these to end once there are so many. */
enum { MOST_TASKS_IN_FLIGHT = 4096, LEAST_TASK_CAPACITY = 256 };

struct ofz_backend_stream {
    ofz_cpu_line line;
    atomic_uint references; /* the core's, and each marker's */
    uint64_t added;
    ofz_cpu_task *spare;
};

struct ofz_backend_marker {
    atomic_uint references; /* the core's, and each task's */
    ofz_backend_stream *stream;
    uint64_t count, time;
};

static void release_stream(ofz_backend_stream *stream)
{
    if (--stream->references == 0)
        free(stream);
}

ze_result_t ofz_cpu_stream_create(ofz_backend_device *device, ofz_backend_stream **stream)
{
    ofz_backend_stream *made = aligned_alloc(_Alignof(ofz_backend_stream), sizeof *made);
    OFZ_ZE_CHECK(made, OUT_OF_HOST_MEMORY);
    *made = (ofz_backend_stream){.references = 1};
    /* Strict mode tells a kernel's faults from the host's by the thread. */
    const ze_result_t result = ofz_cpu_line_init(&made->line, &device->cores, !device->is_strict);
    if (result == ZE_RESULT_SUCCESS)
        *stream = made;
    else
        free(made);
    return result;
}

/* The core could not wait if it had no memory for a marker. */
void ofz_cpu_stream_destroy(ofz_backend_stream *stream)
{
    ofz_cpu_line_wait(&stream->line, stream->added);
    ofz_cpu_line_free(&stream->line);
    free(stream->spare);
    release_stream(stream);
}

/* The stream keeps it until it is added. NULL if memory ran out. */
static ofz_cpu_task *prepare_task(ofz_backend_stream *stream, size_t bytes)
{
    if (stream->added >= MOST_TASKS_IN_FLIGHT &&
        !ofz_cpu_line_has_ended(&stream->line, stream->added - MOST_TASKS_IN_FLIGHT + 1))
        ofz_cpu_line_wait(&stream->line, stream->added - MOST_TASKS_IN_FLIGHT / 2);
    if (!stream->spare || stream->spare->capacity < bytes) {
        const size_t capacity = (bytes / LEAST_TASK_CAPACITY + 1) * LEAST_TASK_CAPACITY;
        free(stream->spare);
        stream->spare = aligned_alloc(OFZ_TASK_ALIGNMENT, sizeof *stream->spare + capacity);
        if (!stream->spare)
            return NULL;
        stream->spare->capacity = capacity;
    }
    stream->spare->stack_bytes = 0;
    return stream->spare;
}

static void add_task(ofz_backend_stream *stream)
{
    stream->added++;
    stream->spare = ofz_cpu_line_add(&stream->line, stream->spare);
}

ze_result_t ofz_cpu_submit(ofz_backend_stream *stream, const ofz_backend_command *command)
{
    if (command->kind == OFZ_BACKEND_PREFETCH)
        return ZE_RESULT_SUCCESS; /* there is one memory */
    ofz_cpu_task *task = prepare_task(stream, command->kind == OFZ_BACKEND_LAUNCH
                                                  ? command->launch.signature->argument_bytes
                                                  : OFZ_MAX_FILL_PATTERN);
    OFZ_ZE_CHECK(task, OUT_OF_HOST_MEMORY);
    if (command->kind == OFZ_BACKEND_LAUNCH)
        OFZ_ZE_TRY(ofz_cpu_plan_launch(&command->launch, task));
    else if (command->kind == OFZ_BACKEND_COPY)
        ofz_cpu_plan_copy(&command->copy, task);
    else
        ofz_cpu_plan_fill(&command->fill, task);
    add_task(stream);
    return ZE_RESULT_SUCCESS;
}

void ofz_cpu_marker_destroy(ofz_backend_marker *marker)
{
    if (--marker->references > 0)
        return;
    release_stream(marker->stream);
    free(marker);
}

static ze_result_t add_task_with_marker(ofz_backend_stream *stream, const ofz_cpu_task_type *type,
                                        ofz_backend_marker *marker)
{
    ofz_cpu_task *task = prepare_task(stream, 0);
    OFZ_ZE_CHECK(task, OUT_OF_HOST_MEMORY);
    marker->references++;
    task->type = type;
    task->marker = marker;
    add_task(stream);
    return ZE_RESULT_SUCCESS;
}

static bool is_reached(const ofz_cpu_task *task)
{
    return ofz_cpu_line_has_ended(&task->marker->stream->line, task->marker->count);
}

static void release_marker(const ofz_cpu_task *task)
{
    ofz_cpu_marker_destroy(task->marker);
}

static void take_time(const ofz_cpu_task *task)
{
    task->marker->time = ofz_now();
    release_marker(task);
}

ze_result_t ofz_cpu_stream_wait(ofz_backend_stream *stream, ofz_backend_marker *marker)
{
    static const ofz_cpu_task_type wait = {.may_start = is_reached, .end = release_marker};
    return add_task_with_marker(stream, &wait, marker);
}

ze_result_t ofz_cpu_marker_create(ofz_backend_stream *stream, bool timed,
                                  ofz_backend_marker **marker)
{
    static const ofz_cpu_task_type clock_reading = {.end = take_time};
    ofz_backend_marker *made = malloc(sizeof *made);
    OFZ_ZE_CHECK(made, OUT_OF_HOST_MEMORY);
    *made = (ofz_backend_marker){.references = 1, stream, stream->added + timed, 0};
    stream->references++;
    const ze_result_t result =
        timed ? add_task_with_marker(stream, &clock_reading, made) : ZE_RESULT_SUCCESS;
    if (result == ZE_RESULT_SUCCESS)
        *marker = made;
    else
        ofz_cpu_marker_destroy(made);
    return result; /* NOLINT(clang-analyzer-unix.Malloc): it cannot count atomics */
}

ze_result_t ofz_cpu_marker_query(ofz_backend_marker *marker)
{
    if (!ofz_cpu_line_has_ended(&marker->stream->line, marker->count)) {
        ofz_cpu_team_hurry();
        return ZE_RESULT_NOT_READY;
    }
    if (!marker->stream->line.has_failed)
        return ZE_RESULT_SUCCESS;
    ofz_error_set(OFFZE_ERROR_DEVICE_LOST, 0,
                  "a thread had no memory for a kernel's local and private variables");
    return ZE_RESULT_ERROR_DEVICE_LOST;
}

ze_result_t ofz_cpu_marker_wait(ofz_backend_marker *marker)
{
    ofz_cpu_line_wait(&marker->stream->line, marker->count);
    return ofz_cpu_marker_query(marker);
}

ze_result_t ofz_cpu_marker_time(ofz_backend_marker *marker, uint64_t *time)
{
    *time = marker->time;
    return ZE_RESULT_SUCCESS;
}
