/* What a list holds, and how the CPU carries it out. */
#ifndef EXECUTE_LOADER_COMMAND_H
#define EXECUTE_LOADER_COMMAND_H

#include "machine/launch.h"

typedef struct event event;

/* One end of a copy. */
typedef struct box {
    word address;
    size_t row_pitch, slice_pitch;
} box;

typedef enum command_kind { NOTHING, LAUNCH, COPY, FILL, WAIT, RESET } command_kind;

typedef struct command {
    command_kind kind;
    event *signal; /* may be NULL */
    uint64_t id;   /* in a mutable list, or 0 */
    union {
        launch launch;
        struct {
            box to, from;
            size_t width, height, depth;
        } copy;
        struct {
            word address;
            size_t size, pattern_size;
            uint8_t *pattern;
        } fill;
        event *event; /* to wait for, or to reset */
    };
} command;

/* A command owns its arguments or its pattern. */
command copy_of_command(const command *original);
void free_command(command *command);

/* Does a launch, a copy or a fill. The other kinds are the engine's. */
void carry_out(const command *command);

#endif
