/* A command as data, so that it can be issued at once, kept behind a host task, or recorded.
 *
 * Each kind of command is a struct that starts with an ofz_command, and one ofz_command_type that
 * says all there is to know about it. Nothing else asks which kind a command is. */
#ifndef OFZ_RUNTIME_STREAM_COMMAND_H
#define OFZ_RUNTIME_STREAM_COMMAND_H

#include <offze/trace.h>

#include "runtime/stream/stream.h"

typedef struct ofz_command {
    const struct ofz_command_type *type;
    ofz_pooled_event *signal;  /* a timed event for the command to signal, or NULL */
    ofz_pooled_event *awaited; /* an event that the command refers to, or NULL */
    bool prints;
    bool goes_on; /* after `signal`, which is therefore no checkpoint */
    /* For tracing: 0, or the command's id; and NULL, or a name of its own, which lasts until the
     * command is done. */
    uint64_t id;
    const char *name;
} ofz_command;

enum {
    OFZ_COMMAND_RUNS_USER_CODE = 1 << 0, /* so a failed stream drops it */
    OFZ_COMMAND_RECORDS = 1 << 1,        /* a graph may hold it */
    OFZ_COMMAND_FOLLOWS_DEVICE = 1 << 2, /* the host runs it only when all before it are complete */
    OFZ_COMMAND_WORKS_ON_HOST = 1 << 3,  /* it uses the host's copies of its buffers */
    OFZ_COMMAND_CHECKPOINTS = 1 << 4,    /* someone will ask when it is done */
    OFZ_COMMAND_NEEDS_RUNNER = 1 << 5,
    OFZ_COMMAND_IS_UNTIMED = 1 << 6, /* no one event of its own can time it */
    OFZ_COMMAND_JOINS_STEP = 1 << 7  /* a step may hold it, if it signals nothing */
};

typedef struct ofz_command_type {
    const char *name;
    size_t size;
    unsigned flags;
    offze_trace_kind traced_as; /* 0 for a command that traces leave out */

    /* The first works with any list. The second needs a locked stream, and is preferred there; for
     * both `signal` may be NULL. A kind for the host has only the third, which runs with no lock
     * held. */
    offze_status (*append)(const ofz_command *command, ofz_list *list, ze_event_handle_t signal);
    offze_status (*issue)(const ofz_command *command, ofz_stream *stream, ze_event_handle_t signal);
    offze_status (*run)(const ofz_command *command);

    /* For a kind that refers to more than its struct. `attach` makes a clone independent of the
     * original, with attached_bytes() of `room`, and `detach` lets go of what it took hold of. */
    size_t (*attached_bytes)(const ofz_command *command);
    void (*attach)(ofz_command *clone, void *room);
    void (*detach)(ofz_command *clone);

    /* The start of what `attach` copies, if buffers' addresses are kept there. */
    char *(*attachment)(const ofz_command *command);

    /* Adds the kind's own fields to a trace record. It may be NULL. */
    void (*describe)(const ofz_command *command, offze_trace_record *record);
} ofz_command_type;

/* A copy, in one allocation, that holds all that the command refers to. NULL without memory. */
ofz_command *ofz_command_clone(const ofz_command *command);
void ofz_command_free(ofz_command *clone);

/* Where a clone has what its original has at `place`; NULL if it shares that with the original. */
void *ofz_command_find_in_clone(const ofz_command *original, ofz_command *clone, const void *place);

static inline bool ofz_command_is(const ofz_command *command, unsigned flag)
{
    return command->type->flags & flag;
}

static inline const char *ofz_command_name(const ofz_command *command)
{
    return command->name ? command->name : command->type->name;
}

/* A bare ofz_command that only signals. If it is traced, its time runs from the end of `awaited`.
 */
extern const ofz_command_type ofz_mark_type;

/* A bare ofz_command that stands for what the user appends to the list. */
extern const ofz_command_type ofz_foreign_type;

#endif
