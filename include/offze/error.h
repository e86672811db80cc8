/* Statuses, and the calling thread's last error. */
#ifndef OFFZE_ERROR_H
#define OFFZE_ERROR_H

#include <offze/types.h>

OFFZE_BEGIN_DECLARATIONS

/* The numbers are stable. Later releases may add more. */
typedef enum offze_status {
    OFFZE_OK = 0,
    OFFZE_ERROR_INVALID_ARGUMENT = 1, /* a null handle, or a value that means nothing */
    OFFZE_ERROR_OUT_OF_MEMORY = 2,    /* on the host or on the device */
    OFFZE_ERROR_DRIVER = 3,           /* a Level Zero call failed: see ze_result */
    OFFZE_ERROR_DEVICE_LOST = 4,      /* a kernel faulted, or the device went away */
    OFFZE_ERROR_FORKED = 5,           /* the library was in use before this process was forked */
    OFFZE_ERROR_NO_DEVICE = 6,
    OFFZE_ERROR_UNSUPPORTED = 7, /* the device lacks a feature */
    OFFZE_ERROR_OVERFLOW = 8,    /* a size is too large to represent */
    OFFZE_ERROR_OUT_OF_BOUNDS = 9,
    OFFZE_ERROR_INVALID_POINTER = 10, /* not memory that the device can use, or already freed */
    OFFZE_ERROR_INVALID_RANGE = 11,   /* dimensions differ, or the local size does not divide */
    OFFZE_ERROR_GROUP_SIZE = 12,      /* too large, or not the size that the kernel requires */
    OFFZE_ERROR_LOCAL_MEMORY = 13,
    OFFZE_ERROR_ARGUMENT_COUNT = 14,
    OFFZE_ERROR_ARGUMENT_TYPE = 15,
    OFFZE_ERROR_READ_ONLY = 16, /* a write to a buffer of const elements */
    OFFZE_ERROR_MAPPED = 17,    /* the host has the buffer mapped */
    OFFZE_ERROR_NOT_MAPPED = 18,
    OFFZE_ERROR_IN_USE = 19,    /* another object still depends on this one */
    OFFZE_ERROR_DESTROYED = 20, /* a graph's buffer or queue is gone */
    OFFZE_ERROR_NOT_FOUND = 21, /* no such kernel, parameter, constant or function */
    OFFZE_ERROR_FILE = 22,      /* a file cannot be read or written */
    OFFZE_ERROR_DAMAGED = 23,   /* not a whole bundle or SPIR-V module */
    OFFZE_ERROR_TOO_NEW = 24,   /* a file or descriptor from a later release */
    OFFZE_ERROR_TOO_LARGE = 25, /* over a documented limit, or one of the device */
    OFFZE_ERROR_BUILD = 26,     /* the message holds the compiler's log */
    OFFZE_ERROR_NOT_BUILT = 27,
    OFFZE_ERROR_RECORDING = 28, /* not allowed while a queue records, or only then */
    OFFZE_ERROR_TIMEOUT = 29,
    OFFZE_ERROR_TASK_FAILED = 30,
    OFFZE_ERROR_DEADLOCK = 31, /* a host task used its own queue, or waited for work behind it */
    OFFZE_ERROR_KERNEL_FAILED = 32 /* an assertion failed, or OFFZE_CHECK found a stray write */
} offze_status;

typedef struct offze_error {
    offze_status status;
    uint32_t ze_result; /* the ze_result_t behind the failure, or 0 */
    offze_site site;    /* known for the _at forms, and for calls that take a descriptor */
    const char *message;
} offze_error;

/* The calling thread's latest failure; never NULL. The thread's next failure overwrites it. */
OFFZE_API const offze_error *offze_last_error(void);

/* For bindings to other languages: makes a failure of their own the thread's last, and returns
 * `status`. */
OFFZE_API offze_status offze_set_last_error(offze_status status, const char *message);

/* For libraries built on offze: gives the thread's last error a call site, and puts that before its
 * message, unless it has one. */
OFFZE_API void offze_set_last_error_site(offze_site site);

/* For libraries built on offze: says that a queue, a program or another object may last until the
 * process ends, so that OFFZE_CHECK does not report it as leaked. It can still be destroyed. */
OFFZE_API void offze_keep_until_exit(const void *object);

/* A static string such as "OFFZE_ERROR_TIMEOUT". Never fails. */
OFFZE_API const char *offze_status_name(offze_status status);

/* The running library's version, a static string such as "2.0.0". Never fails. */
OFFZE_API const char *offze_version(void);

OFFZE_END_DECLARATIONS
#endif
