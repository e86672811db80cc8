/* An engine is a thread that carries out the commands of an immediate list or a command queue, in
 * order, and beside the program as a GPU would. */
#ifndef EXECUTE_LOADER_ENGINE_H
#define EXECUTE_LOADER_ENGINE_H

#include "loader/command.h"
#include "loader/replace.h"

typedef struct engine engine;

/* The moment when an engine has done its first `count` commands. All zeros has always passed. */
typedef struct point {
    const engine *engine;
    uint64_t count;
} point;

/* Also stands for a fence. The engines' lock guards it. */
struct event {
    unsigned holders; /* the program, and each command that is submitted and not done */
    bool is_counter_based;
    bool is_set; /* unless it is counter-based */
    point last;  /* if it is: the last command that was submitted with it */
    uint64_t start_ns, end_ns;
    ze_device_handle_t device;
};

engine *start_engine(ze_device_handle_t device, ze_command_queue_mode_t mode);

/* Its thread ends when it has done all its commands. */
void retire_engine(engine *engine);

/* Takes a copy of the command. */
void submit(engine *engine, const command *command);

/* These give NOT_READY if the time runs out. */
ze_result_t wait_for_engine(const engine *engine, uint64_t timeout_ns);
ze_result_t wait_for_event(const event *event, uint64_t timeout_ns);

event *new_event(bool is_counter_based, bool is_set);
void set_event(event *event, bool is_set);

/* Frees it after its last use. */
void destroy_event(event *event);

#endif
