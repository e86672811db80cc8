/* A command is what an append records. A job is one submission of it to a stream. */
#ifndef OFZ_STRICT_COMMAND_H
#define OFZ_STRICT_COMMAND_H

#include "driver/strict/run/box.h"
#include "driver/strict/state/allocation.h"
#include "driver/strict/state/event.h"
#include "driver/strict/state/kernel.h"

typedef enum strict_command_kind {
    STRICT_WAIT,    /* for one event; a wait list becomes one of these for each */
    STRICT_BARRIER, /* later commands start after it */
    STRICT_END,     /* of a submission: signals the fence, and holds nothing back */
    STRICT_SIGNAL,
    STRICT_RESET,
    STRICT_COPY, /* to the first access, from the second */
    STRICT_FILL,
    STRICT_TIMESTAMP,
    STRICT_LAUNCH
} strict_command_kind;

typedef struct strict_access {
    strict_allocation *allocation; /* NULL for pageable memory */
    strict_box box;                /* for a kernel, from its pointer to the allocation's end */
    bool writes;
    const ofz_native_parameter *parameter; /* a kernel's; valid until the launch has run */
    size_t element_size;                   /* a kernel's */
} strict_access;

typedef struct strict_command {
    size_t references;
    strict_command_kind kind;
    strict_object *origin; /* its list, or the queue of an END */
    size_t position;       /* which append it was, from 1 */
    bool has_id;           /* by which a mutable list may change it */
    bool follows_all;      /* it starts once all that came before it in the stream is complete */
    strict_event *event;   /* waited for or reset */
    strict_event *signal;
    OFZ_VECTOR(strict_object *) objects; /* it keeps a reference to each */
    OFZ_VECTOR(strict_access) accesses;

    strict_kernel *kernel;
    const char *title; /* what messages call a launch; it lasts */
    strict_kernel_state state;
    ze_group_count_t group_count;

    size_t size;
    _Alignas(16) unsigned char bytes[]; /* the arguments or the pattern */
} strict_command;

/* An immediate list or a command queue. Its jobs start in order, and complete in any. */
typedef struct strict_stream {
    strict_object *owner;
    const strict_device *device;
    ze_command_queue_mode_t mode;
    struct strict_job *first, *last; /* yet to start */
    uint64_t submitted_count, started_count;
    OFZ_VECTOR(struct strict_job *) started; /* and yet to run */
    size_t unfenced;                         /* commands started since the last that followed all */
    bool is_advancing;                       /* so that a cycle of waits ends */
    strict_order gate;                       /* what precedes the next job to start */
    strict_order all;                        /* what has run */
    strict_set own;                          /* those of the window that ran here */
    uint64_t ticket;                         /* of the last to run */
    strict_event *open_wait; /* the last that a job waits for with no signal in sight */
    uint64_t tolerated_backlog;
} strict_stream;

typedef struct strict_job {
    struct strict_job *next;
    strict_command *command;
    strict_stream *stream;
    uint64_t position, serial;
    strict_order order; /* what precedes it; once it has run, itself too */
    bool holds_uses;
    /* For each access of a watched launch, NULL or a bit for each byte of the allocation. */
    unsigned char *changes[];
} strict_job;

/* NULL if memory is short. */
strict_command *ofz_strict_new_command(strict_command_kind kind, strict_object *origin,
                                       const void *bytes, size_t size);
void ofz_strict_release_command(strict_command *command);

/* Makes the command keep an object, and count as a use of it while submitted. */
ze_result_t ofz_strict_add_object(strict_command *command, strict_object *object);
ze_result_t ofz_strict_add_access(strict_command *command, strict_access access);

typedef struct strict_name {
    char text[300];
} strict_name;

/* Such as "the copy (command 2 of list 1)". */
strict_name ofz_strict_name_command(const strict_command *command);

#endif
