/* From the device's half of a CUDA file to bitcode. */
#ifndef OFZ_COMPILE_FRONTEND_CUDA_H
#define OFZ_COMPILE_FRONTEND_CUDA_H

#include "compile/frontend/compilation.h"

/* Only runs clang. Gives the path of its bitcode, which lasts until the next run. */
const char *ofz_make_cuda_bitcode(ofz_compilation *self);

/* As ofz_compile_file. */
void ofz_compile_cuda_file(ofz_compilation *self);

/* What to use instead of one of NVIDIA's libraries, named as in "cublas_v2.h" or in "-lcublas"
 * without its first two characters. NULL for any other name. */
const char *ofz_advice_for_library(const char *name);

#endif
