/* A kernel as one stream uses it. Kernel handles are not thread-safe and remember their arguments,
 * so each stream has its own, and sets only what has changed. The stream's lock guards it. */
#ifndef OFZ_RUNTIME_PROGRAM_BINDING_H
#define OFZ_RUNTIME_PROGRAM_BINDING_H

#include <string.h>

#include <offze/launch.h>

#include "runtime/device/list.h"

enum { OFZ_MAX_ARGS = 255 }; /* SPIR-V's limit */

typedef enum ofz_value_form {
    OFZ_VALUE_UNSET,
    OFZ_VALUE_SMALL,   /* in `bits`, which pads it to the 8 bytes that the loader may read */
    OFZ_VALUE_NULL,    /* only a size: local memory, or a null pointer */
    OFZ_VALUE_LARGE,   /* at `pointer`; set every time */
    OFZ_VALUE_FOREIGN, /* a pointer whose free the library would not see; set every time */
} ofz_value_form;

/* An argument as the driver takes it. */
typedef struct ofz_value {
    union {
        uint64_t bits;
        const void *pointer;
    };
    uint32_t size;
    ofz_value_form form;
} ofz_value;

/* The part of a launch's geometry that stays on the handle. */
typedef struct ofz_grouping {
    uint32_t local[3], offset[3];
} ofz_grouping;

typedef struct ofz_geometry {
    ofz_grouping grouping;
    ze_group_count_t groups; /* zeros for an empty range */
} ofz_geometry;

/* What a parameter accepts, in a form that is quick to check. Each field is 0, which nothing
 * matches, unless the parameter takes such a thing. */
typedef struct ofz_filter {
    uint64_t buffer_key; /* of the usual type of a buffer's elements */
    size_t value_size;
    unsigned value_kinds; /* a bit for each offze_type_kind that a value may have */
    offze_access access;
} ofz_filter;

static inline bool ofz_filter_takes_value(const ofz_filter *filter, const offze_arg *arg)
{
    return arg->size == filter->value_size && (filter->value_kinds >> (arg->type & 31) & 1);
}

typedef struct ofz_slot {
    ofz_value held; /* by the handle */
    ofz_filter filter;
    uint32_t index;
} ofz_slot;

typedef struct ofz_binding {
    _Atomic(struct ofz_stream *) stream;
    struct ofz_binding *next;
    offze_kernel *kernel;
    const offze_device *device;
    const ofz_context *context;
    const ofz_ze *ze;
    ze_kernel_handle_t handle;
    bool borrows_handle;
    size_t max_group_size, static_local_bytes;
    offze_range required_local;

    /* The latest range, and what it came to. */
    struct ofz_shape {
        offze_range global, local, offset;
    } shape;
    bool shape_padded;
    ofz_geometry geometry;

    /* What the handle holds. */
    ofz_grouping grouping;
    uint64_t frees_seen;
    /* The count of arguments, if the handle is just as a whole launch of `shape` left it and the
     * signature is known; otherwise SIZE_MAX. */
    size_t steady_count;
    ofz_slot slots[];
} ofz_binding;

typedef struct ofz_launch {
    ofz_binding *binding;
    ofz_value *values;
    size_t count;
    ofz_geometry geometry;
} ofz_launch;

/* Finds or makes the stream's binding, building the program if need be. Call with no lock held. */
offze_status ofz_binding_get(offze_kernel *kernel, struct ofz_stream *stream,
                             ofz_binding **binding);

/* Once their launches are done. */
void ofz_bindings_destroy(offze_kernel *kernel);

/* A new handle on a device, building the program if need be. */
offze_status ofz_kernel_create_handle(offze_kernel *kernel, offze_device *device,
                                      ze_kernel_handle_t *handle);

/* Checks a range against the kernel and the device, and makes it the binding's shape. */
offze_status ofz_binding_set_shape(ofz_binding *binding, const offze_nd_range *range);

offze_status ofz_binding_set_value(ofz_binding *binding, ofz_slot *slot, ofz_value value);

/* Sets what differs on the handle, and appends the launch. */
offze_status ofz_launch_append(const ofz_launch *launch, ofz_list *list, ze_event_handle_t signal);

/* Appends a launch with whatever the handle holds. */
static inline offze_status ofz_binding_append(const ofz_binding *binding,
                                              const ze_group_count_t *groups, ofz_list *list,
                                              ze_event_handle_t signal)
{
    OFZ_TRY(ofz_list_order(list));
    return OFZ_ZE(list->ze, zeCommandListAppendLaunchKernel, list->handle, binding->handle, groups,
                  signal, 0, NULL);
}

#endif
