#include "trace/events.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/json.h"
#include "base/rank.h"
#include "base/thread_id.h"
#include "base/vector.h"
#include "trace/node.h"

/* Queues' tracks are numbered above every thread id that Linux gives. */
#define FIRST_QUEUE_TRACK UINT64_C(10000000)

static void print_string(FILE *out, const char *key, const char *text)
{
    fprintf(out, ",\"%s\":", key);
    ofz_json_write_string(out, text);
}

static void print_number(FILE *out, const char *key, uint64_t number)
{
    fprintf(out, ",\"%s\":%" PRIu64, key, number);
}

/* A string, since readers hold numbers as doubles. */
static void print_pointer(FILE *out, const char *key, const void *pointer)
{
    char text[24];
    snprintf(text, sizeof text, "%p", pointer);
    print_string(out, key, pointer ? text : NULL);
}

static void print_range(FILE *out, const char *key, offze_range range)
{
    fprintf(out, ",\"%s\":[%zu,%zu,%zu]", key, range.extent[0], range.extent[1], range.extent[2]);
}

/* Without %f, whose decimal point depends on the locale. */
static void print_microseconds(FILE *out, const char *key, uint64_t nanoseconds)
{
    fprintf(out, ",\"%s\":%" PRIu64 ".%03u", key, nanoseconds / 1000,
            (unsigned)(nanoseconds % 1000));
}

static void print_construct(FILE *out, const offze_trace_record *record)
{
    const offze_buffer_info *buffer = record->buffer;
    print_pointer(out, "host", buffer->host);
    print_string(out, "type", buffer->type.name);
    print_number(out, "element_size", buffer->type.size);
    print_number(out, "dims", buffer->range.dims);
    print_range(out, "range", buffer->range);
    if (record->parent) {
        print_number(out, "parent", record->parent);
        print_number(out, "offset", buffer->offset);
    }
}

static void print_details(FILE *out, const offze_trace_record *record)
{
    switch (record->kind) {
    case OFFZE_TRACE_BUFFER_CONSTRUCT:
        if (record->buffer)
            print_construct(out, record);
        break;
    case OFFZE_TRACE_BUFFER_ASSOCIATE:
    case OFFZE_TRACE_BUFFER_RELEASE:
        print_pointer(out, "device", record->device);
        print_pointer(out, "memory", record->memory);
        print_number(out, "bytes", record->bytes);
        break;
    case OFFZE_TRACE_BUFFER_ACCESS:
        print_string(out, "mode", ofz_access_name(record->access));
        print_string(out, "target", record->on_host ? "host" : "device");
        break;
    case OFFZE_TRACE_LAUNCH:
        print_string(out, "kernel", record->name);
        print_range(out, "global", record->global);
        print_range(out, "local", record->local);
        break;
    case OFFZE_TRACE_COPY:
    case OFFZE_TRACE_FILL:
    case OFFZE_TRACE_UPLOAD:
    case OFFZE_TRACE_DOWNLOAD:
        print_number(out, "bytes", record->bytes);
        break;
    case OFFZE_TRACE_TASK:
        print_string(out, "function", record->name);
        break;
    case OFFZE_TRACE_REPLAY:
        print_number(out, "count", record->count);
        break;
    case OFFZE_TRACE_WAIT:
        print_string(out, "for", record->name);
        break;
    default:
        break;
    }
}

static void print_args(FILE *out, const offze_trace_record *record)
{
    fprintf(out, ",\"args\":{\"command\":%" PRIu64, record->command);
    if (record->queue)
        print_number(out, "queue", record->queue);
    if (record->buffer)
        print_number(out, "buffer", record->buffer->id);
    if (record->buffer && record->buffer->name)
        print_string(out, "name", record->buffer->name);
    if (record->label)
        print_string(out, "label", record->label);
    if (record->cause)
        print_string(out, "cause", record->cause);
    print_details(out, record);
    if (record->site.file || record->kind == OFFZE_TRACE_BUFFER_CONSTRUCT) {
        print_string(out, "file", record->site.file);
        print_number(out, "line", (uint64_t)record->site.line);
    }
    fputc('}', out);
}

