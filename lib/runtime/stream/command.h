/* A command as data, so that it can be issued at once, kept behind a host task, or recorded. */
#ifndef OFZ_RUNTIME_STREAM_COMMAND_H
#define OFZ_RUNTIME_STREAM_COMMAND_H

#include <offze/trace.h>

#include "runtime/device/list.h"
#include "runtime/program/binding.h"

/* The moment when a stream has done its first `sequence` commands. */
typedef struct ofz_point {
    struct ofz_stream *stream;
    uint64_t sequence;
} ofz_point;

/* A function for the host to run. It never changes, so commands share it. */
typedef struct ofz_call {
    atomic_size_t holders;
    offze_status (*run)(const struct ofz_call *call);
    void (*destroy)(struct ofz_call *call);
} ofz_call;

typedef enum ofz_command_kind {
    OFZ_COMMAND_LAUNCH,
    OFZ_COMMAND_COPY,
    OFZ_COMMAND_FILL,
    OFZ_COMMAND_MARK,    /* only signals */
    OFZ_COMMAND_FOREIGN, /* stands for what the user appends to the list */
    OFZ_COMMAND_WAIT,
    OFZ_COMMAND_CALL,
    OFZ_COMMAND_REPLAY
} ofz_command_kind;

typedef struct ofz_command {
    ofz_command_kind kind;
    ofz_signal *signal; /* a timed event for the command to signal, or NULL */
    /* For tracing: 0, or the command's id and a name that lasts until the command is done. */
    uint64_t id;
    const char *name;
    union {
        ofz_launch launch;
        ofz_copy copy;
        ofz_fill fill;
        /* With both, the device waits for the signal. With either alone, the host waits. */
        struct {
            ofz_point point;
            ofz_signal *signal;
        } wait;
        ofz_call *call;
        struct ofz_batch *batch;
    };
} ofz_command;

/* A copy, in one allocation, that holds all that the command refers to. NULL without memory. */
ofz_command *ofz_command_clone(const ofz_command *command);
void ofz_command_free(ofz_command *clone);

void ofz_call_release(ofz_call *call);

/* Appends a launch, copy, fill or mark. */
offze_status ofz_command_append(const ofz_command *command, ofz_list *list,
                                ze_event_handle_t signal);

static inline bool ofz_command_is_for_host(const ofz_command *command)
{
    return command->kind == OFZ_COMMAND_CALL ||
           (command->kind == OFZ_COMMAND_WAIT &&
            !(command->wait.signal && command->wait.point.stream));
}

#endif
