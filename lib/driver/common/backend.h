/* What a back end gives the drivers' shared core.
 *
 * The core owns every Level Zero object and rule. A back end sees devices, memory, modules,
 * in-order streams and markers in them. The core holds back whatever follows a wait for an event
 * whose signal is still to come, so work that reaches a back end never depends on the host or on
 * later work, and a back end may always block on it.
 *
 * Any thread may call any function, but only one at a time with a given stream or graph. */
#ifndef OFZ_DRIVER_BACKEND_H
#define OFZ_DRIVER_BACKEND_H

#include <level_zero/ze_api.h>

#include "compile/lower.h"

typedef struct ofz_backend_device ofz_backend_device;
typedef struct ofz_backend_module ofz_backend_module;
typedef struct ofz_backend_kernel ofz_backend_kernel;
typedef struct ofz_backend_stream ofz_backend_stream;
typedef struct ofz_backend_marker ofz_backend_marker; /* a point in a stream; may outlive it */
typedef struct ofz_backend_graph ofz_backend_graph;
struct ofz_entry_points;

enum { OFZ_MAX_DEVICES = 64, OFZ_MAX_FILL_PATTERN = 128 };

typedef struct ofz_device_description {
    ofz_backend_device *device;
    char name[ZE_MAX_DEVICE_NAME];
    ze_device_type_t type;
    uint32_t vendor_id, device_id;
    ze_device_uuid_t uuid;
    offze_features features;
    bool is_integrated; /* its memory is the host's */
    bool has_copy_engine;
    uint32_t compute_units, simd_width, clock_mhz;
    uint32_t threads_per_unit; /* the sub-groups that a compute unit holds at once; 0 means 1 */
    uint32_t sub_group_size_count, sub_group_sizes[ZE_SUBGROUPSIZE_COUNT]; /* rising; one or more */
    uint32_t memory_clock_mhz, memory_bus_bits;
    bool shares_concurrently; /* the host may touch shared memory while a kernel uses it */
    uint64_t memory_bytes, max_allocation_bytes, cache_bytes;
    uint32_t local_bytes, argument_bytes;
    uint32_t fill_pattern_bytes; /* a power of two, up to OFZ_MAX_FILL_PATTERN */
    uint32_t max_group_size, max_group_extent[3], max_group_count[3];
    /* A suggested group has at most `best_group_size` items, and fewer, down to `simd_width`, if
     * that gives a launch `best_group_count` groups. */
    uint32_t best_group_size, best_group_count;
} ofz_device_description;

/* Where memory is. ZE_MEMORY_TYPE_UNKNOWN is pageable; only DEVICE and SHARED have a device. */
typedef struct ofz_place {
    ze_memory_type_t type;
    ofz_backend_device *device;
    bool is_partly_pinned; /* then its type is UNKNOWN */
} ofz_place;

typedef struct ofz_kernel_limits {
    uint32_t max_group_size, static_local_bytes, private_bytes, spill_bytes, registers;
    uint32_t sub_group_size;
} ofz_kernel_limits;

/* A local parameter's slot in the arguments: its part of the launch's dynamic local memory. */
typedef struct ofz_local_argument {
    uint32_t offset, size;
} ofz_local_argument;

/* Within the limits of the kernel and the device, and never empty. */
typedef struct ofz_launch_command {
    ofz_backend_kernel *kernel;
    const ofz_native_kernel *signature;
    const unsigned char *arguments; /* laid out as the signature says */
    uint32_t group_count[3], group_size[3], global_offset[3];
    uint32_t dynamic_local_bytes;
} ofz_launch_command;

/* Level Zero has no such number, so it is inferred, as Intel's driver does. */
static inline uint32_t ofz_launch_dimensions(const ofz_launch_command *launch)
{
    uint32_t count = 3;
    while (count > 1 && launch->group_count[count - 1] == 1 && launch->group_size[count - 1] == 1)
        count--;
    return count;
}

typedef struct ofz_copy_side {
    void *pointer; /* to the first byte copied */
    size_t row_pitch, slice_pitch;
    ofz_place place;
} ofz_copy_side;

/* Never empty. A plain copy has a height and depth of 1, and pitches equal to its width. */
typedef struct ofz_copy_command {
    ofz_copy_side target, source;
    size_t width, height, depth; /* bytes, rows, slices */
} ofz_copy_command;

/* Never empty. The pattern's size is a power of two that divides `size` and the address. */
typedef struct ofz_fill_command {
    void *pointer;
    ofz_place place;
    size_t size, pattern_size;
    const unsigned char *pattern;
} ofz_fill_command;

typedef enum ofz_backend_command_kind {
    OFZ_BACKEND_LAUNCH,
    OFZ_BACKEND_COPY,
    OFZ_BACKEND_FILL,
    OFZ_BACKEND_PREFETCH /* of copy.source's `width` bytes of shared memory, to the device */
} ofz_backend_command_kind;

/* A command, with its arguments or pattern, lives only for the call that it is given to. */
typedef struct ofz_backend_command {
    ofz_backend_command_kind kind;
    union {
        ofz_launch_command launch;
        ofz_copy_command copy;
        ofz_fill_command fill;
    };
} ofz_backend_command;

