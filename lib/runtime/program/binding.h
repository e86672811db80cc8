/* A kernel as one stream uses it. Kernel handles are not thread-safe and remember their arguments,
 * so each stream has its own, and sets only what has changed. The stream's lock guards it. */
#ifndef OFZ_RUNTIME_PROGRAM_BINDING_H
#define OFZ_RUNTIME_PROGRAM_BINDING_H

#include <string.h>

#include <offze/launch.h>

#include "runtime/program/parts.h"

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

static inline ofz_value ofz_pointer_value(const void *pointer)
{
    return (ofz_value){.pointer = pointer,
                       .size = sizeof pointer,
                       .form = pointer ? OFZ_VALUE_SMALL : OFZ_VALUE_NULL};
}

static inline ofz_value ofz_plain_value(const void *data, size_t size)
{
    ofz_value value = {.size = (uint32_t)size, .form = OFZ_VALUE_SMALL};
    if (size == sizeof value.bits) { /* a constant size, so that the copy is no call */
        memcpy(&value.bits, data, sizeof value.bits);
    } else if (size < sizeof value.bits) {
        for (size_t i = 0; i < size; i++)
            value.bits |= (uint64_t)((const uint8_t *)data)[i] << 8 * i;
    } else {
        value.pointer = data;
        value.form = OFZ_VALUE_LARGE;
    }
    return value;
}

/* The part of a launch's geometry that stays on the handle. */
typedef struct ofz_grouping {
    uint32_t local[3], offset[3];
    uint32_t surplus[4]; /* a hidden argument; see spirv/draft/hidden.c */
} ofz_grouping;

typedef struct ofz_geometry {
    ofz_grouping grouping;
    ze_group_count_t groups; /* zeros for an empty range */
    /* The work-items that are left in one dimension after the whole groups; mostly none. They get
     * a launch of their own. */
    uint32_t rest, rest_axis;
    uint32_t can_rejoin; /* one group can span that dimension instead */
} ofz_geometry;

typedef struct ofz_slot {
    ofz_value held; /* by the handle */
    ofz_filter filter;
    uint32_t index;
} ofz_slot;

typedef struct ofz_binding {
    _Atomic(ofz_stream *) stream; /* changed under the program's lock */
    _Atomic uint64_t last_use;
    offze_kernel *kernel;
    offze_device *device;
    const ofz_context *context;
    const ofz_ze *ze;
    ze_kernel_handle_t handle;
    bool borrows_handle, takes_hidden;
    size_t max_group_size, static_local_bytes, spill_bytes;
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

static inline ofz_binding *ofz_binding_find(const offze_kernel *kernel, const ofz_stream *stream)
{
    ofz_binding *binding = ofz_stream_table_get(&kernel->bindings, stream->index);
    return binding && binding->stream == stream ? binding : NULL;
}

/* Finds or makes the stream's binding, building the program if need be. Call with no lock held. */
offze_status ofz_binding_get(offze_kernel *kernel, ofz_stream *stream, ofz_binding **binding);

/* With the program's lock held, once their launches are done. */
void ofz_binding_destroy_all(offze_kernel *kernel);

/* The most work-items that a group may have. */
offze_status ofz_binding_probe_group_size(offze_kernel *kernel, offze_device *device, size_t *size);

offze_status ofz_binding_set_value(ofz_binding *binding, ofz_slot *slot, ofz_value value);

/* For a binding that takes them. `which` is one of spirv/module.h's. */
offze_status ofz_binding_set_hidden(const ofz_binding *binding, uint32_t which, size_t size,
                                    const void *value);

/* With the stream's lock held: sets what differs on the handle, and appends the launch. */
offze_status ofz_binding_launch(ofz_binding *binding, const ofz_value *values, size_t count,
                                const ofz_geometry *geometry, ofz_list *list,
                                ze_event_handle_t signal);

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
