/* The native images of the bundled drivers: code for one back end, with the table of kernels that a
 * driver needs to launch it. */
#ifndef OFZ_IMAGE_NATIVE_H
#define OFZ_IMAGE_NATIVE_H

#include "image/data.h"
#include "spirv/spirv.h"

/* The numbers are stored. */
typedef enum ofz_native_format {
    OFZ_NATIVE_CUDA = 5,  /* PTX or a cubin */
    OFZ_NATIVE_CPU = 6,   /* a shared object for any x86-64 */
    OFZ_NATIVE_CPU_V3 = 7 /* one that needs AVX2, FMA and BMI */
} ofz_native_format;

/* The best that this processor can run. It can run the lower one too. */
ofz_native_format ofz_native_format_of_this_cpu(void);

typedef struct ofz_blob {
    const void *bytes; /* in an image, a zero byte follows them, so that text is a string */
    size_t size;
} ofz_blob;

/* Only an image for NVIDIA GPUs has more than a payload. */
typedef struct ofz_native_code {
    ofz_native_format format;
    ofz_blob payload;
    ofz_blob open_payload; /* the same with constants that the driver sets, or empty */
    ofz_blob spirv;        /* for the driver to make other code of, where it has the compiler */
} ofz_native_code;

/* A launch's arguments are one block, laid out as a C struct of the parameters would be. Every
 * pointer, a local one too, has a slot of 8 bytes. */
typedef struct ofz_native_parameter {
    offze_parameter_kind kind;
    uint32_t offset, size;   /* of its slot */
    uint32_t alignment;      /* of the value, or of what the pointer points to */
    offze_access access;     /* through a pointer */
    bool may_hold_addresses; /* in what the pointer points to */
} ofz_native_parameter;

/* Gives the offset of a parameter's slot. `end` is where the slots so far end, and is advanced. */
uint32_t ofz_place_argument(const ofz_spirv_parameter *parameter, uint32_t *end);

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
    ofz_native_code code;
    offze_features features;
    ofz_options options;
    OFZ_VECTOR(ofz_native_kernel) kernels;
    ofz_module_data data;
} ofz_native;

/* What an image holds beside its code. */
typedef struct ofz_native_contents {
    const ofz_spirv *module;
    OFZ_VECTOR(const ofz_spirv_kernel *) kernels;
    ofz_module_data data;
} ofz_native_contents;

/* The symbol of a kernel's entry. It starts with the kernel's place in the image, for the kernel's
 * own name may be anything. The rest of it is for profilers. */
typedef struct ofz_entry_name {
    char text[128];
} ofz_entry_name;

ofz_entry_name ofz_entry_name_of(size_t place, const char *kernel);

/* An image, the caller's to free(). */
offze_status ofz_native_write(const ofz_native_contents *contents, const ofz_native_code *code,
                              void **bytes, size_t *size);

/* The names and the code point into `bytes`, and each blob is at a multiple of 4. Fails with
 * DAMAGED, with TOO_NEW, or with UNSUPPORTED for an earlier release's image, and then there is
 * nothing to free.
 */
offze_status ofz_native_read(const void *bytes, size_t size, ofz_native *image);
void ofz_native_free(ofz_native *image);

/* How many of a kernel's parameters come before the hidden ones; see spirv/module.h. A caller of
 * Level Zero need not know of those, and leaves them zeros, as on Intel's driver. */
size_t ofz_native_own_parameters(const ofz_native *image, const ofz_native_kernel *kernel);

#endif
