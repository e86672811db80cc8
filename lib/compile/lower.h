/* Lowering SPIR-V to the native images (image/native.h) of the bundled drivers. An image is the
 * caller's to free(). The kernels that it lacks are added to `omissions`.
 *
 * Each fails with NOT_FOUND, and says what to install, if the device's compiler is absent. It fails
 * with BUILD and the compiler's output if that fails. */
#ifndef OFZ_COMPILE_LOWER_H
#define OFZ_COMPILE_LOWER_H

#include "compile/translate/translate.h"

typedef struct ofz_lowering {
    bool uses_cache;
    bool is_for_bundle; /* and not for a driver that builds it again when a constant changes */

    /* For NVIDIA GPUs. */
    const char *architecture; /* "sm_90" gives a cubin, "compute_90" PTX, and NULL PTX for any */
    bool starts_early;        /* see STARTS_EARLY in kernels/built_ins/ptx.h */
} ofz_lowering;

/* The image suits every processor that has the present one's vectors, up to AVX2. */
offze_status ofz_lower_for_cpu(const ofz_spirv *module, ofz_lowering lowering,
                               ofz_omissions *omissions, void **bytes, size_t *size);

/* Fails with UNSUPPORTED if NVRTC does not know the architecture. */
offze_status ofz_lower_for_cuda(const ofz_spirv *module, ofz_lowering lowering,
                                ofz_omissions *omissions, void **bytes, size_t *size);

#endif