typedef struct ofz_backend {
    ze_driver_uuid_t uuid;
    bool specializes_native_images; /* listed as an extension */

    /* Called once. Describes up to OFZ_MAX_DEVICES devices in zeroed structs, or says with ofz_fail
     * why there is none. Devices live as long as the process. */
    offze_status (*discover)(ofz_device_description *devices, uint32_t *count);
    /* Optional. Whether kernels on `device` may use `peer`'s memory, which the back end enables. */
    bool (*can_access_peer)(ofz_backend_device *device, ofz_backend_device *peer);
    /* The time on the clock of timed markers, in nanoseconds. */
    ze_result_t (*read_clock)(ofz_backend_device *device, uint64_t *time);

    /* The size is not 0 and the alignment is a power of two. Host memory, and shared memory that
     * was given no device, come with the first device. Nothing is using what is freed, and
     * freeing it, like destroying a module, must not wait for other work. */
    ze_result_t (*allocate)(ofz_place place, size_t size, size_t alignment, void **pointer);
    void (*free)(ofz_place place, void *pointer);
    /* Optional. What all processes have left of the device's memory. */
    ze_result_t (*read_free_memory)(ofz_backend_device *device, uint64_t *bytes);
    /* Optional, both or none. They make the program's own memory as fast to copy as host memory. */
    ze_result_t (*pin)(ofz_backend_device *device, void *pointer, size_t size);
    void (*unpin)(ofz_backend_device *device, void *pointer);

    /* These two fail through ofz_fail, whose message becomes the build log. `lower` makes a native
     * image (see compile/lower.h) of a module whose specialization constants have been set.
     * `module_create` must refuse a format that the device cannot take. `image` outlives it, as
     * does `data`, which is the image's data, loaded, or NULL if it has none. `constants` is NULL
     * unless they are to be set in the image's open payload. */
    offze_status (*lower)(ofz_backend_device *device, const ofz_spirv *spirv,
                          ofz_omissions *omissions, void **bytes, size_t *size);
    offze_status (*module_create)(ofz_backend_device *device, const ofz_native *image, void *data,
                                  const ze_module_constants_t *constants,
                                  ofz_backend_module **module);
    void (*module_destroy)(ofz_backend_module *module);
    /* Optional. Copies to device memory, and returns when that is done. Without it, a module's
     * data is in shared memory. */
    ze_result_t (*upload)(ofz_backend_device *device, void *target, const void *source,
                          size_t size);
    /* Optional. Where in device memory a table of the constant bank is. */
    ze_result_t (*find_table)(ofz_backend_module *module, uint32_t number, void **pointer);

    /* One for each kernel handle. Several streams may launch it at once. `limits` comes filled in
     * from the device and the signature, for the back end to correct. */
    ze_result_t (*kernel_create)(ofz_backend_module *module, const ofz_native_kernel *signature,
                                 ofz_backend_kernel **kernel, ofz_kernel_limits *limits);
    void (*kernel_destroy)(ofz_backend_kernel *kernel);

    /* A stream's work has ended, or failed, when it is destroyed. */
    ze_result_t (*stream_create)(ofz_backend_device *device, ofz_backend_stream **stream);
    void (*stream_destroy)(ofz_backend_stream *stream);
    /* The command starts, with no further call, once the stream's earlier ones have ended. Blocks
     * as need be: to keep the queued work bounded, or to stage a pageable copy piece by piece. */
    ze_result_t (*submit)(ofz_backend_stream *stream, const ofz_backend_command *command);
    /* Optional. The stream's own handle, on which the program is about to put work. */
    void *(*stream_lend)(ofz_backend_stream *stream);
    /* Later work waits for a marker of any stream and device, which may be destroyed at once. */
    ze_result_t (*stream_wait)(ofz_backend_stream *stream, ofz_backend_marker *marker);

    /* Marks the end of the work so far. Once a marker is reached the host sees that work's writes,
     * those to pageable memory too. It may be destroyed earlier. */
    ze_result_t (*marker_create)(ofz_backend_stream *stream, bool timed,
                                 ofz_backend_marker **marker);
    void (*marker_destroy)(ofz_backend_marker *marker);
    /* SUCCESS, NOT_READY, or DEVICE_LOST if the work failed. */
    ze_result_t (*marker_query)(ofz_backend_marker *marker);
    ze_result_t (*marker_wait)(ofz_backend_marker *marker);
    /* When a timed marker was reached, which it has been. */
    ze_result_t (*marker_time)(ofz_backend_marker *marker, uint64_t *time);

    /* Optional, all three or none. Closing a regular list calls graph_update for each run of
     * commands with no event between them. `*graph` is NULL, or what the run in the same position
     * had before the list was reset, to be updated if the shape allows and otherwise replaced. The
     * back end may leave NULL there, even on success; the run is then submitted command by command.
     * Whatever it leaves is destroyed later. Kernels of the earlier run may be gone by now. */
    ze_result_t (*graph_update)(ofz_backend_device *device, const ofz_backend_command *commands,
                                size_t count, ofz_backend_graph **graph);
    ze_result_t (*graph_launch)(ofz_backend_stream *stream, ofz_backend_graph *graph);
    void (*graph_destroy)(ofz_backend_graph *graph);

    /* Optional. May replace entry points, once, before any is handed out. */
    void (*wrap)(struct ofz_entry_points *entry_points);
} ofz_backend;

/* Each driver defines it. */
extern const ofz_backend ofz_driver_backend;

#endif
