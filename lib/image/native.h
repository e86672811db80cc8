/* The native images of the bundled drivers: code for one back end, with the table of kernels that a
 * driver needs to launch it. */
#ifndef OFZ_IMAGE_NATIVE_H
#define OFZ_IMAGE_NATIVE_H

#include "image/data.h"
#include "spirv/spirv.h"

/* The numbers are stored. */
typedef enum ofz_native_format {
    OFZ_NATIVE_CUDA_PTX = 3,
    OFZ_NATIVE_CPU_SOURCE = 4 /* OpenCL C, whose kernels also take the address of the data */
} ofz_native_format;

/* A launch's arguments are one block, laid out as a C struct of the parameters would be. Every
 * pointer, a local one too, has a slot of 8 bytes. */
typedef struct ofz_native_parameter {
    offze_parameter_kind kind;
    uint32_t offset, size;   /* of its slot */
    uint32_t alignment;      /* of the value, or of what the pointer points to */
    offze_access access;     /* through a pointer */
    bool may_hold_addresses; /* in what the pointer points to */
} ofz_native_parameter;

typedef struct ofz_native_kernel {
    const char *name;
    OFZ_VECTOR(ofz_native_parameter) parameters;
    uint32_t argument_bytes;
    uint32_t required_local[3]; /* zeros unless the kernel fixes it */
    uint32_t static_local_bytes, private_bytes;
    uint32_t required_sub_group_size;            /* or 0 */
    bool follows_pointers, uses_atomics, prints; /* as in ofz_spirv_kernel */
} ofz_native_kernel;

typedef struct ofz_native {
    ofz_native_format format;
    offze_features features;
    ofz_options options;
    OFZ_VECTOR(ofz_native_kernel) kernels;
    ofz_module_data data;
    const void *payload; /* a zero byte follows it, so that text is a string */
    size_t payload_size;
} ofz_native;

/* What an image holds beside its code. */
typedef struct ofz_native_contents {
    const ofz_spirv *module;
    OFZ_VECTOR(const ofz_spirv_kernel *) kernels;
    ofz_module_data data;
} ofz_native_contents;

/* In OpenCL C, a kernel is known by its place in the image, for its own name may be anything. */
#define OFZ_SOURCE_ENTRY_PREFIX "kernel_"

typedef struct ofz_entry_name {
    char text[64];
} ofz_entry_name;

ofz_entry_name ofz_source_entry_name(size_t place, const char *kernel);

/* An image, the caller's to free(). */
offze_status ofz_native_write(const ofz_native_contents *contents, ofz_native_format format,
                              const void *payload, size_t payload_size, void **bytes, size_t *size);

/* The names and the payload point into `bytes`; the payload is at a multiple of 4. Fails with
 * DAMAGED or TOO_NEW, and then there is nothing to free. */
offze_status ofz_native_read(const void *bytes, size_t size, ofz_native *image);
void ofz_native_free(ofz_native *image);

/* How many of a kernel's parameters come before the hidden ones; see spirv/module.h. A caller of
 * Level Zero need not know of those, and leaves them zeros, as on Intel's driver. */
size_t ofz_native_own_parameters(const ofz_native *image, const ofz_native_kernel *kernel);

#endif
