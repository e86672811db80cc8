/* Arguments and launches. Most code calls the typed stubs that `offze compile` generates, which end
 * here. */
#ifndef OFFZE_LAUNCH_H
#define OFFZE_LAUNCH_H

#include <offze/program.h>

OFFZE_BEGIN_DECLARATIONS

typedef enum offze_arg_kind {
    OFFZE_ARG_NONE = 0,
    OFFZE_ARG_BUFFER = 1,   /* `data` is the offze_buffer */
    OFFZE_ARG_POINTER = 2,  /* `data` is the pointer itself, and may be NULL */
    OFFZE_ARG_VALUE = 3,    /* `data` points to `size` bytes, which the call copies */
    OFFZE_ARG_LOCAL = 4,    /* `size` bytes of local memory */
    OFFZE_ARG_REFERENCE = 5 /* as VALUE, but a host task gets the copy's address */
} offze_arg_kind;

/* An argument of a kernel, a host task or a reduction. */
typedef struct offze_arg {
    offze_arg_kind kind;
    uint16_t type;   /* a value's offze_type_kind; OTHER is checked by size alone */
    uint16_t access; /* a host task's offze_access to a buffer; 0 means read and write */
    size_t size;
    const void *data;
} offze_arg;

/* In C a value's copy lasts to the end of the block; in C++, to the end of the full expression. */
#define OFFZE_VALUE(T, value)                                                                      \
    OFFZE_DETAIL_LITERAL(offze_arg, OFFZE_ARG_VALUE, OFFZE_DETAIL_KIND(T), 0, sizeof(T),           \
                         OFFZE_DETAIL_COPY(T, value))
#define OFFZE_POINTER(pointer) OFFZE_DETAIL_LITERAL(offze_arg, OFFZE_ARG_POINTER, 0, 0, 0, pointer)
#define OFFZE_LOCAL(bytes)                                                                         \
    OFFZE_DETAIL_LITERAL(offze_arg, OFFZE_ARG_LOCAL, 0, 0, OFFZE_DETAIL_CAST(size_t, bytes), NULL)

/* A buffer. A kernel's signature says how it is used; a host task may read and write it. */
#define OFFZE_USE(buffer) OFFZE_DETAIL_BUFFER_ARG(buffer, 0)
#define OFFZE_DETAIL_BUFFER_ARG(buffer, access)                                                    \
    OFFZE_DETAIL_LITERAL(offze_arg, OFFZE_ARG_BUFFER, 0, access, 0,                                \
                         1 ? (buffer) : OFFZE_DETAIL_CAST(offze_buffer *, NULL))

/* Enqueues a kernel, after checking the arguments against its signature. The first launch on a
 * device blocks to build the program, and one that must first upload a buffer may block for that.
 * Fails with INVALID_RANGE, OVERFLOW, GROUP_SIZE, LOCAL_MEMORY, ARGUMENT_COUNT, ARGUMENT_TYPE,
 * INVALID_POINTER, READ_ONLY, MAPPED, TOO_LARGE, UNSUPPORTED or BUILD; the queue stays usable. */
OFFZE_API offze_status offze_queue_launch(offze_queue *queue, offze_kernel *kernel,
                                          const offze_nd_range *range, const offze_arg *args,
                                          size_t count);

/* A kernel of an embedded bundle, as `offze compile` writes it. */
typedef struct offze_embedded_kernel {
    offze_embedded_program *program;
    const char *name;
    offze_kernel *kernel; /* the library's; starts as NULL */
} offze_embedded_kernel;

/* offze_queue_launch for generated stubs: it loads the program and finds the kernel once. */
OFFZE_API offze_status offze_queue_launch_embedded(offze_queue *queue,
                                                   offze_embedded_kernel *kernel,
                                                   const offze_nd_range *range,
                                                   const offze_arg *args, size_t count);

OFFZE_END_DECLARATIONS
#endif
