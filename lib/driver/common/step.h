/* What appends come down to, in regular lists and in streams. */
#ifndef OFZ_DRIVER_STEP_H
#define OFZ_DRIVER_STEP_H

#include "driver/common/event.h"

typedef enum ofz_step_kind {
    OFZ_STEP_WORK,
    OFZ_STEP_WAIT,
    OFZ_STEP_START_TIMER, /* for the next signal */
    OFZ_STEP_SIGNAL,
    OFZ_STEP_RESET
} ofz_step_kind;

typedef struct ofz_step {
    ofz_step_kind kind;
    ofz_event *event;
    const ofz_command *commands;
    size_t command_count;
    ofz_backend_graph *graph; /* of the same commands, or NULL */
} ofz_step;

/* The arguments or pattern that a command points to, which must be copied if it is kept. */
typedef struct ofz_command_data {
    const unsigned char *bytes;
    size_t size;
} ofz_command_data;

static inline ofz_command_data ofz_command_get_data(const ofz_command *command)
{
    if (command->kind == OFZ_COMMAND_LAUNCH)
        return (ofz_command_data){command->launch.arguments,
                                  command->launch.signature->argument_bytes};
    if (command->kind == OFZ_COMMAND_FILL)
        return (ofz_command_data){command->fill.pattern, command->fill.pattern_size};
    return (ofz_command_data){NULL, 0};
}

static inline void ofz_command_set_data(ofz_command *command, const unsigned char *bytes)
{
    if (command->kind == OFZ_COMMAND_LAUNCH)
        command->launch.arguments = bytes;
    if (command->kind == OFZ_COMMAND_FILL)
        command->fill.pattern = bytes;
}

#endif
