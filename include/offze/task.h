/* Host tasks: ordinary C or Fortran functions, run in a queue's order on a thread of the library.
 */
#ifndef OFFZE_TASK_H
#define OFFZE_TASK_H

#include <offze/launch.h>

OFFZE_BEGIN_DECLARATIONS

typedef void (*offze_function)(void);

/* Build it with OFFZE_TASK(function) or OFFZE_TASK(function, .checked = true). */
typedef struct offze_task {
    size_t struct_size;
    offze_site site;
    offze_function function;
    const char *name;       /* for errors, traces and graphs */
    bool checked;           /* it returns an int, and any but 0 fails the queue with TASK_FAILED */
    offze_type result_type; /* if it returns a number that you want: OFFZE_TYPE(double), say */
    void *result;           /* where that goes; read it after a wait */
} offze_task;

#define OFFZE_TASK(...) OFFZE_DETAIL_TASK(__VA_ARGS__, )
#define OFFZE_DETAIL_TASK(callee, ...)                                                             \
    OFFZE_DETAIL_DESC(offze_task, .function = (offze_function)(callee), .name = #callee,           \
                      __VA_ARGS__)

/* A buffer that the task only reads, so that devices keep their copies. */
#define OFFZE_USE_READ(buffer) OFFZE_DETAIL_BUFFER_ARG(buffer, OFFZE_READ)

/* The address of a copy of the value, as Fortran takes scalars and as a struct must be passed. */
#define OFFZE_REFERENCE(T, value)                                                                  \
    OFFZE_DETAIL_LITERAL(offze_arg, OFFZE_ARG_REFERENCE, OFFZE_DETAIL_KIND(T), 0, sizeof(T),       \
                         OFFZE_DETAIL_COPY(T, value))

/* Enqueues a call of a function that is not variadic, with up to 64 arguments. A buffer arrives as
 * a pointer to its current contents on the host, a pointer as it is, and an integer or
 * floating-point value by value. Inside the task, using its own queue or waiting for work behind it
 * fails with DEADLOCK. Fails with ARGUMENT_COUNT, ARGUMENT_TYPE, MAPPED or READ_ONLY. */
OFFZE_API offze_status offze_queue_call(offze_queue *queue, const offze_task *task,
                                        const offze_arg *args, size_t count);

OFFZE_END_DECLARATIONS
#endif
