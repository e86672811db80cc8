/* What appends come down to, in regular lists and in streams. */
#ifndef OFZ_DRIVER_STEP_H
#define OFZ_DRIVER_STEP_H

#include "driver/common/work/event.h"

typedef enum ofz_core_step_kind {
    OFZ_CORE_WORK,
    OFZ_CORE_WAIT,
    OFZ_CORE_START_TIMER, /* for the next signal */
    OFZ_CORE_SIGNAL,
    OFZ_CORE_RESET,
    OFZ_CORE_WRITE_TIMES /* those of its event, or without one the present time */
} ofz_core_step_kind;

typedef struct ofz_core_step {
    ofz_core_step_kind kind;
    ofz_core_event *event;
    const ofz_backend_command *commands;
    size_t command_count;
    ofz_backend_graph *graph; /* of the same commands, or NULL */
    uint64_t *times;
    ofz_place place_of_times;
} ofz_core_step;

/* The arguments or pattern that a command points to, which must be copied if it is kept. */
typedef struct ofz_core_step_data {
    const unsigned char *bytes;
    size_t size;
} ofz_core_step_data;

static inline ofz_core_step_data ofz_core_step_get_data(const ofz_backend_command *command)
{
    if (command->kind == OFZ_BACKEND_LAUNCH)
        return (ofz_core_step_data){command->launch.arguments,
                                    command->launch.signature->argument_bytes};
    if (command->kind == OFZ_BACKEND_FILL)
        return (ofz_core_step_data){command->fill.pattern, command->fill.pattern_size};
    return (ofz_core_step_data){NULL, 0};
}

static inline void ofz_core_step_set_data(ofz_backend_command *command, const unsigned char *bytes)
{
    if (command->kind == OFZ_BACKEND_LAUNCH)
        command->launch.arguments = bytes;
    if (command->kind == OFZ_BACKEND_FILL)
        command->fill.pattern = bytes;
}

#endif
