/* The native images of the bundled drivers. */
#ifndef OFZ_TOOL_BUNDLED_IMAGES_H
#define OFZ_TOOL_BUNDLED_IMAGES_H

#include "spirv/spirv.h"
#include "tool/options.h"

typedef OFZ_VECTOR(offze_image) ofz_images;

/* Adds the cubins that were asked for, and the PTX and the CPU's image if their compilers are
 * there. Their bytes are the caller's to free(). */
offze_status ofz_add_bundled_images(const ofz_compile_options *options, const ofz_spirv *module,
                                    ofz_images *images);

#endif
