/* Bundles: a SPIR-V module and the native images made from it, versioned and checksummed. */
#ifndef OFZ_IMAGE_BUNDLE_H
#define OFZ_IMAGE_BUNDLE_H

#include "spirv/spirv.h"

enum { OFZ_BUNDLE_VERSION = 1, OFZ_BUNDLE_MAX_BYTES = 1 << 30, OFZ_BUNDLE_MAX_IMAGES = 1024 };

typedef struct ofz_bundle {
    uint32_t version; /* of the format; 0 for bare SPIR-V */
    /* The first is the whole SPIR-V. A native image holds exactly the kernels that need no more
     * than its features, which never include FPGA hints. */
    OFZ_VECTOR(offze_image) images;
    ofz_spirv spirv; /* the first image, read: the one source of signatures */
} ofz_bundle;

bool ofz_bundle_has_magic(const void *bytes, size_t size);

/* Reads a bundle or bare SPIR-V. The images may point into `bytes`, which must outlive them. On
 * failure there is nothing to free. */
offze_status ofz_bundle_read(const void *bytes, size_t size, ofz_bundle *bundle);
void ofz_bundle_free(ofz_bundle *bundle);

/* The bytes of a file that is small enough to be a bundle, the caller's to free(). */
offze_status ofz_bundle_load_file(const char *path, void **bytes, size_t *size);

/* The module as the first image of a bundle. It points into the module. */
offze_image ofz_spirv_image(const ofz_spirv *module);

/* A bundle of these images, the caller's to free(). */
offze_status ofz_bundle_write(const offze_image *images, size_t count, void **bytes, size_t *size);

/* "generic", "intel", "cuda" or "cpu". */
const char *ofz_backend_name(offze_backend backend);

#endif
