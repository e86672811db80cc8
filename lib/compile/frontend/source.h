/* A user's file of kernels, and how it is to be compiled. */
#ifndef OFZ_COMPILE_FRONTEND_SOURCE_H
#define OFZ_COMPILE_FRONTEND_SOURCE_H

#include "base/process.h"
#include "spirv/options.h"

typedef struct ofz_source {
    const char *path;
    const char *spirv_version; /* the newest to write; or NULL for the oldest that will do */
    ofz_strings clang_flags;
    ofz_options options;
} ofz_source;

#endif
