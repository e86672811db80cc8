/* A kernel that a device cannot run is left out of that device's image, and costs no other. */
#ifndef OFZ_COMPILE_OMISSION_H
#define OFZ_COMPILE_OMISSION_H

#include "spirv/index.h"

typedef struct ofz_omission {
    const char *kernel; /* its name, in the module */
    char reason[256];
} ofz_omission;

typedef OFZ_VECTOR(ofz_omission) ofz_omissions;

/* Judges one function, variable, constant or type, apart from those that it uses. It fails with
 * UNSUPPORTED and a reason such as "it uses an image". */
typedef offze_status ofz_check(const ofz_spirv_index *index, const ofz_definition *definition);

/* Makes `part` a module of the kernels that reach only what passes `check`, and of nothing that
 * they do not reach. The other kernels are added to `omissions`. On failure `part` is empty. */
offze_status ofz_keep_supported(const ofz_spirv *module, ofz_check *check, ofz_omissions *omissions,
                                ofz_spirv *part);

#endif