static const char *name_of(const offze_trace_record *record)
{
    static const char *const names[] = {
        [OFFZE_TRACE_BUFFER_CONSTRUCT] = "buffer.construct",
        [OFFZE_TRACE_BUFFER_ASSOCIATE] = "buffer.associate",
        [OFFZE_TRACE_BUFFER_RELEASE] = "buffer.release",
        [OFFZE_TRACE_BUFFER_ACCESS] = "buffer.access",
        [OFFZE_TRACE_BUFFER_DESTRUCT] = "buffer.destruct",
        [OFFZE_TRACE_LAUNCH] = "enqueue.launch",
        [OFFZE_TRACE_COPY] = "enqueue.copy",
        [OFFZE_TRACE_FILL] = "enqueue.fill",
        [OFFZE_TRACE_TASK] = "enqueue.task",
        [OFFZE_TRACE_REPLAY] = "enqueue.replay",
        [OFFZE_TRACE_UPLOAD] = "enqueue.upload",
        [OFFZE_TRACE_DOWNLOAD] = "enqueue.download",
        [OFFZE_TRACE_COMPLETE] = "(unnamed)",
        [OFFZE_TRACE_WAIT] = "wait",
    };
    return record->kind == OFFZE_TRACE_COMPLETE && record->name ? record->name
                                                                : names[record->kind];
}

static void print_name_event(const ofz_events *events, const char *kind, uint64_t track,
                             const char *name)
{
    fprintf(events->out,
            "{\"ph\":\"M\",\"pid\":%d,\"tid\":%" PRIu64 ",\"name\":\"%s\",\"args\":{\"name\":",
            events->pid, track, kind);
    ofz_json_write_string(events->out, name);
    fputs("}}", events->out);
}

static uint64_t queue_track(ofz_events *events, const offze_trace_record *record)
{
    uint64_t track = FIRST_QUEUE_TRACK + record->queue;
    uint64_t *named = &events->named_queues[record->queue % OFZ_COUNT(events->named_queues)];
    if (*named != track) {
        *named = track;
        char name[32];
        snprintf(name, sizeof name, "queue %" PRIu64, record->queue);
        fputs(",\n", events->out);
        print_name_event(events, "thread_name", track,
                         record->queue_name && *record->queue_name ? record->queue_name : name);
    }
    return track;
}

static uint64_t thread_track(void)
{
    static _Thread_local pid_t thread;
    return (uint64_t)(thread ? thread : (thread = ofz_thread_id()));
}

void ofz_events_start(ofz_events *events, FILE *out)
{
    *events = (ofz_events){.out = out, .pid = getpid()};
    char name[32];
    int rank;
    bool has_rank = ofz_world_rank(&rank);
    if (has_rank)
        snprintf(name, sizeof name, "rank %d", rank);
    print_name_event(events, "process_name", thread_track(),
                     has_rank ? name : program_invocation_short_name);
}

void ofz_events_add(ofz_events *events, const offze_trace_record *record)
{
    FILE *out = events->out;
    bool is_on_queue = record->kind == OFFZE_TRACE_COMPLETE;
    bool is_span = is_on_queue || record->kind == OFFZE_TRACE_WAIT;
    uint64_t track = is_on_queue ? queue_track(events, record) : thread_track();
    fprintf(out, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%" PRIu64, is_span ? 'X' : 'i', events->pid,
            track);
    print_string(out, "name", name_of(record));
    print_string(out, "cat", is_on_queue ? "queue" : "host");
    print_microseconds(out, "ts", record->time);
    if (is_span)
        print_microseconds(out, "dur", record->duration);
    print_args(out, record);
    fputc('}', out);
}
