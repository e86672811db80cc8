/* Notifications for tools, and the graph of the commands that a program has enqueued. */
#ifndef OFFZE_TRACE_H
#define OFFZE_TRACE_H

#include <offze/buffer.h>

OFFZE_BEGIN_DECLARATIONS

/* Later releases may add kinds: pass over those you do not know. Each lists the fields it sets. */
typedef enum offze_trace_kind {
    OFFZE_TRACE_BUFFER_CONSTRUCT = 0, /* buffer */
    OFFZE_TRACE_BUFFER_ASSOCIATE = 1, /* buffer, device, memory, bytes: at its first use there */
    OFFZE_TRACE_BUFFER_RELEASE = 2,   /* the same fields, once for each associate */
    /* buffer, access, on_host, and the command that follows; command is 0 for a map */
    OFFZE_TRACE_BUFFER_ACCESS = 3,
    OFFZE_TRACE_BUFFER_DESTRUCT = 4, /* buffer */

    /* Commands, as they are enqueued. All set command, queue, queue_name and device. */
    OFFZE_TRACE_LAUNCH = 5,    /* name, label, global, local */
    OFFZE_TRACE_COPY = 6,      /* bytes, direction */
    OFFZE_TRACE_FILL = 7,      /* bytes */
    OFFZE_TRACE_TASK = 8,      /* name */
    OFFZE_TRACE_REPLAY = 9,    /* count: the recorded commands that run as one */
    OFFZE_TRACE_UPLOAD = 10,   /* buffer, bytes, cause: a transfer that the library made */
    OFFZE_TRACE_DOWNLOAD = 11, /* the same, to the host */

    /* command, queue, queue_name, device, name, duration: a command ran from `time` on */
    OFFZE_TRACE_COMPLETE = 12,
    /* name, duration, and the queue or buffer if there is one: the host waited from `time` on */
    OFFZE_TRACE_WAIT = 13
} offze_trace_kind;

/* A record and all it points to last only for the callback. Fields that do not apply are zero. */
typedef struct offze_trace_record {
    offze_trace_kind kind;
    offze_site site;
    uint64_t time, duration; /* nanoseconds on CLOCK_MONOTONIC */
    uint64_t command, queue; /* ids from 1, never reused */
    const char *queue_name;
    offze_device *device;
    const char *name; /* demangled */
    const char *label;
    /* "launch", "copy", "fill", "task", "replay", "map", "prefetch", "write-back" or "eviction" */
    const char *cause;
    const offze_buffer_info *buffer;
    uint64_t parent; /* the id of the buffer's parent, or 0 */
    offze_access access;
    bool on_host;
    const void *memory;
    size_t bytes, count;
    offze_range global, local;
    size_t spill_bytes; /* of a launch's kernel */
    /* "to the device", "to the host", "on the device", "on the host" or "between devices"; for
     * uploads and downloads too, since an upload may come straight from another device */
    const char *direction;
} offze_trace_record;

/* Called for one record at a time, on the thread that caused it, which may hold the library's
 * locks: it may call only the get_info functions. */
typedef void (*offze_trace_callback)(const offze_trace_record *record, void *user);

/* Adds a subscriber, of at most 16; the library keeps `user`. Fails with TOO_LARGE. */
OFFZE_API offze_status offze_trace_subscribe(offze_trace_callback callback, void *user);

/* Removes a subscriber, and blocks until its callback has returned. Fails with NOT_FOUND. */
OFFZE_API offze_status offze_trace_unsubscribe(offze_trace_callback callback, void *user);

/* Starts keeping the graph of commands, as OFFZE_GRAPH does from the start of the program. */
OFFZE_API offze_status offze_trace_keep_graph(void);

/* Writes the commands kept so far as Graphviz DOT; %p in the path is the process id, and %r the MPI
 * rank. Fails with FILE, or with RECORDING if none are being kept. */
OFFZE_API offze_status offze_trace_write_dot(const char *path);

/* A readable form of a C++ or SYCL kernel name, or else the name as it is, for the caller to
 * free(). */
OFFZE_API offze_status offze_demangle(const char *name, char **readable);

OFFZE_END_DECLARATIONS
#endif
