/* What a vendor's compiler has made of each kernel of a native image. */
#ifndef OFZ_TOOL_INSPECT_RESOURCES_H
#define OFZ_TOOL_INSPECT_RESOURCES_H

#include "image/bundle.h"

typedef struct ofz_kernel_usage {
    const offze_image *image;
    size_t kernel; /* its place in the bundle's module */
    size_t simd_width, registers, spill_bytes, private_bytes, local_bytes;
} ofz_kernel_usage;

typedef OFZ_VECTOR(ofz_kernel_usage) ofz_kernel_usages;

/* Adds the kernels of each image that can tell. An image of PTX is given to ptxas, for the
 * architecture such as "sm_90"; without ptxas in PATH it is left out. */
offze_status ofz_find_kernel_usages(const ofz_bundle *bundle, const char *architecture,
                                    ofz_kernel_usages *usages);

#endif
