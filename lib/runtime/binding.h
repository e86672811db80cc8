/* A kernel as one stream uses it. Kernel handles are not thread-safe and remember their arguments,
 * so each stream has its own, and sets only what has changed. The stream's lock guards it. */
#ifndef OFZ_RUNTIME_BINDING_H
#define OFZ_RUNTIME_BINDING_H

#include <string.h>

#include <offze/range.h>

#include "runtime/list.h"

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

typedef struct ofz_binding {
    _Atomic(struct ofz_stream *) stream;
    struct ofz_binding *next;
    offze_kernel *kernel;
    const ofz_context *context;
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
    ofz_value values[];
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

offze_status ofz_binding_set_grouping(ofz_binding *binding, const ofz_grouping *grouping);
void ofz_binding_forget_values(ofz_binding *binding);

/* The three steps of a launch. They are inline, since a steady launch is little else. */

static inline void ofz_binding_begin(ofz_binding *binding)
{
    if (binding->frees_seen != atomic_load_explicit(&binding->context->frees, memory_order_acquire))
        ofz_binding_forget_values(binding);
}

static inline offze_status ofz_binding_set_value(ofz_binding *binding, size_t index,
                                                 ofz_value value)
{
    ofz_value *held = &binding->values[index];
    if (held->bits == value.bits && held->form == value.form && held->size == value.size)
        return OFFZE_OK;
    *held = value;
    const void *data = value.form == OFZ_VALUE_NULL    ? NULL
                       : value.form == OFZ_VALUE_LARGE ? value.pointer
                                                       : &held->bits;
    offze_status status = OFZ_ZE(binding->context->ze, zeKernelSetArgumentValue, binding->handle,
                                 (uint32_t)index, value.size, data);
    if (status != OFFZE_OK || value.form >= OFZ_VALUE_LARGE)
        held->form = OFZ_VALUE_UNSET;
    return status;
}

static inline offze_status ofz_binding_append(ofz_binding *binding, const ofz_geometry *geometry,
                                              ofz_list *list, ze_event_handle_t signal)
{
    if (memcmp(&binding->grouping, &geometry->grouping, sizeof binding->grouping) != 0)
        OFZ_TRY(ofz_binding_set_grouping(binding, &geometry->grouping));
    OFZ_TRY(ofz_list_order(list));
    return OFZ_ZE(list->ze, zeCommandListAppendLaunchKernel, list->handle, binding->handle,
                  &geometry->groups, signal, 0, NULL);
}

#endif
