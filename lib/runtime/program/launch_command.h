/* The command that launches a kernel. */
#ifndef OFZ_RUNTIME_PROGRAM_LAUNCH_COMMAND_H
#define OFZ_RUNTIME_PROGRAM_LAUNCH_COMMAND_H

#include "runtime/program/dispatch.h"
#include "runtime/program/guard.h"
#include "runtime/stream/command.h"

typedef struct ofz_launch {
    ofz_command command;
    ofz_dispatch dispatch; /* it gets its record as it is appended */
    offze_range global;
    bool is_sealed;
    offze_site site; /* its file lasts, if the kernel may fail */
    char *failure;   /* where a kernel without hidden parameters leaves a failure, or NULL */

    /* Under OFFZE_CHECK. */
    ofz_binding *visitor;
    ofz_guard *guards;
    size_t guard_count;
} ofz_launch;

/* Its append needs the lock of the binding's stream. */
extern const ofz_command_type ofz_launch_type;

/* A launch that is a copy to all but the driver. Its `global` is the count of bytes. */
extern const ofz_command_type ofz_copying_launch_type;

/* NULL for any other kind of command. */
static inline ofz_launch *ofz_launch_of(ofz_command *command)
{
    return command->type == &ofz_launch_type ? (ofz_launch *)command : NULL;
}

#endif
