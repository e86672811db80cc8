/* Fitting a module to the driver or compiler that will build it. */
#ifndef OFZ_SPIRV_FIT_H
#define OFZ_SPIRV_FIT_H

#include "spirv/atomics.h"

typedef struct ofz_spirv_consumer {
    offze_features features;
    ofz_float_atomics atomics;
    bool is_intel;
    unsigned newest_minor_version; /* of SPIR-V */
    size_t max_argument_bytes;
    const char *only_kernel; /* NULL for all */
    bool bounds_errors;      /* see intel/accuracy.h */
} ofz_spirv_consumer;

/* Its kernels get their hidden parameters on the way.
 * `fitted` starts as a copy of the module's struct, and only its words are of use afterwards.
 * `owned` starts as NULL, and is the caller's to free(), even after a failure. */
offze_status ofz_spirv_fit(ofz_spirv_consumer consumer, ofz_spirv *fitted, void **owned);

#endif
