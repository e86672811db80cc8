/* What programs and kernels are made of. */
#ifndef OFZ_RUNTIME_PROGRAM_PARTS_H
#define OFZ_RUNTIME_PROGRAM_PARTS_H

#include <offze/launch.h>

#include "image/bundle.h"
#include "runtime/stream/open_streams.h"
#include "runtime/stream/stream_table.h"

/* What a parameter accepts, in a form that is quick to check. Each field is 0, which nothing
 * matches, unless the parameter takes such a thing. */
typedef struct ofz_filter {
    uint64_t buffer_key; /* of the usual type of a buffer's elements */
    size_t value_size;
    uintptr_t misalignment; /* the bits that must be 0 in a pointer; 0 if any address will do */
    unsigned value_kinds;   /* a bit for each offze_type_kind that a value may have */
    offze_access access;
} ofz_filter;

static inline bool ofz_filter_takes_value(const ofz_filter *filter, const offze_arg *arg)
{
    return arg->size == filter->value_size && (filter->value_kinds & 1U << (arg->type & 31));
}

typedef struct ofz_parameter {
    offze_parameter info;
    offze_arg_kind takes; /* BUFFER, which includes pointers, VALUE or LOCAL */
    ofz_filter filter;
} ofz_parameter;

struct offze_kernel {
    offze_kernel_info info;
    ofz_parameter *parameters; /* NULL in a module that was adopted without its source */
    ofz_stream_table bindings;
    offze_program *program;
    bool follows_pointers, prints, may_fail, reads_range;
    unsigned rounded_axes; /* see spirv/module.h */
    uint32_t required_sub_group_size;
    ze_kernel_handle_t adopted_handle; /* until a binding takes it */
    bool borrows_handle;
};

typedef struct ofz_module {
    offze_device *device;
    ze_module_handle_t handle;
    bool borrowed;
    const offze_kernel *only_kernel; /* NULL if it has them all */
    offze_image *native;             /* once someone has asked */
} ofz_module;

typedef struct ofz_constant {
    uint32_t id;
    offze_features features; /* the module for a device without them lacks the constant */
    uint64_t bits;
} ofz_constant;

struct offze_program {
    offze_program_info info;
    atomic_size_t holders;       /* the user, recorded launches, and programs adopted with it */
    atomic_size_t graph_holders; /* the recorded launches among them */
    bool embedded;
    void *bytes; /* what the bundle points into, unless that is the executable */
    ofz_bundle bundle;
    offze_kernel *kernels;
    offze_device *only_device; /* for an adopted module */
    offze_program *source;

    ofz_lock lock; /* guards all below, and changes to the kernels' bindings and adopted handles */
    OFZ_VECTOR(ofz_module) modules;
    OFZ_VECTOR(ofz_constant) constants;
    OFZ_VECTOR(struct ofz_kept_table) kept_tables;
    ofz_points table_writes;                 /* the latest of each stream */
    OFZ_VECTOR(offze_image *) native_images; /* kept even when their modules are built anew */
};

/* Puts the kernel's name before the message of a failure. */
static inline offze_status ofz_kernel_blame(const offze_kernel *kernel, offze_status status)
{
    if (status != OFFZE_OK)
        ofz_error_prefix("kernel %s", kernel->info.display_name);
    return status;
}

#endif
