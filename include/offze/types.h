/* Handles and small value types that the other headers share. */
#ifndef OFFZE_TYPES_H
#define OFFZE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <offze/detail.h>

#define OFFZE_VERSION_MAJOR 2
#define OFFZE_VERSION_MINOR 0
#define OFFZE_VERSION_PATCH 0

typedef struct offze_device offze_device;
typedef struct offze_queue offze_queue;
typedef struct offze_event offze_event;
typedef struct offze_buffer offze_buffer;
typedef struct offze_program offze_program;
typedef struct offze_kernel offze_kernel;
typedef struct offze_graph offze_graph;

/* A place in the caller's source. `file` is NULL when unknown, and otherwise lives as long as the
 * process, as __FILE__ does. With a `line` of 0, `file` may name a function instead. */
typedef struct offze_site {
    const char *file;
    int line;
} offze_site;

#define OFFZE_HERE OFFZE_DETAIL_LITERAL(offze_site, __FILE__, __LINE__)

/* OFFZE_READ, OFFZE_WRITE, or both joined with a bitwise or. */
typedef unsigned offze_access;
#define OFFZE_READ 1u
#define OFFZE_WRITE 2u

typedef enum offze_type_kind {
    OFFZE_TYPE_OTHER = 0, /* a struct, vector, array or complex number */
    OFFZE_TYPE_SIGNED = 1,
    OFFZE_TYPE_UNSIGNED = 2,
    OFFZE_TYPE_FLOAT = 3
} offze_type_kind;

typedef struct offze_type {
    const char *name;
    size_t size;
    offze_type_kind kind;
    bool is_const;
} offze_type;

#define OFFZE_TYPE(T)                                                                              \
    OFFZE_DETAIL_LITERAL(offze_type, #T, sizeof(T), OFFZE_DETAIL_KIND(T), OFFZE_DETAIL_IS_CONST(T))

/* What a kernel needs, or a device has, beyond the core of SPIR-V's OpenCL environment. */
typedef unsigned offze_features;
#define OFFZE_FEATURE_FP64 1u
#define OFFZE_FEATURE_FP16 2u
#define OFFZE_FEATURE_INT64_ATOMICS 4u
#define OFFZE_FEATURE_FPGA_MEMORY 8u /* hints only: a device without it runs the kernel too */

/* The family of a device, and of the devices that an image is for. */
typedef enum offze_backend {
    OFFZE_BACKEND_GENERIC = 0, /* an image for every device, or a device of no family below */
    OFFZE_BACKEND_INTEL = 1,
    OFFZE_BACKEND_CUDA = 2,
    OFFZE_BACKEND_CPU = 3
} offze_backend;

#endif
