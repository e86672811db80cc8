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

/* The bits of an UNSET value. No pointer has them, and no value of under 8 bytes. */
#define OFZ_NO_BITS UINT64_MAX
#define OFZ_NO_VALUE ((ofz_value){.bits = OFZ_NO_BITS, .form = OFZ_VALUE_UNSET})

static inline ofz_value ofz_pointer_value(const void *pointer)
{
    return (ofz_value){.pointer = pointer,
                       .size = sizeof pointer,
                       .form = pointer ? OFZ_VALUE_SMALL : OFZ_VALUE_NULL};
}

/* Drivers refuse a size of 0. */
static inline ofz_value ofz_local_value(size_t bytes)
{
    return (ofz_value){.size = (uint32_t)OFZ_MAX(bytes, 1), .form = OFZ_VALUE_NULL};
}

static inline ofz_value ofz_plain_value(const void *data, size_t size)
{
    ofz_value value = {.size = (uint32_t)size, .form = OFZ_VALUE_SMALL};
    if (OFZ_LIKELY(size == sizeof(uint32_t))) { /* a constant size makes a copy no call */
        uint32_t word;
        memcpy(&word, data, sizeof word);
        value.bits = word;
    } else if (size == sizeof value.bits) {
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

/* What zeKernelSetArgumentValue is to read. */
static inline const void *ofz_value_data(const ofz_value *value)
{
    return value->form == OFZ_VALUE_NULL    ? NULL
           : value->form == OFZ_VALUE_LARGE ? value->pointer
                                            : &value->bits;
}

/* The part of a launch's geometry that stays on the handle. */
typedef struct ofz_grouping {
    uint32_t local[3], offset[3];
    uint32_t surplus[4]; /* a hidden argument; see spirv/draft/hidden.c */
} ofz_grouping;

typedef struct ofz_geometry {
    ofz_grouping grouping;
    ze_group_count_t groups; /* zeros for an empty range */
} ofz_geometry;

typedef struct ofz_slot {
    ofz_value held; /* by the handle */
    ofz_filter filter;
    /* The latest buffer that passed the filter, and the stream's lease on it. A lease lasts as long
     * as its buffer, and no other buffer gets that id. */
    uint64_t buffer_id;
    struct ofz_lease *lease;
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
    bool can_be_steady; /* its signature is known, it fits, and it needs no command beside it */
    size_t value_count; /* of the kernel's own parameters */
    size_t max_group_size, static_local_bytes, spill_bytes;
    offze_range required_local;
    uint32_t suggestions[25]; /* the driver's group for 2 to that power of work-items, or 0 */

    /* The latest range, and what it came to. */
    struct ofz_shape {
        offze_range global, local, offset;
        bool pad;
    } shape;
    ofz_geometry geometry;

    /* What the handle holds. */
    ofz_grouping grouping;
    uint64_t frees_seen;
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

#endif
