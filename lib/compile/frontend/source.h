/* A user's files of kernels, and how they are to be compiled. */
#ifndef OFZ_COMPILE_FRONTEND_SOURCE_H
#define OFZ_COMPILE_FRONTEND_SOURCE_H

#include "base/process.h"
#include "spirv/options.h"

/* The files are compiled once for each value of a macro. */
typedef struct ofz_variants {
    const char *macro; /* NULL if there are no variants */
    ofz_strings values;
} ofz_variants;

typedef struct ofz_source {
    const char *path;          /* the first of `paths`, which stands for them all in messages */
    ofz_strings paths;         /* they are linked into one module */
    const char *spirv_version; /* the newest to write; or NULL for the oldest that will do */
    ofz_strings clang_flags;
    ofz_options options;
    ofz_variants variants;
    /* It is CUDA from offze-cc. Its kernels keep their mangled names, and it may have none. */
    bool has_host_half;
    bool is_bitcode; /* clang has compiled those files already */
} ofz_source;

bool ofz_is_cuda(const ofz_source *source);

/* What nvcc does by default. */
#define OFZ_CUDA_OPTIONS (OFZ_OPTION_MAD | OFZ_OPTION_EXACT_DIVIDE | OFZ_OPTION_CUDA_ACCURACY)

enum { OFZ_MAX_VARIANTS = 256, OFZ_MAX_VARIANT_LENGTH = 62 };

/* What ends each name that a variant defines: "_4" for the value 4, and "_0_5f" for 0.5f. */
typedef struct ofz_suffix {
    char text[OFZ_MAX_VARIANT_LENGTH + 2];
} ofz_suffix;

/* `value` is NULL, and the suffix empty, where there are no variants. */
ofz_suffix ofz_variant_suffix(const char *value);

#endif
