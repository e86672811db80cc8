/* CUDA's runtime API on offze, for any C or C++ compiler. See docs/cuda-runtime.md. */
#ifndef OFFZE_CUDA_RUNTIME_H
#define OFFZE_CUDA_RUNTIME_H

#include "cuda_runtime_api.h"

#ifdef __cplusplus
#include "detail/overloads.h"
#endif

#ifdef __CUDACC__
#include "detail/launch.h"
#endif

#endif
